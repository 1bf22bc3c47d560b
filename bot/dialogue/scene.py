"""All that a turn is decided on. It is gathered first, so that deciding needs no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.commitments.commitment import Asker, Commitment, Draw
from bot.commitments.ledger import Ledger
from bot.commitments.ordering import Trial
from bot.conversation import Conversation
from bot.dialogue.events import CodeAccepted, CodeSent
from bot.messages import Mail, Place
from bot.oversight import Oversight
from bot.ports import Articles
from bot.records import Fields, RecordsDown, key_of
from guard.wording.voice import Voice
from policy import Book, Record, read_record
from policy.data import NO_DATA, Data
from policy.record import account_in, account_reference


@dataclass(frozen=True, slots=True)
class Fetched:
    records: Mapping[str, Fields] = field(default_factory=dict, repr=False)
    """Those that the customer may hear of. Someone else's is as absent as one that does not exist (G5)."""
    own: Mapping[str, str] = field(default_factory=dict)
    """The labels of those that list them as an owner, by reference."""
    ledgers: Mapping[str, Ledger] = field(default_factory=dict)
    """By the reference that the source has, which a ledger may spell otherwise."""
    down: Mapping[str, RecordsDown] = field(default_factory=dict)
    """By the reference that got no answer. The list of their own is under the empty one."""
    proved: str | None = None
    """The record whose proof the message gave."""
    tries: int = 0
    """Today's, with this one: the person's or the reference's, whichever is more."""
    data: Data = NO_DATA
    """The lookups, for a request that has no record."""
    linked: str | None = None
    """Their account's id, with any link that the message has just made."""
    account: Fields | None = field(default=None, repr=False)
    """The linked account, as a record."""


@dataclass(frozen=True, slots=True)
class Mailed:
    """What has come of a message that asks for a one-time code, or gives one."""

    event: CodeSent | CodeAccepted | None = None
    mail: Mail | None = field(default=None, repr=False)
    """Nothing that is said may depend on it, since a record that does not exist has none."""
    is_past_limit: bool = False
    down: RecordsDown | None = None


@dataclass(frozen=True, slots=True)
class Scene:
    book: Book
    voice: Voice
    conversation: Conversation
    person: str
    at: datetime
    """When the customer sent the message."""
    waited: timedelta
    token: str
    text: str = field(repr=False)
    """Only ever matched against labels and cues."""
    place: Place
    oversight: Oversight
    fetched: Fetched = Fetched()
    mailed: Mailed | None = None
    """None where no code can be mailed, and so none is offered."""
    articles: Articles | None = None
    _read: dict[str, Record] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def now(self) -> datetime:
        return self.at + self.waited

    @property
    def record_called(self) -> str:
        return self.voice.text(self.book.record.called)

    def fields(self, reference: str) -> Fields | None:
        """Raises `RecordsDown`."""
        is_account = account_in(reference) is not None
        if down := self.fetched.down.get(reference if self.book.record.reference or is_account else ""):
            raise down
        if is_account:
            return self.fetched.account if reference == self.account_reference else None
        return self.fetched.records.get(reference)

    @property
    def account_reference(self) -> str | None:
        return self.fetched.linked and account_reference(self.fetched.linked)

    def account(self) -> Record | None:
        """Raises as `record` does."""
        return self.record(self.account_reference) if self.account_reference else None

    def record(self, reference: str) -> Record | None:
        """As decisions see it. Raises `RecordsDown`, and `InputError` if it cannot be read."""
        if (fields := self.fields(reference)) is None:
            return None
        if reference not in self._read:
            ledger = self.fetched.ledgers[key_of(fields)]
            self._read[reference] = ledger.applied(self.book, read_record(self.book, fields))
        return self._read[reference]

    def key(self, reference: str) -> str:
        """One spelling for each record of theirs."""
        fields = self.fetched.records.get(reference)
        return key_of(fields) if fields else reference

    def ledger(self, record: Record | None) -> Ledger:
        return self.fetched.ledgers[record.reference.upper()] if record else Ledger()

    def commitment(self, number: str) -> tuple[str, Commitment] | None:
        """With the key of its ledger."""
        found = ((key, each.get(number)) for key, each in self.fetched.ledgers.items())
        return next(((key, each) for key, each in found if each), None)

    def drawn(self) -> list[Draw]:
        """By the commitments on any of their records."""
        standing = (
            each for ledger in self.fetched.ledgers.values() for each in ledger.commitments if each.counts
        )
        return [draw for each in standing if each.outcome is None for draw in each.offer.draws]

    def trial(self, fields: Fields) -> Trial:
        conversation, owners = self.conversation, read_record(self.book, fields).owners
        is_owner = not owners.isdisjoint(conversation.identities(self.person))
        asker = Asker(self.person, self.place, self.voice.language, self.now, conversation.account, is_owner)
        return Trial(fields, self.fetched.ledgers[key_of(fields)], asker, self.voice, self.oversight, self.at)
