"""The ports between the bot and a chat platform."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from bot.messages import Message, Post


class Inbox(Protocol):
    async def accept(self, message: Message) -> bool:
        """Store a message durably, or raise. False means that it had been accepted before."""


class Bookmarks(Protocol):
    """Small notes that an adapter needs after a restart. Each is kept for 30 days from its last write."""

    async def mark(self, shelf: str, name: str, value: str) -> None: ...

    async def marked(self, shelf: str, name: str) -> str | None: ...

    async def marks(self, shelf: str) -> dict[str, str]: ...


class SendLater(Exception):
    """This attempt failed, and another may not. `after` is the wait in seconds that the platform named."""

    def __init__(self, reason: str, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Undeliverable(Exception):
    """No further attempt can succeed."""


class Withdrawn(Exception):
    """The post is no longer this sender's to send."""


Check = Callable[[], Awaitable[None]]


async def unchecked() -> None:
    """For a post that nothing can withdraw."""


class Platform(Protocol):
    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        """Make one attempt, raising `SendLater` or `Undeliverable` if it fails.

        `again` says that an earlier attempt, perhaps by a process now dead, may have arrived.
        `check` is awaited just before each part goes out, and may raise `Withdrawn`.
        """

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        """Show that an answer is on its way, for as long as the block runs. Never raises."""
