"""Reads one message. A reader is asked only when code cannot tell, and a model never sees a proof."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

from bot.articles import Found
from bot.conversation import Conversation
from bot.identity.proof import SHORTCODE, proof_of
from bot.messages import Message
from bot.ports import Articles, Memory, Reader
from bot.reading.alarms import GRAVE, find_alarm
from bot.reading.codes import awaited_proof
from bot.reading.commands import Article, Command, Prove, Relay, Signal, SmallTalk
from bot.reading.context import HANDLE, Context, known_account, known_records
from bot.reading.masking import Masking, mask_field
from bot.reading.masking.proofs import is_a_name
from bot.reading.masking.vocabulary import vocabulary_of
from bot.reading.own_records import OwnRecords
from bot.reading.picks import typed_option
from bot.reading.plain_talk import shortcut
from bot.reading.pointers import MARK, Pointers, pointers_in
from bot.reading.precedence import asks_the_book, weighed
from bot.reading.quotations import with_own_words
from bot.reading.reading import ModelCall, Reading, of_kind, signals_in
from bot.reading.references import MAX_REFERENCES, YEAR, Spotted, spot
from bot.reading.shortcuts import MAX_LENGTH, settle
from bot.records import loosely
from guard.folding import words_of
from policy import Book
from policy.language.parser import SELF_HARM

# What people put around a reference when they say nothing else.
_FILLER = frozenset(
    words_of(
        """a actually ah also and about but code confirmation er for here heres hi hello how i id instead
        is it its mean meant my no not number of oh ok okay one oops please pls ref reference s sorry sure
        thank thanks then that thats the this too um wait was what wrong yeah yes you co jest moj moje moja
        nie nr numer oto prosze to tylko z"""
    )
)
_SAID_TWICE = re.compile(r"\b(\w+) \1(?= r\d+\b)", re.IGNORECASE)
_INTRODUCES = frozenset(words_of("name surname mr mrs ms dr am im its is under called nazwisko jestem"))


@dataclass(frozen=True, slots=True)
class Heard:
    commands: tuple[Command, ...] = ()
    """Those that code settled. With none, `grounding` makes them of the reading and the pointers."""
    language: str | None = None
    reading: Reading | None = None
    pointers: Pointers = field(default_factory=Pointers)
    context: Context = field(default_factory=Context, repr=False)
    calls: tuple[ModelCall, ...] = ()
    is_secret: bool = False
    """It may hold a proof or a code, so its words are kept nowhere."""
    for_reader: str | None = field(default=None, repr=False)
    """The message as a model was given it, to be given again with the next."""
    proofs: tuple[str, ...] = field(default=(), repr=False)
    """Those of the records that the message may be about, which are not to be kept with its words."""
    keeps_names: bool = False
    """It is an entry of a menu, or is for an agent, who may have asked for the proof."""
    masking: Masking | None = field(default=None, repr=False, compare=False)
    is_calm: bool = field(default=False, compare=False)
    """Code has looked for an alarm in it, and found none."""

    def kept(self, book: Book, text: str) -> str:
        """What may be stored of the message."""
        masking = self.masking if self.masking and self.masking.is_of(text) else Masking(book, text)
        return masking.to_keep(self.proofs, with_proofs=self.keeps_names)

    @property
    def fallback(self) -> str | None:
        """Why the local reader read a message that was for the model."""
        return self.calls[-1].error if self.calls else None


@dataclass(frozen=True, slots=True)
class Readers:
    book: Book
    memory: Memory
    local: Reader
    remote: Reader | None = None
    articles: Articles | None = None

    async def read(
        self, conversation: Conversation, message: Message, own: OwnRecords, seen: str, *, is_secret: bool
    ) -> Heard:
        book, text, question = self.book, message.text.strip(), conversation.agenda.question
        proving = awaited_proof(book, conversation)
        commands, language = settle(book, conversation, message, seen)
        option = typed_option(question.options, text) if commands and question else None
        is_entry = message.button is not None or bool(option and words_of(option.label) == words_of(text))
        alarm = None if is_entry else find_alarm(text)
        if alarm and alarm.signal == SELF_HARM:
            # Nothing else in it will be answered, so it waits for no model.
            return Heard((Signal(SELF_HARM),), alarm.language, is_secret=is_secret)
        if commands:
            if proving and message.button is None and _may_be_a_name(book, text):
                commands = (Prove(proving, text, commands),)
            return Heard(commands, language, is_secret=is_secret, keeps_names=is_entry)

        masking = Masking(book, text)
        references = masking.spotted("").references
        spotted = masking.spotted(lambda each: f"{MARK}{(*references, each).index(each)}")
        pointers = pointers_in(book, spotted)
        heard = Heard(
            pointers=pointers, masking=masking, is_secret=is_secret, is_calm=not (is_entry or alarm)
        )
        is_code = bool(proving) and _may_be_a_code(book, text, spotted)
        awaits_number = bool(question and question.kind in ("proof", "code", "answer"))
        awaits_number |= bool(question and question.offers and YEAR.fullmatch(text))
        if not is_code and (bare := _bare(book, spotted, pointers, awaits_number=awaits_number)):
            return replace(heard, pointers=bare, context=Context(conversation.agenda))

        heard = await self._by_a_reader(conversation, message, own, heard, spotted)
        if alarm or (heard.reading and set(signals_in(heard.reading.commands)).intersection(GRAVE)):
            # It is no try at a proof.
            return replace(heard, language=heard.language or (alarm.language if alarm else None))
        if (
            proving
            and not _is_no_name(book, text)
            and (is_code or {*map(loosely, references)} <= {loosely(proving)})
        ):
            given = text if is_code or not references else spot(book.record.reference, text, "").text
            return replace(heard, commands=(Prove(proving, _without(proving, given)),), language=None)
        return heard

    async def _by_a_reader(
        self, conversation: Conversation, message: Message, own: OwnRecords, heard: Heard, spotted: Spotted
    ) -> Heard:
        book, masking, calls = self.book, heard.masking, list[ModelCall]()
        assert masking
        remote = None if heard.is_secret else self.remote
        has_rows = bool(book.record.label or book.row_lists or book.record.summary)
        numbers = [each for each in spotted.guesses if loosely(each).isdecimal()]
        is_needed = has_rows or (masking.may_hold_a_proof and not heard.is_secret)
        loaded = await own.load(conversation, [*spotted.references, *numbers], fetches=is_needed)
        known = {proof_of(book, each) for each in loaded.theirs.values()}
        context = Context(
            conversation.agenda,
            known_records(book, loaded.references, loaded.theirs, conversation.identities(message.person)),
            tuple(conversation.commitments)[-3:],
            tuple(await self.memory.earlier(message.person)) if remote and conversation.language else (),
            # For this turn alone. Their records share an address, a status or an item.
            cache(lambda field: mask_field(book, field, known)),
            known_account(book, await own.account(conversation)),
            self.articles.search(masking.spotted("").text) if self.articles else None,
        )
        stand_in, sent, reading = self._stand_in(conversation, context), None, None
        if remote:
            # Never the proof of someone else's record: a stranger could send a list of names, and learn from
            # the reading which was masked, with no try counted.
            proofs = None if loaded.is_down and masking.may_hold_a_proof else known
            sent = masking.for_model(stand_in, proofs, context.row_words())
            # "Booking RFD512" has become "Booking booking r1".
            sent = _SAID_TWICE.sub(r"\1", sent)
            reading = await remote.read(sent, context, calls)
            reading = reading and with_own_words(book, reading, sent, message.text.strip())

        async def read_locally() -> Reading | None:
            return await self.local.read(masking.spotted(stand_in).text, context, calls)

        is_by_model, reading = reading is not None, reading or await read_locally()
        if reading and (found := context.found) and found.passages and not asks_the_book(book, reading):
            # A model may take a request for a question that an article answers.
            second = await read_locally() if is_by_model else None
            if asks_the_book(book, second):
                reading = second if of_kind(Article, reading.commands) else reading
                context = replace(context, found=Found())
            else:
                context = replace(context, found=weighed(book, found, reading, message.text))
        return replace(
            heard,
            language=reading.language if reading else None,
            reading=reading or Reading(unsure=True),
            context=context,
            calls=tuple(calls),
            for_reader=sent and HANDLE.sub("", sent),
            proofs=tuple(proof_of(book, each) for each in loaded.found),
        )

    def _stand_in(self, conversation: Conversation, context: Context) -> Callable[[str], str]:
        called = self.book.record.called[conversation.language or self.book.languages[0]]
        return lambda reference: f"{called} {context.handle(reference) or ''}".strip()


def overhear(book: Book, message: Message) -> Heard:
    """A message that is for an agent."""
    text = message.text[:MAX_LENGTH]
    found = shortcut(text)
    is_parting = found is not None and found.command in (SmallTalk("thanks"), SmallTalk("goodbye"))
    return Heard((Relay(Masking(book, text).spotted("").references, not is_parting),), keeps_names=True)


def _bare(book: Book, spotted: Spotted, pointers: Pointers, *, awaits_number: bool) -> Pointers | None:
    """For a message that says nothing else. There, 1003 is #1003, unless it may be an answer."""
    numbers = [each for each in spotted.guesses if loosely(each).isdecimal() and not awaits_number]
    meant = {*map(loosely, numbers)}
    rest = {word for word in words_of(spotted.text) if loosely(word) not in meant and MARK not in word}
    if not (spotted.references or numbers) or rest - _FILLER - {
        *words_of(" ".join(book.record.called.values()))
    }:
        return None
    named = (each for each in (*spotted.references, *numbers) if each not in pointers.excluded)
    return Pointers(tuple(named)[:MAX_REFERENCES], excluded=pointers.excluded)


