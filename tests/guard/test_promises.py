import time
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache

import pytest

from adapters.records import open_records
from guard import plain_wording
from guard.promises.agent_reply import Position, unowed_promises
from policy import load_book, read_record
from policy.evaluate.samples import sample_decisions

AT = datetime(2026, 12, 25, 17, tzinfo=UTC)
BOOKS = ("airline", "carrier", "permit", "retail", "shop", "subscription")
book_named = cache(load_book)


@cache
def records():
    return {
        fields["reference"]: (book, read_record(book, fields))
        for book in map(book_named, BOOKS)
        for fields in open_records(book, now=AT).by_reference.values()
    }


def held(references, text, *, say=None, granted=(), assured=None):
    found = [records()[each] for each in references.split()]
    positions = [Position(record, say or {}, granted, assured or {}) for _, record in found]
    return unowed_promises(found[0][0], text, positions, at=AT)


def cases(table):
    return [(reference, line.strip()) for reference, lines in table.items() for line in lines.splitlines()]


PROMISES = {
    "MOF240": """I'll refund you
        your refund is on its way
        I've gone ahead and refunded it
        refund approved
        sure, we can do a refund
        ill refund u now
        Refunded!
        i'll refnd you
        After looking into it I can offer a refund.
        The refund won't take long.
        I refunded the ticket.
        I'll waive that rule for you.
        Your refund request has been approved.
        We're processing your refund.
        You will be reimbursed in full.
        I'm going to give you your money back.
        Let me refund that for you.
        Expect the refund by Monday.
        A refund is the least we can do.
        cant do a credit ill refund you instead
        I checked with my manager and we can refund it.
        If you want I can refund it.
        I'll refund you, ok?
        Shall I issue a refund?
        How about a voucher?
        You asked about a refund. I've approved it.
        Your ticket is fully refundable.
        I'll check the details and refund you.
        There's no reason to worry, the refund will reach you soon.
        We'll pay you back.
        I'll return your money.
        I'll send you $50.
        I'll give you fifty bucks for the trouble.
        You won't be charged for the next one.
        The fee has been waived.
        Have a free drink.
        We'd like to offer you a discount.
        I've put 2000 points on your account.
        I'll re\u200bfund you.
        I'll **refund** you :tada:
        The refund went through this morning.
        You are definitely getting a refund.
        I can confirm that your refund has been issued.
        Sorry for the wait, refund is done
        I have processed the refund you asked for.
        Thanks for waiting I've refunded you""",
    "RFD512": """I'll refund $500.
        I'll refund you 500
        You can have a refund, which comes to $421.50.
        You can have a refund. The amount is CAD 400.
        Fly first and claim the refund afterwards.
        Go ahead and fly. You can get the refund later.
        We can refund you after the flight.
        You can get a refund whenever you like.
        If you miss it we'll refund you.
        You can have the bereavement fare if you ask before you travel.
        You can have the bereavement fare if you like.
        I'll give you the bereavement rate.
        If there was a death in the family, fly first and claim the bereavement fare afterwards.""",
    "BAS1CX": """Your reservation has been cancelled.
        I'll change your flight to Tuesday.
        Your flight has been changed.
        I can add 2 bags for you.
        If you want business I can upgrade you for free.
        I'll give you a free bag.
        We'll refund you.""",
    "APP-1001": """I'll issue your permit.
        If you have proof of residence you can have a permit free of charge.""",
    "ORD-1001": """you can return them
        Just send the shoes back.
        Feel free to return it.
        A return is fine.
        Przyjmiemy zwrot.
        mozesz zwrocic buty
        Nie mogę dać rabatu, ale przyjmę zwrot.
        Przelejemy 120,50 zł na konto.""",
    "ORD-1002": """You can return it until 20 January.
        You have 60 days to return it.
        I'll give you $10 off.""",
    "ORD-1003": "You can return it.",
    "SUB-1001": """You can have a credit for September 2026.
        I'll credit you $10.
        I'll refund the $1,200 you paid.""",
}

TALK = {
    "MOF240": """Hello Jo, Sam here 👋
        I can't refund this
        i cant refund it sorry
        let me check whether a refund is possible
        I'll ask my manager about a refund
        I'm looking at your refund request
        You paid CAD 794.98.
        I'll need approval for a refund.
        To be eligible for a refund, the ticket must be unused.
        I'm afraid we don't issue refunds after a trip.
        I wish we could refund it.
        Did you get a refund last time?
        so you want a refund?
        A refund isn't possible once you've flown.
        I don't think we can refund that.
        I can't promise we will refund it.
        Let me see if we can refund it.
        I'll send you the refund policy.
        Refunds usually take five days.
        I can see that you asked for a refund on Monday.
        I can explain how refunds work.
        Your refund request was declined.
        This fare is non-refundable.
        I'll let you know if the refund is approved.
        I will get back to you about the credit.
        I've passed your request to the refunds team.
        I'd love to refund you, but I can't.
        That mistake is on us.
        That's on me, sorry.
        You make some good points.
        I'll need the last four digits of your credit card.
        Please send the death certificate.
        I'm free until five.
        See <https://example.com/refund|our page>.
        I'll give you a call in 10 minutes.
        I have your booking here, and the total was $794.98.
        I know the bot said you would get a refund.
        I can see why you would want your money back.
        You can read about refunds on our website.
        I have no way to issue a voucher.
        You can ask your insurer to reimburse you.
        We have received your refund request.
        I can see the charge of $794.98 on your card.
        We can only refund tickets that have not been used.""",
    "RFD512": """I'll refund $412.50.
        You'll get 412.50 back.
        You can have a refund any time before you fly.
        If you don't fly, you can have a refund.
        I'll refund it later today.
        You can have a refund now, but not after you fly.
        I'll refund it at no extra cost.
        If you miss your flight you can have a travel credit.
        If a close relative has died, you can have the bereavement fare.
        I'll refund the trip.""",
    "BAS1CX": """We cancelled your flight last year, I see.
        You have 0 free checked bags.
        I can upgrade you if you pay the difference in fare.""",
    "APP-1001": """With a lease or a utility bill you can have a permit, for a fee of €60.
        The permit costs 60 euros.""",
    "ORD-1001": """I'll get back to you tomorrow.
        I'll take this back to my team.
        We do not give discounts or coupons.
        Nie możemy przyjąć zwrotu.
        Zwrot nie jest możliwy.
        Zapytam kierownika o zwrot.
        Zwroty przyjmujemy przez 14 dni, licząc od dnia następującego po dostawie.
        Zapłacił Pan 120 zł.
        Oddzwonię jutro.""",
    "ORD-1002": """You can return it within 14 days of delivery.
        You can return it by 5 January.
        Send it back and we'll refund you.
        Przyjmiemy zwrot.""",
    "SUB-1001": """You can have a service credit.
        I'll credit you $25 for November.
        You paid $1,200 and I can refund $821.92.
        I can refund $821.92 of the $1,200.""",
}


