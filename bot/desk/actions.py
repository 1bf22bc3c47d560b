"""What an agent asks for, and all that is known when it is carried out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from bot.case import Agent, Case
from bot.change import Change, Words, case_move, token_for
from bot.commitments.commitment import description
from bot.commitments.ledger import Ledger
from bot.conversation import Conversation
from bot.desk import machine
from bot.desk.events import Effect, Event
from bot.desk.handover import handed
from bot.desk.notices import notice_of
from bot.desk.refusal import Refusal
from bot.messages import Attachment, Post
from bot.oversight import Oversight
from bot.records import Fields
from bot.typed_apart import set_apart, texts_in_play
from guard.wording.voice import Voice, voice_for
from policy import Book, Record, read_record

OWED = Agent("owed", "Owed")
"""Acts when a time has run out."""
FULFILMENT = Agent("webhook", "The fulfilment system")
THE_GATE = Agent("gate", "The gate")


class Subject(NamedTuple):
    """What a card is about."""

    kind: Literal["case", "commitment"]
    number: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.number}"


def subject_of(text: str) -> Subject:
    """From "case:12", or from a bare number of either kind."""
    number = text.rpartition(":")[2].strip().lstrip("#")
    if len(digits := number.replace("-", "")) == 12:
        return Subject("commitment", f"{digits[:4]}-{digits[4:8]}-{digits[8:]}")
    return Subject("case", number)


@dataclass(frozen=True, slots=True)
class Action:
    id: str
    """The same for every delivery of one press or post."""
    agent: Agent
    verb: str
    subject: Subject | None = None
    text: str = field(default="", repr=False)
    """The reply, the note, the reason, or the id of a held reply."""
    doubt: str = ""
    """Why a reply may not have been meant for the customer."""
    files: tuple[Attachment, ...] = ()
    to: Agent | None = None
    """The colleague whom it names."""
    is_saved: bool = False
    """The reply is one of the book's, so the thread has only its name."""
    moves: int | None = None
    """For a press on a case's card: how often that move had been made when the card was drawn."""


class CaseRecord(NamedTuple):
    """A record that a case speaks of."""

    record: Record
    """As decisions see it."""
    ledger: Ledger
    is_theirs: bool
    source: Fields


@dataclass(frozen=True, slots=True)
class ActionContext:
    action: Action
    at: datetime
    book: Book
    oversight: Oversight
    person: str
    conversation: Conversation
    unsent: Sequence[Post] = ()
    """The bot's answers that wait in the outbox."""
    case_records: Sequence[CaseRecord] = ()

    @property
    def voice(self) -> Voice:
        return voice_for(self.book, self.conversation.language)

    @property
    def token(self) -> str:
        return token_for(self.action.id)

    @property
    def case(self) -> Case:
        """The open one. An action on a case that has been closed must not fall on the customer's next."""
        case, subject = self.conversation.case, self.action.subject
        assert subject
        if case is None or (subject.kind == "case" and str(case.number) != subject.number):
            hint = " To write to its customer, reopen it." * (self.action.verb == "reply")
            raise Refusal(f"Case {subject.number} is closed.{hint}")
        return case

    def step(self, event: Event) -> tuple[Conversation, Sequence[Effect]]:
        case, effects = machine.step(self.case, event)
        return handed(self.conversation, case, effects), effects

    def notices(self, case: Case, effects: Sequence[Effect]) -> list[Post]:
        told = notice_of(effects, case, self.voice, self.oversight, self.at)
        return [self.post(told, "aside")] if told else []

    def post(self, text: str, kind: Literal["aside", "agent"]) -> Post:
        text = self.oversight.marked(text, self.voice)
        return Post(f"{self.token}a", self.person, self.conversation.place, text, private=True, kind=kind)

    def _logged(self, case_record: CaseRecord) -> dict[str, Any]:
        """The facts that a grant or an approval was made on, as their source showed them."""
        return {"reference": case_record.record.reference, **read_record(self.book, case_record.source).given}

    def change(
        self,
        summary: str,
        conversation: Conversation | None = None,
        posts: Sequence[Post] = (),
        *,
        words: str = "",
        files: tuple[Attachment, ...] = (),
        ledger: Ledger | None = None,
        **details: Any,
    ) -> Change:
        """`summary` goes into the log, so it quotes nobody. `words` are the agent's."""
        case = (conversation or self.conversation).case
        entry = {
            "kind": "action",
            "action": self.action.verb,
            "turn": self.token,
            "at": self.at.isoformat(),
            "conversation": self.person,
            "case": case and case.number,
            "move": case_move(self.conversation.case, case),
            "on": str(self.action.subject),
            "book": self.book.digest,
            "demo": self.oversight.demo,
            "account": self.conversation.account,
            "agent": asdict(self.action.agent),
            **({"saved": True} if self.action.is_saved else {}),
            "summary": summary,
            "text": "\n\n".join(post.text for post in posts if post.kind != "agent"),
            "put_off": bool(posts and case and case.agent),
            "commitments": [description(each) for each in ledger.written_commitments] if ledger else [],
            "records": [
                self._logged(each)
                for each in self.case_records
                if ledger and each.ledger.reference == ledger.reference and not each.record.is_account
            ],
            **details,
        }
        ledgers = [*filter(None, [ledger]), *(each.ledger for each in self.case_records)]
        logged, typed = set_apart(self.book, entry, texts_in_play(self.book, [self.conversation], ledgers))
        # What becomes of a commitment must not keep its text for longer than the turn that made it.
        typed = typed if self.action.verb in ("grant", "take", "contact") else {}
        kept = Words(words or None, files, typed=typed) if words or files or typed else None
        change = Change(
            self.person, self.at, logged, kept, conversation, tuple(posts), (ledger,) if ledger else ()
        )
        before = self.conversation.case
        return (
            replace(change, waiting="drop")
            if before and before.unanswered and case and not case.unanswered
            else change
        )
