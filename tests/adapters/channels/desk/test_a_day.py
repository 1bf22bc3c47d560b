import json
import re
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from statistics import median

import pytest
from pydantic_core import to_jsonable_python

from bot.desk.figures import figures_of, read_period
from tests.adapters.channels.desk.day import APPROVE_ABOVE, SECRET, Day
from tests.customer import AIRLINE
from tests.sizes import size

CUSTOMERS = size(40, 200)


def bounds(cases, moment):
    """Of the median wait, which is in whole seconds."""
    spans = [(each.opened, getattr(each, moment)) for each in cases if getattr(each, moment)]
    return (
        len(spans),
        median(end[0] - start[1] for start, end in spans) - 1,
        median(end[1] - start[0] for start, end in spans) + 1,
    )


@pytest.mark.parametrize("sides", [("slack", "discord"), ("discord", "slack")], ids=lambda each: each[0])
async def test_a_day_ends_with_everyone_answered_no_note_leaked_and_figures_that_match(offices, sides):
    day = Day(offices(*sides), CUSTOMERS)
    Path("records.json").write_text(json.dumps([each.record for each in day.visitors]))
    await day.office.start(
        OWED_AGENTS=",".join(map(str, day.agents)),
        OWED_LEADS=str(day.lead),
        OWED_APPROVE_ABOVE=str(APPROVE_ABOVE),
        OWED_ASK_SATISFACTION="true",
    )
    await day.play()
    count, cases = day.count, day.office.store.cases

    assert [each.status for each in await cases.open()] == ["with_bot"] * (
        count["handed_back"] + count["paused"]
    )
    assert not [each for each in await cases.open() if each.unanswered or each.held]
    for visitor in day.visitors:
        heard = "\n".join(each.text for each in visitor.received)
        assert SECRET not in heard
        assert {*re.findall(r"DAY\d+", heard)} <= {visitor.reference}
        assert not {"I will refund you.", "!proof"} & {*heard.replace("(agent): ", "\n").splitlines()}

    period = read_period("7d", datetime.now(UTC), AIRLINE.conventions.zone)
    figures = to_jsonable_python(await figures_of(cases, AIRLINE, period))
    conversations, handovers, close = figures["conversations"], figures["handovers"], figures["close"]
    assert [conversations[each] for each in ("total", "resolved", "needed_agent", "no_answer")] == [
        CUSTOMERS, count["resolved"], count["needed_agent"], 0
    ]  # fmt: skip
    assert (handovers["by_cause"], handovers["waited_out_a_pause"]) == (day.causes, count["paused"])
    for times, moment in ((figures["first_reply"]["times"], "replied"), (close["times"], "closed")):
        counted, least, most = bounds(day.cases, moment)
        assert (times["count"], 0 < least <= times["median_seconds"] <= most) == (counted, True)
    assert (close["handed_back"], close["reopened"]) == (count["handed_back"], count["reopened"])
    assert (figures["guard"]["agents_held"], figures["guard"]["sent_anyway"]) == (
        count["held"],
        count["sent_anyway"],
    )
    rated = figures["satisfaction"]["overall"]
    assert (rated["satisfied"], rated["ratings"]) == (
        count["satisfied"],
        count["satisfied"] + count["unsatisfied"],
    )
    (payouts,) = figures["money"]["totals"]
    assert figures["money"]["commitments"] == count["commitments"]
    assert {rule: Decimal(each["committed"]) for rule, each in payouts["by_rule"].items()} == day.money
    shown = await day.stats()
    assert f"{count['resolved']} of {CUSTOMERS} conversations" in shown
