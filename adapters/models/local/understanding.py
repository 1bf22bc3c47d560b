"""Weighs keywords, cues and the classifier's scores into what a message means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from adapters.models.local import clauses, cues, details, grammar, negation
from adapters.models.local.lexicon import Lexicon
from adapters.models.local.requests import CLEAR, LIKELY, MAYBE, RequestFinder
from bot.reading.alarms import GRAVE, find_alarm
from bot.reading.commands import REMARKS, Remark
from guard.plan import Mention
from policy import Book
from policy.load.provisions import OTHER

if TYPE_CHECKING:
    from adapters.models.local.embedding import Embedder

# Cosines to an anchor.
_NEAR = 0.52
_VERY_NEAR = 0.62
MAX_CLAUSES = 6
"""How many of a long message's clauses are read though they have no keyword."""
MAX_KEYED_CLAUSES = 12
MAX_NEGATIONS = 12


class Clause(NamedTuple):
    text: str
    """As it stood in the message."""
    requests: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Understanding:
    requests: tuple[str, ...] = ()
    """The book's names in the order asked, and `other` for anything asked that the book lacks."""
    refused: tuple[str, ...] = ()
    """The requests that the message says it does not want, and does not also ask for."""
    events: tuple[Mention, ...] = ()
    wait: str | None = None
    say: Mapping[str, bool | str] = field(default_factory=dict)
    signals: tuple[str, ...] = ()
    remark: Remark | None = None
    unsure: bool = False
    language: str | None = None
    clauses: tuple[Clause, ...] = ()
    """The whole message, cut where another request begins. Each of `requests` is in at least one.

    Of several clauses, one that has no request turns something down, or leaves out a record.
    """
    refuses_person: bool = False
    """It says that no agent is wanted."""


@dataclass(slots=True, eq=False)
class _Part:
    """A clause while it is being read."""

    joint: str
    text: str
    wanted: str
    """Its mended words, less those that turn down a request or an agent."""
    refused: tuple[str, ...]
    refuses_person: bool
    requests: tuple[str, ...] = ()


class Understander:
    def __init__(self, book: Book, embedder: "Embedder | None" = None) -> None:
        """The embedder serves for English, which is all that the default model knows."""
        self._book = book
        self._embedder = embedder
        self._lexicon = Lexicon(book)
        self._finders: dict[str, RequestFinder] = {}
        if embedder:
            # Now, and not while the first customer waits.
            for language in book.languages:
                self._finder(language)

    def understand(self, text: str, topic: tuple[str, ...], asking: str | None) -> Understanding:
        """`topic` is the requests last spoken of, and `asking` the claim or choice just asked for."""
        book, lexicon, plain = self._book, self._lexicon, clauses.without_handles(text)
        language = lexicon.language(plain)
        finder = self._finder(language or book.languages[0])
        whole = self._mended(plain, finder)
        split = clauses.split(text, lambda part: self._stands_alone(part, finder))
        budget = iter(range(MAX_NEGATIONS))
        parts = [
            self._part(joint, clause, finder, budget, is_asking="?" in clause + ending)
            for (joint, clause), (ending, _) in pairwise([*split, ("", "")])
        ]
        wanted = " ".join(part.wanted for part in parts if part.wanted)
        _find_requests(parts, wanted, finder, topic)
        asked = tuple(dict.fromkeys(name for part in parts for name in part.requests))
        requests, events = details.untangled(lexicon, whole, asked)
        refused = tuple(
            dict.fromkeys(name for part in parts for name in part.refused if name not in requests)
        )
        refuses_person = any(part.refuses_person for part in parts)
        known = tuple(name for name in requests if name != OTHER)
        alarm = find_alarm(plain)
        found = Understanding(
            requests=requests,
            refused=refused,
            events=events,
            wait=cues.wait(whole) if book.reads_clock else None,
            say=details.answers(book, lexicon, wanted if refused else whole, known or topic, asking),
            signals=(*cues.signals(wanted if refuses_person else whole), *([alarm.signal] if alarm else [])),
            language=language,
            refuses_person=refuses_person,
        )
        if not requests and topic and details.denies_an_event(lexicon, whole):
            found = replace(found, signals=(*found.signals, "disputes_record"))
        elif wanted and not (requests or found.signals):
            found = self._without_request(found, wanted, finder, "?" in text, topic, asking)
        return replace(found, clauses=_joined(parts, found.requests))

    def _finder(self, language: str) -> RequestFinder:
        if language not in self._finders:
            embedder = self._embedder if language.startswith("en") else None
            self._finders[language] = RequestFinder(self._book, self._lexicon, language, embedder)
        return self._finders[language]

    def _mended(self, text: str, finder: RequestFinder) -> str:
        # With no list of real words, only a long one is safe to take for a typo.
        is_word = self._embedder.knows if self._embedder and finder.has_model else lambda word: len(word) < 6
        return self._lexicon.mended(cues.with_signs(text), is_word)

    def _stands_alone(self, text: str, finder: RequestFinder) -> bool:
        mended = self._mended(clauses.without_handles(text), finder)
        return self._lexicon.names_a_request(mended) or bool(negation.negations(mended))

    def _part(
        self, joint: str, text: str, finder: RequestFinder, budget: Iterator[int], *, is_asking: bool
    ) -> _Part:
        """Each negation may run the model, and takes one from the message's `budget`."""
        wanted, refused, refuses_person = [], list[str](), False
        for piece in clauses.parts(clauses.without_introduction(clauses.without_handles(text))):
            mended, dropped = self._mended(piece, finder), []
            for denial, _ in zip(negation.negations(mended), budget, strict=False):
                # "No refund?" asks why not.
                if denial.is_bare and is_asking:
                    continue
                names = finder.refused(denial)
                is_of_a_person = cues.wishes_for_staff(denial.wish, is_bare=denial.is_bare)
                if names or is_of_a_person:
                    dropped.append(denial)
                refused += names
                refuses_person |= is_of_a_person
            wanted.append(negation.without(mended, dropped))
        return _Part(joint, text, " ".join(filter(None, wanted)), tuple(refused), refuses_person)

    def _without_request(
        self,
        found: Understanding,
        text: str,
        finder: RequestFinder,
        has_question_mark: bool,
        topic: tuple[str, ...],
        asking: str | None,
    ) -> Understanding:
        scores, words = finder.scores(text), text.split()
        kind = max(scores.anchors, key=lambda each: scores.anchors[each], default=OTHER)
        nearest = scores.anchors.get(kind, 0)
        bare = replace(found, events=(), wait=None, say={})
        if cues.asks_if_bot(text):
            return replace(bare, remark="bot")
        if nearest >= _VERY_NEAR and (kind in GRAVE or (kind == "wants_person" and not found.refuses_person)):
            return replace(found, signals=(kind,))
        is_elsewhere = kind == OTHER and nearest >= _VERY_NEAR
        if asking in found.say or ((found.events or found.wait or found.say) and not is_elsewhere):
            return found
        is_question = has_question_mark or grammar.is_question(text)
        if (found.refused or found.refuses_person) and not is_question:
            return bare
        for remark in REMARKS:
            if kind == remark and nearest >= _NEAR:
                return replace(bare, remark=remark)
        if (len(words) <= 3 or "thank" in text) and nearest < _VERY_NEAR and (answer := cues.yes_or_no(text)):
            return replace(bare, remark=answer)
        if topic and not is_question and cues.yes_or_no(text) == "yes":
            return replace(bare, remark="yes")
        if not grammar.content_words(text):
            return replace(bare, unsure=is_question)
        # What asks nothing may be a piece of something else: "it is my trip in May".
        is_fragment = not (is_question or grammar.asks_something(text) or is_elsewhere)
        if is_fragment and topic:
            return bare
        # A keyword that made no request was used in another sense, and explains the likeness.
        is_near = scores.confidence[scores.best] >= MAYBE and not finder.names_a_request(text)
        if is_near or not (finder.has_model and self._embedder):
            return replace(bare, unsure=True)
        if is_fragment and not grammar.reports_trouble(text):
            return bare
        is_whole = sum(map(self._embedder.knows, words)) > (2 if is_question else 4)
        return replace(bare, requests=(OTHER,)) if is_whole or nearest >= _NEAR else bare


