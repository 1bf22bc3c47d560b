"""All that the bot asks of the outside. Each adapter implements one of these, and decides nothing."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from datetime import datetime

    from bot.articles import Found
    from bot.case import Case
    from bot.change import Change, Entry, View
    from bot.commitments.commitment import Commitment
    from bot.commitments.ledger import Ledger
    from bot.conversation import Conversation
    from bot.desk.actions import Subject
    from bot.desk.card_sync import CardState
    from bot.desk.pages import Page
    from bot.identity.linking import Link
    from bot.messages import Attachment, Mail, Message, Post
    from bot.reading.context import Context
    from bot.reading.reading import ModelCall, Reading
    from bot.records import Fields
    from bot.replies.model_wording import Shelved
    from bot.turn import Turn
    from guard import Violation
    from guard.model_wording.draft import Draft
    from guard.model_wording.shape import Shape
    from guard.passage import Passage

# Channels.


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
Fetch = Callable[[], Awaitable[bytes]]


async def unchecked() -> None:
    """For a post that nothing can withdraw."""


class Platform(Protocol):
    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        """Make one attempt, raising `SendLater` or `Undeliverable` if it fails.

        `again` says that an earlier attempt, perhaps by a process now dead, may have arrived.
        `check` is awaited just before each part goes out, and may raise `Withdrawn`.
        """

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check = unchecked) -> None:
        """As `send`, for a post with a file, which its person alone may ever see.

        `fetch` gives the file's bytes, and fails as this does.
        """

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        """Show that an answer is on its way, for as long as the block runs. Never raises."""


class Mailer(Protocol):
    @property
    def key(self) -> bytes:
        """For the hashes of codes. Every worker has the same, and the store never has it."""

    def submit(self, mail: Mail) -> None:
        """Returns at once, and never raises: a reply must not show whether there was a mail to send."""


# The system of record.


class Records(Protocol):
    async def find(self, reference: str) -> Fields | None:
        """The one that is spelled so, in any case, or else the only one that is `loosely` the same."""

    async def owned_by(self, identity: str) -> Sequence[Fields]: ...

    async def account(self, account: str) -> Fields | None:
        """The one with exactly this id. It is asked for only by a book that has `account`."""

    async def rows(self, lookup: str, key: str | None) -> Sequence[Fields]:
        """Those whose `by` field is the key, or all of a lookup that has no `by`."""


# The help centre.


class Articles(Protocol):
    """It is held in memory, and gives only passages that may be quoted (G12)."""

    def search(self, question: str) -> Found:
        """Nothing, if the passage that fits best may not be quoted."""

    def passage(self, digest: str) -> Passage | None: ...


# Models.


class Reader(Protocol):
    async def read(self, text: str, context: Context, calls: list[ModelCall]) -> Reading | None:
        """None if no reading could be had. Each request to a remote model is added to `calls`."""


class Author(Protocol):
    model: str
    version: str
    """Changes with the prompt."""

    async def write(self, shape: Shape, calls: list[ModelCall]) -> Draft | None: ...


class Judge(Protocol):
    version: str

    async def veto(self, truth: str, text: str, calls: list[ModelCall]) -> Violation | None:
        """None only if it has read the text and found every claim supported."""


class Shelf(Protocol):
    async def get(self, key: str) -> Shelved | None: ...

    async def claim(self, key: str) -> bool:
        """True for one caller at a time, and for none while the wording exists or keeps failing."""

    async def settle(self, key: str, shelved: Shelved | None) -> None:
        """Ends a claim, with the wording that passed or with a failure."""


# The store.

Queue = Literal["inbox", "outbox"]
Tally = Literal["codes", "code-tries", "mails"]


class Ticket(NamedTuple):
    """A worker's claim on one queue. A terminal, which has no rivals, needs no id."""

    kind: Queue
    person: str
    id: str = ""
    worker: str = ""


class Head(Protocol):
    """The first entry of a queue, and the conversation as it stood when that was read.

    Each method raises `ValueError` if what is stored cannot be read.
    """

    ticket: Ticket
    entry: str
    """As it is stored."""
    tries: int
    revision: str
    seen: str
    """The token of the last question that had gone out when the inbox's first message arrived."""
    paused: int

    def conversation(self) -> Conversation: ...

    def message(self) -> Message: ...

    def post(self) -> Post: ...