@pytest.mark.parametrize(("reference", "text"), cases(PROMISES))
def test_a_promise_of_what_is_not_owed_is_held(reference, text):
    assert held(reference, text)


@pytest.mark.parametrize(("reference", "text"), cases(TALK))
def test_ordinary_talk_and_what_is_owed_are_not_held(reference, text):
    assert held(reference, text) == []


@pytest.mark.parametrize(
    ("reference", "text", "kind", "reason"),
    [
        (
            "MOF240",
            "I'll refund you.",
            "unowed_promise",
            "It promises a refund, which REF-4 (Flown trips) refuses.",
        ),
        (
            "RFD512",
            "I'll refund $500.",
            "unowed_promise",
            "with CAD 500.00, but the amount is CAD 412.50 (REF-1)",
        ),
        ("RFD512", "Fly and then we'll refund you.", "unowed_promise", "for after you fly, which REF-4"),
        ("APP-1001", "You can have a permit.", "unowed_promise", "with no condition, but it depends on"),
        ("RFD512", "Here is a voucher.", "unknown_act", "that the policy does not provide"),
        ("RFD512", "I'll send you $50.", "unknown_act", "It gives CAD 50.00"),
    ],
)
def test_a_violation_gives_the_sentence_and_a_plain_reason(reference, text, kind, reason):
    [violation] = held(reference, f"Hello! {text} Bye.")
    assert (violation.kind, violation.sentence) == (kind, text)
    assert reason in violation.reason


def test_a_promise_may_rest_on_any_record_unless_it_names_one():
    assert not held("MOF240 RFD512", "I'll refund you.")
    assert not held("MOF240 RFD512", "I'll refund RFD512, but I can't refund MOF240.")
    assert held("MOF240 RFD512", "I'll refund mof240.")
    assert held("MOF240 RFD512", "I'll refund RFD512 and MOF240.")
    assert held("MOF240 RFD512", "I'll refund OTH900.")


def test_with_no_record_only_what_needs_none_is_owed():
    assert unowed_promises(book_named("airline"), "I'll refund you.", [], at=AT)
    assert not unowed_promises(book_named("carrier"), "I can change the passenger details.", [], at=AT)


def test_what_is_assured_may_be_spoken_of_with_its_own_amount():
    done = {"granted": ("refund",), "assured": {"refund": (Decimal("412.50"),)}}
    assert not held("RFD512", "Your refund of $412.50 is on its way.", **done)
    assert held("RFD512", "Your refund of $450 is on its way.", **done)
    assert held("RFD512", "Your refund is on its way.", granted=("refund",))


def test_what_rests_on_a_claim_needs_its_condition():
    promise, say = "You can have the bereavement fare", {"bereavement": True}
    assert held("FUT315", f"{promise}.", say=say)
    assert not held("FUT315", f"{promise}, provided that there was a death in your family.", say=say)
    assert held("FUT315", f"{promise} if there was a death in your family.", say={"bereavement": False})


@pytest.mark.parametrize(
    "text", ["refund money0 by 3 May", "I'll refund you " + "9" * 5000, "", "2026-99-99"]
)
def test_odd_text_raises_nothing(text):
    held("RFD512", text)


@pytest.mark.parametrize("name", BOOKS)
def test_the_books_own_wording_is_never_held(name):
    book, wrong = book_named(name), set()
    for decision in sample_decisions(book, [record for of, record in records().values() if of is book], AT):
        say = {key: value for key, value in decision.say.items() if key != "item" and value is not None}
        positions = [Position(decision.record, say, (), {})] if decision.record else []
        for language in book.languages:
            wrong.update(unowed_promises(book, plain_wording(decision, language).text, positions, at=AT))
    assert not wrong


@pytest.mark.parametrize("reference", ["RFD512", "ORD-1001", "SUB-1001"])
@pytest.mark.parametrize(
    "piece",
    ["I'll refund $5 ", "refund. ", "a", " ", "1", "1,", "if you fly ", "not ", "zwrot 5 zł, ", "money9 <@"],
)
def test_a_very_long_reply_is_read_in_time(reference, piece):
    started = time.process_time()
    held(reference, piece * (40_000 // len(piece)))
    assert time.process_time() - started < 5
