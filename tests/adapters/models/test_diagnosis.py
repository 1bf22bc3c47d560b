"""What `owed doctor` and the metrics say of a model."""

import asyncio
import re
import uuid

import pytest
from prometheus_client import REGISTRY

from adapters.app.doctor import examine
from adapters.http import metrics
from adapters.models.diagnosis import fallbacks
from adapters.settings import Settings
from tests.fakes.openai import completion, error, tokens_in
from tests.forking import FORKED
from tests.manual import prose_of


@pytest.fixture
def doctor(openai):
    async def findings(book="airline", **more):
        env = openai.env | {"OWED_LOCAL_MODEL": "none"} | more
        found = examine(book, Settings(**{name.lower(): each for name, each in env.items()}))
        lines = [" ".join(each) async for name, each in found if name == "model"]
        return [each for each in lines if "keywords" not in each]

    return findings


@pytest.mark.parametrize("window", [2048, 2500, 2800])
async def test_a_window_that_cuts_the_longest_prompt_fails_and_a_larger_one_passes(openai, doctor, window):
    openai.window = window
    said = (await doctor())[-1]
    assert said.startswith("failed")
    assert "Raise the server's context window" in said
    openai.window = 6144
    assert [each.split()[0] for each in await doctor()] == ["ok", "ok"]


async def test_the_advice_has_room_for_a_book_with_rows(openai, doctor):
    openai.window = 2048
    said = (await doctor("subscription"))[-1]
    openai.window = int(said.split()[-4].replace(",", ""))
    assert (await doctor("subscription"))[-1].startswith("ok it took all")


async def test_a_window_that_refuses_the_longest_prompt_fails(openai, doctor):
    too_long = "the request exceeds the available context size"
    openai.refusals.append(lambda body: error(400, too_long) if tokens_in(body) > 2500 else None)
    said = (await doctor())[-1]
    assert (said.split()[0], too_long in said, "Raise the server's context" in said) == ("failed", True, True)


async def test_what_the_server_does_not_take_is_told(openai, doctor):
    openai.answers.append(error(400, "System role not supported"))
    assert "with no system message" in (await doctor())[0]


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        (lambda: completion("", "length"), "(token cap) Raise OWED_MODEL_MAX_TOKENS"),
        (lambda: completion("Hello!"), "(malformed answer) Use a server"),
        (lambda: error(402, "Insufficient Balance"), "Add credit"),
        (lambda: error(404, "no model fake for hunter2"), "no model fake for [key]"),
    ],
)
async def test_a_failure_has_its_cause_and_its_own_fix(openai, doctor, answer, wanted):
    openai.answers.append(answer())
    (said,) = await doctor(OPENAI_API_KEY="hunter2")
    assert (said.split()[0], wanted in said) == ("failed", True)


async def test_the_judge_has_its_own_extra_body_or_else_the_readers(openai, doctor):
    settings = {"OWED_JUDGE_MODEL": "judge", "OWED_MODEL_EXTRA_BODY": '{"reasoning_effort": "low"}'}
    await doctor(**settings)
    await doctor(**settings, OWED_JUDGE_EXTRA_BODY="{}")
    assert [each.get("reasoning_effort") for each in openai.requests if each["model"] == "judge"] == [
        "low",
        None,
    ]


async def test_the_doctor_counts_another_processs_fallbacks_by_cause(
    openai, doctor, redis_server, monkeypatch
):
    env = {
        "OWED_REDIS_URL": redis_server.url,
        "OWED_REDIS_PREFIX": uuid.uuid4().hex,
        "OWED_LOCAL_MODEL": "none",
        "OWED_ACCEPT": "live_terminal",
    }
    for name, value in (openai.env | env).items():
        monkeypatch.setenv(name, value)
    openai.answers += [completion("", "length"), error(401), completion("", "length")]
    chat = await asyncio.create_subprocess_exec(*FORKED, "chat", "airline", stdin=asyncio.subprocess.PIPE)
    await chat.communicate(b"Can I get a refund for CXL777?\n" * 4 + b"thanks\n")
    assert [each.partition(")")[0] for each in await doctor(**env) if each.startswith("warning")] == [
        "warning 2 of 4 messages in the last day fell to the local reader (token cap",
        "warning 1 of 4 messages in the last day fell to the local reader (HTTP 401",
    ]


async def test_the_metrics_count_a_fallback_by_cause(me):
    def counted():
        return REGISTRY.get_sample_value("owed_reader_fallbacks_total", {"cause": "malformed answer"}) or 0

    before = counted()
    for answer in ("Hello!", {"commands": []}):
        me.model.answers.append(answer)
        metrics.count(await me.say("Can I get a refund for CXL777?"))
    assert counted() == before + 1


def test_every_cause_in_the_manual_and_every_status_has_a_fix():
    table = prose_of("docs/models.md").partition("| Cause |")[2]
    causes = re.findall(r"`([^`]+)`", " ".join(re.findall(r"^\|([^|]*)", table, re.MULTILINE)))
    causes += [f"HTTP {each}" for each in range(400, 600)]
    assert [each.found for each in fallbacks(causes, "today") if not each.fix] == []
