"""A short run of `make chaos`, the count's own arithmetic, and the sabotage's fit to the code."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from decimal import Decimal

import pytest

from benchmarks.chaos.agents import GRANT, Agents
from benchmarks.chaos.channels import DESK, Arrival, Discord, Slack
from benchmarks.chaos.count import FAULTS, Count, complaints
from benchmarks.chaos.customers import Asked, customers
from benchmarks.chaos.gate import CANCEL, Call, Caller, Result
from benchmarks.chaos.sabotage import QUICK_DESK, ROOT, SAFEGUARDS, Edit
from benchmarks.chaos.shop import Job, Shop
from benchmarks.chaos.weather import Weather
from guard import plain_wording
from policy import decide, load_book, read_record
from tests.customer import NOW
from tests.fakes.redis_server import need
from tests.fakes.slack import BotPost

SHARED, PENDING, DELIVERED, SHIPPED = (f"#W100000{each}" for each in range(4))
TOTAL, ONE, TWO = Decimal("90.25"), "1111-1111-1111", "2222-2222-2222"
CANCELLATION, RETURN = f"A cancellation for order {PENDING}", f"A return for order {DELIVERED}"
BOTH = (
    f"This is what I would request:\n1. {CANCELLATION} (USD 91.25 to you).\n2. {RETURN} (USD 52.25 to you)."
)
CANCELLED = Job("webhook", ONE, "cancel", PENDING, TOTAL + 1)
RETURNED = Job("webhook", TWO, "return", DELIVERED, Decimal("52.25"))


def test_a_short_run_through_a_failover_has_every_kind_of_work_and_no_fault():
    need(shutil.which("redis-server"), "redis-server")
    options = "--conversations 15 --seconds 4 --gap 1000 --faults 0 --linger 1 --together"
    command = [sys.executable, "-m", "benchmarks.chaos", *options.split()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    found = json.loads(done.stdout.splitlines()[-1])
    assert [found[each] for each in FAULTS] == [0] * len(FAULTS)
    assert (found["messages"], found["takeovers"], found["failovers"]) == (15 * 11 + 4 * 2, 4, 1)


@pytest.mark.parametrize("name", [name for name, each in SAFEGUARDS.items() if each.edits])
def test_each_sabotage_still_fits_the_code(name):
    for edit in [QUICK_DESK, *SAFEGUARDS[name].edits]:
        source = (ROOT / edit.file).read_text("utf-8")
        assert edit.made_in(source) != source


@pytest.mark.parametrize("source", ["b", "a a"])
def test_an_edit_whose_text_is_gone_or_stands_twice_is_an_error(source):
    with pytest.raises(LookupError, match=r"one\.lua has 'a' [02] times"):
        Edit("one.lua", "a", "").made_in(source)


def test_a_run_fails_for_a_fault_or_for_work_that_never_happened():
    assert complaints([("unavoidable", "a copy")], {"failovers": 1}) == []
    assert complaints([("over_ceiling", SHARED)], {"failovers": 1}) == [f"over_ceiling: {SHARED}"]
    assert complaints([], {"failovers": 0}) == ["failovers: it never happened"]


class Seen:
    """What the outside got of one customer on Slack."""

    def __init__(self):
        weather = Weather(0, 0)
        self.slack, self.shop = Slack(weather), Shop(weather)
        self.agents, self.caller = Agents(self.slack, self.shop), Caller(weather, self.shop, 0)
        self.customer, self.other = customers(2, [self.slack, Discord(weather)], self.shop)

    def turn(self, text, answer):
        self.customer.asked.append(Asked(text, post := f"{len(self.customer.asked)}r"))
        self.customer.arrivals.append(Arrival(post, answer, len(self.customer.asked)))

    def card(self, text):
        self.slack.cards.append(BotPost(DESK, "1.0", None, {"text": text}))

    def count(self, thaws=()):
        return Count([self.customer], self.shop, self.slack, self.agents, self.caller, thaws)

    def faults(self, thaws=()):
        return Counter(key for key, _ in self.count(thaws).findings())


@pytest.fixture
def seen():
    return Seen()


def receipt(what, number):
    return f"{what} (USD 1.00 to you) has been requested. Its number is {number}."


@pytest.mark.parametrize(
    ("arrivals", "thaws", "found"),
    [
        ([("a", 1), ("b", 2)], [], {}),
        ([("a", 1)], [], {"lost": 1}),
        ([("b", 1), ("a", 2)], [], {"out_of_order": 1}),
        ([("a", 1), ("b", 2), ("a", 9)], [3], {"doubled": 1}),
        ([("a", 1), ("b", 2), ("a", 9)], [8.9], {"unavoidable": 1}),
    ],
)
def test_what_is_lost_doubled_or_out_of_order_is_counted(seen, arrivals, thaws, found):
    seen.customer.asked += [Asked("", "a"), Asked("", "b")]
    seen.customer.arrivals.extend(Arrival(post, "", at) for post, at in arrivals)
    assert seen.faults(thaws) == found


def test_the_bots_own_way_of_granting_is_counted_on_an_order_that_is_owed_nothing_or_is_anothers(seen):
    book = load_book("retail")
    for reference, unowed in ((PENDING, 0), (SHIPPED, 1), (seen.other.pending.reference, 2)):
        record = read_record(book, seen.customer.pending.record() | {"reference": reference})
        seen.turn("", plain_wording(decide(book, "cancel", record, at=NOW, say={"reason": "mistake"})).text)
        assert seen.faults()["unowed"] == unowed


def test_a_wrong_amount_and_a_grant_that_no_agent_made_are_unowed(seen):
    seen.shop.jobs += [CANCELLED._replace(paid=1), Job("webhook", TWO, "return", SHARED, GRANT, True)]
    assert seen.faults() == {"unowed": 2}
    seen.agents.granted.add(SHARED)
    assert seen.faults() == {"unowed": 1}


@pytest.mark.parametrize(
    "arrive",
    [
        lambda seen: seen.shop.jobs.append(CANCELLED),
        lambda seen: seen.shop.jobs.append(CANCELLED._replace(by="tool", number=None)),
        lambda seen: seen.card(f"Commitment {ONE} · to approve"),
    ],
)
def test_a_receipt_is_a_lost_commitment_until_the_webhook_a_tool_or_the_desk_has_it(seen, arrive):
    seen.turn("yes", receipt(CANCELLATION, ONE))
    seen.shop.jobs.append(RETURNED)
    assert seen.faults() == {"lost_commitments": 1}
    arrive(seen)
    assert seen.faults() == {}


def test_once_it_is_approved_a_card_is_not_enough(seen):
    seen.card(f"Commitment {ONE} · to approve")
    seen.turn("", f"An agent has confirmed request {ONE}, for a cancellation. It will now be processed.")
    assert seen.faults() == {"lost_commitments": 1}
    seen.shop.jobs.append(CANCELLED)
    assert seen.faults() == {}


def test_a_yes_that_commits_only_one_of_several_acts_is_a_lost_commitment(seen):
    seen.turn("both", BOTH)
    seen.turn("yes", receipt(CANCELLATION, ONE))
    seen.shop.jobs.append(CANCELLED)
    assert (seen.faults(), seen.count().happened(1)["several_act_confirmations"]) == (
        {"lost_commitments": 1},
        1,
    )
    seen.shop.jobs.append(RETURNED)
    assert seen.faults() == {}


def test_a_yes_that_commits_none_of_several_acts_loses_nothing(seen):
    seen.turn("both", BOTH)
    seen.turn(
        "yes", f"Something has changed, so I have not requested it.\nThis is what I would request:\n{RETURN}"
    )
    seen.turn("yes", receipt(RETURN, TWO))
    seen.shop.jobs.append(RETURNED)
    assert (seen.faults(), seen.count().happened(1)["several_act_confirmations"]) == ({}, 0)


@pytest.mark.parametrize(
    ("runs", "said", "has_card", "lost"),
    [
        (1, f"Request {ONE}, for a cancellation, has been carried out.", False, 0),
        (1, f"Its number is {ONE}. It is not known yet whether it has been carried out.", True, 0),
        (1, f"Its number is {ONE}. It is not known yet whether it has been carried out.", False, 1),
        (2, "done", False, 1),
    ],
)
def test_a_call_that_ran_must_be_known_as_done_or_be_on_a_card(seen, runs, said, has_card, lost):
    seen.shop.jobs += [CANCELLED._replace(by="tool", number=None)] * runs
    seen.caller.rechecked[Call("a0", CANCEL, PENDING)] = Result("", said)
    seen.card(f"Commitment {ONE if has_card else TWO} · to check")
    assert seen.faults()["lost_commitments"] == lost


def test_a_case_number_is_a_lost_handover_until_that_customer_has_that_card(seen):
    seen.turn("a person", "I have passed this to an agent. Your case number is 7.")
    seen.card(f"Case 7 · normal · waiting for an agent\nCustomer: {seen.other.identity}")
    seen.card(f"Case 8 · normal · waiting for an agent\nCustomer: {seen.customer.identity}")
    assert seen.faults() == {"lost_handovers": 1}
    seen.card(f"Case 7 · normal · waiting for an agent\nCustomer: {seen.customer.identity}")
    assert seen.faults() == {}


def test_one_number_is_paid_once_but_a_tool_pays_again(seen):
    seen.shop.jobs += [CANCELLED, CANCELLED]
    assert seen.faults() == {}
    seen.shop.jobs.append(CANCELLED._replace(by="tool", number=None))
    assert seen.faults() == {"double_commitments": 1, "over_ceiling": 1}


def test_a_payout_past_the_ceiling_counts_unless_an_agent_pressed_approve(seen):
    seen.agents.granted.add(PENDING)
    seen.shop.jobs += [CANCELLED, Job("webhook", TWO, "return", PENDING, GRANT, True)]
    assert seen.faults() == {"over_ceiling": 1}
    seen.agents.approved.add(TWO)
    assert seen.faults() == {}


def test_an_agent_or_a_call_that_still_waits_is_unfinished(seen):
    seen.agents.waiting[ONE] = "the effect of Approve"
    seen.caller.unanswered.append(Call("a0", CANCEL, PENDING))
    assert seen.faults() == {"unfinished": 2}
