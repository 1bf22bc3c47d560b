"""What the runners have in common. The peers import it too, so it imports nothing of Owed."""

import asyncio
import gc
import json
import resource
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypedDict

Figures = dict[str, Any]

_CLIENT = ("openai", "httpx2", "httpcore2", "h11", "anyio", "pydantic", "uvloop")


class Question(TypedDict):
    text: str
    reading: dict[str, Any]
    """What the model makes of it."""
    outcome: list[str]
    """The request that must be decided, and its verdict."""


class Conversation(TypedDict):
    person: str
    account: str | None
    """To which they are linked before they write."""
    questions: list[Question]


Talk = Callable[[Conversation], Awaitable[list[float]]]
"""Holds one conversation, and returns the seconds that each turn took."""


def run(main: Coroutine[Any, Any, None]) -> None:
    """For a peer: the event loop and the garbage collector's setting that `owed serve` has."""
    import uvloop

    gc.set_threshold(50_000)
    uvloop.run(main)


async def equipment() -> Figures:
    """What this process runs on, which must be the same for every runner."""
    clients = [each for each in gc.get_objects() if type(each).__name__ == "AsyncOpenAI"]
    return {name: version(name) for name in _CLIENT} | {
        "python": sys.version.split()[0],
        "transport": ", ".join({_name_of(each._client._transport) for each in clients}),
        "loop": _name_of(asyncio.get_running_loop()),
        "collects after": gc.get_threshold()[0],
    }


def _name_of(instance: object) -> str:
    return f"{type(instance).__module__}.{type(instance).__name__}"


async def obey(**commands: Callable[..., Awaitable[Figures]]) -> None:
    """Answers each line of standard input, a command and its arguments, with a line of figures."""
    commands["equipment"] = equipment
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
    waiting, times = iter(conversations), list[float]()

    async def customer(position: int) -> None:
        await asyncio.sleep(ramp * position / at_once)
        for conversation in waiting:
            times.extend(await talk(conversation))

    cpu = time.process_time()
    seconds = await timed(asyncio.gather(*map(customer, range(at_once))))
    return {
        "turns": len(times),
        "seconds": seconds,
        "times": times,
        "cpu": time.process_time() - cpu,
        "megabytes": _peak_megabytes(),
    }


def _peak_megabytes() -> float:
    if sys.platform == "linux":
        # There, `ru_maxrss` starts at the size of the parent.
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def deciding(decide: Callable[..., object], cases: Sequence[tuple[Any, ...]], seconds: float) -> float:
    """Decisions a second, going round the cases for about so long."""
    started, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        for case in cases:
            decide(*case)
        count += len(cases)
    return count / elapsed
