"""What Owed costs besides time: a cold store, tokens, Redis's share of a turn, and starting."""

import json
import subprocess
import sys
import tempfile
import time
from itertools import takewhile
from statistics import median
from typing import Any

from tokenizers import Tokenizer

from benchmarks.race.runner import Figures
from benchmarks.race.spread import spread
from benchmarks.race.track import Track, plain_environment
from benchmarks.race.workload import Workload
from policy import load_book

TOKENIZER = "openai-community/gpt2"
COLD = 500
"""Conversations on an empty store of wordings."""
_COMMANDS = {
    "--version": "",
    "decide airline refund --record RFD512": "",
    "chat airline": "Can I have my money back for RFD512?\n",
}


def show(track: Track, warm: list[Figures], samples: dict[str, list[Any]]) -> Figures:
    """`samples` has the first few calls on each book."""
    print()
    workload = Workload(load_book("airline"))
    conversations = workload.conversations(COLD)
    cold = track.talk(track.owed("cold", workload, OWED_WORDING="checked"), conversations)
    tokens = _tokens(samples | {"wording": cold["samples"]["wording"]})
    return _cold_store(cold) | tokens | _redis(warm) | _start_up()


def _cold_store(cold: Figures) -> Figures:
    calls = sum(cold["calls"].values()) / cold["turns"]
    print(
        f"checked wording on a cold store: {cold['calls']['wording']} wording calls in the first "
        f"{cold['turns']} turns, so {calls:.3f} calls a turn; "
        f"{cold['wordings'].get('book', 0)} answers had the book's wording meanwhile"
    )
    return {"cold_calls_per_turn": round(calls, 3)}


def _tokens(samples: dict[str, list[Any]]) -> Figures:
    tokenizer, found = Tokenizer.from_pretrained(TOKENIZER), {}
    for kind, bodies in samples.items():
        prompts = [tokenizer.encode(_prompt(each)).ids for each in bodies]
        found[kind] = length = round(median(map(len, prompts)))
        fixed = [*takewhile(lambda tokens: len(set(tokens)) == 1, zip(*prompts, strict=False))]
        print(f"{kind}: {length} prompt tokens, of which the first {len(fixed)} never change")
    return {"prompt_tokens": found}


def _prompt(body: dict[str, Any]) -> str:
    """With the schema, which providers count and cache as the prompt's start."""
    schema = json.dumps(body["response_format"], separators=(",", ":"))
    return "\n".join([schema, *(each["content"] for each in body["messages"])])


def _redis(warm: list[Figures]) -> Figures:
    """By CPU time."""
    redis, worker = ([each[name] / each["turns"] * 1000 for each in warm] for name in ("redis", "cpu"))
    workers = median(each["cpu"] / each["redis"] for each in warm)
    print(f"CPU a turn: Redis {spread(redis, 2)} ms, the worker {spread(worker, 2)} ms")
    print(
        f"by that arithmetic, one primary carries {1000 / median(redis):.0f} turns a second: "
        f"{workers:.1f} workers that never wait"
    )
    return {"redis_ms_per_turn": round(median(redis), 2), "workers_per_primary": round(workers, 1)}


def _start_up() -> Figures:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for arguments, typed in _COMMANDS.items():
            times = [_seconds(arguments, typed, folder) for _ in range(5)]
            print(f"owed {arguments}: {spread(times, 2)} s")
            found[arguments.split()[0].strip("-")] = round(median(times), 2)
    return {"start_up_seconds": found}


def _seconds(arguments: str, typed: str, folder: str) -> float:
    command, started = [sys.executable, "-m", "adapters.cli", *arguments.split()], time.perf_counter()
    subprocess.run(
        command, input=typed, text=True, cwd=folder, env=plain_environment(), capture_output=True, check=True
    )
    return time.perf_counter() - started
