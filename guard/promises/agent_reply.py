"""The review of an agent's reply: open by default, it holds only a promise of what is not owed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from guard.folding import folded
from guard.plan import Violation
from guard.promises.finding import GIFT, SUM, WORDS, Promised, Timing, read_reply
from guard.review.grounds import statements_at
from guard.review.lexicon import lexicon_of
from guard.review.reviewer import checked_language
from guard.review.sources import sentences_of
from guard.review.values import Day, Token, value_patterns
from guard.wording.money import rule_text
from guard.wording.voice import Voice
from policy import Book, Money, Record
from policy.evaluate.evaluator import present
from policy.evaluate.norms import Standing
from policy.evaluate.timeline import Moment, changes
from policy.language.text import FreeText
from policy.language.types import KEY, LABEL, Unknown

MAX_ANSWERS = 64
"""How many ways of answering the book's open questions are tried for a conditional promise."""

MAX_QUOTED = 500
"""A longer sentence is not looked for in the book, since each of its promises would go through it again."""

_NAME = re.compile(r"\w+(?:-\w+)*")
_DAYS = {"day": 1, "business day": 1, "month": 30, "year": 365}


@dataclass(frozen=True, slots=True)
class Position:
    """Where a customer stands on one of their records."""

    record: Record
    say: Mapping[str, object]
    """Their claims and choices so far, as `present` takes them, without `item`."""
    granted: tuple[str, ...]
    assured: Mapping[str, tuple[Decimal, ...]]
    """The acts that are committed and need no further check, with their amounts."""


def unowed_promises(book: Book, text: str, positions: Sequence[Position], *, at: datetime) -> list[Violation]:
    """Each sentence that promises what is owed on none of `positions`, with the reason."""
    reply = read_reply(book, text)
    judge = _Judge(book, positions, at, reply.provisos)
    return list(dict.fromkeys(each for promise in reply.promises for each in judge.violations(promise)))


class _Case(NamedTuple):
    """One act on one record, and on one of its items if the act has `per`."""

    act: str
    position: int | None
    item: str | None


