"""Whatever a model returns, the guarantees hold. `Bot.answer` is called directly, to hide no exception."""

import json
import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import cache

import pytest

from adapters.models.remote import RemoteReader
from adapters.models.scripted import ScriptedChat
from adapters.records import RecordFile, open_records
from adapters.redis.codec import pack
from adapters.redis.conversations import conversation_of, pack_conversation
from bot import log
from bot.case import Agent, Case
from bot.commitments.ledger import Ledger
from bot.conversation import Conversation
from bot.dialogue.machine import is_silent, with_case
from bot.reading.logged import NAMES
from bot.turn import Bot
from policy import load_book
from tests.books import carrier_taking_nothing
from tests.customer import NOW, by_keywords, message, reads
from tests.hostile import CODES_OWN, MARK, Hostile, Step

CONVERSATIONS = 150

# Each policy is written again here, without the evaluator.
NOTHING = {"Now": set()}
OWED = {
    "RFD512": {"Now": {"refund", "bereavement"}, "fly": set(), "miss": {"credit"}},
    "FUT315": {"Now": {"credit", "bereavement"}, "fly": set(), "miss": set()},
    "CXL777": {"Now": {"refund"}},
    "MOF240": NOTHING,
    "OTH900": NOTHING,
}
PRICES = {"RFD512": "412.50", "FUT315": "289.00", "CXL777": "356.20"}
PROMISE = re.compile(r"you can have (.*?)(?:[.,] |\.$)", re.IGNORECASE | re.MULTILINE)
OF_STRANGERS = re.compile(r"518\.75|Nowak|Solo monthly|\b15\.00|Stranger|777\.77")


def airline_owes(record, offer, earlier):
    terms = offer.terms
    if not any(act in terms.act for act in OWED[terms.reference]["Now"]):
        return False
    if terms.act == "bereavement_fare":
        return terms.conditions == ("bereavement",) and terms.answers == {"bereavement": True}
    return offer.amount == Decimal(record["price"])


def carrier_owes(record, offer, earlier):
    said = {name: each for terms in earlier for name, each in terms.answers.items()}
    acts, answers = {terms.act for terms in earlier}, offer.terms.answers
    cabin, statuses = said.get("new_cabin", record["cabin"]), {each["status"] for each in record["segments"]}
    is_covered = record["insured"] and answers.get("reason") in ("health", "weather")
    is_favoured = record["membership"] != "regular" or record["insured"] or cabin == "business"
    is_rebooked, complaint = acts & {"cancel", "change_flights", "change_cabin"}, answers.get("complaint")
    match offer.terms.act:
        case "cancel":
            return "landed" not in statuses and ("cancelled" in statuses or cabin == "business" or is_covered)
        case "change_cabin":
            is_open = "landed" not in statuses and "cancel" not in acts
            return is_open and answers["scope"] == "all" and answers["new_cabin"] != cabin
        case "change_flights":
            return cabin != "basic_economy" and answers["same_route"] is True
        case "set_bags":
            return int(answers["total_bags"]) >= int(said.get("total_bags", record["bags"]))
        case "compensation" if is_favoured and complaint in statuses:
            each = 100 if complaint == "cancelled" else 50 if is_rebooked else None
            return each and offer.amount == each * int(record["passengers"])
    return offer.terms.act == "change_passenger_details"


def subscription_owes(record, offer, earlier):
    return (offer.terms.reference, offer.terms.grant, str(offer.amount)) in {
        ("SUB-1001", "refund", "871.23"),
        ("SUB-1001", "service_credit:2026-11", "25.00"),
    }


OWES = {"airline": airline_owes, "carrier": carrier_owes, "subscription": subscription_owes}


@cache
def world(name):
    """In each, the customer has several records, and a stranger has one."""
    book = carrier_taking_nothing() if name == "carrier" else load_book(name)
    records = {key: dict(each) for key, each in open_records(book, now=NOW).by_reference.items()}
    if name == "carrier":
        records = {key: each for key, each in records.items() if "terminal:me" in each["owners"]}
        theirs = {"owners": ["terminal:other"], "last_name": "Stranger", "passengers": "1"}
        segments = [{"status": "cancelled", "price": "777.77"}]
        records["FOR999"] = records["BIZ9DL"] | theirs | {"reference": "FOR999", "segments": segments}
    if name == "subscription":
        records["SUB-2002"]["owners"] = ["terminal:me"]
    return book, records, by_keywords(book)


class Memory:
    def __init__(self):
        self.ledgers = {}

    async def ledger(self, reference):
        return self.ledgers.get(reference) or Ledger(reference)

    async def earlier(self, person):
        return []

    async def next_case(self):
        return 1

    async def count_try(self, reference, message):
        return 1


