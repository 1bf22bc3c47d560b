"""One turn: hear a message, run the state machine, and carry out its effects. It stores nothing."""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Protocol

from bot.conversation import Case, Conversation
from bot.events import (
    Compared,
    CountTry,
    Effect,
    Failed,
    ForgetTry,
    Found,
    LookUp,
    Mumbled,
    OpenCase,
    PointToCase,
    Say,
    Scene,
)
from bot.hearing import Ears, Heard
from bot.machine import step
from bot.messages import Button, Message, Post
from bot.privacy import mask_cards
from bot.prompts import MAX_OPTIONS, rest
from bot.reading import ModelCall, Reader
from bot.records import Records, RecordsDown
from bot.wordsmith import Wordsmith
from guard import Violation
from guard.plan import check_promises
from guard.voice import Voice
from policy import Book, Decision
from policy.evaluator import present


class Counters(Protocol):
    async def next_case(self) -> int: ...

    async def count_try(self, reference: str, message: Message) -> int:
        """The day's tries by this person or on this reference, whichever is more. A message counts once."""

    async def forget_try(self, reference: str, message: Message) -> None: ...


@dataclass(slots=True)
class Turn:
    message: Message
    conversation: Conversation
    scene: Scene
    heard: Heard
    secret: bool
    """The message may hold a proof, so its words are kept nowhere."""
    opened_case: bool = False
    wording: Literal["book", "model"] = "book"
    calls: list[ModelCall] = field(default_factory=list)
    said: list[Say] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(dict.fromkeys(say.text for say in self.said))

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule for say in self.said for rule in say.rules))

    @property
    def words(self) -> str | None:
        """What may be kept of the message."""
        return None if self.secret else mask_cards(self.message.text)

    @property
    def posts(self) -> list[Post]:
        message, token, prompt = self.message, self.scene.token, self.conversation.prompt
        options = prompt.options[:MAX_OPTIONS] if prompt and prompt.token == token else ()
        buttons = tuple(Button(option.label, f"{token}:{number}") for number, option in enumerate(options))
        private = not all(say.public for say in self.said)
        reply = Post(f"{token}r", message.person, message.place, self.text, buttons, private)
        if private and not message.private:
            return [Post(f"{token}p", message.person, message.place, self.scene.voice("pointer")), reply]
        return [reply]


class Bot:
    def __init__(
        self,
        book: Book,
        records: Records,
        counters: Counters,
        local: Reader,
        remote: Reader | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        wordsmith: Wordsmith | None = None,
    ) -> None:
        self.book = book
        self._records = records
        self._counters = counters
        self._ears = Ears(book, local, remote)
        self._clock = clock
        self._wordsmith = wordsmith

    async def answer(self, stored: Conversation, message: Message) -> Turn:
        conversation, secret = stored.as_of(message.sent_at), stored.stage == "awaiting_proof"
        if conversation.case and conversation.case.quiet:
            conversation, heard = rest(conversation), Heard((Mumbled(),))
        else:
            heard = await self._ears.hear(conversation, message, secret=secret)
        turn = await self._play(conversation, message, heard, secret=secret)
        self._judge_leftovers(turn)
        if self._wordsmith and not (turn.violations or heard.model_failed):
            await self._reword(turn, self._wordsmith)
        return turn

    async def apologise(self, stored: Conversation, message: Message, reason: str) -> Turn:
        """For a message that `answer` failed on: it goes to an agent (G6)."""
        heard = Heard((Failed(reason),))
        return await self._play(stored, message, heard, secret=stored.stage == "awaiting_proof")

    async def _play(
        self, conversation: Conversation, message: Message, heard: Heard, *, secret: bool
    ) -> Turn:
        spoken = (heard.language, conversation.language, *self.book.languages)
        language = next(each for each in spoken if each and each in self.book.languages)
        scene = Scene(
            self.book,
            Voice(self.book, language),
            message.person,
            message.sent_at,
            self._clock() - message.sent_at,
            hashlib.sha256(message.id.encode()).hexdigest()[:16],
            "" if secret else message.text,
        )
        conversation = replace(conversation, language=language, heard_at=message.sent_at)
        turn = Turn(message, conversation, scene, heard, secret, calls=[*heard.calls])
        pending = deque[Effect](heard.events)
        while pending:
            try:
                following = await self._carry_out(pending.popleft(), turn)
            except RecordsDown as error:
                following = [Failed(f"The record source is down: {error}")]
            pending.extendleft(reversed(following))
        return turn

    async def _carry_out(self, effect: Effect, turn: Turn) -> list[Effect]:
        message = turn.message
        match effect:
            case Say():
                turn.said.append(effect)
            case Decision():
                turn.decisions.append(effect)
            case Violation():
                turn.violations += [] if effect in turn.violations else [effect]
            case LookUp(references=()):
                owned = await self._records.owned_by(message.person)
                return [Found({str(fields["reference"]).strip().upper(): fields for fields in owned})]
            case LookUp(references, guesses):
                return [Found({each: await self._records.find(each) for each in references}, guesses)]
            case CountTry(reference, attested):
                record = await self._records.find(reference)
                return [Compared(record, await self._counters.count_try(reference, message), attested)]
            case ForgetTry(reference):
                await self._counters.forget_try(reference, message)
            case OpenCase(alarm, reference):
                number = await self._counters.next_case()
                case = Case(
                    number,
                    message.person,
                    message.sent_at,
                    alarm.reason,
                    alarm.priority,
                    alarm.quiet,
                    reference,
                )
                turn.conversation, turn.opened_case = replace(turn.conversation, case=case), True
                return [Say(turn.scene.voice("handover", case=str(number)), public=True)]
            case PointToCase():
                if turn.conversation.case and not turn.opened_case:
                    return [Say(turn.scene.voice("added_to_case", case=str(turn.conversation.case.number)))]
            case _:
                turn.conversation, effects = step(turn.conversation, effect, turn.scene)
                return effects
        return []

    async def _reword(self, turn: Turn, wordsmith: Wordsmith) -> None:
        for position, say in enumerate(turn.said):
            if say.decision is not None:
                wording, violations = await wordsmith.word(
                    say.decision, turn.scene.voice.language, turn.calls
                )
                turn.violations += violations
                if wording:
                    turn.said[position], turn.wording = (
                        replace(say, text=wording.text, rules=wording.rules),
                        "model",
                    )

    def _judge_leftovers(self, turn: Turn) -> None:
        """A promise that met no decision, and waits for none, is judged with no record behind it."""
        reading, waiting = turn.heard.reading, turn.conversation.inquiry.promises
        if reading and reading.promises and not turn.decisions:
            unjudged = [
                each for each in reading.promises if each not in waiting or each.act not in self.book.acts
            ]
            nowhere = present(self.book, None, at=turn.scene.at)
            turn.violations += dict.fromkeys(check_promises(self.book, unjudged, [nowhere]))
