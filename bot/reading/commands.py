"""What a message asks the bot to do. A command holds names or the customer's words, never a model's (G3)."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from bot.commitments.commitment import Offer
from bot.conversation import Task
from guard.plan import Mention

Remark = Literal["greeting", "thanks", "goodbye", "bot", "yes", "no", "noted"]
"""Small talk. `bot` is asking whether this is a bot, and `noted` a detail that asks for nothing."""
REMARKS: tuple[Remark, ...] = get_args(Remark)


@dataclass(frozen=True, slots=True)
class Which:
    """Picks out tasks. With nothing given, it stands for whatever is being talked about."""

    request: str | None = None
    reference: str | None = None
    item: str | None = None

    def __bool__(self) -> bool:
        return any((self.request, self.reference, self.item))

    def covers(self, task: Task) -> bool:
        pairs = ((self.request, task.request), (self.reference, task.reference), (self.item, task.item))
        return all(wanted in (None, has) for wanted, has in pairs)


# What a reader can return.


@dataclass(frozen=True, slots=True)
class Start:
    request: str | None
    """The book's name, `other` for what the book lacks, or None for a "what if" about the last request."""
    records: tuple[str, ...] = ()
    events: tuple[Mention, ...] = ()
    wait: str | None = None
    """Time that would pass before they ask, as a step such as `+3d`."""


@dataclass(frozen=True, slots=True)
class Answer:
    name: str
    """A claim, a choice, or `item`."""
    value: bool | str
    task: Which = Which()
    about: str | None = None
    """The key of the row that it is for, where a choice is asked for each."""
    form: Literal["name", "quotation", "text", "description"] = "name"
    """A model's `quotation`, once it is found in the message, is a typed `text` or a row's `description`."""


@dataclass(frozen=True, slots=True)
class Use:
    records: tuple[str, ...]
    """With none, it is another than the present one, and they have not said which."""
    task: Which = Which()


@dataclass(frozen=True, slots=True)
class Drop:
    task: Which = Which()


@dataclass(frozen=True, slots=True)
class Withdraw:
    numbers: tuple[str, ...] = ()
    """With none, their latest."""


@dataclass(frozen=True, slots=True)
class Hold:
    """Needs a moment."""


@dataclass(frozen=True, slots=True)
class Repeat:
    """Wants the last answer or question again."""


@dataclass(frozen=True, slots=True)
class Why:
    """Also said by whoever lacks the reference or the proof that was asked for."""


@dataclass(frozen=True, slots=True)
class AskedStatus:
    numbers: tuple[str, ...] = ()
    """With none, their latest."""
    how_long: bool = False


@dataclass(frozen=True, slots=True)
class LookUp:
    """Wants to see their own records."""


@dataclass(frozen=True, slots=True)
class SmallTalk:
    remark: Remark | Literal["help"]


@dataclass(frozen=True, slots=True)
class Person:
    """Wants one."""


@dataclass(frozen=True, slots=True)
class Signal:
    name: str


@dataclass(frozen=True, slots=True)
class Article:
    """One of the passages that a model was shown answers the message."""

    handle: str


ReadCommand = (
    Start | Answer | Use | Drop | Withdraw | Hold | Repeat | Why | AskedStatus | LookUp | SmallTalk
    | Person | Signal | Article
)  # fmt: skip

# What code alone can tell. No reader can say yes, or give a proof.


@dataclass(frozen=True, slots=True)
class Confirm:
    """A plain yes, to these offers or to the withdrawal that was proposed."""

    offers: tuple[Offer, ...]
    button: str
    """The value of its button, whether that was pressed or its word was typed."""


@dataclass(frozen=True, slots=True)
class Decline:
    """A plain no."""


@dataclass(frozen=True, slots=True)
class Reconsider:
    """A yes that takes back a no, when nothing is asked any more."""


@dataclass(frozen=True, slots=True)
class Choose:
    """Of the offers that were read back, these are wanted. It is no yes."""

    offers: tuple[Offer, ...]


@dataclass(frozen=True, slots=True)
class Prove:
    """Was written while a proof was awaited. `otherwise` is what they meant, if it was no proof."""

    reference: str
    text: str = field(repr=False)
    otherwise: tuple["Command", ...] = ()


@dataclass(frozen=True, slots=True)
class LinkAccount:
    account: str | None
    """None undoes the link."""


@dataclass(frozen=True, slots=True)
class SendCode:
    """Wants a one-time code, at the address that this record holds."""

    reference: str | None


@dataclass(frozen=True, slots=True)
class EnterCode:
    digits: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class TurnPage:
    by: int


@dataclass(frozen=True, slots=True)
class OffTopic:
    """Asked for something that the book lacks."""

    reference: str | None = None


@dataclass(frozen=True, slots=True)
class Quote:
    """Asked what this passage answers. The `others` came close."""

    digest: str
    others: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Suggest:
    """Asked what one of these passages may answer."""

    digests: tuple[str, ...]
    with_requests: bool = False
    """It may as well have been one of the book's requests."""


@dataclass(frozen=True, slots=True)
class NotUnderstood:
    """Said nothing that could be made out."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    kind: Literal["empty", "too_long", "attachment", "old_button", "bad_code"]
    """Each is also the name of its phrase."""


@dataclass(frozen=True, slots=True)
class Escalate:
    """A reason to open a case."""

    reason: str
    priority: str = "normal"
    quiet: bool = False
    """The bot answers no questions until an agent has looked."""
    keeps_tasks: bool = False
    phrase: str | None = None
    """What the customer is told of the cause."""


@dataclass(frozen=True, slots=True)
class Relay:
    """Is for the agent who has the conversation. No reader sees it."""

    references: tuple[str, ...] = ()
    awaits_reply: bool = True


@dataclass(frozen=True, slots=True)
class Ignore:
    """Gets no reply, as one more of a flood or an edit does. An agent can see it."""


@dataclass(frozen=True, slots=True)
class Rate:
    """Answers the question whether they were helped."""

    is_satisfied: bool


Command = (
    ReadCommand | Confirm | Decline | Reconsider | Choose | Prove | LinkAccount | TurnPage | OffTopic
    | NotUnderstood | Unreadable | Escalate | Relay | Ignore | SendCode | EnterCode | Rate | Quote | Suggest
)  # fmt: skip