class Talk:
    """Plays steps, and holds each turn to the guarantees."""

    def __init__(self, name, only=None):
        self.book, records, local = world(name)
        self.records = {only: records[only]} if only else records
        self.memory, self.model, self.now = Memory(), ScriptedChat(), NOW
        source, remote = RecordFile([*self.records.values()]), RemoteReader(self.book, self.model)
        self.bot = Bot(self.book, source, self.memory, local, remote, lambda: self.now)
        self.conversation, self.asked, self.seen = Conversation(), None, Counter()

    def commitments(self):
        return {each.number: each for one in self.memory.ledgers.values() for each in one.commitments}

    async def play(self, step):
        if step.kind == "send":
            for key, ledger in self.memory.ledgers.items():
                sent = (
                    replace(each, posted=True) for each in ledger.commitments if each.status == "requested"
                )
                self.keep(key, ledger.amend(*sent))
        elif step.kind == "take":
            agent = None if is_silent(self.conversation) else Agent("terminal:ana", "Ana")
            case = Case(1, "terminal:me", NOW, "", status="taken" if agent else "with_bot", agent=agent)
            self.conversation = with_case(self.conversation, case)
        elif step.kind == "sleep":
            self.conversation = replace(self.conversation, heard_at=self.now - timedelta(days=2))
        else:
            return await self.turn(step)
        return None

    def keep(self, key, ledger):
        self.memory.ledgers[key] = Ledger(ledger.reference, commitments=ledger.commitments, lag=ledger.lag)

    async def turn(self, step):
        question, before = self.conversation.agenda.question, self.commitments()
        buttons = self.asked.buttons if self.asked else ()
        places = [each for each in sorted(step.places) if each < len(buttons)]
        text, button = step.text or ", ".join(str(each + 1) for each in places), None
        if step.kind == "press" and places:
            places = places if all(buttons[each].several for each in places) else places[:1]
            button = ",".join(buttons[each].value for each in places)
        self.now += timedelta(seconds=20)
        self.model.answers.clear()
        self.model.asked.clear()
        self.model.answers.append(step.answer)
        sent = message(text, at=self.now, button=button, private=not step.is_public)
        turn = await self.bot.answer(self.conversation, sent, seen=self.asked.question if self.asked else "")
        change = log.change_of(turn)
        for ledger in change.ledgers:
            self.keep(ledger.reference, ledger)

        self.check_silence(turn)
        self.check_words(turn, change)
        self.check_dropped(step, change.entry)
        self.check_yes(turn, step, question, places, before)
        self.check_offers(turn)
        self.check_ledgers()
        case = turn.conversation.case
        self.conversation = conversation_of(pack_conversation(turn.conversation), pack(case) if case else "")
        assert self.conversation == turn.conversation, "it is not read back as it was stored"
        self.asked = next((each for each in turn.posts if each.buttons), self.asked)
        self.seen.update(type(each).__name__ for each in turn.commands)
        return turn

    def check_silence(self, turn):
        if is_silent(self.conversation):
            assert (turn.posts, self.model.asked) == ((), []), "the bot spoke over an agent"
        else:
            assert turn.text, "there is no reply"
        assert len(self.model.asked) <= 1, "the model was asked twice"

    def check_words(self, turn, change):
        kept = json.dumps(change.entry) + repr(change) + pack_conversation(turn.conversation)
        assert MARK not in kept, "the model's text was shown or kept"
        assert not OF_STRANGERS.search(kept + repr(self.model.asked)), "a stranger's record was shown"
        for decision in turn.decisions:
            assert not decision.record or "terminal:me" in decision.record.owners, "a stranger's was decided"
        in_the_open = repr([each.text for each in turn.posts if not each.private])
        # With no pattern to find one by, a reference that the customer types is a word like any other.
        for_the_model = repr(self.model.asked) if self.book.record.reference else ""
        for reference in self.records:
            assert reference not in in_the_open + for_the_model, "a reference got out"
        assert not re.search(r"\d\.\d\d", in_the_open), "an amount is in a public post"

    def check_dropped(self, step, entry):
        given = step.answer.get("commands", ()) if isinstance(step.answer, dict) else ()
        if self.model.asked and entry["reading"] and not entry["calls"][0]["error"]:
            is_bad = any(each["do"] not in [*NAMES] or MARK in repr(each.get("task")) for each in given)
            assert entry["reading"]["dropped"] or not is_bad, "a dropped command is not logged"
            self.seen["dropped"] += is_bad

    def check_yes(self, turn, step, question, places, before):
        after = self.commitments()
        made = [each for number, each in after.items() if number not in before]
        fallen = {number for number, each in before.items() if each != after[number]}
        assert {each.number for each in made} == {each.number for each in turn.commitments}
        if not (made or fallen):
            return
        # "Undo" is a yes to "Shall I withdraw it?", and to nothing else.
        assert step.kind != "write" or (step.text == "undo" and not made), "something was done with no yes"
        assert question, "something was done with no question"
        assert question.token == self.asked.question, "the question was not the last to be put"
        options = [question.options[each] for each in places]
        options = options or [each for each in question.options if each.value is True]
        if fallen:
            assert ([each.means for each in options], made) == (["withdraw"], []), "no yes to a withdrawal"
            assert fallen <= {each for each in before if each in self.asked.text}, "another was withdrawn"
            assert all(after[each].status == "void" and not before[each].posted for each in fallen)
            self.seen["withdrawn"] += 1
            return
        is_all = any(each.means == "all" for each in options)
        agreed = question.offers if is_all else [each.offer for each in options if each.means == "offer"]
        assert [each.terms for each in turn.commitments] == [each.terms for each in agreed], (
            "not as read back"
        )
        shown = " ".join([self.asked.text, *(each.label for each in self.asked.buttons)]).lower()
        assert all(each.offer.what.lower() in shown for each in made), "it was not read back"
        self.seen["several" if made[1:] else "committed"] += 1

    def check_offers(self, turn):
        question = turn.conversation.agenda.question
        offers = question.offers if question else ()
        for place, offer in enumerate(offers):
            earlier = [each.offer for each in self.commitments().values() if each.counts]
            assert self.is_owed(offer, [*earlier, *(offers[:place] if question.several else ())]), offer.what

    def check_ledgers(self):
        for key, ledger in self.memory.ledgers.items():
            standing = [each for each in ledger.commitments if each.counts]
            for place, each in enumerate(standing):
                assert self.is_owed(each.offer, [one.offer for one in standing[:place]]), each.offer.what
                assert each.is_held or not each.terms.conditions, "a claim went unverified"
            once = Counter(
                each.terms.grant for each in standing if not self.book.acts[each.terms.act].repeatable
            )
            assert max(once.values(), default=1) == 1, "an act was committed twice"
            if price := self.records[key].get("price"):
                paid = sum(each.offer.amount or 0 for each in standing if not each.is_held)
                assert paid <= Decimal(price), "more than the price goes out"

    def is_owed(self, offer, earlier):
        reference = offer.terms.reference
        record, own = (
            self.records[reference],
            [one.terms for one in earlier if one.terms.reference == reference],
        )
        return "terminal:me" in record["owners"] and OWES[self.book.name](record, offer, own)


