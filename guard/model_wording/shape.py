"""A decision with everything personal taken out: all that a model sees when it words a reply (G3)."""

import json
from dataclasses import dataclass, field

from guard.review.grounds import statements_at
from guard.review.reviewer import checked_language
from guard.wording.plain import answer_in, is_settled
from guard.wording.sides import beyond, sides_of
from guard.wording.voice import Voice
from policy import Decision, Money
from policy.evaluate.timeline import Moment
from policy.language.text import FreeText
from policy.language.types import Value


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    text: str
    """JSON. Decisions that differ only in their names, amounts and dates have the same."""
    slots: dict[str, str] = field(repr=False)
    moments: tuple[Moment, ...] = field(repr=False)
    """As the text numbers them: now, each step of the plan, then the other sides."""
    rules: tuple[str, ...]
    decision: Decision = field(repr=False)
    """The one whose name and amounts are in the slots."""


@dataclass(frozen=True, slots=True)
class _Slotting(Voice):
    slots: dict[str, str] = field(default_factory=dict)

    def show(self, value: Value) -> str:
        shown = Voice.show(self, value)
        if isinstance(value, FreeText):
            return self._slot("text", shown)
        if isinstance(value, bool | str):
            return shown
        return self._slot(
            "amount" if isinstance(value, Money) else "date" if hasattr(value, "year") else "number", shown
        )

    def name(self, label: str) -> str:
        return self._slot("name", label)

    def _slot(self, kind: str, shown: str) -> str:
        alike = {text: slot for slot, text in self.slots.items() if slot.startswith(kind)}
        slot = alike.get(shown, f"{kind}{len(alike) + 1}")
        self.slots[slot] = shown
        return f"{{{slot}}}"


def shape_of(decision: Decision, language: str) -> Shape | None:
    """None for what only the book words: a doubt, a question, a moving amount, another language, text."""
    if decision.request.shows:
        return None
    if language != checked_language(decision.book) or not is_settled(decision) or _drifts(decision):
        return None
    voice = _Slotting(decision.book, language)
    wording = answer_in(decision, voice)
    moments = {moment: _label(moment, voice) for moment in decision.moments}
    moments |= {
        side.moment: beyond([side], voice)
        for side in sides_of(decision, voice)
        if side.moment not in moments and not (side.asked and side.event)
    }
    statements = {
        reason.rule.id: voice.text(
            reason.rule.text, **{name: voice.show(each) for name, each in reason.values.items()}
        )
        for reason in statements_at(decision.moments[-1])
        if reason.rule.id not in wording.rules
    }
    if "text1" in voice.slots:
        return None
    rules = (*wording.rules, *statements)
    described = {
        "policy_answer": wording.text,
        "moments": [
            {
                "moment": number,
                "when": label,
                "owed": [act for act in decision.request.acts if moment.standing(act).is_owed],
            }
            for number, (moment, label) in enumerate(moments.items())
        ],
        "statements": statements,
        "sources": rules,
        "slots": list(voice.slots),
    }
    return Shape(json.dumps(described, ensure_ascii=False), voice.slots, tuple(moments), rules, decision)


def _drifts(decision: Decision) -> bool:
    standings = [moment.standing(act) for moment in decision.moments for act in decision.request.acts]
    return any(reason.rule.drifts for each in (*standings, decision.standing) for reason in each.reasons)


def _label(moment: Moment, voice: Voice) -> str:
    if event := voice.book.events.get(moment.step or ""):
        return voice("if_event", event=voice.text(event.says))
    return "after the wait" if moment.step else voice("now")
