"""`!book`: what the book says of a record, of one request or rule, or of a few words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bot.conversation import ITEM
from bot.desk import verdicts
from bot.desk.actions import Action, CaseRecord
from bot.desk.arguments import read_arguments
from bot.desk.book_search import search
from bot.desk.cards import commitment_status
from bot.desk.desk import Desk
from bot.desk.grant_answers import check_range
from bot.desk.inquiry import Inquiry
from bot.desk.pages import Line, Page
from bot.desk.refusal import Refusal
from bot.reading.masking.vocabulary import vocabulary_of
from bot.records import RecordsDown
from guard.review.reviewer import checked_language
from guard.wording.voice import Voice, capital, voice_for
from policy import Book, Decision, InputError
from policy.book import Request, Rule
from policy.mistakes import nearest, quoted, unknown

USAGE = "!book [REQUEST] [REFERENCE] [CHOICE=ANSWER ...], !book RULE, or !book and a few words"
MATCHES_SHOWN = 6
COMMITMENTS_SHOWN = 5


class Asked(NamedTuple):
    request: Request | None
    reference: str | None
    say: dict[str, str]


async def book_page(desk: Desk, action: Action) -> Page:
    book = desk.loaded()[0]
    voice = voice_for(book, checked_language(book))
    words, pairs = read_arguments(book, action.text, USAGE)
    words = [*filter(None, (each.strip("?,.") for each in words))]
    if (asked := _read(book, words, pairs)) is None:
        return _rule_page(_rules_called(book, words), voice) or _search_page(" ".join(words), voice)
    inquiry = await Inquiry.of(desk, action)
    reference = asked.reference or inquiry.reference
    if not reference and inquiry.person and len(own := await inquiry.owned()) == 1:
        (reference,) = own
    account = await inquiry.account()
    found = (await inquiry.records([reference], account)).get(reference) if reference else None
    if asked.reference and not found and not inquiry.outages:
        raise Refusal(_not_found(asked.reference, voice))
    opinion = _Opinion(inquiry, found, account, asked.say, voice)
    try:
        lines = await inquiry.with_lookups(
            lambda: [*opinion.in_full(asked.request)] if asked.request else opinion.at_a_glance()
        )
    except InputError as error:
        raise Refusal(str(error)) from None
    title = f"The book on {asked.request.name}" if asked.request else "The book"
    title += f" · {voice.text(book.record.called)} {found.record.reference}" if found else ""
    return Page((*inquiry.outages, *opinion.warnings(reference), *lines, *opinion.commitments()), title=title)


def _read(book: Book, words: Sequence[str], pairs: Mapping[str, str]) -> Asked | None:
    """None for a rule's id, or for plain words."""
    if not pairs and _rules_called(book, words):
        return None
    references = [each for each in words if _is_reference(book, each)]
    rest = "_".join(each for each in words if each not in references).lower()
    request = next((each for name, each in book.requests.items() if name.lower() == rest), None)
    request = request or next((each for each in book.requests.values() if each.act == rest), None)
    say = dict(pairs)
    references += [say.pop("record")] if "record" in say and "record" not in book.questions else []
    if rest and not request:
        if not (references or say):
            return None
        cause = unknown("request", rest.replace("_", " "), book.requests)
        cause = cause if "_" not in rest or nearest(rest, book.requests) else "a sentence cannot be decided."
        raise Refusal(
            f"{capital(cause)} Write: {USAGE}. A request's own page tells what each event would change."
        )
    if references[1:]:
        raise Refusal(f"Name one {book.record.called['en']} at a time. Write: {USAGE}")
    # Answers go by the book's own spelling of each name.
    names = [*book.questions, *(each.count_name for each in book.questions.values() if each.type.quantity)]
    known = {each.lower(): each for each in (*names, *[ITEM] * any(act.per for act in book.acts.values()))}
    for name in say.keys() - known.keys():
        if book.fact_type(name):
            raise Refusal(f"{quoted(name)} is a fact, and only the record can give it.")
        raise Refusal(capital(unknown("claim or choice", name, known.values())))
    reference = references[0].upper() if references else None
    return Asked(request, reference, {known[name]: each for name, each in say.items()})


def _is_reference(book: Book, word: str) -> bool:
    if word.lower() in book.requests:
        return False
    if book.record.reference is None:
        return any(map(str.isdigit, word)) and not word.isdigit()
    if not book.record.reference.fullmatch(word.upper()):
        return False
    # Where any six letters make a reference, "flight" and "cancle" are none.
    is_plain = word.isalpha() and not word.isupper()
    return not (is_plain and (vocabulary_of(book).is_word(word.lower()) or nearest(word, book.requests)))


def _not_found(reference: str, voice: Voice) -> str:
    called = voice.text(voice.book.record.called)
    if voice.book.record.reference is None:
        return f"This book finds a {called} by its customer. Ask for {quoted(reference)} in their thread."
    return f"{capital(called)} {quoted(reference)} cannot be found, or cannot be read."


