"""The fixed workload on one book: conversations of two free-text messages, of which no two are alike."""

import random
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from benchmarks.race.books import Ask, Customer, Fields, airline, carrier, retail
from benchmarks.race.runner import Conversation, Question
from policy import Book, Decision, decide, read_record

BOOKS = {"airline": airline, "carrier": carrier, "retail": retail}

_OPENINGS = ("Hello.", "Hi there,", "Good morning.", "Quick question.", "Sorry to bother you.", "Hey,", "Hi.")
_WHO = ("my sister", "my brother", "a friend", "my partner", "my daughter", "a colleague", "my neighbour")
_WHERE = ("the coast", "the capital", "the north", "the south", "the island", "town", "the city", "the lake")
_WHEN = ("on Monday", "in spring", "last week", "in a hurry", "late at night", "ages ago", "online")
_WHY = ("visiting", "staying with", "meeting", "helping", "going to see", "travelling with", "looking after")


class Workload:
    def __init__(self, book: Book, seed: int = 1) -> None:
        self.book = book
        self.records: list[Fields] = []
        self.accounts: list[Fields] = []
        self.decisions: list[Callable[[], Decision]] = []
        """For each message, the call of `decide` that gives its verdict."""
        self._script = BOOKS[book.name]
        self.lookups: dict[str, list[Fields]] = self._script.LOOKUPS
        self._random = random.Random(seed)
        self._people = 0
        self._used = set[str]()

    def conversations(self, count: int) -> list[Conversation]:
        """New people, records and messages each time."""
        return [self._conversation() for _ in range(count)]

    def _conversation(self) -> Conversation:
        number, self._people = self._people, self._people + 1
        customer: Customer = self._script.customer(self._random, number)
        person, account = f"slack:T1:U{number}", f"a{number}" if customer.account else None
        owners = [f"account:{account}" if account else person]
        records = [
            each | {"reference": self._new(partial(self._script.reference, self._random)), "owners": owners}
            for each in customer.records
        ]
        self.records += records
        if customer.account:
            self.accounts.append(customer.account | {"id": account})
        questions = [
            self._question(ask, records[0], customer.account, is_first=not position)
            for position, ask in enumerate(customer.asks)
        ]
        return {"person": person, "account": account, "questions": questions}

    def _question(self, ask: Ask, record: Fields, account: Fields | None, *, is_first: bool) -> Question:
        deciding = partial(
            decide,
            self.book,
            ask.request,
            read_record(self.book, record),
            at=datetime.now(UTC),
            plan=ask.plan,
            say=ask.say,
            account=account,
            lookups=self.lookups or None,
        )
        self.decisions.append(deciding)
        decision = deciding()
        start = {
            "do": "start",
            "request": ask.request,
            "records": ["r1"] * is_first,
            "events": [{"event": each, "asks": "after"} for each in ask.plan],
        }
        answers = [
            {"do": "answer", "task": None, "name": name, "value": each} for name, each in ask.read.items()
        ]
        text = self._new(lambda: f"{self._preamble()} {ask.text}")
        return {
            "text": f"{text} It is {record['reference']}." if is_first else text,
            "reading": {
                "commands": answers if ask.is_answer else [start, *answers],
                "promises": [{"act": act, "moment": len(ask.plan)} for act in decision.owed],
            },
            "outcome": [ask.request, decision.verdict],
        }

    def _preamble(self) -> str:
        opening, when, why, who, where = map(self._random.choice, (_OPENINGS, _WHEN, _WHY, _WHO, _WHERE))
        return f"{opening} I {self._script.DEED} {when}, as I am {why} {who} near {where}."

    def _new(self, make: Callable[[], str]) -> str:
        self._used.add(found := next(each for each in iter(make, None) if each not in self._used))
        return found
