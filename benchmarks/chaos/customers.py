"""What each customer writes. Three make a household, with one on each channel, and share an order."""

import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.chaos.channels import Arrival, Channel
from benchmarks.chaos.shop import Order, Shop
from bot.change import token_for

PATIENCE = 20
"""Seconds for which a customer waits for an answer before they write again."""


class Asked(NamedTuple):
    text: str
    answer: str
    """How the id of its answer begins."""


@dataclass
class Customer:
    channel: Channel
    number: int
    shared: Order
    pending: Order
    delivered: Order
    shipped: Order
    asked: list[Asked] = field(default_factory=list)

    @property
    def user(self) -> str:
        return str(7 * 10**17 + self.number)

    @property
    def account(self) -> str:
        return f"a{self.number}"

    @property
    def identity(self) -> str:
        return self.channel.identity(self.user)

    @property
    def arrivals(self) -> list[Arrival]:
        return self.channel.arrivals[self.user]

    def answer_to(self, asked: Asked) -> Arrival | None:
        return next((each for each in self.arrivals if each.post.startswith(asked.answer)), None)

    async def write(self, text: str) -> None:
        self.asked.append(Asked(text, f"{token_for(await self.channel.write(self.user, text))}r"))

    async def wait(self, seconds: float, condition: Callable[[], object] | None = None) -> None:
        """By default, for every answer."""
        await self.channel.watch(
            self.user, condition or (lambda: all(map(self.answer_to, self.asked))), seconds
        )

    async def sign_in(self) -> None:
        await self.write(await self.channel.sign_in(self.user, self.account))
        await self.wait(60)

    async def talk(self, chance: random.Random, race: Callable[["Customer", Order], Awaitable[None]]) -> None:
        """They wait for most answers, if not for long. `race` hears of each first yes to a cancellation."""
        shared = f"cancel {self.shared.reference}, I no longer need it"
        refused = f"cancel {self.shipped.reference}, I no longer need it"
        both = (
            f"cancel {self.pending.reference}, I no longer need it, "
            f"and return the lamp from {self.delivered.reference} to my Visa"
        )
        script = [shared, "yes", "yes", refused, both, "yes", shared, "no", both, "yes"]
        for place, text in enumerate(script):
            if contested := {1: self.shared, 5: self.pending}.get(place):
                await race(self, contested)
            await self.write(text)
            await self.wait(PATIENCE if chance.random() < 0.8 else 0)


def customers(count: int, channels: Sequence[Channel], shop: Shop) -> list[Customer]:
    everyone = list[Customer]()
    for number in range(count):
        place = number % len(channels)
        shared = everyone[-1].shared if place else shop.sell("pending")
        orders = [shared, *map(shop.sell, ("pending", "delivered", "processed"))]
        everyone.append(Customer(channels[place], number, *orders))
        for order in orders:
            order.owners.append(everyone[-1].account)
    return everyone
