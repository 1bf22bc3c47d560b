"""Owed's processes, and all that is done to them."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from adapters.redis.dispatch import LEASE
from benchmarks.chaos.channels import Discord, Slack
from benchmarks.chaos.stores import Alone, UnderSentinel

APART = ("slack", "slack", "discord", "web", "workers", "workers", "gate")
TOGETHER = ("slack,discord,web,workers", "gate")
"""Each process's roles."""
BLOWS = (
    "kill-redis",
    "kill-workers",
    "freeze-gate",
    "kill-slack",
    "freeze-workers",
    "kill-discord",
    "kill-web",
    "kill-redis",
    "drop-sockets",
    "kill-gate",
    "freeze-slack",
    "freeze-discord",
    "freeze-web",
)


class Fleet:
    def __init__(self, roles: Sequence[str], env: dict[str, str], folder: Path, gate: list[str]) -> None:
        """`folder` has the code to run, and gets the logs. `gate` are the arguments of `owed mcp`."""
        inherited = {
            name: each
            for name, each in os.environ.items()
            if not name.startswith(("OWED_", "OPENAI_", "SLACK_", "DISCORD_"))
        }
        self._env = inherited | env | {"PYTHONPATH": str(folder)}
        self._roles = roles
        self._folder = folder
        self._gate = gate
        self._processes = [self._start(place) for place in range(len(roles))]
        self._frozen: set[int] = set()
        self.thaws: list[float] = []
        self.blows = Counter[str]()

    def _start(self, place: int) -> subprocess.Popen[bytes]:
        role = self._roles[place]
        words = ["mcp", "retail", *self._gate] if role == "gate" else ["serve", "retail", "--only", role]
        with (self._folder / f"{role}-{place}.log").open("ab") as log:
            command = [sys.executable, "-m", "adapters.cli", *words]
            return subprocess.Popen(command, env=self._env, cwd=self._folder, stderr=log)

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def places_of(self, role: str) -> list[int]:
        return [place for place, each in enumerate(self._roles) if role in each and place not in self._frozen]

    async def supervise(self) -> None:
        """As a container's restart policy would."""
        while True:
            await asyncio.sleep(1)
            self._processes = [
                each if each.poll() is None else self._start(place)
                for place, each in enumerate(self._processes)
            ]

    async def batter(
        self,
        blows: Sequence[str],
        gap: float,
        chance: random.Random,
        targets: tuple[Alone | UnderSentinel, Slack, Discord],
        while_: asyncio.Future[object],
    ) -> None:
        """Blows overlap, since a freeze outlasts the gap. It returns once the last has run its course."""
        (redis, slack, discord), killing = targets, None
        async with asyncio.TaskGroup() as group:
            for blow in cycle(blows):
                deed, target = blow.split("-")
                places = self.places_of(target)
                if target == "redis" and (killing is None or killing.done()):
                    killing = group.create_task(redis.kill())
                elif target == "sockets":
                    slack.drop_sockets()
                    group.create_task(discord.drop(resumable=chance.random() < 0.5))
                elif not places:
                    blow = "missed"
                elif deed == "kill":
                    self._processes[chance.choice(places)].kill()
                else:
                    group.create_task(self._freeze(chance.choice(places)))
                self.blows[blow] += 1
                await asyncio.wait([while_], timeout=chance.uniform(gap / 2, gap * 3 / 2))
                if while_.done():
                    return

    async def _freeze(self, place: int) -> None:
        """For longer than a lease, so that others take its work and it wakes up stale."""
        process = self._processes[place]
        process.send_signal(signal.SIGSTOP)
        self._frozen.add(place)
        try:
            await asyncio.sleep(LEASE * 1.6)
        finally:
            self.thaws += [time.monotonic()] if "slack" in self._roles[place] else []
            process.send_signal(signal.SIGCONT)
            self._frozen.discard(place)
