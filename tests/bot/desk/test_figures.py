"""The figures, against counts that were made by hand from docs/figures.md."""

import tracemalloc
from dataclasses import astuple, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from bot.desk.figures import Period, Tally, figures_of, read_period
from bot.desk.figures.charts import duration, percent
from bot.desk.refusal import Refusal
from bot.desk.stats import page_of, stats_page
from tests.customer import AIRLINE, NOW, Customer, reads, samples_with

ZONE = AIRLINE.conventions.zone
TODAY = read_period("", NOW, ZONE)
DAY = 24 * 60


async def counted(customer, period=TODAY):
    return await figures_of(customer.store.cases, AIRLINE, period)


def later(customer, minutes):
    customer.now += timedelta(minutes=minutes)
    return customer


def logged(minutes, case=None, move=None, **more):
    """`move` is from, to and perhaps the reason."""
    moved = move and dict(zip(("from", "to", "reason"), (*move, ""), strict=False))
    at = (NOW + timedelta(minutes=minutes)).isoformat()
    return {"at": at, "conversation": "terminal:me", "case": case, "move": moved, **more}


def turn(minutes=0, case=None, move=None, verdict=None, **more):
    opened = bool(move) and move[1] == "waiting"
    return logged(minutes, case, move, decisions=[{"verdict": verdict}], opened_case=opened, **more)


def action(minutes, verb, case=None, move=None, **more):
    return logged(minutes, case, move, action=verb, **more)


def queued(minutes=0, case=1, reason="Asked", before=None):
    return turn(minutes, case, (before, "waiting", reason))


def made(number, rules=("A",), act="refund", currency="CAD", **values):
    kept = {"number": number, "status": "requested", "act": act, "rules": rules, "currency": currency}
    return kept | {"values": values, "sums": [*values]}


def tallied(*entries, period=TODAY, book=AIRLINE):
    tally = Tally(period)
    for each in entries:
        tally.add(each)
    return tally.figures(book)


def totals(figures):
    return [(each.kind, each.currency, each.demo, str(each.total.committed)) for each in figures.money.totals]


async def test_a_morning_at_the_desk(database):
    ann, ben = (
        Customer(database),
        Customer(database, AIRLINE, samples_with("MOF240", owners=["terminal:ben"]), "ben"),
    )
    cat, dan, eve = (Customer(database, name=each) for each in ("cat", "dan", "eve"))
    await ann.say("refund RFD512", reads("refund"))
    await ann.say("yes")
    await ben.say("refund MOF240", reads("refund", promises=[("refund", 0)]))
    await ben.say("agent")
    await later(ben, 2).agent("I will refund you in full.")
    await later(ben, 1).agent("!send")
    await ben.agent("!grant travel_credit 20")
    await later(ben, 7).agent("!close")
    await cat.say("agent")
    await later(cat, 1).agent("close", on=2)
    await dan.say("hello")
    await eve.say("agent")
    await later(eve, 9).agent("Hello, Eve.", on=3)
    await eve.agent("!handback", on=3)

    page = await stats_page(ann.desk, "")
    assert page.title == "Figures for 2026-12-10 (America/Toronto)"
    assert {each.label: each.text for each in page.lines if each.label} == {
        "Resolved without an agent": "20% · 1 of 5 conversations",
        "Hand-overs": "3",
        "Time to first reply": "Median 6 min, 90% within 9 min · 2 answered, 1 still waiting",
        "Time to close": "Median 10 min, 90% within 10 min · 1 closed, 1 still open, 1 handed back",
        "Promises that the guard stopped": "2",
        "Satisfied": "No ratings",
        "Commitments made": "2",
        "Payouts committed": "CAD 432.50 · 2 commitments",
    }
    assert {
        "██████░░░░ Needed an agent: 3",
        "██████████ The customer asked for a person: 3",
        "█████░░░░░ Agents', sent anyway: 1",
        "█░░░░░░░░░ Agents' exceptions: 20.00 (1)",
    } <= {each.text for each in page.lines}


async def test_an_empty_period_has_no_share_and_no_median(me):
    await me.say("agent")
    figures = await counted(me, read_period("yesterday", NOW, ZONE))
    assert (figures.conversations.share_resolved, figures.first_reply.times.median_seconds) == (None, None)
    assert [each.text for each in page_of(figures).lines] == [
        "No conversations", "0", "None answered", "None closed", "0", "No ratings", "0"
    ]  # fmt: skip


