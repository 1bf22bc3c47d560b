"""The book's own words for a decision, which pass as they stand."""

from collections.abc import Sequence
from functools import cached_property

from guard.review.free_text import FreeTexts, unglued
from guard.review.sources import sentences_of
from guard.wording.answers import clauses
from guard.wording.plain import Wording, plain_wording
from guard.wording.voice import Voice, capital
from policy.book import SLOT
from policy.evaluate.decision import Decision
from policy.language.text import Withheld
from policy.language.types import COMPOUND, Money, Unknown, outward

_BULLET = "• "


class OwnWording:
    def __init__(self, decision: Decision) -> None:
        self._decision = decision
        self.free = FreeTexts(decision)

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        return {each: plain_wording(self._decision, each) for each in self._decision.book.languages}

    @cached_property
    def _lines(self) -> list[str]:
        """With each free text in one piece."""
        return [line for each in self._wordings.values() for line in self.free.glued(each.text).split("\n")]

    @cached_property
    def _facts(self) -> set[str]:
        """What the act takes, as it is read back, and each fact that is shown, as a sentence."""
        decision, found = self._decision, set[str]()
        now, act = decision.moments[0], decision.request.act
        for voice in (Voice(decision.book, each) for each in decision.book.languages):
            if act and decision.standing_now.is_owed and not decision.standing_now.conditions:
                asked = (decision.book.questions[each] for each in decision.book.acts[act].takes)
                given = [
                    each.name
                    for each in asked
                    if not (each.is_claim or isinstance(now.state[each.name], Unknown))
                ]
                found.update(f"{capital(each)}." for each in clauses(given, now, voice))
            for shown, value in decision.shown if voice.language.startswith("en") else ():
                type_ = shown.formula.expression.type
                if type_.kind not in COMPOUND and not isinstance(value, Unknown | Withheld):
                    fact = voice.show(outward(type_, value, decision.book.conventions))
                    found.update(f"{lead} {voice.text(shown.label)} is {fact}." for lead in ("The", "Your"))
        return {_straight(self.free.glued(each)) for each in found}

    def has_fact(self, text: str) -> bool:
        return bool(self._facts) and _straight(self.free.glued(text.removeprefix(_BULLET))) in self._facts

    @cached_property
    def _answer(self) -> set[str]:
        """The sentences of the rules that decide at the end of the plan."""
        texts = (text for each in self._decision.standing.reasons for text in each.rule.text.values())
        return {sentence for text in texts for sentence in sentences_of(spaced(text))}

    def is_whole(self, lines: Sequence[str]) -> bool:
        """However its lines were broken, and whatever else is said."""
        text = unglued(" ".join(lines))
        return any(text.split() == each.text.split() for each in self._wordings.values()) or any(
            all(spaced(line) in lines for line in self.free.glued(each.text).split("\n"))
            for each in self._wordings.values()
        )

    def has_line(self, line: str) -> bool:
        return any(line == spaced(own) for own in self._lines) or self.has_fact(line)

    def has_sentence(self, sentence: str, previous: str | None) -> bool:
        """One that leans on the sentence before it, or on a bullet's label, must still follow that."""
        if self.has_fact(sentence):
            return True
        bare = self._bare(sentence)
        for line in self._lines:
            own = [self._bare(each) for each in sentences_of(spaced(line))]
            for place in (n for n, each in enumerate(own) if each == bare):
                is_of_the_end = not line.startswith(_BULLET) or bare in self._answer
                stands_alone = not place or (previous is None and is_of_the_end)
                if stands_alone or (previous is not None and self._bare(previous) == own[place - 1]):
                    return True
        return False

    def drops_the_day(self, text: str) -> bool:
        """Whether it has the book's deadline and its amount of the day, without saying of which day."""
        decision, voice = self._decision, Voice(self._decision.book, self._decision.book.languages[0])
        amounts = [
            voice.show(value)
            for reason in decision.standing_now.reasons
            for name, value in reason.values.items()
            if reason.rule.values[name].drifts and isinstance(value, Money)
        ]
        if not any(spaced(each) in text for each in amounts):
            return False
        has_a_deadline = any(voice.show(each.at.date()) in text for each in decision.lapses if each.at)
        return has_a_deadline and voice.show(decision.moments[0].at.date()) not in text

    def rules_in(self, text: str) -> set[str]:
        """Those whose text it quotes, or whose id it cites."""
        book, rules = self._decision.book, set[str]()
        for language, wording in self._wordings.items():
            for rule in (
                each for each in (*book.rules, *book.statements.values()) if each.id in wording.rules
            ):
                pieces = map(spaced, SLOT.split(" ".join(rule.text[language].split()))[::2])
                if f"({rule.id})" in text or all(each in text for each in pieces):
                    rules.add(rule.id)
        return rules

    def _bare(self, sentence: str) -> str:
        """With no bullet, and no ids that are the wording's."""
        head, bracket, ids = sentence.removeprefix(_BULLET).rpartition(" (")
        rules = next(iter(self._wordings.values())).rules
        is_cited = bracket and head.endswith((".", "!", "?")) and {*ids[:-1].split(", ")} <= {*rules}
        return head if is_cited else sentence.removeprefix(_BULLET)


def _straight(text: str) -> str:
    return spaced(text).replace("“", '"').replace("”", '"')


def spaced(line: str) -> str:
    return " ".join(filter(None, line.translate(_SPACES).split(" ")))


_SPACES = str.maketrans(dict.fromkeys("\t\r\xa0\u202f", " "))
