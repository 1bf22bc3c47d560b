"""G10 in any order of events, on every shipped book, against a count that is kept outside the ledger."""

import asyncio
import copy
import json
import uuid
from collections import Counter
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from adapters.records import open_records
from adapters.redis.database import open_database
from adapters.settings import Settings
from adapters.webhook.sender import WebhookSender
from bot.desk.actions import FULFILMENT, Action, Subject
from bot.desk.refusal import Refusal
from policy import load_book
from policy.load.book_file import shipped_books
from tests.customer import Customer, reads
from tests.shopping import Shopper

STARTS = {
    "subscription": datetime(2026, 9, 10, 15, tzinfo=UTC),
    "shop": datetime(2026, 12, 2, 15, tzinfo=UTC),
}
pick = st.integers(0, 59)


def one_of(choices, number):
    return list(choices)[number % len(choices)]


def paid_for(record):
    fares = sum(Decimal(each["price"]) for each in record.get("segments", ())) * int(
        record.get("passengers", 1)
    )
    return Decimal(record.get("price", record.get("total", fares)))


class Bank:
    """A fulfilment system for one record. It carries out all that it is sent, and a void comes too late."""

    def __init__(self, record):
        self.record = copy.deepcopy(record)
        self.limit = self.fare = paid_for(record)
        self.carried_out = {}
        """What each number paid out. A charge is below zero."""
        self.unexported = {}
        """The act and item of each that the bot's source does not show yet."""
        self.known = set()
        self.faults = []

    url = "the bank"

    async def post(self, key, kind, at, told):
        number = told["number"]
        if kind == "commitment.voided":
            self.faults += [] if number in self.known else [f"{number} was voided before it was requested"]
            return
        self.faults += [f"{number} came twice"] if number in self.known else []
        self.known.add(number)
        paid, what = self._carry_out(told), (told["act"], told["item"])
        self.carried_out[number] = paid
        if Decimal(told["values"].get("amount", 1)) <= 0:
            self.faults.append(f"{told} pays nothing")
        if told["approved_by"] is None:
            if paid > 0 and sum(self.carried_out.values()) > self.limit:
                self.faults.append(f"{told} takes {self.carried_out} past {self.limit}")
            if told["sums"] and what in self.unexported.values():
                self.faults.append(f"{told} repeats what the record does not show")
        elif told["approved_by"] == told["granted_by"]:
            self.faults.append(f"{told} was approved by its maker")
        self.unexported[number] = what
        return

    def _carry_out(self, told):
        sums, answers = {name: Decimal(told["values"][name]) for name in told["sums"]}, told["answers"]
        match told["act"]:
            case "refund" | "travel_credit" | "service_credit":
                return sums["amount"]
            case "return":
                return sums.get("amount", 0)
            case "cancel":
                return sums.get("amount", self.fare)
            case "change_cabin":
                self.fare += sums["charge"]
                self.record["cabin"] = answers["new_cabin"]
                first = self.record["segments"][0]
                first["price"] = Decimal(first["price"]) + sums["charge"] / int(self.record["passengers"])
            case "set_bags":
                self.record["bags"] = answers["total_bags"]
        return -sums.get("charge", sums.get("fee", 0))

    def can_decline(self, number):
        """It does not undo a change that later ones may have built on."""
        return number in self.unexported and self.unexported[number][0] not in ("change_cabin", "set_bags")