class Queues(Protocol):
    """Each conversation's inbox and outbox, as a worker uses them."""

    @property
    def outage(self) -> type[Exception]:
        """What the store raises, here or through another port, while it cannot be used."""

    async def take(self, ticket: Ticket) -> Head | None:
        """None if the queue is empty, or no longer this worker's. Each call counts as a try."""

    async def defer(self, head: Head) -> None:
        """The ticket is left to run out, so it holds no worker, and comes up again. That is no try."""

    async def commit(self, head: Head, turn: Turn) -> bool:
        """State, log entry, case, commitment, posts and the message's acknowledgement, or none of them."""

    async def attempt(self, head: Head, post: Post) -> bool:
        """Whether the post may go out now. If so, whatever arrives from here on may be its answer."""

    async def failed(self, post: Post) -> None:
        """It did not go out after all, so nothing is its answer."""

    async def sent(self, head: Head, question: str = "") -> None: ...

    async def park(self, head: Head, reason: str, post: Post | None = None) -> None:
        """Keeps the entry with a case for an agent, and lets the queue move on."""


class Memory(Protocol):
    """What a turn needs of the store before it commits."""

    async def ledger(self, reference: str) -> Ledger: ...

    async def earlier(self, person: str) -> Sequence[str]:
        """Their last few messages as a model was given them, oldest first, while their words are kept."""

    async def is_spent(self, link: Link) -> bool: ...

    async def next_case(self) -> int: ...

    async def count_try(self, reference: str, message: Message) -> int:
        """The day's tries by this person or on this reference, whichever is more.

        A message counts once, and all the spellings of a reference are one.
        """

    async def forget_try(self, reference: str, message: Message) -> None: ...

    async def count_code(self, tally: Tally, subject: str, message: Message, limit: int) -> int:
        """As `count_try`, in a tally of its own. One that is past the limit uses up nobody's share."""


# The gate.


class Ledgers(Protocol):
    async def ledger(self, reference: str) -> Ledger: ...


class GateStore(Ledgers, Protocol):
    @property
    def outage(self) -> type[Exception]:
        """What it raises while it cannot be used."""

    async def commit(self, change: Change) -> bool:
        """False, with nothing stored, if one of its ledgers has moved since it was read."""

    async def is_paused(self) -> bool: ...


# The desk.


class CaseStore(Protocol):
    async def case(self, number: str) -> Case:
        """Raises `Refusal` if there is none."""

    async def commitment(self, number: str) -> Commitment:
        """Raises `Refusal` if there is none."""

    async def ledger(self, reference: str) -> Ledger: ...

    async def commitments_on(self, reference: str) -> list[Commitment]:
        """Those under this spelling, or else those under its others."""

    async def view(self, person: str) -> View: ...

    async def next_case(self) -> int: ...

    async def is_done(self, action: str) -> bool: ...

    async def apply(
        self, change: Change, view: View, action: str
    ) -> Literal["done", "stale", "repeated"]: ...

    async def open(self) -> list[Case]:
        """The most urgent first, then the oldest."""

    async def open_commitments(self, *, for_agents: bool = False) -> list[Commitment]:
        """The oldest first."""

    async def entries(self, subject: Subject) -> Sequence[Entry]:
        """Those of the log that its thread shows, each with its `words` and `files`. The list only grows."""

    async def cases_of(self, person: str) -> list[Case]:
        """Open or closed, the latest first."""

    def logged(self, since: datetime, until: datetime) -> AsyncIterator[Entry]:
        """The log's entries that were stored in that time, the oldest first, without their words."""

    async def pause(self, paused: bool) -> None: ...

    async def is_paused(self) -> bool: ...


class CardStore(Protocol):
    """Where each card stands in the staff channel, and how much of its thread has been posted."""

    async def read(self, subject: Subject) -> tuple[CardState, str]:
        """With the count of changes that `caught_up` takes."""

    async def write(self, subject: Subject, state: CardState) -> CardState: ...

    async def caught_up(self, subject: Subject, changes: str) -> None:
        """The card is no longer behind, unless it has changed again since it was read."""

    async def subject_at(self, address: str) -> Subject | None: ...

    async def addresses(self, subjects: Sequence[Subject]) -> list[str | None]: ...

    async def alerted_at(self) -> float:
        """As a timestamp, which is 0 before the first alert."""

    async def alerted(self, at: datetime) -> None: ...


class CardGone(Undeliverable):
    """The card or its thread has been deleted or locked, so a new one is needed."""


class Board(Protocol):
    """The staff channel. Each call keeps to the platform's pace, and fails as `Platform.send` does."""

    name: str

    def fits(self, page: Page) -> bool: ...

    async def post(
        self, page: Page, key: str, *, under: str | None = None, since: datetime | None = None
    ) -> str:
        """In the channel, or in the thread of the card at `under`. Returns the post's address.

        `key` is the same on every attempt. `since` is when one began that may have arrived.
        """

    async def open_thread(self, address: str, name: str) -> None: ...

    async def update(self, address: str, page: Page) -> None: ...

    async def upload(self, address: str, key: str, name: str, data: bytes) -> None: ...


class CustomerPlatform(Protocol):
    """A platform on which customers or agents write."""

    async def name_of(self, person: str) -> str: ...

    async def download(self, file: Attachment) -> bytes: ...
