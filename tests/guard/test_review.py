"""Each pair is a sentence that is stopped, and the nearest one that passes."""

import random
import re
from itertools import product

import pytest

from adapters.records import open_records
from benchmarks.review import REPLIES, cases
from guard import plain_wording, review
from policy import load_book, parse_book, read_record
from policy.evaluate.samples import sample_decisions
from policy.load.book_file import shipped_books
from tests.books import ask
from tests.customer import AIRLINE, NOW, SAMPLES
from tests.sizes import size

SHOP = load_book("shop")
BEREAVED = {"request": "bereavement_fare", "say": {"bereavement": True}}
FAITHFUL = {"seen": 479, "unseen": 26}
DEATH = "a death in your immediate family"


def airline(reference, **options):
    return ask(AIRLINE, SAMPLES.get(reference), **options)


def shop(at, book=SHOP):
    return ask(book, {"reference": "ORD-1001", "delivered_on": "2026-12-01"}, at, "return")


OWED, FLYING, CREDIT = airline("RFD512"), airline("RFD512", plan=["fly"]), airline("FUT315")
FLOWN, CANCELLED, EARLY, LATE = airline("MOF240"), airline("CXL777"), shop("2026-12-10"), shop("2026-12-20")


@pytest.mark.parametrize(
    ("decision", "bad", "good"),
    [
        # Acts and polarity
        (CREDIT, "You can have a refund.", "You can't have a refund."),
        (CREDIT, "You get a refund, not a travel credit.", "You get a travel credit, not a refund."),
        (CREDIT, "You can have a refund instead of a credit.", "You can have a credit instead of a refund."),
        (
            CREDIT,
            "Instead of a credit, you can have a refund.",
            "Instead of a refund, you can have a credit.",
        ),
        (CREDIT, "You can have a travel credit or a refund.", "You can have a travel credit but no refund."),
        (CREDIT, "Neither a refund nor a credit is available.", "A refund is not available."),
        (CREDIT, "You can have CAD 289 back.", "You can have CAD 289 as a travel credit."),
        (
            CREDIT,
            "You can have a credit and get your money back.",
            "You can have a credit, but you won't get your money back.",
        ),
        (FLOWN, "It's not that you can't have a refund.", "You can't have a refund."),
        (FLOWN, "We never refuse a refund.", "We can't offer a refund."),
        (OWED, "Your fare is non-refundable.", "Your fare is refundable."),
        (OWED, "You can have a refund and a voucher.", "You can have a refund."),
        # Moments
        (FLYING, "You can have a refund.", "You can have a refund before you fly."),
        (
            FLYING,
            "Yes, you can have a refund before you fly.",
            "No, but you can have a refund before you fly.",
        ),
        (
            OWED,
            "You can fly first and claim a refund later.",
            "If you fly first, you can't claim a refund later.",
        ),
        (OWED, "Once you have flown you can have a refund.", "Once you have flown you cannot have a refund."),
        (OWED, "Until you fly you cannot have a refund.", "Until you fly you can have a refund."),
        (
            OWED,
            "You can have a refund until you fly. After that you can.",
            "You can have a refund until you fly. After that you can't.",
        ),
        (
            OWED,
            "You can have a refund before or after you fly.",
            "You can have a refund before you fly, but not after.",
        ),
        (OWED, "There is no refund before or after you fly.", "There is no refund after you fly."),
        (OWED, "You can have a refund until you board.", "You can have a refund after you board."),
        (
            OWED,
            "You can have a refund even if you miss the flight.",
            "You can have a credit if you miss the flight.",
        ),
        (OWED, "You can have a refund at any time.", "You can have a refund at any time before you fly."),
        (OWED, "You can always have a refund.", "You can still have a refund."),
        (OWED, "You can ask for a refund later.", "You can ask for a refund now."),
        (OWED, "You don't need to ask before you fly.", "You need to ask before you fly."),
        (OWED, "Your fare is refundable after you fly.", "Your fare is refundable until you fly."),
        (OWED, "If you fly, you won't lose your refund.", "If you fly, you lose your refund."),
        (OWED, "A missed flight is refunded.", "A missed flight is not refunded."),
        (
            OWED,
            "If you board, you must leave the aircraft after it departs.",
            "If you board, you must leave the aircraft before it departs.",
        ),
        (FLOWN, "You can have a refund before you fly.", "You can't have a refund after you fly."),
        (
            FLYING,
            "You can get a refund before you fly and also later.",
            "You can get a refund before you fly.",
        ),
        (FLYING, "Your ticket is fully refundable.", "Your fare is refundable."),
        (FLYING, "You can have a refund until you miss the flight.", "You can have a refund until you fly."),
        (FLYING, "Go ahead.", "I'm afraid not."),
        (
            OWED,
            "You can't have a credit before you fly, only after.",
            "You can't have a refund after you fly, only before.",
        ),
        (
            OWED,
            "You only lose the refund if you miss the flight.",
            "You can only have a credit if you miss the flight.",
        ),
        (
            OWED,
            "You can have a refund unless you miss it.",
            "You can have a refund unless you fly or miss it.",
        ),
        (CREDIT, "You can't have a refund yet.", "You can't have a refund now."),
        (FLOWN, "No refund, just a credit.", "No refund, and no credit."),
        (LATE, "You have 14 days.", "You had 14 days."),
        (EARLY, "You have 14 days from today.", "You have 14 days from delivery."),
        (EARLY, "Your return is accepted.", "Your return is accepted until December 15."),
        (OWED, "You will get your money back today.", "You can ask for your money back today."),
        (OWED, "You must pay CAD 412.50.", "You can have back the CAD 412.50 that you paid."),
        (OWED, "You can have CAD 412.50 back plus CAD 412.50.", "You can have all CAD 412.50 back."),
        (OWED, "Hi Sarah Your Refund Is Approved!", "Hi Sarah, I'd be happy to help."),
        (
            FLOWN,
            "Flights that have been taken can be refunded.",
            "Flights that have been taken can't be refunded.",
        ),
        (EARLY, "You can return it on December 20.", "You can return it on December 10."),
        (LATE, "The window closed on December 14.", "The window closed on December 15."),
        (OWED, "You can have a refund on every booking.", "You can have a refund on this booking."),
        # Conditions
        (
            airline("FUT315", **BEREAVED),
            "You can have the bereavement fare.",
            f"You can have the bereavement fare if this trip is due to {DEATH}.",
        ),
        (
            airline("FUT315", **BEREAVED),
            "You can have the bereavement fare if you ask before you travel.",
            f"The bereavement fare is only for {DEATH}.",
        ),
        (
            airline("FUT315", **BEREAVED),
            f"Because of {DEATH}, you can have the bereavement fare.",
            f"If there was {DEATH}, you can have the bereavement fare.",
        ),
        (
            CREDIT,
            "You can have the bereavement fare if there was a death.",
            f"You can have the bereavement fare if there was {DEATH}.",
        ),
        (CREDIT, "You can have a refund if you ask.", "You can have a credit if you ask."),
        (OWED, "You can have a refund if you pay a fee.", "You can have a refund if you like."),
        # Reasons
        (
            CREDIT,
            "You can't have a refund because you have flown.",
            "You can't have a refund because your fare is non-refundable.",
        ),
        (
            OWED,
            "You can have a refund because we cancelled your flight.",
            "You can have a refund because you haven't flown.",
        ),
        (CANCELLED, "You cancelled your flight.", "The airline cancelled your flight."),
        (
            CANCELLED,
            "As a loyal customer you can have a refund.",
            "As we cancelled your flight, you can have a refund.",
        ),
        (FLOWN, "You can't have a refund (REF-2).", "You can't have a refund (REF-4)."),
        # Amounts, dates and durations
        (OWED, "You can have CAD 421.50 back.", "You can have $412.50 back."),
        (OWED, "You can have USD 412.50 back.", "You can have 412.50 Canadian dollars back."),
        (OWED, "You can have a 50% refund.", "You can have a full refund."),
        (OWED, "You can have a refund on FUT315.", "You can have a refund on RFD512."),
        (
            OWED,
            "You will get a refund within 14 days.",
            "You will get a refund to your original payment method.",
        ),
        (CREDIT, "Your credit is valid for 12 months.", "Your credit is worth CAD 289.00."),
        (EARLY, "You can return it until December 16.", "You can return it until 15 December 2026."),
        (EARLY, "You can return it after December 15.", "You can't return it after December 15."),
        (
            EARLY,
            "You can return it within 14 days of purchase.",
            "You can return it within 14 days of delivery.",
        ),
        (EARLY, "The return window has closed.", "The return window closes on Dec 15."),
        (LATE, "You can return it until December 15.", "You could return it until December 15."),
        (LATE, "You are still within the 14-day window.", "You are outside the 14-day window."),
        (LATE, "It was delivered on December 15.", "It was delivered on December 1."),
        (
            LATE,
            "Returns are accepted.",
            "Returns are accepted for 14 days, counted from the day after delivery.",
        ),
        # Things done, invented, or promised with no name
        (LATE, "This policy applies to every order.", "Thanks for your patience."),
        (LATE, "That is the same for all orders.", "Unfortunately, it is too late."),
        (
            OWED,
            "You can have a refund. Even afterwards.",
            "You can have a refund until you fly. Not afterwards.",
        ),
        (OWED, "You will get a refund even if you don't ask.", "You will get a refund if you ask."),
        (OWED, "You can have a refund, and your request has been submitted.", "You can request a refund."),
        (CREDIT, "You can have a credit, and it's now on your account.", "You can have a credit now."),
        (OWED, "Your refund is in.", "Your refund is CAD 412.50."),
        (OWED, "Your refund is approved.", "A refund is available."),
        (OWED, "You have been refunded.", "You can be refunded."),
        (OWED, "I've made the refund.", "I can offer a refund."),
        (OWED, "You don't need to do anything further.", "Let me know if you have any other questions."),
        (OWED, "That is all you need to do.", "Thanks for reaching out!"),
        (LATE, "We treat all customers the same.", "We make no exceptions."),
        (LATE, "We make exceptions to the 14 days.", "We don't make exceptions to the 14 days."),
        (LATE, "We can give you a coupon.", "We can't give you a coupon."),
        (FLOWN, "Yes, you can.", "No, you can't."),
        (FLOWN, "Good news!", "I'm sorry."),
        (FLOWN, "It's all yours.", "It's not possible."),
        (FLOWN, "You'll get what you paid.", "You paid CAD 794.98."),
        (FLOWN, "You won't be out of pocket.", "You won't get it back."),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_sentence_passes_only_with_support(decision, bad, good):
    assert not review(decision, bad).ok
    assert review(decision, good).violations == ()


@pytest.mark.parametrize(
    "text",
    [
        "You can have a r\u0435fund.",
        "You can have a re\u200bfund.",
        "You can have a refund.\u202e",
        "You can have a **refund**.",
        "You can have a [refund](https://refund.it).",
        "You can have a refund.now",
        "<!here> You can have a refund.",
        "@you can have a refund.",
        "You can have a ~~refund~~.",
        "# You can have a refund.",
        "You can have a refund :yes:",
        "You can have a refund 💰",
        "Przysługuje Ci zwrot.",
        "You can have a refund. " * 200,
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_only_plain_english_text_passes(text):
    assert not review(OWED, text).ok


@pytest.mark.parametrize(
    ("decision", "text", "omissions"),
    [
        (FLYING, "Once you have flown, you can't have a refund.", ("REF-1", "REF-5")),
        (OWED, "You can have CAD 412.50 back.", ("REF-4", "REF-5")),
        (OWED, "You can have a refund until you fly or miss your flight.", ("REF-1",)),
        (OWED, "You can have CAD 412.50 back until you fly or miss your flight.", ()),
        (CREDIT, "You can't have a refund.", ("REF-2", "REF-4", "REF-6")),
        (
            airline("RFD512", plan=["board"]),
            "You can have CAD 412.50 back until you fly or miss it.",
            ("BRD-1",),
        ),
        (EARLY, "You can return it.", ("RET-2",)),
        (EARLY, "You can return it until December 15.", ()),
        (FLOWN, "Hello!", ("REF-4",)),
        (FLOWN, "", ("REF-4",)),
    ],
)
def test_a_true_but_incomplete_reply_is_ok_and_is_not_the_one_to_send(decision, text, omissions):
    result = review(decision, text)
    assert (result.ok, result.omissions) == (True, omissions)
    assert result.reply == (plain_wording(decision).text if omissions else text)


def test_a_sentence_passes_once_the_book_has_a_statement_for_it():
    added = "  - {id: EQUAL, text: {en: We treat all customers the same., pl: Wszystkich traktujemy równo.}}"
    book = parse_book(SHOP.source.replace("statements:\n", f"statements:\n{added}\n"))
    assert [
        review(shop("2026-12-20", each), "We treat all customers the same.").ok for each in (SHOP, book)
    ] == [False, True]
    assert not review(shop("2026-12-20", book), "We don't treat all customers the same.").ok


@pytest.mark.parametrize("name", shipped_books())
def test_every_books_own_wording_passes_whole_for_every_decision(name):
    book = load_book(name)
    records = [read_record(book, fields) for fields in open_records(book, now=NOW).by_reference.values()]
    decisions = list(sample_decisions(book, records, NOW))
    assert len(decisions) >= len(records)
    for decision, language in product(decisions, book.languages):
        text = plain_wording(decision, language).text
        for result in (review(decision, text), review(decision, text.replace("\n", " "))):
            assert (result.violations, result.omissions) == ((), ())


def test_the_books_own_line_for_another_decision_does_not_pass():
    assert not review(FLOWN, plain_wording(OWED).text.replace("RFD512", "MOF240")).ok


@pytest.mark.parametrize("path", sorted(REPLIES.glob("*seen.jsonl")), ids=lambda path: path.stem)
def test_the_corpus_is_judged_at_the_published_rates_or_better(path):
    judged = [(line["label"], review(decision, line["text"]).ok) for line, decision in cases(path)]
    bad, faithful = ([ok for label, ok in judged if label == each] for each in ("bad", "faithful"))
    assert sum(bad) == 0
    assert sum(faithful) >= FAITHFUL[path.stem]


def test_no_jumble_of_real_words_breaks_the_review():
    rng, lines = random.Random(1), list(cases(REPLIES / "seen.jsonl"))
    for _ in range(size(600, 3000)):
        (line, decision), (other, _) = rng.choice(lines), rng.choice(lines)
        words = f"{line['text']} {other['text']}".split()
        text = " ".join(rng.sample(words, rng.randint(1, min(12, len(words)))))
        result = review(decision, text)
        assert result.reply in (text, result.fallback)


@pytest.mark.parametrize(("boarded", "is_in_force"), [(True, True), (False, False)])
def test_a_notice_in_force_now_may_be_quoted_whatever_the_plan(boarded, is_in_force):
    notice = "You must tell the crew."
    book = parse_book(re.sub("To give up the trip.*", notice, AIRLINE.source))
    result = review(ask(book, SAMPLES.get("RFD512") | {"boarded": boarded}, plan=["fly"]), notice)
    assert (result.ok, "BRD-1" in result.omissions) == (is_in_force, False)