@pytest.mark.parametrize(("gap", "begun"), [(DAY, 0), (DAY + 1, 1)])
async def test_a_conversation_counts_on_the_day_it_began_and_ends_after_a_quiet_day(me, gap, begun):
    await me.say("refund MOF240", reads("refund"))
    await later(me, gap).say("agent")
    assert (await counted(me, read_period("", me.now, ZONE))).conversations.total == begun
    assert (await counted(me)).conversations.resolved == begun


async def test_a_held_commitment_needs_an_agent_and_is_committed_once_approved_until_it_is_voided(memory):
    me = Customer(memory, approve_above=Decimal(100))
    await me.say("refund RFD512", reads("refund"))
    number = (await me.say("yes")).commitments[0].number
    figures = await counted(me)
    assert (figures.conversations.needed_agent, figures.handovers.total) == (1, 0)
    assert astuple(figures.money.totals[0].total) == (0, 0, Decimal("412.50"), 1)
    await later(me, 3 * DAY).agent("!approve", on=number)
    assert astuple((await counted(me)).money.totals[0].total) == (Decimal("412.50"), 1, 0, 0)
    assert (await counted(me, read_period("", me.now, ZONE))).money.commitments == 0
    await me.agent("!void", on=number)
    assert astuple((await counted(me)).money) == (1, 1, 0, [])


async def test_a_draft_is_no_hand_over_and_is_not_resolved_without_an_agent(memory):
    me = Customer(memory, shadow=True)
    await me.say("refund MOF240", reads("refund"))
    await me.agent("!send")
    figures = await counted(me)
    assert (figures.conversations.needed_agent, figures.handovers.total) == (1, 0)


async def test_a_case_that_an_agent_opens_has_no_wait_for_a_reply(me):
    await me.say("refund RFD512", reads("refund"))
    await me.agent("!contact", on=(await me.say("yes")).commitments[0].number)
    await me.agent("One question.")
    figures = await counted(me)
    assert figures.handovers.by_cause == {"An agent stepped in": 1}
    assert (figures.first_reply.times.count, figures.close.still_open, figures.conversations.resolved) == (
        0,
        1,
        0,
    )


def test_a_pause_that_is_waited_out_is_no_hand_over():
    again = turn(0, 1, ("waiting", "with_bot"), "owed", again=True, waited=2 * DAY * 60)
    figures = tallied(queued(reason="The bot is paused"), again)
    assert astuple(figures.conversations) == (1, 1, 0, 0, 1)
    assert astuple(figures.handovers) == (0, {}, 1)
    assert (figures.first_reply.never_answered, figures.close.handed_back) == (0, 0)


def test_a_message_that_waited_is_handed_over_when_it_is_answered():
    again = queued(before="with_bot") | {"again": True, "waited": 600}
    assert tallied(again, action(11, "reply", 1)).first_reply.times.median_seconds == 60


@pytest.mark.parametrize(
    "mark",
    [{"edit": True}, {"again": True, "waited": 0}, {"rating": {"of": "a", "case": 1, "is_satisfied": True}}],
)
def test_only_a_new_message_begins_a_conversation(mark):
    assert tallied(turn(**mark)).conversations.total == 0


def test_a_case_counts_in_the_period_of_its_hand_over_however_late_it_ends():
    figures = tallied(
        queued(-DAY, 1),
        action(0, "reply", 1),
        action(1, "close", 1, ("taken", "closed")),
        queued(2, 2),
        action(2 + 2 * DAY, "reply", 2),
        action(2 + 3 * DAY, "close", 2, ("taken", "closed")),
    )
    assert (figures.handovers.total, figures.first_reply.times.p90_seconds) == (1, 2 * DAY * 60)
    assert figures.close.times.median_seconds == 3 * DAY * 60


def test_a_return_to_the_queue_is_the_same_hand_over_and_a_new_cause_after_a_hand_back_is_another():
    figures = tallied(
        queued(),
        action(1, "take", 1, ("waiting", "taken")),
        action(2, "requeue", 1, ("taken", "waiting")),
        action(3, "handback", 1, ("waiting", "with_bot")),
        queued(10, reason="Other", before="with_bot"),
        action(11, "reply", 1, held="h"),
        action(12, "reply", 1),
        action(13, "reply", 1),
        action(20, "close", 1, ("taken", "closed")),
    )
    assert figures.handovers.by_cause == {"Asked": 1, "Other": 1}
    assert (figures.first_reply.times.median_seconds, figures.first_reply.never_answered) == (120, 1)
    assert (figures.close.times.count, figures.close.times.median_seconds) == (1, 1200)


