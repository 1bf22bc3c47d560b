"""The retail tasks in free text: one model plays the customer, and OWED_MODEL is the bot's reader.

    python -m benchmarks.jobs.free_text FOLDER [--customer MODEL] [--tasks 0,1,2] [--trials N] [--save DIR]

Both are asked at OPENAI_BASE_URL. There is a line of JSON for each conversation, and the last has the totals.
"""

import argparse
import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from openai import AsyncOpenAI

from adapters.app.assembly import local_reader
from adapters.logs import configure_logs
from adapters.models.opening import open_chat
from adapters.printing import warn
from adapters.records.source import Source
from adapters.settings import read_settings, reveal
from benchmarks.jobs.conversation import Conversation, conversation, read_tasks, shown
from benchmarks.jobs.scoring import expected_in, same_words, score, untold
from policy import load_book

MAX_TURNS = 30
DONE = "[done]"
ROLE = f"""You play a customer who writes to a shop's support chat, where you are signed in already.
Follow the scenario below. Write one message at a time, in your own words, as a person would type it.
Give only what the step at hand needs, and invent nothing that the scenario does not say.
Words in [brackets] under a reply are buttons: you may type one, or answer in your own way.
When all that the scenario wants is done or has been refused, or you have been passed to a person,
write {DONE} and nothing else. Do not write it while you still have to confirm something.

"""

Customer = Callable[[list[dict[str, str]]], Awaitable[str]]


async def play(talk: Conversation, task: dict[str, Any], customer: Customer) -> None:
    scenario = "\n".join(f"{name}: {text}" for name, text in task["scenario"].items() if text)
    messages = [
        {"role": "system", "content": ROLE + scenario},
        {"role": "user", "content": "How can I help?"},
    ]
    while len(talk.turns) < MAX_TURNS and DONE not in (text := await customer(messages)):
        reply = shown(await talk.say(text))
        messages += [
            {"role": "assistant", "content": text},
            {"role": "user", "content": reply or "(no reply)"},
        ]


def result_of(task: dict[str, Any], talk: Conversation) -> dict[str, Any]:
    missing, wrong = score(expected_in(task), talk.commitments, same_words)
    left_out = untold(task, (shown(reply) for _, reply in talk.turns))
    return {
        "resolved": not (missing or wrong or left_out),
        "missing_commitments": len(missing),
        "wrong_commitments": len(wrong),
        "untold": len(left_out),
        "handed_over": talk.handed_over,
        "turns": len(talk.turns),
        "model_calls": sum(reply["model_calls"] for _, reply in talk.turns),
        "tokens": talk.tokens,
    }


async def main(options: argparse.Namespace) -> None:
    configure_logs(logging.WARNING)
    book, settings, tasks = load_book("retail"), read_settings(), read_tasks(options.folder)
    wanted = options.tasks.split(",") if options.tasks else [each["id"] for each in tasks]
    if strange := {*wanted} - {each["id"] for each in tasks}:
        raise SystemExit(f"there is no task {min(strange)}")
    if settings.owed_model is None:
        raise SystemExit("set OWED_MODEL, which is the bot's reader")
    records, local = Source(settings, warn, data=options.folder).for_book(book), local_reader(settings, book)
    key, places = reveal(settings.openai_api_key) or "none", asyncio.Semaphore(options.at_once)

    async def customer(messages: list[Any]) -> str:
        answer = await client.chat.completions.create(
            model=options.customer or settings.owed_model or "", messages=messages
        )
        return (answer.choices[0].message.content or "").strip()

    async def trial(task: dict[str, Any], number: int) -> dict[str, Any]:
        async with places, conversation(book, records, task["account"], local, chat) as talk:
            await play(talk, task, customer)
        print(
            json.dumps({"task": task["id"], "trial": number} | (result := result_of(task, talk))), flush=True
        )
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            (options.save / f"{task['id']}-{number}.txt").write_text(talk.transcript, encoding="utf-8")
        return result

    async with (
        open_chat(settings) as chat,
        AsyncOpenAI(
            base_url=settings.openai_base_url, api_key=key, timeout=settings.owed_model_deadline
        ) as client,
    ):
        trials = (
            trial(each, n) for n in range(1, options.trials + 1) for each in tasks if each["id"] in wanted
        )
        results = await asyncio.gather(*trials)
    print(
        json.dumps(
            {"conversations": len(results)} | {name: sum(r[name] for r in results) for name in results[0]}
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="with tasks.jsonl and the book's data")
    parser.add_argument("--customer", metavar="MODEL", help="without it, OWED_MODEL plays the customer too")
    parser.add_argument("--tasks", metavar="IDS", help="without it, all")
    parser.add_argument("--trials", type=int, default=1, metavar="N")
    parser.add_argument("--at-once", type=int, default=4, metavar="N", help="conversations at a time")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each conversation there")
    asyncio.run(main(parser.parse_args()))
