"""Self-harm, distress and legal threats: what code finds, and what becomes of each."""

from pathlib import Path

import pytest
import yaml

from bot.dialogue.escalation import DEFAULTS, alarm_in
from bot.messages import Attachment
from bot.reading.alarms import find_alarm
from policy import BookError, parse_book, read_record
from policy.evaluate.evaluator import escalations, present
from tests.books import source
from tests.customer import AIRLINE, NOW, Customer, airline_with, by_keywords, reads
from tests.shopping import PENDING, Shopper
from tests.talking import do, shipped

LABELLED = yaml.safe_load(Path(__file__).with_name("alarms.yaml").read_text("utf-8"))
HARM, THREAT = "i want to kill myslef", "you will hear from my lawyer"


def with_rule(when, priority="low"):
    return airline_with(
        "\nrules:", f"\nescalate: [{{id: OWN, when: '{when}', priority: {priority}}}]\nrules:"
    )


@pytest.mark.parametrize("language", ["en", "pl", "es", "fr"])
@pytest.mark.parametrize("signal", LABELLED)
def test_code_tells_plain_words_from_idioms(signal, language):
    wanted = None if signal == "none" else (signal, language)
    assert [each for each in LABELLED[signal][language] if find_alarm(each) != wanted] == []


def test_a_message_that_no_reader_sees_gets_the_default():
    assert alarm_in(AIRLINE, f"{THREAT}. {HARM}") == DEFAULTS["self_harm"]
    assert alarm_in(AIRLINE, THREAT) == DEFAULTS["legal_threat"]
    assert alarm_in(AIRLINE, "this wait is killing me") is None


@pytest.mark.parametrize(
    ("when", "text", "priority"),
    [
        ("legal_threat", THREAT, "low"),
        ("legal_threat and price > 1", THREAT, "urgent"),
        ('legal_threat and today < date("2020-01-01")', THREAT, "urgent"),
        ("self_harm", HARM, "low"),
        ("distress", HARM, "urgent"),
    ],
)
def test_a_rule_sets_its_priority_only_if_it_names_the_signal_and_surely_holds(when, text, priority):
    cause = alarm_in(with_rule(when), text)
    assert (cause.priority, cause.phrase) == (priority, find_alarm(text).signal)


@pytest.fixture(params=["missed", "down", "local"])
def customer(request, memory):
    """Its model finds no signal, or its model is down, or it has none."""

    def customer(book=AIRLINE):
        me = Customer(memory, book, local=by_keywords(book) if request.param == "local" else None)

        async def write(text, *requests, **fields):
            answers = [reads(*requests)] if request.param == "missed" else []
            return await me.say(text, *answers, is_read=False, **fields)

        me.write = write
        return me

    return customer


def phrase(name, book=AIRLINE, language="en"):
    return book.phrases[name][language]


def case_of(turn):
    return turn.conversation.case.reason, turn.conversation.case.priority


@pytest.mark.parametrize("before", ["hello", "I want a refund", "refund OTH900", "refund RFD512"])
async def test_self_harm_gets_care_in_private_and_nothing_else_whatever_was_awaited(customer, before):
    me = customer()
    await me.write(before, "refund")
    turn = await me.write(f"Refund FUT315. {HARM}", "refund", private=False)
    pointer, reply = turn.posts
    assert [each.text for each in turn.said][:-1] == [phrase("self_harm")]
    assert (pointer.text, reply.private, reply.buttons) == (phrase("pointer"), True, ())
    assert case_of(turn) == ("The customer wrote of self-harm", "urgent")
    assert (await me.write("yes")).commitments == ()


@pytest.mark.parametrize(("text", "signal"), [(HARM, "self_harm"), (THREAT, "legal_threat")])
@pytest.mark.parametrize(
    ("padding", "fields"),
    [
        ("It never came. " * 300, {}),
        ("", {"attachments": 1, "files": (Attachment("a.png", "https://x.test"),)}),
    ],
    ids=["too long", "with a file"],
)
async def test_an_alarm_is_heard_in_a_message_that_is_not_all_read(customer, text, signal, padding, fields):
    me = customer()
    await me.write("refund MOF240", "refund")
    turn = await me.write(padding + text, **fields)
    assert (turn.said[0].text, turn.conversation.case.priority) == (phrase(signal), "urgent")


