"""One run: start it all, let the customers talk through the faults, wait for what is late, and count."""

import asyncio
import random
import sys
import time
from argparse import Namespace
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.chaos.agents import Agents
from benchmarks.chaos.channels import SECRET, Browsers, Discord, Slack
from benchmarks.chaos.count import LOSSES, Count, Finding
from benchmarks.chaos.customers import Customer, customers
from benchmarks.chaos.fleet import APART, TOGETHER, Fleet
from benchmarks.chaos.gate import Caller
from benchmarks.chaos.model import Model
from benchmarks.chaos.sabotage import QUICK_DESK, SAFEGUARDS, Sabotage, copy_of_owed
from benchmarks.chaos.shop import Shop
from benchmarks.chaos.stores import Alone, UnderSentinel
from benchmarks.chaos.weather import Weather, until
from tests.ports import free_port

STARTING = 300
"""Seconds that the processes get, on a busy machine."""
SETTINGS = {"OWED_LOCAL_MODEL": "none", "OWED_MODEL_DEADLINE": "5", "OWED_LINK_SECRET": SECRET}


class Outcome(NamedTuple):
    findings: list[Finding]
    happened: dict[str, int]


class Run:
    def __init__(self, options: Namespace, folder: Path) -> None:
        self._options, self._folder = options, folder
        self._began = time.monotonic()
        self._chance = random.Random(options.seed)
        self._weather = weather = Weather(options.seed, options.faults)
        self._slack, self._discord = Slack(weather), Discord(weather)
        self._browsers, self._shop = Browsers(weather, free_port()), Shop(weather)
        self._agents = Agents(self._slack, self._shop)
        self._caller = Caller(weather, self._shop, free_port())
        channels = [self._slack, self._discord, self._browsers]
        self._everyone = customers(options.conversations, channels, self._shop)
        self._errands: list[asyncio.Task[None]] = []

    async def outcome(self) -> Outcome:
        # In a task group, so that a mistake in an agent's script ends the run and is not taken for a loss.
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as self._group:
            await self._start(stack)
            self._errands += map(self._group.create_task, (self._fleet.supervise(), self._agents.work()))
            await self._introduce()
            await self._talk()
            await self._settle()
            for each in self._errands:
                each.cancel()
            self._note(f"blows: {dict(self._fleet.blows)}; faults: {dict(self._weather.faults)}")
            return Outcome(self._count().findings(), self._count().happened(self._redis.failovers))

    async def _start(self, stack: AsyncExitStack) -> None:
        options = self._options
        sabotage = SAFEGUARDS[options.without] if options.without else Sabotage()
        copy_of_owed(self._folder, [QUICK_DESK, *sabotage.edits])
        self._redis = (Alone if options.one_redis else UnderSentinel)(stack)
        env, tools = await self._shop.open(stack)
        for each in (self._slack, self._discord, self._browsers, Model(self._weather)):
            env |= (await stack.enter_async_context(each)).env
        env |= self._agents.env | self._caller.env | SETTINGS | {"OWED_REDIS_URL": self._redis.url}
        roles, gate = TOGETHER if options.together else APART, [tools, "--port", str(self._caller.port)]
        self._fleet = Fleet(roles, env | {**sabotage.settings}, self._folder, gate)
        stack.callback(self._fleet.stop)

    async def _introduce(self) -> None:
        """Discord gives no list of DMs, so any bot loses a first one that is written during an outage."""
        await self._slack.connected(len(self._fleet.places_of("slack")), STARTING)
        await self._discord.connected(STARTING)
        async with asyncio.timeout(STARTING):
            await self._caller.connected()
            for first in range(0, len(self._everyone), 100):
                await asyncio.gather(*(each.sign_in() for each in self._everyone[first : first + 100]))
        self._note("everyone has signed in")

    async def _talk(self) -> None:
        options, targets = self._options, (self._redis, self._slack, self._discord)
        self._weather.is_on = True
        talking = asyncio.gather(*(self._visit(each, self._chance.random()) for each in self._everyone))
        async with asyncio.timeout(options.seconds + 600):
            await self._fleet.batter(options.blows, options.gap, self._chance, targets, while_=talking)
            await talking
        self._weather.is_on = False
        self._note("the faults have stopped")

    async def _visit(self, customer: Customer, seed: float) -> None:
        # A household begins together.
        await asyncio.sleep(self._options.seconds * (customer.number // 3 * 3) / len(self._everyone))
        await customer.talk(random.Random(seed), self._caller.race)
        if customer.number % 4 == 0:
            self._errands.append(self._group.create_task(self._agents.help(customer)))

    async def _settle(self) -> None:
        """Until nothing is missing, and then a little longer for a late copy."""
        self._errands.append(rechecking := self._group.create_task(self._caller.recheck()))
        visitors = [each for each in self._everyone if each.channel is self._browsers]
        deadline = time.monotonic() + self._options.settle
        await until(rechecking.done, self._options.settle)
        was_whole = False
        while time.monotonic() < deadline:
            async with asyncio.timeout(STARTING):
                await asyncio.gather(*(self._browsers.look(each.user) for each in visitors))
            is_whole = not any(key in LOSSES for key, _ in self._count().findings())
            if is_whole and was_whole:
                return
            was_whole = is_whole
            await asyncio.sleep(self._options.linger if is_whole else 1 + len(visitors) / 100)

    def _count(self) -> Count:
        return Count(self._everyone, self._shop, self._slack, self._agents, self._caller, self._fleet.thaws)

    def _note(self, text: str) -> None:
        print(f"{time.monotonic() - self._began:4.0f} s: {text}", file=sys.stderr)
