"""The `owed serve` processes, and all that is done to them."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

from adapters.redis.dispatch import LEASE
from benchmarks.chaos.servers import Discord, Slack
from tests.fakes.redis_server import RedisServer

ROLES = ("slack", "slack", "discord", "workers", "workers")
BLOWS = (
    "freeze workers",
    "kill slack",
    "kill redis",
    "kill discord",
    "drop sockets",
    "kill workers",
    "freeze slack",
    "freeze discord",
)


class Fleet:
    def __init__(self, env: dict[str, str], folder: Path, without: str | None) -> None:
        inherited = {
            name: each
            for name, each in os.environ.items()
            if not name.startswith(("OWED_", "OPENAI_", "SLACK_", "DISCORD_"))
        }
        self._env = inherited | env | {"PYTHONPATH": str(Path(__file__).parents[2])}
        self._folder = folder
        self._command = [
            sys.executable,
            "-m",
            *(["benchmarks.chaos.sabotage", without] if without else ["adapters.cli"]),
        ]
        self._processes = [self._start(place) for place in range(len(ROLES))]
        self._frozen: set[int] = set()
        self.thaws: list[float] = []
        self.blows = Counter[str]()

    def _start(self, place: int) -> subprocess.Popen[bytes]:
        with (self._folder / f"{ROLES[place]}-{place}.log").open("ab") as log:
            command = [*self._command, "serve", "airline", "--only", ROLES[place]]
            return subprocess.Popen(command, env=self._env, cwd=self._folder, stderr=log)

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    async def supervise(self) -> None:
        """As a container's restart policy would."""
        while True:
            await asyncio.sleep(1)
            self._processes = [
                each if each.poll() is None else self._start(place)
                for place, each in enumerate(self._processes)
            ]

    async def batter(
        self, chance: random.Random, gap: float, redis: RedisServer, slack: Slack, discord: Discord
    ) -> None:
        """Until cancelled. Blows overlap, since a freeze outlasts the gap."""
        async with asyncio.TaskGroup() as group:
            for blow in cycle(BLOWS):
                await asyncio.sleep(chance.uniform(gap / 2, gap * 3 / 2))
                self.blows[blow] += 1
                deed, target = blow.split()
                places = [
                    place for place, role in enumerate(ROLES) if role == target and place not in self._frozen
                ]
                if target == "redis":
                    group.create_task(_crash(redis))
                elif target == "sockets":
                    slack.drop_sockets()
                    group.create_task(discord.drop(resumable=chance.random() < 0.5))
                elif places and deed == "kill":
                    self._processes[chance.choice(places)].kill()
                elif places:
                    group.create_task(self._freeze(chance.choice(places)))

    async def _freeze(self, place: int) -> None:
        """For longer than a lease, so that others take its work and it wakes up stale."""
        process = self._processes[place]
        process.send_signal(signal.SIGSTOP)
        self._frozen.add(place)
        try:
            await asyncio.sleep(LEASE * 1.6)
        finally:
            self.thaws += [time.monotonic()] if ROLES[place] == "slack" else []
            process.send_signal(signal.SIGCONT)
            self._frozen.discard(place)


async def _crash(redis: RedisServer) -> None:
    redis.kill()
    try:
        await asyncio.sleep(2)
    finally:
        redis.start()
