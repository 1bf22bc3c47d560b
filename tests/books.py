"""Small books, written in a line or two."""

import json
import re
from dataclasses import replace
from functools import cache

from policy import decide, load_book, parse_book, read_record
from policy.language.types import read_time


def source(*rules, **parts):
    """Each rule gets an id (R1, R2, ...) and a text. JSON is YAML too."""
    book = {
        "name": "small",
        "version": "1",
        "timezone": "Europe/Warsaw",
        "currency": "EUR",
        "record": {"called": "order", "reference": "O[0-9]+"},
        "acts": {"refund": {"says": "a refund"}},
        "requests": {"refund": {"act": "refund"}},
        "rules": [{"id": f"R{n}", "text": "So it is.", **rule} for n, rule in enumerate(rules, 1)],
    }
    return json.dumps(book | parts, indent=1)


def small(*rules, **parts):
    return parse_book(source(*rules, **parts))


def owes(when="true", **rest):
    return {"when": when, "obliged": "refund", **rest}


def bars(when="true", **rest):
    return {"when": when, "forbidden": "refund", **rest}


def ask(book, facts, at="2026-12-10", request="refund", **options):
    return decide(book, request, read_record(book, facts), at=read_time(at, book.conventions), **options)


@cache
def carrier_taking_nothing():
    """The shipped book with no `takes`, so that a change is offered with no account and no flights."""
    book = load_book("carrier")
    text = re.sub(
        r"    takes:\n(      - .*\n)+    charges: charge\n|    (takes|draws): .*\n", "", book.source
    )
    return replace(parse_book(re.sub(r"(?ms)^tools:.*?(?=^rules:)", "", text)), folder=book.folder)
