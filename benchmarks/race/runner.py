"""What the runners have in common. The peers import it too, so it needs the standard library alone."""

import asyncio
import json
import resource
import statistics
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypedDict

Figures = dict[str, Any]


class Question(TypedDict):
    text: str
    reading: dict[str, Any]
    """What the model makes of it."""
    verdict: str


class Conversation(TypedDict):
    person: str
    reference: str | None
    """Sent alone, after the first question."""
    questions: list[Question]


Talk = Callable[[Conversation], Awaitable[list[float]]]
"""Holds one conversation, and returns the seconds that each free-text turn took."""


async def obey(**commands: Callable[..., Awaitable[Figures]]) -> None:
    """Answers each line of standard input, a command and its arguments, with a line of figures."""
    print("{}", flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        command, arguments = json.loads(line)
        print(json.dumps(await commands[command](**arguments)), flush=True)


async def timed(turn: Awaitable[object]) -> float:
    started = time.perf_counter()
    await turn
    return time.perf_counter() - started


async def drive(talk: Talk, conversations: Sequence[Conversation], at_once: int, ramp: float = 0) -> Figures:
    """Over `ramp` seconds the first customers arrive one by one, so that they do not move in step."""
    waiting, times = iter(conversations), list[list[float]]()

    async def customer(position: int) -> None:
        await asyncio.sleep(ramp * position / at_once)
        for conversation in waiting:
            times.append(await talk(conversation))

    cpu = time.process_time()
    seconds = await timed(asyncio.gather(*map(customer, range(at_once))))
    return {
        "turns": sum(map(len, times)),
        "rate": sum(map(len, times)) / seconds,
        # Of the follow-ups alone, since Owed answers a first question by asking for the reference.
        "latency": statistics.median(each[-1] for each in times),
        "cpu": time.process_time() - cpu,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        / (2**20 if sys.platform == "darwin" else 2**10),
    }


def deciding(decide: Callable[..., object], cases: Sequence[tuple[Any, ...]], seconds: float) -> float:
    """Decisions a second, going round the cases for about so long."""
    started, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        for case in cases:
            decide(*case)
        count += len(cases)
    return count / elapsed
