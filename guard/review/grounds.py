"""What a decision can support: its moments, its deadlines, and what its rules and its record say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from guard.review.deadlines import Deadline, deadlines_around
from guard.review.facts import Fact, facts_at, picked_rows
from guard.review.glossary import glossary_of
from guard.review.lexicon import lexicon_of, stems_in
from guard.review.sources import Source, source_of, unfilled
from guard.review.topic import Topic
from guard.review.values import Token
from guard.wording.citations import holds_in_full
from guard.wording.money import rule_text
from guard.wording.voice import Voice
from policy.book import Book, Rule, Subject
from policy.evaluate.choices import Row
from policy.evaluate.decision import Decision
from policy.evaluate.norms import Reason
from policy.evaluate.timeline import Moment
from policy.language.closures import GRANTED
from policy.language.text import FreeText
from policy.language.types import LABEL, Unknown
from policy.load.subjects import subject_of


class Unsupported(Exception):
    """Says why, in our own words."""


@lru_cache(maxsize=1024)
def _what_follows(book: Book, act: str) -> Rule:
    """An act's `next`, as a statement with no id."""
    return replace(
        book.rules[0], id="", title="", norms={"tell": (act,)}, values={}, text=book.acts[act].next
    )


class Grounds:
    def __init__(self, decision: Decision, language: str) -> None:
        self.decision = decision
        self.book = decision.book
        self.voice = Voice(decision.book, language)
        self.lexicon = lexicon_of(decision.book, language)
        self.glossary, self.topic = glossary_of(self.lexicon), Topic(decision.request, self.lexicon)
        self.now, self.end = decision.moments[0], decision.moments[-1]
        self._sources: dict[Moment, list[tuple[Reason, Source]]] = {}
        self._facts: dict[Moment, list[Fact]] = {}
        self._deadlines: dict[str | None, list[Deadline]] = {}

    def source(self, reason: Reason) -> Source:
        # Anyone can type "you get a full refund".
        values = {name: "it" if isinstance(each, FreeText) else each for name, each in reason.values.items()}
        text = rule_text(reason.rule, values, self.voice)
        return source_of(reason.rule, " ".join(text.split()), self.lexicon)

    def what_follows(self, act: str | None, moment: Moment) -> list[tuple[Reason, Source]]:
        """The act's `next`, which is true only where the act is owed or has been granted."""
        if act is None or not self.book.acts[act].next:
            return []
        is_granted = any(name == act for name, _ in moment.state[GRANTED])
        reason = Reason(_what_follows(self.book, act), "tell", {})
        return [(reason, self.source(reason))] if is_granted or moment.standing(act).is_owed else []

    def sources(self, moment: Moment) -> list[tuple[Reason, Source]]:
        if moment not in self._sources:
            self._sources[moment] = self._in_force(moment)
        return self._sources[moment]

    def _in_force(self, moment: Moment) -> list[tuple[Reason, Source]]:
        """The texts that are true at a moment: the statements, and the request's rules in force."""
        standings = (moment.standing(act) for act in self.decision.request.acts)
        decided = (each for each in standings if each.is_owed or each.verdict == "refused")
        reasons = [reason for each in decided for reason in each.reasons if holds_in_full(reason, moment)]
        return [(reason, self.source(reason)) for reason in (*reasons, *statements_at(moment))]

    def titles(self, moment: Moment) -> frozenset[str]:
        """The words in which the rules in force describe the case, as "unused" does."""
        return frozenset().union(
            *(self.lexicon.stems(source.rule.title) for _, source in self.sources(moment))
        )

    def deadlines(self, act: str | None) -> list[Deadline]:
        """Past ones too. With no act, those of what the request tells."""
        subject = self.book.subjects[act] if act else self.decision.request.tells
        if act not in self._deadlines:
            self._deadlines[act] = (
                list(deadlines_around(self.now, subject)) if subject and subject.reads_clock else []
            )
        return self._deadlines[act]

    def deadlines_named(self, name: Sequence[Token], act: str | None = None) -> list[Deadline]:
        """Those that end a rule which has these words, or that start one which has them before "period"."""
        words, found = frozenset(stems_in(name)), []
        for deadline in self.deadlines(act or self.decision.request.act):
            ending = [each for each in deadline.rules if each in deadline.ending]
            titles = frozenset().union(*(self.lexicon.stems(each.title) for each in ending))
            texts = (text for each in deadline.rules for text in unfilled(each, self.lexicon).sentences)
            named = {
                each.key
                for text in texts
                for n, each in enumerate(text)
                if any(e.kind == "window" for e in text[n : n + 3])
            }
            found += [deadline] * (words <= titles | named)
        return found

    @cached_property
    def sides(self) -> list[Moment]:
        """Every moment that the decision knows of."""
        return list(dict.fromkeys([*self.decision.moments, *(each.moment for each in self.decision.changes)]))

    @cached_property
    def has_a_deduction(self) -> bool:
        """Whether an amount that is owed has a sum taken off it."""
        rules = (reason.rule for moment in self.sides for reason, _ in self.sources(moment))
        parts = (part for rule in rules for each in rule.values.values() for part in each.expression.walk())
        return any(each.op == "-" and each.type.kind == "money" for each in parts)

    def spans(self, rules: tuple[Rule, ...]) -> Iterator[tuple[Token, frozenset[str]]]:
        """Each length of time that these rules or any statement state, with the words of its text."""
        for rule in (*rules, *self.book.statements.values()):
            source = unfilled(rule, self.lexicon)
            nouns = {value for kind, value, _ in source.tokens if kind in ("noun", "event")}
            yield from ((token, source.words | nouns) for token in source.values if token.kind == "span")

    @cached_property
    def names(self) -> frozenset[str]:
        """The words of the item's label, which only point at it."""
        item, picked = self.now.state["item"], [row for rows in self.picked.values() for row in rows]
        if len(picked) == 1 and isinstance(item, Unknown):
            return self.lexicon.stems(picked[0][LABEL].partition(" (")[0])
        return frozenset() if isinstance(item, Unknown) else self.lexicon.stems(item[LABEL])

    @cached_property
    def picked(self) -> dict[str, tuple[Row, ...]]:
        return picked_rows(self.now)

    def facts(self, moment: Moment) -> list[Fact]:
        if moment not in self._facts:
            self._facts[moment] = facts_at(moment, self.lexicon)
        return self._facts[moment]

    @cached_property
    def deciding(self) -> frozenset[str]:
        """The facts that the rules in force read."""
        reasons = (reason for moment in (self.now, self.end) for reason, _ in self.sources(moment))
        formulas = (each for reason in reasons for each in (reason.rule.when, *reason.rule.values.values()))
        return frozenset().union(*(each.expression.names() for each in formulas))

    @cached_property
    def said(self) -> frozenset[str]:
        """The words of the options that the customer picked."""
        answers = ((name, self.now.state[name]) for name, each in self.book.questions.items() if each.labels)
        return frozenset().union(
            *(
                way
                for name, answer in answers
                if isinstance(answer, str)
                for way in self.glossary.answer_words(name)[answer]
            )
        )

    @cached_property
    def denied(self) -> frozenset[str]:
        """The words that the rules in force have with a "not", as "unused" and "has not been used" do."""
        sources = [source for moment in (self.now, self.end) for _, source in self.sources(moment)]
        titles = (token for source in sources for token in self.lexicon.tokens(source.rule.title))
        clauses = (each for source in sources for own in source.claims for each in (own, *own.conditions))
        return frozenset(each.key for each in titles if each.role == "not").union(
            *(each.words for each in clauses if each.negations and not each.is_modal)
        )


def statements_at(moment: Moment) -> list[Reason]:
    """Those of the book's that hold, whatever the customer claims."""
    standings = (moment.of(each) for each in _statements(moment.book))
    sure = (each for each in standings if each.verdict == "told" and not each.conditions)
    return [reason for each in sure for reason in each.reasons if reason.sure]


@lru_cache(maxsize=32)
def _statements(book: Book) -> list[Subject]:
    return [subject_of(None, [(each, "tell")], {}) for each in book.statements.values()]
