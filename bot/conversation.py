"""All that is remembered of one person between turns. Of their own words it has only typed answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.case import Case
from bot.commitments.commitment import Answers, Offer
from bot.messages import Place
from guard.plan import Mention, Promise

Stage = Literal[
    "idle", "awaiting_reference", "awaiting_proof", "awaiting_answer", "awaiting_confirmation", "with_agent"
]
State = Stage | Literal["flagged"]

ITEM = "item"
"""The answer that names a row of the record."""


@dataclass(frozen=True, slots=True)
class Task:
    """One thing that a customer wants, gathered over as many messages as it takes."""

    request: str | None = None
    """None until they have said what they want."""
    reference: str | None = None
    say: Answers = field(default_factory=dict)
    events: tuple[Mention, ...] = ()
    wait: str | None = None
    signals: tuple[str, ...] = ()
    promises: tuple[Promise, ...] = ()
    """The model's, kept until there is a record to judge them on."""
    unclear: Literal["record", "item"] | None = None
    """They pointed at one that could not be made out, so none is taken for granted."""
    among: tuple[str, ...] = ()
    """The records or rows that they may have meant, if they ruled any out."""
    offers: tuple[Offer, ...] = ()
    """Once it is answered: what waits for their yes."""
    told: Mapping[str, bool | str] | None = None
    """The values with which they have been told that it is owed, while it still lacks what its act takes."""

    @property
    def item(self) -> str | None:
        return str(self.say[ITEM]) if ITEM in self.say else None

    @property
    def has_plan(self) -> bool:
        return bool(self.events or self.wait)


@dataclass(frozen=True, slots=True)
class Option:
    """One entry of a menu."""

    label: str
    means: Literal[
        "request", "answer", "item", "row", "record", "offer", "choice", "all", "withdraw", "person", "more",
        "nothing", "code", "article",
    ]  # fmt: skip
    """An `offer` is requested when it is picked, and so are `all` of them. A `choice` is read back first."""
    value: bool | str = ""
    offer: Offer | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """What the bot asked last."""

    kind: Literal[
        "request", "reference", "record", "proof", "answer", "item", "confirm", "withdraw", "agent",
        "code", "code_for", "article",
    ]  # fmt: skip
    """`code` asks for the one that was mailed, and `code_for` for the record to whose address one goes."""
    text: str
    options: tuple[Option, ...] = ()
    about: tuple[str, ...] = ()
    """The claim or choice and any row that it is for, the reference to prove, or what is to be withdrawn."""
    several: bool = False
    """Its records, rows or offers can be picked together."""
    is_optional: bool = False
    """Nothing waits for the answer: the customer may give one, or go on to something else."""
    is_public: bool = False
    later: str = ""
    """What it says when it is put again, if `text` was a reply to one message."""
    is_on_hold: bool = False
    """The bot has spoken since, to tell them to take their time."""
    page: int = 0
    token: str = ""
    """Its buttons carry this, so that those of an earlier question cannot answer it."""
    takes_text: bool = False
    """Its options are only suggestions."""
    drafted: tuple[str, ...] = ()
    """In shadow mode, its earlier tokens. The customer may have been sent only one of those."""

    @property
    def row(self) -> str | None:
        """The key of the row that it is asked for."""
        return self.about[1] if self.kind == "answer" and self.about[1:] else None

    @property
    def offers(self) -> tuple[Offer, ...]:
        return tuple(each.offer for each in self.options if each.offer)

    @property
    def offers_a_code(self) -> bool:
        return any(each.means == "code" for each in self.options)

    @property
    def is_of_a_code(self) -> bool:
        """It stands though no task may wait for it."""
        return self.kind in ("code", "code_for")

    @property
    def is_of_a_task(self) -> bool:
        """It asks for what the top task lacks."""
        return self.kind not in ("confirm", "withdraw", "agent") and not self.is_optional


@dataclass(frozen=True, slots=True)
class Agenda:
    """What is being talked about. It is forgotten after a day of silence, but for `reference`."""

    tasks: tuple[Task, ...] = ()
    """The stack, with its top first."""
    question: Question | None = None
    last: tuple[Task, ...] = ()
    """Those that were answered last, on which a follow-up builds: "and if I miss it?" """
    reference: str | None = None
    """The last record spoken of. Ownership is checked again at each use."""
    made: tuple[str, ...] = ()
    """The commitments of their last yes, until they ask for another act."""
    is_fresh: bool = False
    """The bot's last reply was the receipt for those."""
    misheard: int = 0
    """Turns in a row that were not understood."""
    violations: int = 0
    """Turns whose reading broke a rule, since the last case."""
    quoted: str | None = None
    """The digest of the passage that was the last reply."""
    offer_expired: bool = False
    """The bot's last reply was an offer, which has been forgotten since."""


@dataclass(frozen=True, slots=True)
class SentCode:
    """What is kept of a one-time code. It looks the same where there was no address to send one to."""

    reference: str
    salt: str
    digest: str
    expires: datetime
    resumes: bool = False
    """The last answer is given again once the code has come, since there is more to say then."""


@dataclass(frozen=True, slots=True)
class Survey:
    """The last time that they were asked whether they had been helped."""

    token: str
    at: datetime
    case: int | None = None


@dataclass(frozen=True, slots=True)
class Conversation:
    """Only `bot.dialogue.machine.step` makes a new one of an old one."""

    stage: Stage = "idle"
    agenda: Agenda = Agenda()
    proven: tuple[str, ...] = ()
    language: str | None = None
    heard_at: datetime | None = None
    case: Case | None = None
    place: Place = field(default_factory=dict)
    """Where they last wrote."""
    commitments: Mapping[str, str] = field(default_factory=dict)
    """The references of their latest, by number."""
    yeses: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The numbers that each of their latest yeses made, by its button."""
    account: str | None = None
    """The company's own id for them, once they have linked it."""
    minute: datetime | None = None
    in_minute: int = 0
    """The minute that their last message was given a place in, and how many have one there."""
    code: SentCode | None = None
    owns: tuple[str, ...] = ()
    """The records that a mailed code has shown to be theirs, where there was no one account to link."""
    survey: Survey | None = None

    @property
    def state(self) -> State:
        """As it is reported: a case that waits for an agent hides the stage."""
        return "flagged" if self.is_flagged else self.stage

    @property
    def is_flagged(self) -> bool:
        return self.case is not None and self.case.status == "waiting"

    def live_code(self, at: datetime) -> SentCode | None:
        return self.code if self.code and at <= self.code.expires else None

    def identities(self, person: str) -> tuple[str, ...]:
        return (person, f"account:{self.account}") if self.account else (person,)
