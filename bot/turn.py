"""One turn: read, fetch, decide, step, word. Each stage hands a frozen value to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from bot import screening
from bot.case import Case
from bot.change import token_for
from bot.commitments.commitment import Commitment
from bot.commitments.ledger import Ledger
from bot.conversation import Conversation, Survey
from bot.desk import waiting
from bot.desk.customer_side import follow, move_case
from bot.desk.events import BotAnswered, Effect, Flag
from bot.desk.notices import about_the_case, notice_of
from bot.dialogue import escalation, machine, satisfaction
from bot.dialogue.conducting import Outcome, conduct
from bot.dialogue.events import Commit, Expired, Received
from bot.dialogue.paused import second_thoughts
from bot.dialogue.scene import Fetched, Scene
from bot.fetching import Fetcher
from bot.identity.linking import LONGEST_LIFE, Link, link_in, mask_codes
from bot.lookups import Lookups
from bot.mailing import Mailing
from bot.messages import Mail, Message, Post
from bot.oversight import Oversight
from bot.ports import Articles, Mailer, Memory, Reader, Records
from bot.rate_limit import counted, must_wait
from bot.reading.alarms import alarming_part
from bot.reading.codes import without_code
from bot.reading.commands import (
    Command,
    Ignore,
    LinkAccount,
    Relay,
)
from bot.reading.grounding import Grounded, ground
from bot.reading.message import Heard, Readers
from bot.reading.own_records import OwnRecords
from bot.reading.reading import ModelCall, of_kind
from bot.reading.verbatim import as_typed
from bot.replies.drafts import draft_of
from bot.replies.model_wording import ModelWording
from bot.replies.posts import posts_for, text_of
from bot.replies.say import ABOUT_THE_CASE, Say
from bot.replies.wording import word
from guard import Violation
from guard.model_wording.draft import Draft
from guard.wording.voice import voice_for
from policy import Book, Decision


@dataclass(frozen=True, slots=True)
class Turn:
    message: Message
    conversation: Conversation
    scene: Scene
    heard: Heard
    commands: tuple[Command, ...]
    said: tuple[Say, ...]
    posts: tuple[Post, ...]
    decisions: list[Decision]
    violations: list[Violation]
    ledgers: Mapping[str, Ledger]
    commitments: tuple[Commitment, ...]
    """Those that it made."""
    wording: Literal["book", "model"]
    calls: list[ModelCall]
    drafts: list[Draft | None]
    records_down: bool
    opened_case: bool
    is_draft: bool
    """Its posts wait in the case for an agent to send them."""
    case_before: Case | None
    waits: Message | None = None
    """The message, as it is kept for a second turn."""
    link: Link | None = None
    """The commit spends it."""

    @property
    def text(self) -> str:
        return text_of(self.said)

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule for say in self.said for rule in say.rules))

    @property
    def words(self) -> str | None:
        """What may be kept of the message."""
        text = mask_codes(without_code(self.scene.conversation, self.message))
        # Even where the rest may be a proof, an agent must see why the case is urgent.
        if self.heard.is_secret and not (text := alarming_part(text)):
            return None
        return self.heard.kept(self.scene.book, text)

    @property
    def mail(self) -> Mail | None:
        """None if the turn has failed since its code was made."""
        mailed = self.scene.mailed
        is_new = self.conversation.code != self.scene.conversation.code
        return mailed.mail if mailed and is_new else None


class Bot:
    def __init__(
        self,
        book: Book,
        records: Records,
        memory: Memory,
        local: Reader,
        remote: Reader | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        model_wording: ModelWording | None = None,
        oversight: Oversight | None = None,
        link_key: bytes | None = None,
        mailer: Mailer | None = None,
        articles: Articles | None = None,
    ) -> None:
        self.book = book
        self.oversight = oversight or Oversight()
        self._records = records
        self._link_key = link_key
        self._memory = memory
        self._readers = Readers(book, memory, local, remote, articles)
        self._fetcher = Fetcher(book, records, memory)
        self._clock = clock
        self._model_wording = model_wording
        # In shadow mode nothing reaches a customer unless an agent sends it.
        mails = book.record.email and book.record.reference and not self.oversight.shadow
        self._mailing = Mailing(book, memory, mailer) if mailer and mails else None

    async def answer(
        self, stored: Conversation, message: Message, *, seen: str = "", paused: bool = False
    ) -> Turn:
        """`seen` is the token of the last question that had been posted when the message arrived."""
        book, mailing, seen = self.book, self._mailing, message.seen if message.waited_for else seen
        is_secret = screening.may_be_a_proof(stored) or screening.may_hold_the_code(stored, message)
        is_secret |= message.waited_for == "agent" and screening.may_be_only_a_proof(book, message)
        conversation, link = self._receive(stored, message), await self._link_in(message)
        heard = Heard((Ignore(),), is_secret=True) if waiting.is_settled(conversation, message) else None
        conversation, resumed = waiting.taken_up(conversation, message, self._clock(), paused=paused)
        own, lookups = OwnRecords(book, self._records, message.person), Lookups(self._records)

        rate = self._rate(stored, message)
        heard = heard or screening.unread(
            book, conversation, message, link, rate, paused=paused, mails=bool(mailing)
        )
        heard = heard or await self._readers.read(conversation, message, own, seen, is_secret=is_secret)
        heard = replace(heard, is_secret=heard.is_secret or is_secret)
        heard = waiting.offered_again(heard, conversation, message)

        mailed = await mailing.check(conversation, message, heard, own) if mailing else None
        known = machine.step(conversation, mailed.event)[0] if mailed and mailed.event else conversation
        fetched = await self._fetcher.fetch(known, message, heard, own, lookups)
        grounded = ground(book, conversation, heard, message.text, {**fetched.own, **fetched.records})
        grounded = screening.with_evidence(grounded, conversation, message)
        grounded = replace(grounded, commands=as_typed(grounded.commands, message))
        grounded = waiting.still_asked(grounded, message, is_secret=is_secret, is_first=bool(resumed))

        scene = replace(self._scene(conversation, message, heard, fetched), mailed=mailed)
        scene = await mailing.issue(scene, message, grounded, own) if mailing else scene
        promises = heard.reading.promises if heard.reading else ()
        outcome = conduct(scene, grounded, promises)
        while await lookups.fetch_wanted():
            outcome = conduct(scene, grounded, promises)

        turn = await self._step_and_word(scene, message, heard, grounded, outcome, resumed)
        conversation, waits = waiting.kept(
            conversation,
            turn.conversation,
            message,
            turn.commands,
            seen,
            book=book,
            words=turn.words,
            is_draft=turn.is_draft,
        )
        link = link if of_kind(LinkAccount, heard.commands) else None
        return replace(turn, conversation=conversation, case_before=stored.case, waits=waits, link=link)

    async def apologise(self, stored: Conversation, message: Message, reason: str) -> Turn:
        """For a message that `answer` failed on: it goes to an agent (G6)."""
        conversation, _ = machine.step(
            stored, Received(message.sent_at, message.place, stored.minute, stored.in_minute)
        )
        command = Relay() if machine.is_silent(stored) else escalation.failure(reason)
        commands = (*filter(None, [escalation.alarm_in(self.book, message.text)]), command)
        heard, grounded = Heard(commands, is_secret=screening.may_be_a_proof(stored)), Grounded(commands)
        scene = self._scene(conversation, message, heard, Fetched())
        return await self._step_and_word(scene, message, heard, grounded, conduct(scene, grounded))

    def send_mail(self, turn: Turn) -> None:
        """Only once the turn has been committed, so that one which runs twice sends one mail."""
        if self._mailing and turn.mail:
            self._mailing.mailer.submit(turn.mail)

    def defers(self, conversation: Conversation, message: Message) -> bool:
        """Whether it is past its writer's rate, and is to be answered later."""
        return must_wait(conversation, message.sent_at, self._rate(conversation, message), self._clock())

    def _rate(self, conversation: Conversation, message: Message) -> int | None:
        is_exempt = machine.is_silent(conversation) or message.is_edit or message.waited_for
        return None if is_exempt else self.oversight.messages_per_minute

    def _receive(self, stored: Conversation, message: Message) -> Conversation:
        at = message.sent_at
        if message.is_edit:
            # The message that it alters may be old, and in a place that they have left.
            return stored
        received = Received(at, message.place, *counted(stored, at, self._rate(stored, message)))
        return machine.run(stored, [Expired(), received] if machine.has_expired(stored, at) else [received])[
            0
        ]

    async def _link_in(self, message: Message) -> Link | None:
        link = link_in(message.text, self._link_key, message.sent_at)
        # One that waited in a queue for long enough might no longer be remembered as spent.
        is_stale = self._clock() - message.sent_at > LONGEST_LIFE
        return None if link is None or is_stale or await self._memory.is_spent(link) else link

    def _scene(self, conversation: Conversation, message: Message, heard: Heard, fetched: Fetched) -> Scene:
        return Scene(
            self.book,
            voice_for(self.book, heard.language, conversation.language),
            conversation,
            message.person,
            message.sent_at,
            self._clock() - message.sent_at,
            token_for(message.id),
            message.text if heard.reading or not heard.commands else "",
            message.place,
            self.oversight,
            fetched,
            articles=self._readers.articles,
        )

    async def _step_and_word(
        self,
        scene: Scene,
        message: Message,
        heard: Heard,
        grounded: Grounded,
        outcome: Outcome,
        resumed: tuple[Effect, ...] = (),
    ) -> Turn:
        is_unread = message.is_edit or escalation.PAUSED in grounded.commands
        events = (*(second_thoughts(scene, message) if is_unread else ()), *outcome.events)
        conversation, effects = machine.run(scene.conversation, events)
        voice, now, token = scene.voice, scene.now, scene.token
        conversation, moved = await follow(conversation, effects, message, now, self._memory)
        commits = of_kind(Commit, effects)
        ledgers = {
            **scene.fetched.ledgers,
            **{key: each for one in commits for key, each in one.ledgers.items()},
        }

        is_trusted = not (outcome.violations or heard.fallback)
        worded = await word(outcome.said, voice.language, self._model_wording if is_trusted else None)
        notice = about_the_case(moved, conversation.case, voice, self.oversight, now)
        said = tuple(notice if each == ABOUT_THE_CASE else each for each in worded.said)
        if resumed and conversation.case and not conversation.is_flagged:
            said = (
                Say(notice_of(resumed, conversation.case, voice, self.oversight, now), public=True),
                *said,
            )
        question = conversation.agenda.question
        asked = question if question and question.token == token and not is_unread else None
        posts = posts_for(said, asked, message, token, voice, self.oversight)
        if satisfaction.is_due(conversation, grounded.commands, now):
            conversation, more = satisfaction.asked(
                conversation, message.person, Survey(token, now), voice, self.oversight
            )
            posts += more

        draft = (
            draft_of(token, posts, said, asked, ledgers, voice, now)
            if self.oversight.shadow and said
            else None
        )
        reference = conversation.agenda.reference if any(each.record for each in outcome.decisions) else None
        conversation, _ = await move_case(
            conversation, BotAnswered(reference, draft, now), message, self._memory
        )
        return Turn(
            message,
            conversation,
            scene,
            heard,
            grounded.commands,
            said,
            posts,
            [*outcome.decisions],
            [*outcome.violations, *worded.violations],
            ledgers,
            tuple(each for one in commits for each in one.made),
            "model" if worded.is_by_model else "book",
            [*heard.calls, *worded.calls],
            worded.drafts,
            outcome.records_down,
            Flag() in moved,
            draft is not None,
            scene.conversation.case,
        )
