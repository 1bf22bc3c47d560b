"""Two agents at the desk on Slack. They know only what the cards show, and press again if nothing happens."""

import asyncio
from decimal import Decimal
from itertools import count, cycle
from typing import NamedTuple

from benchmarks.chaos.channels import DESK, Slack
from benchmarks.chaos.customers import Customer
from benchmarks.chaos.phrases import acts_in, cases_in
from benchmarks.chaos.shop import Job, Shop
from benchmarks.chaos.weather import until
from tests.fakes.slack import BotPost

ANA, BEN = "UANA", "UBEN"
GRANT = Decimal("30.00")
"""On top of a cancellation, it takes an order past its ceiling."""
TO_AGENT, FROM_AGENT = "The box came in the rain", "Thank you for waiting, I am looking into it."
PRESS_AGAIN = 5
FOR_EVER = 10**6


class Card(NamedTuple):
    kind: str
    number: str
    status: str
    text: str


def read_card(text: str) -> Card:
    title = text.partition("\n")[0].split(" · ")
    kind, _, number = title[0].partition(" ")
    return Card(kind, number, title[-1], text)


class Agents:
    def __init__(self, slack: Slack, shop: Shop) -> None:
        self.env = {"OWED_DESK": f"slack:{DESK}", "OWED_AGENTS": f"{ANA},{BEN}"}
        self.waiting: dict[str, str] = {}
        """For each customer or commitment that is in hand, what has yet to happen."""
        self.granted: set[str] = set()
        """The orders on which Ana has made a grant of her own."""
        self.held_at_ceiling: set[str] = set()
        self.approved: set[str] = set()
        self.marked_done = self.cases_closed = 0
        self._slack, self._shop = slack, shop
        self._cards: dict[tuple[str, str], list[BotPost]] = {}
        self._approves = cycle([True, False])

    async def help(self, customer: Customer) -> None:
        """The customer asks for a person. Ana takes over, replies, grants, hands back and closes."""
        who, order = customer.identity, customer.shared.reference
        self.waiting[who] = "a case"
        await customer.write("I want a person")
        # A takeover cancels the replies that are unsent, and these would then count as lost.
        await customer.wait(FOR_EVER)
        await until(lambda: self._case_of(customer))
        card = self._case_of(customer)
        assert card
        await self._press(who, ANA, card, "Take over")
        self.waiting[who] = "their message in the thread"
        await customer.channel.write(customer.user, TO_AGENT)
        await until(lambda: any(TO_AGENT in each for each in self._slack.threads[card.ts]))
        self.waiting[who] = "the agent's reply"
        await self._type(card, FROM_AGENT)
        await customer.wait(FOR_EVER, lambda: any(FROM_AGENT in each.text for each in customer.arrivals))
        self.granted.add(order)
        await self._type(card, f"!grant return {GRANT} record={order} picked=mug pay_with=visa")
        await self._press(who, ANA, card, "Hand back")
        self.waiting[who] = "the bot's answer after the hand-back"
        await customer.write(f"cancel {customer.shipped.reference}, I no longer need it")
        await customer.wait(FOR_EVER)
        await self._press(who, ANA, card, "Close")
        self.cases_closed += 1
        del self.waiting[who]

    async def work(self) -> None:
        """Until cancelled, Ben deals with each commitment that gets a card."""
        async with asyncio.TaskGroup() as group:
            for read in count():
                await until(lambda: len(self._slack.cards) > read)  # noqa: B023
                card = read_card((post := self._slack.cards[read]).text)
                copies = self._cards.setdefault((card.kind, card.number), [])
                copies.append(post)
                if card.kind == "Commitment" and len(copies) == 1:
                    group.create_task(self._settle(post, card))

    async def _settle(self, post: BotPost, card: Card) -> None:
        if card.status == "to approve":
            if "past its ceiling" in card.text:
                self.held_at_ceiling.add(card.number)
            # He approves every other grant of Ana's, and nothing else.
            if "the exception of" in card.text and next(self._approves):
                self.approved.add(card.number)
            await self._press(card.number, BEN, post, "Approve" if card.number in self.approved else "Reject")
        elif card.status in ("to check", "to carry out"):
            act, order = acts_in(card.text)[0]
            if not self._shop.has_run(act, order):
                self._shop.jobs.append(
                    Job("hand", card.number, act, order, self._shop.orders[order].pays[act])
                )
            await self._press(card.number, BEN, post, "Carried out")
            self.marked_done += 1
        self.waiting.pop(card.number, None)

    def _case_of(self, customer: Customer) -> BotPost | None:
        numbers = [number for each in customer.arrivals for number in cases_in(each.text)]
        cards = self._cards.get(("Case", numbers[-1]), ()) if numbers else ()
        return next((each for each in cards if customer.identity in each.text), None)

    async def _press(self, about: str, agent: str, card: BotPost, label: str) -> None:
        """Until the card no longer has that button. Slack never delivers a press again."""
        self.waiting[about] = f"the effect of {label}"
        while label in card.buttons:
            await self._slack.press(agent, card, label)
            await until(lambda: label not in card.buttons, PRESS_AGAIN)

    async def _type(self, card: BotPost, text: str) -> None:
        await self._slack.type(ANA, text, channel=DESK, thread=card.ts)
