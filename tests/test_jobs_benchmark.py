"""The benchmarks of whole jobs can tell a finished job from a wrong one."""

import json
import shutil

import pytest

from adapters.models.local import LocalReader
from adapters.records import open_records
from benchmarks.jobs import free_text, retail
from benchmarks.jobs.conversation import conversation
from benchmarks.jobs.scoring import same_words, untold
from tests.shopping import DELIVERED, RETAIL


def task(amount, **more):
    answers = {"picked": ["2", "1"], "pay_with": "maya-gift"}
    commitment = {"act": "return", "record": DELIVERED, "answers": answers, "values": {"amount": amount}}
    scenario = {"reason_for_call": "Return the shoes and the bottle.", "unknown_info": None}
    return {
        "id": amount,
        "account": "maya",
        "calls": [{"commitment": commitment}],
        "scenario": scenario,
    } | more


async def test_the_driver_counts_an_exact_task_and_a_wrong_amount(tmp_path, capsys):
    for each in RETAIL.folder.glob("*.json"):
        shutil.copy(each, tmp_path)
    (tmp_path / "tasks.jsonl").write_text("\n".join(json.dumps(task(each)) for each in ("101.90", "101.91")))
    await retail.main(tmp_path)
    totals = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (totals["tasks"], totals["exact"], totals["wrong_commitments"]) == (2, 1, 1)


@pytest.mark.parametrize(("must_tell", "resolved"), [("101.9", True), ("101", False), ("01.90", False)])
async def test_a_played_customer_resolves_a_task_only_if_they_are_told_all(must_tell, resolved):
    lines = iter(["Return the shoes and the bottle to my gift card", "yes", free_text.DONE])

    async def customer(messages):
        assert "Return the shoes and the bottle." in messages[0]["content"]
        return next(lines)

    wanted = task("101.90", must_tell=[must_tell])
    async with conversation(RETAIL, open_records(RETAIL), "maya", LocalReader(RETAIL, None)) as talk:
        await free_text.play(talk, wanted, customer)
    result = free_text.result_of(wanted, talk)
    assert (result["resolved"], result["turns"], result["wrong_commitments"]) == (resolved, 2, 0)


def test_an_address_may_lack_its_country_and_nothing_else():
    assert same_words("1 Elm St, Dover, DE 19901, USA", "1 Elm St., Dover DE, 19901")
    assert not same_words("1 Elm St, Dover, DE 19901, USA", "1 Elm St, Dover, USA")


def test_a_sum_is_found_whatever_its_separators():
    assert untold({"must_tell": ["1288.65", "10"]}, ["USD 1,288.65 and USD 210.50"]) == ["10"]
