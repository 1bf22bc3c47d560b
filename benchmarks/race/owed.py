"""Owed as `owed serve` runs it, with a platform that posts into this process.

python -m benchmarks.race.owed BOOK DATA
"""

import asyncio
import hmac
import logging
import sys
import time
from collections import Counter
from contextlib import AbstractAsyncContextManager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from adapters.app import serve
from adapters.app.assembly import Assembly, assemble
from adapters.book_reloader import BookReloader
from adapters.logs import configure_logs
from adapters.records.source import Source
from adapters.redis.log import Log
from adapters.settings import read_settings, reveal
from benchmarks.race.runner import Conversation, Figures, drive, obey, timed
from bot.messages import Message, Post
from bot.ports import Check, unchecked


class Customers:
    """A `Platform`."""

    def __init__(self, parts: Assembly) -> None:
        self._parts = parts
        self._redis: Any = parts.database.redis
        self._waiting: dict[str, asyncio.Future[None]] = {}
        self._logged = "-"

    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        await check()
        self._waiting.pop(post.person).set_result(None)

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def talk(self, conversations: list[Conversation], **pace: Any) -> Figures:
        await self._link(conversations)
        before = await self._redis_seconds()
        figures = await drive(self._converse, conversations, **pace)
        return figures | {"redis": await self._redis_seconds() - before} | await self._checked(conversations)

    async def _link(self, conversations: list[Conversation]) -> None:
        """Before the clock starts, since a customer does it once and the peers know of no customer."""
        key = reveal(self._parts.settings.owed_link_secret).encode()
        for each in conversations:
            if each["account"]:
                signed = f"link-{each['account'].encode().hex()}-{int(time.time()) + 600}"
                signature = hmac.new(key, signed.encode(), "sha256").hexdigest()[:32]
                await self._say(each["person"], f"{signed}-{signature}")

    async def _converse(self, conversation: Conversation) -> list[float]:
        person = conversation["person"]
        return [await timed(self._say(person, each["text"])) for each in conversation["questions"]]

    async def _say(self, person: str, text: str) -> None:
        self._waiting[person] = answered = asyncio.get_running_loop().create_future()
        now = datetime.now(UTC)
        place = {"team": "T1", "channel": f"D{person.rpartition(':')[2]}"}
        await self._parts.store.accept(Message(f"{person}:{now.timestamp()}", person, text, now, place=place))
        await answered

    async def _redis_seconds(self) -> float:
        used = await self._redis.info("cpu")
        return float(used["used_cpu_sys"] + used["used_cpu_user"])

    async def _checked(self, conversations: list[Conversation]) -> Figures:
        """By the log, the model's reading of every message led to its verdict. Counts the wordings."""
        outcomes, wordings = {each["person"]: list[list[str]]() for each in conversations}, Counter[str]()
        async for page in Log(self._parts.database).pages(self._logged):
            self._logged = f"({page[-1]['id']}"
            for entry in page:
                if entry["kind"] == "turn" and entry["heard"] != ["LinkAccount"]:
                    assert entry["decisions"], entry
                    assert not any(entry[each] for each in ("violations", "fallback", "case")), entry
                    outcomes[entry["conversation"]].append([entry["inputs"][0]["request"], entry["verdict"]])
                    wordings[entry["wording"]] += 1
        for each in conversations:
            found = outcomes[each["person"]]
            assert found == [question["outcome"] for question in each["questions"]], (found, each)
        return {"wordings": wordings}


async def main(book_name: str, data: Path) -> None:
    configure_logs(logging.INFO)
    settings = read_settings()
    reloader = BookReloader(book_name, Source(settings, sys.exit, data=data, marks_stale=True, pays=True))
    reloader.current = reloader.load()

    async with assemble(settings) as parts, asyncio.TaskGroup() as group:
        customers = Customers(parts)
        platforms = {"slack": customers}
        jobs = [serve.sending(parts, platforms), *await serve.answering(parts, reloader, platforms)]
        tasks = [group.create_task(job()) for job in jobs]
        await obey(talk=customers.talk)
        for task in tasks:
            task.cancel()


if __name__ == "__main__":
    serve.run(main(sys.argv[1], Path(sys.argv[2])))