def test_a_reopened_case_is_timed_to_its_last_close():
    entries = [
        queued(),
        action(1, "close", 1, ("waiting", "closed")),
        action(5, "reopen", 1, ("closed", "taken")),
    ]
    figures = tallied(*entries)
    assert (figures.handovers.total, figures.close.times.count, figures.close.still_open) == (1, 0, 1)
    closed = tallied(*entries, action(9, "close", 1, ("taken", "closed"))).close
    assert (closed.times.median_seconds, closed.reopened) == (540, 1)


def test_a_case_that_closes_itself_after_a_hand_back_is_not_timed():
    back, idle = ("waiting", "with_bot"), ("with_bot", "closed")
    closed = tallied(queued(), action(1, "handback", 1, back), action(DAY + 1, "timeout", 1, idle)).close
    assert (closed.times.count, closed.handed_back) == (0, 1)


@pytest.mark.parametrize(
    ("count", "middle", "ninetieth"), [(1, 1, 1), (10, 5.5, 9), (11, 6, 10), (30, 15.5, 27)]
)
def test_the_median_and_the_90th_percentile(count, middle, ninetieth):
    cases = range(count, 0, -1)
    entries = [*(queued(0, each) for each in cases), *(action(each, "send", each) for each in cases)]
    times = tallied(*entries).first_reply.times
    assert (times.median_seconds, times.p90_seconds) == (middle * 60, ninetieth * 60)
    assert (times.bands[0], sum(times.bands)) == (1, count)


def test_causes_are_grouped_without_their_variable_parts():
    reasons = [
        "The record source is down: 503 from records.example",
        "The record source is down: timed out",
        "The customer wants to withdraw 1111-2222-3333",
        "The customer wants to withdraw 4444-5555-6666. The customer asked for a person",
        "1111-2222-3333, 4444-5555-6666 was carried out, and rested on 7777-8888-9999",
        "Escalation rule ESC-1.2",
    ]
    assert tallied(*(queued(0, *each) for each in enumerate(reasons, 1))).handovers.by_cause == {
        "The customer wants to withdraw a commitment": 2,
        "The record source is down": 2,
        "A commitment was carried out, and rested on a commitment": 1,
        "Escalation rule ESC-1.2": 1,
    }


def test_money_is_never_added_across_directions_currencies_or_a_demo():
    paying = AIRLINE.acts["refund"]
    charging = replace(paying, name="change", pays=None, charges="price")
    book = replace(AIRLINE, acts={"refund": paying, "change": charging})

    def one(number, act, amount, **more):
        return made(number, act=act.name, **{act.value_name: amount}, **more)

    real = [
        one("1", paying, "10.00"),
        one("2", charging, "7.00"),
        one("3", charging, "-2.00"),
        one("4", paying, "5.00", currency="EUR"),
        made("5", act="since_removed", fee="3.00"),
        made("6"),
    ]
    figures = tallied(
        turn(commitments=real), turn(commitments=[one("7", paying, "1.00")], demo=True), book=book
    )
    assert totals(figures) == [
        ("payout", "CAD", False, "12.00"),
        ("payout", "EUR", False, "5.00"),
        ("charge", "CAD", False, "7.00"),
        ("other: fee", "CAD", False, "3.00"),
        ("payout", "CAD", True, "1.00"),
    ]
    assert figures.money.without_amount == 1
    assert page_of(figures).lines[-2].label == "Payouts committed, in a demo"


def test_a_commitment_of_several_rules_counts_once_and_one_that_is_withdrawn_does_not():
    three = [made("1", ("B", "A"), amount="10.00"), made("2", amount="1.00"), made("3", amount="5.00")]
    (total,) = tallied(turn(commitments=three), turn(1, statuses={"3": "void"})).money.totals
    assert {rules: row.committed for rules, row in total.by_rule.items()} == {"A + B": 10, "A": 1}
    assert total.total.committed == 11


def test_the_guards_stops_are_counted_by_reply_and_a_doubtful_note_is_not_one():
    promise, other = {"kind": "unowed_promise"}, {"kind": "omission"}
    figures = tallied(
        action(-DAY, "reply", 1, held="old", violations=[promise]),
        turn(violations=[promise, promise, other]),
        turn(violations=[other]),
        action(1, "reply", 1, held="a", violations=[promise, promise]),
        action(1, "reply", 1, held="b", violations=[promise]),
        action(1, "reply", 1, held="note", violations=[]),
        *(action(2, "send", 1, sent=each) for each in ("old", "a", "note")),
    )
    assert astuple(figures.guard) == (1, 1, 2, 1)


