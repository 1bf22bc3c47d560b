"""Each conversation's state and its two queues, the inbox and the outbox."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from adapters.redis.codec import pack, unpack
from adapters.redis.database import Database
from bot import log
from bot.conversation import Case, Conversation
from bot.messages import Message
from bot.turn import Turn
from policy import Book

Kind = Literal["inbox", "outbox"]

MAX_STORED = 40_000
"""Characters kept of a message, which is as many as any platform carries."""


class Ticket(NamedTuple):
    """A worker's claim on one queue. A terminal, which has no rivals, needs no id."""

    kind: Kind
    person: str
    id: str = ""
    worker: str = ""


@dataclass(frozen=True, slots=True)
class Head:
    """The first entry of a queue, and the conversation as it stood when that was read."""

    ticket: Ticket
    entry: str = field(repr=False)
    tries: int
    revision: str
    stored: str
    case: str

    def conversation(self) -> Conversation:
        conversation = unpack(Conversation, self.stored) if self.stored else Conversation()
        return replace(conversation, case=unpack(Case, self.case)) if self.case else conversation


class Store:
    """The bot's `Inbox` and `Counters`."""

    def __init__(self, database: Database, words_kept: timedelta = timedelta(days=30)) -> None:
        self._database = database
        self._words_kept = int(words_kept.total_seconds())

    async def keep(self, book: Book) -> None:
        """Each version once, under its digest, so that a logged decision can be derived again."""
        key = self._database.key("book", book.digest)
        await self._database.redis.set(key, pack({"source": book.source}), nx=True)

    async def accept(self, message: Message) -> bool:
        # A platform's JSON can hold half of a surrogate pair, which no encoding can carry.
        message = replace(message, text=message.text[:MAX_STORED].encode(errors="replace").decode())
        return bool(await self._database.run("accept", message.person, message.id, pack(message)))

    async def take(self, ticket: Ticket) -> Head | None:
        """None if the queue is empty, or no longer this worker's. Each call counts as a try."""
        found = await self._database.run("take", ticket.person, ticket.kind, ticket.id, ticket.worker)
        return Head(ticket, *found) if found else None

    async def renew(self, ticket: Ticket) -> bool:
        return bool(await self._database.run("renew", ticket.person, ticket.kind, ticket.id, ticket.worker))

    async def commit(self, head: Head, turn: Turn) -> bool:
        """State, log entry, case, posts and the message's acknowledgement, or, if `head` is stale, none."""
        case, words = turn.conversation.case, turn.words
        done = await self._database.run(
            "commit",
            head.ticket.person,
            head.revision,
            head.entry,
            pack(replace(turn.conversation, case=None)),
            pack(log.entry(turn)),
            "" if words is None else pack({"text": words}),
            self._words_kept,
            *((case.number, pack(case)) if case else ("", "")),
            *map(pack, turn.posts),
        )
        return bool(done)

    async def sent(self, head: Head) -> None:
        await self._database.run("sent", head.ticket.person, head.entry)

    async def park(self, head: Head, reason: str) -> None:
        """Gives the entry to an agent, and lets the queue move on."""
        person, kind = head.ticket.person, head.ticket.kind
        case = Case(await self.next_case(), person, datetime.now(UTC), reason, "high")
        parked = pack({"queue": kind, "reason": reason, "entry": head.entry})
        await self._database.run("park", person, kind, head.entry, case.number, pack(case), parked)

    async def forget(self, person: str) -> None:
        await self._database.run("forget", person, datetime.now(UTC).isoformat())

    async def next_case(self) -> int:
        return int(await self._database.redis.incr(self._database.key("last-case")))

    async def count_try(self, reference: str, message: Message) -> int:
        at = int(message.sent_at.timestamp())
        return int(
            await self._database.run("count_try", message.person, reference, _try(reference, message), at)
        )

    async def forget_try(self, reference: str, message: Message) -> None:
        for key in (self._database.key("tries", message.person), self._database.key("tries-on", reference)):
            await self._database.redis.zrem(key, _try(reference, message))


def _try(reference: str, message: Message) -> str:
    return f"{reference}\n{message.id}"