class _Judge:
    def __init__(
        self, book: Book, positions: Sequence[Position], at: datetime, provisos: frozenset[str]
    ) -> None:
        self._book, self._positions, self._at, self._provisos = book, positions, at, provisos
        self._english = checked_language(book)
        self._voice = Voice(book, self._english or book.languages[0])
        self._date = re.compile(value_patterns(book.conventions.currency)["date"])
        self._moments: dict[_Case, Moment] = {}
        self._answered: dict[tuple[Moment, str], list[Standing]] = {}
        self._own: dict[int | None, set[str]] = {}
        self._names: dict[str, tuple[set[str], list[int | None]]] = {}

    def violations(self, promise: Promised) -> Iterator[Violation]:
        if promise.act == GIFT:
            yield Violation(
                "unknown_act", "It gives something that the policy does not provide.", promise.sentence
            )
            return
        # Each record that is named must bear the promise. With none named, any one may.
        named = self._named(promise.clause)[1] or self._named(promise.sentence)[1]
        records = [place for place, each in enumerate(self._positions) if not each.record.is_account]
        everyone: list[int | None] = [*records] or [None]
        for places in [[each] for each in named] or [everyone]:
            acts = self._book.acts if promise.act == SUM else [promise.act]
            cases = [case for act in acts for place in places for case in self._cases(act, place, promise)]
            faults = [self._fault(case, promise) for case in cases]
            if not all(faults) or self._quotes_the_book(promise.sentence, places):
                continue
            if promise.act == SUM:
                reason = f"It gives {self._money(promise.amounts)}, and no such sum is owed."
                yield Violation("unknown_act", reason, promise.sentence)
            else:
                # Where the act is owed on one record or item, what is wrong there helps most.
                owed = [self._now(case).standing(case.act).is_owed for case in cases]
                fault = faults[owed.index(True) if any(owed) else 0]
                says = self._voice.text(self._book.acts[promise.act].says)
                yield Violation("unowed_promise", f"It promises {says}{fault}", promise.sentence)

    def _quotes_the_book(self, sentence: str, places: Sequence[int | None]) -> bool:
        """A sentence of a statement, or of a rule that obliges something, may have another act's word."""
        return len(sentence) <= MAX_QUOTED and any(
            _spaced(sentence) in self._own_sentences(each) for each in places
        )

    def _own_sentences(self, place: int | None) -> set[str]:
        if place not in self._own:
            moments = {act: self._now(_Case(act, place, None)) for act in self._book.acts}
            standings = (moment.standing(act) for act, moment in moments.items())
            reasons = [each for one in standings if one.verdict == "owed" for each in one.reasons]
            reasons += [each for moment in islice(moments.values(), 1) for each in statements_at(moment)]
            # Anyone can type a promise as their address.
            plain = (
                each for each in reasons if not any(isinstance(one, FreeText) for one in each.values.values())
            )
            texts = (" ".join(rule_text(each.rule, each.values, self._voice).split()) for each in plain)
            self._own[place] = {_spaced(one) for each in texts for one in sentences_of(each)}
        return self._own[place]

    def _named(self, text: str) -> tuple[set[str], list[int | None]]:
        """A text's words, and the positions that it names. None stands for a record that is not theirs."""
        if text not in self._names:
            spaced = f" {_spaced(text)} "
            places: list[int | None] = [
                place
                for place, position in enumerate(self._positions)
                for name in {position.record.reference, position.record.label}
                # A label that is one ordinary word names nothing.
                if re.search(r"[\d ]", name) and f" {_spaced(name)} " in spaced
            ]
            pattern = self._book.record.reference
            codes = (each for each in _NAME.findall(text) if re.search(r"\d", each) and not each.isdigit())
            if not places and pattern and any(pattern.fullmatch(each) and each.isupper() for each in codes):
                places = [None]
            # The month of a date names no item.
            self._names[text] = {*self._date.sub("", spaced).split(), *_NAME.findall(text)}, places
        return self._names[text]

    def _cases(self, act: str, place: int | None, promise: Promised) -> list[_Case]:
        if self._book.acts[act].on_account:
            accounts = (at for at, each in enumerate(self._positions) if each.record.is_account)
            return [_Case(act, next(accounts, None), None)]
        per = self._book.acts[act].per
        items = self._positions[place].record.facts[per] if per and place is not None else ()
        if not items or isinstance(items, Unknown):
            return [_Case(act, place, None)]
        for text in (promise.clause, promise.sentence):
            words = self._named(text)[0]
            shared = {item[KEY]: words & {item[KEY], *_spaced(item[LABEL]).split()} for item in items}
            scores = {key: len(each) for key, each in shared.items() if not all(map(str.isdigit, each))}
            if scores:
                best = max(scores.values())
                return [_Case(act, place, key) for key in scores if scores[key] == best]
        return [_Case(act, place, item[KEY]) for item in items]

    def _now(self, case: _Case) -> Moment:
        if case in self._moments:
            return self._moments[case]
        per = self._book.acts[case.act].per
        if case.position is None:
            self._moments[case] = present(self._book, None, at=self._at)
        elif per and case.item is not None:
            # All at once, since finding each item by its key would go through the list again.
            state = self._now(case._replace(item=None)).state
            for item in state[per]:
                self._moments[case._replace(item=item[KEY])] = Moment(self._book, state | {"item": item})
        else:
            on = self._positions[case.position]
            self._moments[case] = present(
                self._book, on.record, at=self._at, say=on.say, granted=on.granted, per=per
            )
        return self._moments[case]

    def _fault(self, case: _Case, promise: Promised) -> str:
        """What follows "It promises a refund". Empty if nothing is wrong."""
        assured = None if case.position is None else self._positions[case.position].assured.get(case.act)
        if assured is not None and set(promise.amounts) <= set(map(abs, assured)):
            return ""
        now = self._now(case)
        if assured is not None and not now.standing(case.act).is_owed:
            return self._wrong_amount(promise, assured)
        for when, moment, has_amount in self._times(now, case.act, promise.timing):
            standing = moment.standing(case.act)
            owed = self._owed(moment, case.act)
            if not owed:
                return f"{when}, {self._refusal(standing, case)}"
            if (name := self._unstated(standing, promise)) is not None:
                ask = self._voice.asked(self._book.questions[name])
                return f"{when} with no condition, but it depends on the answer to this: {ask}"
            faults = [self._amount_fault(each, promise) for each in owed]
            if has_amount and all(faults):
                return faults[0]
        return ""

    def _times(self, now: Moment, act: str, timing: Timing) -> Iterator[tuple[str, Moment, bool]]:
        """Each moment that a promise is for, in words too, and whether its amount is that moment's."""
        start, when = now, ""
        if timing.since and (day := self._day(timing.since, now)):
            start, when = now.later(self._book.conventions.start_of(day + 1)), f" after {timing.since.text}"
        events = [self._book.events[name] for name in timing.events]
        ahead = [event for event in events if start.allows(event) and not start.has_seen(event)]
        for event in ahead:
            yield f" for after {self._voice.text(event.says)}", start.after(event), True
        if not ahead:
            yield when, start, True
        if timing.until and (day := self._day(timing.until, now)):
            yield f" as late as {timing.until.text}", now.later(self._book.conventions.start_of(day)), False
        if timing.outlasts:
            for event in now.book.subjects[act].turning:
                if now.allows(event):
                    yield f" for after {self._voice.text(event.says)}", now.after(event), False
        if timing.outlasts == "all":
            yield from (
                (" at any time", each.moment, False) for each in changes(now, act, {}) if each.is_lapse
            )

    def _day(self, token: Token, now: Moment) -> int | None:
        """The ordinal of a day that is still to come."""
        today, value = now.at.date(), token.value
        if isinstance(value, Day):
            # With no year, it is the nearest such day.
            year = value.year or today.year + round((today.month - value.month) / 12)
            try:
                day = date(min(year, today.year + 100), value.month, value.day).toordinal()
            except ValueError:
                return None
            return day if day >= today.toordinal() else None
        # The book's own length of time is counted from wherever the book counts it.
        texts = (rule.text[self._voice.language] for rule in (*now.book.rules, *now.book.statements.values()))
        if value.unit not in _DAYS or any(re.search(rf"\b{value.length}(?!\d)", each) for each in texts):
            return None
        return today.toordinal() + min(int(value.length) * _DAYS[value.unit], 36500)

    def _owed(self, moment: Moment, act: str) -> list[Standing]:
        """The act's standing if it is owed, or else those that answers to its questions could give."""

        def answered(moment: Moment) -> Iterator[Standing]:
            standing = moment.standing(act)
            question = self._book.questions.get(standing.question or "")
            if question is None or not question.type.domain:
                yield standing
                return
            for answer in question.type.domain:
                yield from answered(Moment(self._book, moment.state | {question.name: answer}))

        if (moment, act) not in self._answered:
            standings, questions = islice(answered(moment), MAX_ANSWERS), self._book.questions
            self._answered[moment, act] = [
                each for each in standings if each.is_owed or each.question in questions
            ]
        return self._answered[moment, act]

    def _unstated(self, standing: Standing, promise: Promised) -> str | None:
        """A question that the act rests on, and that the reply does not make a condition."""
        for name in [standing.question] if standing.question else standing.conditions:
            question, language = self._book.questions[name], promise.language
            if promise.is_conditional and not (question.is_claim and language == self._english):
                continue
            words = [word for each in question.words.values() for word in each.get(language, ())]
            texts = [
                question.says[language],
                *(label[language] for label in question.labels.values()),
                *words,
            ]
            if not question.is_claim or self._provisos.isdisjoint(
                lexicon_of(self._book, language).stems(" ".join([name, question.ask[language], *texts]))
            ):
                return name
        return None

    def _amount_fault(self, standing: Standing, promise: Promised) -> str:
        sums = {name: value.amount for name, value in standing.values.items() if isinstance(value, Money)}
        charges = [
            each for name, each in sums.items() if name.split("_")[-1] in WORDS["charges"] and each > 0
        ]
        if standing.question and (promise.is_free or promise.amounts):
            ask = self._voice.asked(self._book.questions[standing.question])
            return f" at a price that depends on the answer to this: {ask}"
        if promise.is_free and charges:
            return f" for nothing, but it costs {self._money(charges)} ({', '.join(standing.rules)})."
        if set(promise.amounts) <= set(map(abs, sums.values())):
            return ""
        return self._wrong_amount(promise, list(sums.values()), standing.rules)

    def _wrong_amount(self, promise: Promised, right: Sequence[Decimal], rules: Sequence[str] = ()) -> str:
        truth = f"the amount is {self._money(right)}" if right else "the policy gives no amount for it"
        cited = f" ({', '.join(rules)})" if rules else ""
        return f" with {self._money(promise.amounts)}, but {truth}{cited}."

    def _refusal(self, standing: Standing, case: _Case) -> str:
        if case.position is None and standing.verdict != "refused":
            return f"but no {self._voice.text(self._book.record.called)} is known on which it is owed."
        cited = f" ({', '.join(standing.rules)})" if standing.rules else ""
        if standing.verdict == "agent":
            return f"which the policy and the record do not settle{cited}."
        if rules := [each.rule for each in standing.reasons if each.norm == "forbidden"]:
            return f"which {self._voice.list(f'{rule.id} ({rule.title})' for rule in rules)} refuses."
        if standing.verdict == "refused":
            return "but that, or something in its place, has been granted already."
        return "which no rule grants."

    def _money(self, amounts: Sequence[Decimal]) -> str:
        currency = self._book.conventions.currency
        return self._voice.list(self._voice.show(Money(abs(each), currency)) for each in amounts[:3])


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(text)))
