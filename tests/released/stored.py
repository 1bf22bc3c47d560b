"""The doors to a stored installation: its customers, its agents and its fulfilment system."""

import json
from datetime import timedelta
from pathlib import Path

from aiohttp import ClientSession

from adapters.records import RecordFile
from adapters.settings import Settings
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.sender import WebhookSender
from adapters.webhook.signing import signer_of
from tests.customer import NOW, Customer, by_keywords
from tests.fakes.fulfilment import SECRET, FakeFulfilment

RELEASED = Path(__file__).parents[1] / "fixtures/released"
BOOKS, STORED = RELEASED / "books", RELEASED / "stored"
LINK_KEY = b"a key for linking accounts, in tests"
SOON = NOW + timedelta(seconds=2)
"""All was stored at `NOW`."""


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


class Installation:
    def __init__(self, database, book):
        self._database, self.book, folder = database, book, STORED / book.name
        self.records = {each["reference"]: each for each in json.loads((folder / "records.json").read_text())}
        self._buttons = json.loads((folder / "buttons.json").read_text())
        self._commitments = rows_of(folder / "commitments.jsonl")

    def customer(self, name, **oversight):
        records, reader = RecordFile([*self.records.values()]), by_keywords(self.book)
        customer = Customer(self._database, self.book, records, name, reader, link_key=LINK_KEY, **oversight)
        customer.now = SOON
        return customer

    async def say(self, name, *texts, **fields):
        """Returns all that they were sent after the last."""
        customer = self.customer(name)
        for text in texts:
            customer.heard.clear()
            await customer.say(text, **fields)
        return "\n".join(customer.heard)

    async def press(self, name, label):
        """A button that the release left on their screen."""
        return await self.say(name, label, button=self._buttons[name][label])

    async def agent(self, text, on, customer):
        """Returns what the customer is sent."""
        customer = self.customer(customer)
        await customer.agent(text, on)
        return "\n".join(await customer.deliver())

    def numbers(self, reference):
        """Those that the release gave."""
        return [each["number"] for each in self._commitments if each["record"] == reference]

    async def ledger(self, reference):
        """Each commitment as its act, its values and its status."""
        found = await self.customer("anyone").ledger(reference)
        return [" ".join([each.terms.act, *each.terms.values.values(), each.status]) for each in found]

    async def webhook(self, reference, at=SOON):
        """Runs the sender. Returns the key and the body of each call about that record."""
        async with FakeFulfilment() as system, ClientSession() as session:
            endpoint = Endpoint(session, system.url, signer_of(Settings(owed_webhook_secret=SECRET)))
            await WebhookSender(self.customer("anyone").store.cases, endpoint, lambda: at).round()
        return [(key, body) for key, body in system.received if body["data"]["record"] == reference]

    async def sent(self, reference, at=SOON):
        return [key for key, _ in await self.webhook(reference, at)]