def test_the_last_press_for_each_question_counts():
    def rated(minutes, of, is_satisfied, case=None):
        return turn(minutes, rating={"of": of, "case": case, "is_satisfied": is_satisfied})

    presses = [rated(0, "a", False), rated(1, "a", True), rated(1, "b", False, 1), rated(2, "c", True)]
    assert astuple(tallied(*presses, rated(DAY, "c", False)).satisfaction) == (
        (2, 1, 0.5),
        (1, 1, 1),
        (1, 0, 0),
    )


async def test_entries_without_a_move_give_the_same_times(me):
    await me.say("agent")
    await later(me, 3).agent("Hello.")
    await me.agent("!handback")
    await later(me, 2).say("agent")
    await later(me, 5).agent("!close")
    entries = [each async for each in me.store.cases.logged(TODAY.since, datetime(3000, 1, 1, tzinfo=UTC))]
    new, old = (
        tallied(*entries),
        tallied(*({k: v for k, v in each.items() if k != "move"} for each in entries)),
    )
    assert (old.first_reply, old.close, old.conversations) == (new.first_reply, new.close, new.conversations)
    assert old.handovers.by_cause == {"The cause was not logged": 2}


def test_memory_does_not_grow_with_turns():
    tally = Tally(Period())
    tracemalloc.start()
    for each in range(5000):
        tally.add(turn(each, verdict="owed", violations=[{"kind": "omission"}]))
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 20_000


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("", "12-10", "12-10"),
        (" Yesterday ", "12-09", "12-09"),
        ("7d", "12-04", "12-10"),
        ("last 7 days", "12-04", "12-10"),
        ("week", "12-07", "12-10"),
        ("last week", "11-30", "12-06"),
        ("this month", "12-01", "12-10"),
        ("last month", "11-01", "11-30"),
        ("2026-11-01", "11-01", "11-01"),
        ("2026-12-01..2026-12-07", "12-01", "12-07"),
        ("2026-12-01 … 2026-12-07", "12-01", "12-07"),
    ],
)
def test_a_period_is_whole_days_on_the_books_clocks(typed, first, last):
    period = read_period(typed, datetime(2026, 12, 11, 3, tzinfo=UTC), ZONE)
    ends = (period.since, period.until - timedelta(seconds=1))
    assert [f"{each.astimezone(ZONE):%m-%d %T}" for each in ends] == [f"{first} 00:00:00", f"{last} 23:59:59"]


@pytest.mark.parametrize(
    "typed", ["soon", "0d", "-3d", "2026-02-30", "12/01/2026", "9999-12-31", "2026-12-01.."]
)
def test_what_is_no_period_is_refused_with_what_would_do(typed):
    with pytest.raises(Refusal, match="yesterday, 7d, week"):
        read_period(typed, NOW, ZONE)


def test_dates_in_the_wrong_order_are_refused():
    with pytest.raises(Refusal, match="earlier date first"):
        read_period("2026-12-07..2026-12-01", NOW, ZONE)


async def test_a_period_may_begin_before_redis_counts_time(database):
    me = Customer(database)
    await me.say("hello")
    assert (await counted(me, read_period("1900-01-01..2100-01-01", NOW, ZONE))).conversations.total == 1


def test_a_share_is_not_rounded_to_all_or_none():
    assert [percent(each, 1000) for each in (0, 1, 125, 999, 1000)] == ["0%", "1%", "13%", "99%", "100%"]


def test_a_time_is_shown_in_two_units():
    assert [*map(duration, (0, 59, 90, 3659, 90000))] == ["0 s", "59 s", "1 min 30 s", "1 h", "1 d 1 h"]


async def test_what_a_customer_withdraws_is_not_committed(me):
    await me.say("refund RFD512", reads("refund"))
    await me.say("yes")
    await me.say("undo")
    await me.say("yes")
    assert astuple((await counted(me)).money) == (1, 1, 0, [])


async def test_a_demos_money_is_marked(memory):
    me = Customer(memory, demo=True)
    await me.say("refund RFD512", reads("refund"))
    await me.say("yes")
    await me.say("agent")
    await me.agent("!grant travel_credit 20 record=MOF240")
    assert totals(await counted(me)) == [("payout", "CAD", True, "432.50")]
