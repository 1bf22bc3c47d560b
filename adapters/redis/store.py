"""Each conversation's state and its two queues, the inbox and the outbox."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from redis.exceptions import RedisError

from adapters.redis import places
from adapters.redis.cases import Cases
from adapters.redis.codec import pack, unpack
from adapters.redis.conversations import conversation_of
from adapters.redis.database import Database
from adapters.redis.history import History
from adapters.redis.memory import last_read, spending
from adapters.text import clean
from bot import log
from bot.change import Change
from bot.conversation import Conversation
from bot.desk.actions import OWED
from bot.desk.case_events import moved
from bot.desk.events import Forgotten
from bot.desk.handover import handed
from bot.desk.machine import step
from bot.desk.parking import parked
from bot.messages import Message, Post
from bot.ports import Head, Ticket
from bot.turn import Turn

MAX_FILE_NAME = 200


@dataclass(slots=True)
class StoredHead:
    """The bot's `Head`, with its fields in the order of `lua/take.lua`."""

    ticket: Ticket
    entry: str = field(repr=False)
    tries: int
    revision: str
    stored: str
    case: str
    seen: str
    paused: int

    def conversation(self) -> Conversation:
        return conversation_of(self.stored, self.case)

    def message(self) -> Message:
        return unpack(Message, self.entry)

    def post(self) -> Post:
        return unpack(Post, self.entry)


class Store:
    """The bot's `Inbox` and `Queues`."""

    outage = RedisError

    def __init__(self, database: Database, words_kept: timedelta = timedelta(days=30)) -> None:
        self._database = database
        self.cases = Cases(database, words_kept)
        self._history = History(database, words_kept)

    async def accept(self, message: Message) -> bool:
        """Every channel's messages come in here."""
        files = (
            replace(each, name=clean(each.name, MAX_FILE_NAME), url=clean(each.url)) for each in message.files
        )
        button = message.button and clean(message.button)
        message = replace(
            message,
            text=clean(message.text),
            button=button,
            files=tuple(files),
            verbatim=clean(message.verbatim),
        )
        seen = [message.place[places.SEEN]] if places.SEEN in message.place else []
        return bool(await self._database.run("accept", message.person, message.id, pack(message), *seen))

    async def take(self, ticket: Ticket) -> Head | None:
        found = await self._database.run("take", ticket.person, ticket.kind, ticket.id, ticket.worker)
        if not found:
            return None
        last_read.set(found.pop())
        return StoredHead(ticket, *found)

    async def renew(self, ticket: Ticket) -> bool:
        return bool(await self._database.run("renew", ticket.person, ticket.kind, ticket.id, ticket.worker))

    async def defer(self, head: Head) -> None:
        key = self._database.key("conversation", head.ticket.person)
        await self._database.redis.hdel(key, f"{head.ticket.kind}_tries")

    async def commit(self, head: Head, turn: Turn) -> bool:
        return await self._instead_of(
            head,
            head.revision,
            log.change_of(turn),
            paused=head.paused,
            once=turn.link and spending(turn.link),
            said=self._history.said_in(turn),
        )

    async def attempt(self, head: Head, post: Post) -> bool:
        ticket = head.ticket
        return bool(
            await self._database.run(
                "attempt", ticket.person, ticket.id, ticket.worker, head.entry, post.question
            )
        )

    async def failed(self, post: Post) -> None:
        if post.question:
            await self._database.redis.hdel(self._database.key("conversation", post.person), "shown")

    async def sent(self, head: Head, question: str = "") -> None:
        """It has gone out, so it is noted even while replicas are missing."""
        await self._database.direct.run("sent", head.ticket.person, head.entry, question)

    async def deliver(self, person: str) -> list[Post]:
        """Empties an outbox that no sender serves, as in a replay."""
        posts = []
        for stored in await self._database.redis.lrange(self._database.key("outbox", person), 0, -1):
            posts.append(post := unpack(Post, str(stored)))
            await self._database.run("sent", person, str(stored), post.question)
        return posts

    async def park(self, head: Head, reason: str, post: Post | None = None) -> None:
        # The reason may quote a platform's answer.
        person, kind, reason = head.ticket.person, head.ticket.kind, clean(reason)
        kept = pack({"queue": kind, "reason": reason, "entry": head.entry})
        while await self._database.redis.lindex(self._database.key(kind, person), 0) == head.entry:
            revision, stored, case, _ = await self._database.run("view", person)
            try:
                conversation, spared = conversation_of(stored, case), {}
            except ValueError:
                # It may be of a newer format, and why nothing could be answered. It is left as it is.
                conversation, spared = conversation_of("", case), {"conversation": None}
            number = conversation.case.number if conversation.case else await self.cases.next_case()
            change = parked(person, conversation, number, reason, post, datetime.now(UTC))
            await self._instead_of(head, revision, change, parked=kept, **spared)

    async def _instead_of(self, head: Head, revision: str, change: Change, **more: object) -> bool:
        stored = await self.cases.store(
            change, revision=revision, queue=head.ticket.kind, head=head.entry, **more
        )
        return stored == "done"

    async def forget(self, person: str) -> None:
        """Closes its case too."""
        if number := await self._database.redis.hget(self._database.key("conversation", person), "case"):
            case = await self.cases.case(str(number))
            closed = handed(Conversation(), *step(case, Forgotten()))
            change = Change(person, datetime.now(UTC), conversation=closed)
            await self.cases.store(change, move=pack(moved(change, case.status, OWED)))
        await self._database.run("forget", person)