@dataclass(frozen=True, slots=True)
class _Opinion:
    inquiry: Inquiry
    record: CaseRecord | None
    account: CaseRecord | None
    supposed: Mapping[str, str]
    """The agent's answers, which go before the customer's."""
    voice: Voice

    def warnings(self, reference: str | None) -> Iterator[Line]:
        called = self.voice.text(self.inquiry.book.record.called)
        if self.record and self.inquiry.person and not self.record.is_theirs:
            yield Line("Careful", f"This {called} has NOT been shown to be this customer's.")
        if reference and not self.record and not self.inquiry.outages:
            yield Line("Careful", _not_found(reference, self.voice))
        for doubt in self.record.record.doubts.values() if self.record else ():
            yield Line("Left open", doubt)
        if self.supposed:
            yield Line("Supposing", verdicts.as_typed(self.supposed))

    def at_a_glance(self) -> list[Line]:
        """Requests that end alike share a line, and what is owed comes first."""
        requests, ends, theirs = self.inquiry.book.requests.values(), [], []
        decidable = [each for each in requests if each.act and self._can_decide(each)]
        for request in decidable:
            theirs += [verdicts.as_typed({name: each}) for name, each in self._theirs(request).items()]
            try:
                decision, supposing = self._decide(request)
                text = verdicts.glance(decision, supposing, self.voice)
                ends.append((verdicts.ORDER.index(decision.verdict), text, request.name))
            except RecordsDown as error:
                ends.append((-1, f"cannot be decided, since a source is down: {error}", request.name))
        alike: dict[str, list[str]] = {}
        for _, text, name in sorted(ends, key=lambda each: each[0]):
            alike.setdefault(text, []).append(name)
        lines = [Line("They said", " ".join(dict.fromkeys(theirs)), quoted=True)] if theirs else []
        lines += [Line(", ".join(names), text) for text, names in alike.items()]
        if not self.record:
            lines.append(self._how_to_decide("!book REFERENCE"))
        if others := [each.name for each in requests if each not in decidable]:
            lines.append(Line("Other requests" if decidable else "Requests", ", ".join(others)))
        return [*lines, Line("", "For one in full: !book REQUEST [CHOICE=ANSWER]")]

    def in_full(self, request: Request) -> Iterator[Line]:
        if self._can_decide(request):
            if said := self._theirs(request):
                yield Line("They said", verdicts.as_typed(said), quoted=True)
            try:
                yield from [*verdicts.in_full(*self._decide(request), self.voice)]
                return
            except RecordsDown as error:
                yield Line("Now", f"cannot be decided, since a source is down: {error}")
        elif request.needs_account:
            yield Line("Not decided", "It is about the customer's account, and no linked one is at hand.")
        else:
            yield self._how_to_decide(f"!book {request.name} REFERENCE")
        yield from (
            verdicts.rule_line(each, self.voice) for each in verdicts.rules_of(self.inquiry.book, request)
        )

    def commitments(self) -> Iterator[Line]:
        made = [one for each in (self.account, self.record) if each for one in each.ledger.commitments]
        if earlier := made[:-COMMITMENTS_SHOWN]:
            yield Line("Earlier commitments", f"{len(earlier):,}")
        for each in made[-COMMITMENTS_SHOWN:]:
            yield Line("Committed", f"{each.number}, {each.offer.what}: {commitment_status(each)}")

    def _how_to_decide(self, command: str) -> Line:
        called = self.voice.text(self.inquiry.book.record.called)
        return Line("Not decided", f"No {called} is at hand. To name one: {command}")

    def _on(self, request: Request) -> CaseRecord | None:
        return self.account if request.needs_account else self.record

    def _can_decide(self, request: Request) -> bool:
        return bool(self._on(request)) or not (request.needs_record or request.needs_account)

    def _theirs(self, request: Request) -> dict[str, object]:
        said = self.inquiry.answers(request, self._on(request))
        return {name: each for name, each in said.items() if name not in self.supposed}

    def _decide(self, request: Request) -> tuple[Decision, verdicts.Supposing]:
        has_item = bool(self.inquiry.book.per(request))
        supposed = {name: each for name, each in self.supposed.items() if name != ITEM or has_item}
        supposing = partial(self.inquiry.decide, request, self._on(request))
        decision = supposing({**self._theirs(request), **supposed})
        check_range(decision.moments[0], supposed)
        return decision, supposing


def _rules_called(book: Book, words: Sequence[str]) -> list[Rule]:
    """A request of the same name goes first."""
    name = " ".join(words).lower()
    rules = (*book.rules, *book.statements.values())
    return [] if name in book.requests else [each for each in rules if each.id.lower() == name]


def _rule_page(rules: Sequence[Rule], voice: Voice) -> Page | None:
    lines = []
    for rule in rules:
        effects = [f"{norm}: {', '.join(acts)}" for norm, acts in rule.norms.items()]
        effects += [f"{name} = {' '.join(each.source.split())}" for name, each in rule.values.items()]
        effects += [f"overrides {', '.join(sorted(rule.overrides))}"] if rule.overrides else []
        lines.append(verdicts.rule_line(rule, voice))
        lines += [Line("When", " ".join(rule.when.source.split()))] if rule.when.source else []
        lines += [Line("Then", "; ".join(effects))] if effects else []
    return Page(tuple(lines), title=f"The book's {rules[0].id}") if rules else None


def _search_page(question: str, voice: Voice) -> Page:
    book = voice.book
    matches, strange = search(book, question)
    if not matches:
        names = [*book.requests, *book.statements, *(rule.id for rule in book.rules)]
        meant = nearest(question, names)
        hint = f'Did you mean "{meant}"?' if meant else f"Its requests are {', '.join(book.requests)}."
        raise Refusal(f"The book has nothing on {quoted(question)}. {hint}")
    lines = [Line("Not in the book", ", ".join(map(quoted, strange[:MATCHES_SHOWN])))] if strange else []
    for each in matches[:MATCHES_SHOWN]:
        if isinstance(each, Rule):
            lines.append(verdicts.rule_line(each, voice))
        else:
            lines.append(Line(f"!book {each.name}", voice.text(each.says)))
    if more := matches[MATCHES_SHOWN:]:
        names = [each.id if isinstance(each, Rule) else each.name for each in more]
        lines.append(Line("Also", ", ".join(dict.fromkeys(names))))
    return Page(tuple(lines), title="The nearest in the book, by their words. Nothing is decided")
