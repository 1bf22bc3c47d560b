"""What is done with a ticket: answer the head of an inbox, or send the head of an outbox."""

import asyncio
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import structlog

from bot.conversation import Conversation
from bot.dialogue.machine import is_silent
from bot.messages import Message, Post, platform_of
from bot.ports import CustomerPlatform, Head, Platform, Queues, SendLater, Ticket, Undeliverable, Withdrawn
from bot.turn import Bot, Turn

MAX_TURN_TRIES = 5
MAX_SEND_TRIES = 30
"""With waits that double from a second to a minute, about 25 minutes."""
MAX_FETCH_TRIES = 7
"""About a minute, for which a file that cannot be had holds up the replies behind it."""
LONGEST_TRY = 60
"""Seconds of waits named by the platform that count as one try. Being told to wait is not yet a failure."""
SLOW = 1.0
"""Seconds after which a customer is shown that an answer is on its way."""

log = structlog.get_logger()


class Answerer:
    def __init__(self, store: Queues, bot: Bot, platforms: Mapping[str, Platform]) -> None:
        self._store = store
        self.bot = bot
        """Replaced when the book changes. A turn under way keeps the one that it began with."""
        self._platforms = platforms

    async def __call__(self, ticket: Ticket) -> Turn | None:
        """The turn that was committed, if this worker committed one."""
        while head := await self._store.take(ticket):
            if head.tries > MAX_TURN_TRIES * 2:
                await self._store.park(head, "A message could not be read or answered")
                return None
            message, conversation = head.message(), head.conversation()
            if self.bot.defers(conversation, message):
                await self._store.defer(head)
                return None
            turn = await self._showing_typing(head, conversation, message)
            if await self._store.commit(head, turn):
                self.bot.send_mail(turn)
                log.info(
                    "turn",
                    person=ticket.person,
                    state=turn.conversation.state,
                    rules=turn.rules,
                    violations=[violation.kind for violation in turn.violations],
                )
                return turn
        return None

    async def _showing_typing(self, head: Head, conversation: Conversation, message: Message) -> Turn:
        if is_silent(conversation) or self.bot.oversight.shadow or message.is_edit:
            return await self._answer(conversation, message, head)
        loop, typists = asyncio.get_running_loop(), list[asyncio.Task[None]]()
        timer = loop.call_later(SLOW, lambda: typists.append(loop.create_task(self._type(message))))
        try:
            return await self._answer(conversation, message, head)
        finally:
            timer.cancel()
            for typist in typists:
                typist.cancel()

    async def _type(self, message: Message) -> None:
        if platform := self._platforms.get(platform_of(message.person)):
            async with platform.typing(message):
                await asyncio.Event().wait()

    async def _answer(self, conversation: Conversation, message: Message, head: Head) -> Turn:
        if head.tries > MAX_TURN_TRIES:
            return await self.bot.apologise(conversation, message, "Answering a message kept failing")
        try:
            return await self.bot.answer(conversation, message, seen=head.seen, paused=bool(head.paused))
        except self._store.outage:
            # No fault of this message, so the customer gets no apology. Its ticket comes up again.
            raise
        except Exception as error:
            # Its message may quote the customer, so only its kind and its place are logged.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("turn.failed", person=message.person, error=type(error).__name__, where=where)
            return await self.bot.apologise(conversation, message, f"The bot failed: {type(error).__name__}")


class _Download:
    """An agent's file. It is fetched once, however many attempts it takes to send."""

    def __init__(self, post: Post, sources: Mapping[str, CustomerPlatform]) -> None:
        self.post = post
        self._source = sources.get(post.file_on)
        self._data: bytes | None = None
        self._failures = 0

    async def __call__(self) -> bytes:
        assert self.post.file
        if self._source is None:
            raise Undeliverable(f"the process that sends it has no token for {self.post.file_on}")
        try:
            self._data = self._data or await self._source.download(self.post.file)
        except (SendLater, Undeliverable) as error:
            self._failures += 1
            if isinstance(error, SendLater) and self._failures < MAX_FETCH_TRIES:
                raise
            raise Undeliverable(f"it could not be taken from the desk, because {error}") from None
        return self._data


class Sender:
    def __init__(
        self,
        store: Queues,
        platforms: Mapping[str, Platform],
        sources: Mapping[str, CustomerPlatform] | None = None,
        *,
        first_wait: float = 1,
    ) -> None:
        """`sources` are the platforms from which agents' files can be fetched."""
        self._store = store
        self._platforms = platforms
        self._sources = sources or {}
        self._first_wait = first_wait

    async def __call__(self, ticket: Ticket) -> bool:
        """Whether an entry left the outbox. The ticket is checked again before each attempt."""
        reason, download = "no attempt ended", None
        while head := await self._store.take(ticket):
            if head.tries > MAX_SEND_TRIES:
                await self._give_up(head, f"{MAX_SEND_TRIES} attempts failed; {reason}")
                return True
            post = head.post()
            if download is None or download.post != post:
                download = _Download(post, self._sources)
            try:
                await self._try(head, post, download)
            except Withdrawn:
                continue
            except SendLater as error:
                reason = str(error)
                continue
            except Undeliverable as error:
                await self._store.failed(post)
                await self._give_up(head, str(error))
            else:
                await self._store.sent(head, post.question)
            return True
        return False

    async def _try(self, head: Head, post: Post, download: _Download) -> None:
        """Raises `SendLater` only when it is time for the next try."""
        platform, waited = self._platforms[platform_of(post.person)], 0.0
        send = partial(platform.send_file, post, download) if post.file else partial(platform.send, post)
        while True:
            try:
                return await send(again=head.tries > 1 or waited > 0, check=partial(self._check, head, post))
            except SendLater as error:
                await self._store.failed(post)
                log.warning("send.delayed", person=head.ticket.person, reason=str(error))
                await asyncio.sleep(error.after or self._first_wait * min(2 ** (head.tries - 1), 60))
                waited += error.after or LONGEST_TRY
                if waited >= LONGEST_TRY:
                    raise

    async def _check(self, head: Head, post: Post) -> None:
        if not await self._store.attempt(head, post):
            raise Withdrawn

    async def _give_up(self, head: Head, reason: str) -> None:
        log.error("send.parked", person=head.ticket.person, reason=reason)
        post = None
        with suppress(ValueError):
            post = head.post()
        if post and post.kind == "aside":
            # Or the word that a case is closed would open the next, for ever.
            await self._store.sent(head)
        else:
            what = "An agent's file" if post and post.file else "A reply"
            await self._store.park(head, f"{what} could not be delivered: {reason}", post)
