"""One conversation with any reader: a model that reads rightly, a weak one, or the local one."""

from datetime import UTC, datetime
from functools import cache

from adapters.records import RecordFile, open_records
from bot.log import summary
from policy import load_book, parse_book
from tests.books import source
from tests.customer import NOW, Customer, by_keywords, reads

READERS = ("right", "weak", "local")

GOODS = parse_book(
    source(
        {"obliged": "return", "values": {"amount": "item.price"}, "text": "You get {amount} back."},
        record={"called": "order", "reference": "ORD-[0-9]{4}", "proof": "last_name"},
        facts={"items": {"list": {"price": "money"}, "key": "sku", "label": "name"}},
        acts={"return": {"says": "a return", "per": "items", "pays": "amount", "words": ["return"]}},
        requests={"return": {"act": "return", "examples": ["I want to return something."]}},
    )
)
DAYS = {"shop": 28}
"""Of December 2026, where the samples need another than the tenth."""


def order(reference="ORD-1001", owner="me", last_name="Ashby", **names):
    names = names or {"mugs": "Mug set", "lamp": "Desk lamp", "kettle": "Kettle with filter"}
    items = [
        {"sku": f"sku-{key}", "name": name, "price": f"{10 * place}.00"}
        for place, (key, name) in enumerate(names.items(), 1)
    ]
    return {"reference": reference, "owners": [f"terminal:{owner}"], "last_name": last_name, "items": items}


def start(request, *records, **rest):
    return {"do": "start", "request": request, "records": [*records], **rest}


def answer(name, value, task=None):
    return {"do": "answer", "name": name, "value": value, "task": task}


def do(command, **fields):
    return {"do": command, **fields}


shipped = cache(load_book)


class Talker(Customer):
    def __init__(self, database, reader, book, records=None, **options):
        book = shipped(book) if isinstance(book, str) else book
        records = records or (
            [order()] if book is GOODS else open_records(book, now=NOW).by_reference.values()
        )
        local = by_keywords(book) if reader == "local" else None
        super().__init__(database, book, RecordFile([*map(dict, records)]), local=local, **options)
        self.now = datetime(2026, 12, DAYS.get(book.name, 10), 15, tzinfo=UTC)
        self.reader, self.turn = reader, None

    async def write(self, text, *right, weak=None):
        """Returns the reply. With no commands given, code must settle the message without a model."""
        commands = weak if self.reader == "weak" and weak is not None else right
        asked = len(self.model.asked)
        self.turn = await self.say(text, reads(commands=commands), is_read=False)
        assert len(self.model.asked) - asked <= bool(right or weak is not None), f"a model read {text!r}"
        assert "trouble" not in repr(self.turn.commands), "the turn failed"
        return self.turn.text

    @property
    def question(self):
        return summary(self.turn)["question"]

    @property
    def options(self):
        return [each.label for each in self.turn.conversation.agenda.question.options]

    @property
    def offered(self):
        question = self.turn.conversation.agenda.question
        return [_named(each.terms) for each in (question.offers if question else ())]

    @property
    def case_opened(self):
        return self.turn.conversation.case

    async def requested(self):
        """All that stand, on any record."""
        ledgers = [await self.ledger(each) for each in self.records.by_reference]
        return sorted(_named(each.terms) for ledger in ledgers for each in ledger if each.counts)


def _named(terms):
    return terms.item or f"{terms.act} {terms.reference}"