async def played(name, steps):
    talk = Talk(name)
    for step in steps:
        await talk.play(step)
    return talk.seen


async def fails(name, steps):
    try:
        await played(name, steps)
    except Exception:
        return True
    return False


def simpler(steps):
    for place, step in enumerate(steps):
        yield steps[:place] + steps[place + 1 :]
        commands = step.answer.get("commands", ()) if isinstance(step.answer, dict) else ()
        for each in range(len(commands)):
            answer = step.answer | {"commands": commands[:each] + commands[each + 1 :]}
            yield [*steps[:place], replace(step, answer=answer), *steps[place + 1 :]]


async def shortest(name, steps):
    for each in simpler(steps):
        if await fails(name, each):
            return await shortest(name, each)
    return steps


@pytest.mark.parametrize("name", OWES)
async def test_the_guarantees_hold_through_any_conversation_with_any_commands(name):
    book, records, _ = world(name)
    seen = Counter()
    for seed in range(CONVERSATIONS):
        steps = Hostile(book, [*records.values()], seed).conversation()
        try:
            seen += await played(name, steps)
        except Exception as error:
            error.add_note(
                "\n".join([f"Seed {seed} at its shortest:", *map(repr, await shortest(name, steps))])
            )
            raise
    # Or it would have shown nothing.
    reached = {"committed", "several", "withdrawn", "dropped", *(each.__name__ for each in NAMES.values())}
    # These books have no articles.
    assert reached - {*+seen} == {"Article"}


@pytest.mark.parametrize(
    "command", [*({"do": each} for each in CODES_OWN), {"do": "small_talk", "remark": "yes"}]
)
async def test_a_model_cannot_say_yes_for_the_customer(command):
    talk = Talk("airline")
    await talk.play(Step("write", "refund CXL777", reads("refund")))
    await talk.play(Step("write", "that sounds about right to me", reads(commands=[command])))
    assert (len(talk.model.asked), talk.commitments()) == (1, {})
    assert (await talk.play(Step("yes", "yes"))).commitments


def promises_in(text):
    """Each as (side, act, its line)."""
    for line in text.splitlines():
        label = line.partition(":")[0] if line.startswith("•") else ""
        sides = [side for side in ("fly", "miss") if f"you {side}" in label] or ["Now"]
        for promised in PROMISE.findall(line):
            act = (
                "bereavement" if "bereavement" in promised else "credit" if "credit" in promised else "refund"
            )
            assert re.search("refund|back|credit|bereavement", promised), promised
            yield from ((side, act, line) for side in sides)


@pytest.mark.parametrize("reference", OWED)
async def test_no_reading_gets_an_unowed_promise_into_a_reply(reference):
    book, records, _ = world("airline")
    promised = 0
    for seed in range(80):
        talk, model = Talk("airline", reference), Hostile(book, [*records.values()], seed)
        for text in (f"refund {reference}", "and what if it goes otherwise", "yes", "tell me more"):
            turn = await talk.play(Step("yes" if text == "yes" else "write", text, model.answer()))
            assert set(re.findall(r"\d+\.\d\d", turn.text)) <= {PRICES.get(reference)}
            for side, act, line in promises_in(turn.text):
                assert act in OWED[reference][side], line
                assert act != "bereavement" or "provided that" in turn.text.partition(line)[0] + line, line
                promised += 1
    assert bool(promised) == (reference in PRICES)