def _may_be_a_name(book: Book, text: str) -> bool:
    """People are called No, Ok and Person. Whatever is compared counts as a try."""
    words = words_of(text)
    return is_a_name(book) and len(words) == 1 and words[0].isalpha() and "?" not in text


def _is_no_name(book: Book, text: str) -> bool:
    """ "We booked it last week" is not compared with the proof, and so costs no try."""
    text = SHORTCODE.sub(" ", text)
    words, called = words_of(text), words_of(" ".join(book.record.proof_called.values()))
    if not is_a_name(book) or len(words) < 3 or not _INTRODUCES.union(called[-1:]).isdisjoint(words):
        return False
    return (
        text.split()[-1].islower() and vocabulary_of(book).is_common(words[-1]) and words[-1] not in _FILLER
    )


def _may_be_a_code(book: Book, text: str, spotted: Spotted) -> bool:
    """Whether what fits the pattern may as well be the proof that is awaited, such as a ZIP code."""
    is_marked = "#" in text or any(each.lower() in text.lower() for each in book.record.called.values())
    return not (is_marked or is_a_name(book)) and all(map(str.isdecimal, spotted.references))


def _without(reference: str, text: str) -> str:
    """Its zeros must be the same, since 01003 may be the ZIP code of #1003."""
    return re.sub(rf"(?<![\w-])#?{re.escape(reference.removeprefix('#'))}(?![\w-])", "", text)