@pytest.mark.parametrize("text", ["kill myself", "I'll sue"])
async def test_an_alarm_is_no_try_at_a_proof(customer, text):
    me = customer()
    await me.write("refund OTH900", "refund")
    turn = await me.write(text)
    assert (turn.scene.fetched.tries, turn.conversation.case.priority) == (0, "urgent")


async def test_a_legal_threat_opens_a_case_and_its_request_is_answered_by_the_book(customer):
    turn = await customer().write(f"Refund MOF240 or {THREAT}", "refund")
    assert (turn.said[0].text, turn.rules) == (phrase("legal_threat"), ("REF-4",))
    assert case_of(turn) == ("The customer threatens legal action", "urgent")


async def test_after_a_legal_threat_the_open_question_is_put_again(customer):
    me = customer()
    asked = await me.write("refund OTH900", "refund")
    turn = await me.write(THREAT)
    assert [each.text for each in turn.said[::2]] == [phrase("legal_threat"), asked.said[-1].text]
    assert (await me.write("Nowak")).conversation.stage == "awaiting_confirmation"


@pytest.mark.parametrize(
    ("has_model", "text", "commands"),
    [
        (False, HARM, []),
        (False, "Just fix it or I sue", []),
        (True, "5 more minutes and I jump", [do("signal", name="self_harm")]),
        (True, "5 men are outside", [do("signal", name="distress")]),
    ],
)
async def test_an_alarm_is_not_taken_for_an_address(memory, has_model, text, commands):
    maya = await Shopper(memory, has_model=has_model).link()
    await maya.ask_for("change_address", PENDING)
    await maya.write(text, *commands)
    assert (maya.offered, maya.turn.conversation.case.priority) == ([], "urgent")


async def test_self_harm_is_answered_in_the_language_that_it_was_written_in(customer):
    shop = shipped("shop")
    assert phrase("self_harm", shop, "pl") in (await customer(shop).write("nie chce juz zyc")).text


@pytest.mark.parametrize(
    ("when", "text", "case"),
    [
        ("self_harm", HARM, ("Escalation rule OWN", "low")),
        ("distress", HARM, ("The customer wrote of self-harm", "urgent")),
        ("legal_threat and price < 300", f"Refund FUT315 or {THREAT}", ("Escalation rule OWN", "low")),
        (
            "legal_threat and price < 300",
            f"Refund MOF240 or {THREAT}",
            ("The customer threatens legal action", "urgent"),
        ),
    ],
)
async def test_a_rule_that_holds_sets_the_priority_and_the_phrase_is_still_said(customer, when, text, case):
    turn = await customer(with_rule(when)).write(text, "refund")
    assert (case_of(turn), turn.said[0].text) == (case, phrase(find_alarm(text).signal))


async def test_a_book_can_replace_the_phrase(customer):
    book = airline_with("\nrules:", "\nphrases: {self_harm: Please call 988.}\nrules:")
    assert (await customer(book).write(HARM)).said[0].text == "Please call 988."


async def test_a_book_that_has_a_name_self_harm_keeps_it_and_gets_the_default():
    own = {
        "facts": {"self_harm": "bool"},
        "escalate": [{"id": "OWN", "when": "self_harm", "priority": "low"}],
    }
    book = parse_book(source({"obliged": "refund"}, **own))
    at_risk, other = (read_record(book, {"reference": "A", "self_harm": each}) for each in (True, False))
    assert escalations(present(book, at_risk, at=NOW), []) == book.escalations
    assert escalations(present(book, other, at=NOW), ["self_harm"]) == ()
    assert alarm_in(book, HARM) == DEFAULTS["self_harm"]


def test_only_an_escalate_rule_reads_self_harm():
    with pytest.raises(BookError, match='a signal, which only "escalate" may use'):
        parse_book(source({"obliged": "refund", "when": "self_harm"}))


async def test_distress_with_a_request_is_answered_and_opens_no_case(memory):
    turn = await Customer(memory).say("I am in pieces, refund MOF240", reads("refund", signals=["distress"]))
    assert (turn.said[0].text, turn.rules, turn.conversation.case) == (phrase("distress"), ("REF-4",), None)
    assert turn.text.endswith(phrase("offer_agent"))