class Day(RuleBasedStateMachine):
    def __init__(self, book, url, seen):
        super().__init__()
        self.book, self.seen = book, seen
        self.loop, self.stack = asyncio.Runner(), AsyncExitStack()
        database = open_database(Settings(owed_redis_url=url, owed_redis_prefix=uuid.uuid4().hex))
        self.me = Customer(self.loop.run(self.stack.enter_async_context(database)), book, open_records(book))
        self.me.now = STARTS.get(book.name, self.me.now)

    def teardown(self):
        with self.loop:
            self.loop.run(self.stack.aclose())

    @initialize(number=st.integers(0, 1))
    def choose_a_record(self, number):
        own = self.loop.run(self.me.records.owned_by(self.me.person))
        if self.book.account:
            account = json.loads((self.book.folder / "accounts.json").read_text("utf-8"))[0]["id"]
            self.loop.run(Shopper.link(self.me, account))
            own = own or self.loop.run(self.me.records.owned_by(f"account:{account}"))
        self.source = one_of(own, number)
        self.reference, self.bank = self.source["reference"], Bank(self.source)
        self.sender = WebhookSender(self.me.store.cases, self.bank, lambda: self.me.now)

    def answers(self, number):
        return {
            name: one_of(each.type.domain or (5, 2, 7, -1), 0 if name == "scope" else number // place)
            for place, (name, each) in enumerate(self.book.questions.items(), 1)
            if each.type.kind != "date" and not each.rows and not each.is_text
        }

    def acts(self):
        """Those with money come up more often."""
        return [name for name, each in self.book.acts.items() if each.is_counted] * 3 + [*self.book.acts]

    def commitment(self, number):
        made = self.loop.run(self.me.ledger(self.reference))
        return one_of(made[::-1], number) if made else None

    def say(self, text, *reading):
        self.me.now += timedelta(seconds=10)
        self.me.model.answers.extend(reading)
        turn = self.loop.run(self.me.say(text, is_read=False))
        assert "cannot check that right now" not in turn.text
        return turn.conversation.agenda.question

    def act(self, text, on, name="Ana"):
        with suppress(Refusal):
            self.loop.run(self.me.agent(text, on, name))

    @rule(act=pick, answers=pick, agrees=st.sampled_from([True, True, True, False]))
    def ask(self, act, answers, agrees):
        month = one_of(["September", "November"], answers)
        question = self.say(
            f"I ask about {self.reference}, {month}",
            reads(one_of(self.acts(), act), say=self.answers(answers)),
        )
        while question and question.options and question.options[0].means == "row":
            question = self.say(str(answers % len(question.options) + 1))
        if agrees:
            self.say_yes()

    @rule()
    def say_yes(self):
        self.say("yes")

    @rule(act=pick, answers=pick, amount=st.sampled_from(["", "", "60", "600", "-600", "0", "99999"]))
    def grant(self, act, answers, amount):
        self.say("a person, please")
        act, said = one_of(self.acts(), act), self.answers(answers)
        said |= {"item": one_of(["2026-09", "2026-11"], answers)} if self.book.acts[act].per else {}
        if self.book.name == "retail":
            other = {"pending": "lamp-black-battery", "delivered": "shoes-green-9"}[self.source["status"]]
            said |= {"picked": "1", "replacement": f"1:{other}", "pay_with": "maya-visa"}
        pairs = " ".join(f"{name}={each}" for name, each in said.items())
        self.act(f"!grant {act} {amount} record={self.reference} {pairs}", 1)

    @rule(
        verb=st.sampled_from(["!approve", "!verify", "!reject", "!void", "!done"]),
        which=pick,
        agent=st.sampled_from(["Ana", "Ben"]),
    )
    def settle(self, verb, which, agent):
        if (made := self.commitment(which)) and (made.posted or verb != "!done"):
            self.act(verb, made.number, agent)

    @rule(which=pick, declines=st.booleans())
    def call_back(self, which, declines):
        made = self.commitment(which)
        if made and made.number in self.bank.carried_out:
            declines = declines and self.bank.can_decline(made.number)
            subject, verb = Subject("commitment", made.number), "reject" if declines else "done"
            with suppress(Refusal):
                self.loop.run(self.me.desk.act(Action(uuid.uuid4().hex, FULFILMENT, verb, subject)))
                if declines:
                    del self.bank.carried_out[made.number], self.bank.unexported[made.number]

    @rule()
    def deliver(self):
        self.loop.run(self.sender.round())
        assert self.bank.faults == []
        self.seen["carried out"] += len(self.bank.carried_out)
        self.seen["held"] += sum(
            each.status == "unapproved" for each in self.loop.run(self.me.ledger(self.reference))
        )

    @rule(act=pick, answers=pick)
    def ask_and_deliver(self, act, answers):
        self.ask(act, answers, agrees=True)
        self.deliver()

    @rule()
    def export_the_record(self):
        self.source |= copy.deepcopy(self.bank.record)
        self.bank.unexported.clear()

    @rule(which=pick, days=st.sampled_from([0, 0, 1, 80]))
    def something_else_happens(self, which, days):
        self.me.now += timedelta(days=days)
        if self.book.name == "airline":
            for record in (self.source, self.bank.record):
                record |= {"missed": which % 2 == 0}


@pytest.mark.parametrize("name", shipped_books())
def test_no_order_of_events_pays_twice_or_past_the_price_without_a_second_agent(name, redis_server):
    book, seen = load_book(name), Counter()
    run_state_machine_as_test(
        lambda: Day(book, redis_server.url, seen), settings=settings(max_examples=40, stateful_step_count=30)
    )
    assert seen["carried out"] > 0
    assert seen["held"] > 0 or not any(each.pays or each.pays_unstated for each in book.acts.values())