def _find_requests(parts: list[_Part], whole: str, finder: RequestFinder, topic: tuple[str, ...]) -> None:
    """Clause by clause, and failing that in the message as a whole."""
    spoken = [part for part in parts if part.wanted]
    # A request comes at the start or the end of a long message more often than in the middle.
    ends = {*spoken[: MAX_CLAUSES // 2], *spoken[-MAX_CLAUSES // 2 :]}
    keyed = [part for part in spoken if finder.names_a_request(part.wanted)][:MAX_KEYED_CLAUSES]
    read = [part for part in spoken if part in ends or part in keyed]
    earlier: tuple[str, ...] = ()
    if len(read) > 1 and not finder.is_an_example(whole):
        for part in read:
            part.requests = finder.asked(part.wanted, CLEAR, earlier or topic)
            earlier = part.requests or earlier
    if earlier:
        for part in read:
            part.requests = part.requests or ((OTHER,) if finder.is_elsewhere(part.wanted) else ())
    elif read:
        found = finder.asked(whole, CLEAR if any(part.refused for part in parts) else LIKELY, topic)
        next((part for part in keyed + read if not part.refused), read[0]).requests = found
    for part in read:
        part.refused += tuple(name for name in part.requests if finder.is_opposite(name, part.wanted))
    if refused := {name for part in parts for name in part.refused}:
        for part in read:
            # What was turned down is asked for again only by name.
            unnamed = refused - finder.keywords(part.wanted).keys()
            part.requests = tuple(name for name in part.requests if name not in unnamed)


def _joined(parts: list[_Part], requests: tuple[str, ...]) -> tuple[Clause, ...]:
    """A part that neither asks nor turns down anything belongs with its neighbour."""
    meant = [
        tuple(name for name in part.requests if name in requests)
        or (() if part.refused or clauses.excludes_a_record(part.text) else None)
        for part in parts
    ]
    for number, (part, following) in enumerate(pairwise(parts)):
        if meant[number] is None and clauses.leads_into(part.text, following.joint, following.text):
            meant[number] = meant[number + 1]
    found = [Clause("", next((each for each in meant if each is not None), ()))]
    for part, own in zip(parts, meant, strict=True):
        if own is None or own == found[-1].requests:
            found[-1] = Clause(found[-1].text + part.joint + part.text, found[-1].requests)
        else:
            found.append(Clause(part.text, own))
    if not any(clause.requests for clause in found):
        found[-1] = Clause(found[-1].text, requests)
    return tuple(found)
