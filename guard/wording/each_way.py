"""Why an act is refused whichever item is picked or answer is given, where no one rule says so for all."""

from collections.abc import Iterator

from guard.wording.answers import answers
from guard.wording.citations import Citation, holds_in_full
from guard.wording.money import rule_text
from guard.wording.voice import Voice, capital
from policy.evaluate.timeline import Moment
from policy.language.types import LABEL, Unknown

MAX_WAYS = 4
"""More would bury the answer, so the refusal then stands alone."""

_Ways = list[tuple[str, Moment]]


def reasons_each_way(act: str, now: Moment, voice: Voice) -> list[Citation]:
    for is_items, ways in _splits(act, now, voice):
        if len(ways) <= MAX_WAYS and (grouped := _by_reason(act, ways, voice)):
            return [
                each._replace(text=f"{_label(names, voice, is_items=is_items)} {each.text}")
                for each, names in grouped.items()
            ]
    return []


def _splits(act: str, now: Moment, voice: Voice) -> Iterator[tuple[bool, _Ways]]:
    """One for the items, and one for each question that is still open."""
    book, state = now.book, now.state
    per = book.acts[act].per
    if per and isinstance(state["item"], Unknown) and not isinstance(state[per], Unknown):
        yield True, [(voice.name(each[LABEL]), Moment(book, state | {"item": each})) for each in state[per]]
    for name, question in book.questions.items():
        if name in book.subjects[act].reads and isinstance(state[name], Unknown):
            moments = (Moment(book, state | {name: each}) for each in question.type.domain or ())
            yield False, [(answers((name,), each, voice), each) for each in moments]


def _by_reason(act: str, ways: _Ways, voice: Voice) -> dict[Citation, list[str]]:
    """Empty unless each way has a rule whose text is sure to be true of it."""
    grouped: dict[Citation, list[str]] = {}
    for name, moment in ways:
        reasons = moment.standing(act).reasons
        reason = next((each for each in reasons if each.norm == "forbidden"), None)
        if not reason or not holds_in_full(reason, moment) or "obliged" in reason.rule.norms:
            return {}
        grouped.setdefault(Citation(rule_text(reason.rule, reason.values, voice), reason.rule.id), []).append(
            name
        )
    return grouped


def _label(names: list[str], voice: Voice, *, is_items: bool) -> str:
    if is_items:
        return voice("for_items", items=voice.list(names))
    return f"{capital(voice('if_event', event=voice.list(names, 'or')))}:"
