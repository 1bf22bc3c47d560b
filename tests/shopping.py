"""A linked customer of a shop whose data a test can change between turns."""

import json
from collections import Counter

from bot.change import Change
from bot.dialogue.events import Linked
from bot.dialogue.machine import step
from bot.log import options_of, summary
from bot.records import RecordsDown, key_of
from policy import parse_book
from tests.customer import Customer, by_keywords, reads
from tests.talking import shipped

RETAIL = shipped("retail")
PENDING, DELIVERED, SHIPPED, OTHER_PENDING = "#W1000001", "#W1000002", "#W1000003", "#W1000006"


def retail_with(*pairs):
    source = RETAIL.source
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return parse_book(source)


class Shop:
    def __init__(self):
        names = ("records", "accounts", "products", "variants")
        self.tables = {
            name: json.loads((RETAIL.folder / f"{name}.json").read_text("utf-8")) for name in names
        }
        self.down, self.asked = set(), Counter()

    def row(self, table, key):
        (found,) = (each for each in self.tables[table] if key in (each.get("id"), each.get("reference")))
        return found

    def _table(self, name, key):
        self.asked[name, key] += 1
        if name in self.down:
            raise RecordsDown(f"{name} gave no answer")
        return json.loads(json.dumps(self.tables[name]))

    async def find(self, reference):
        return next((each for each in self._table("records", reference) if key_of(each) == reference), None)

    async def owned_by(self, identity):
        return [each for each in self._table("records", identity) if identity in each["owners"]]

    async def account(self, account):
        return next((each for each in self._table("accounts", account) if each["id"] == account), None)

    async def rows(self, lookup, key):
        return [each for each in self._table(lookup, key) if key in (None, each.get("product"))]


class Shopper(Customer):
    def __init__(self, database, book=RETAIL, *, has_model=False, **options):
        self.shop = Shop()
        super().__init__(database, book, self.shop, local=None if has_model else by_keywords(book), **options)
        self.turn, self.made = None, []

    async def link(self, account="maya"):
        view = await self.store.cases.view(self.person)
        linked = Change(self.person, self.now, conversation=step(view.conversation, Linked(account))[0])
        await self.store.cases.store(linked, revision=view.revision)
        return self

    async def write(self, text, *commands):
        """Returns the reply. `commands` are what the model reads in it."""
        self.shop.asked.clear()
        self.turn = await self.say(text, *([reads(commands=commands)] if commands else []))
        assert "The bot failed" not in repr(self.turn.commands)
        self.made += summary(self.turn)["commitments"]
        return self.turn.text

    async def pick(self, *values):
        sends = {each["value"]: each["send"] for each in options_of(self.turn)}
        return await self.write(", ".join(sends[each] for each in values))

    async def ask_for(self, request, *picks):
        """By the menus alone. Several rows are a tuple."""
        await self.write("help")
        for each in (request, *picks):
            text = await self.pick(*(each if isinstance(each, tuple) else [each]))
        return text

    @property
    def question(self):
        return summary(self.turn)["question"]

    @property
    def options(self):
        return [each["value"] for each in options_of(self.turn)]

    @property
    def offered(self):
        question = self.turn.conversation.agenda.question
        return [(each.terms.act, each.terms.answers) for each in question.offers] if question else []
