"""A rule's own text, with its values filled in and its id beside it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from guard.wording.acts import bare_words
from guard.wording.answers import answers
from guard.wording.money import priced, rule_text
from guard.wording.voice import Voice
from policy.evaluate.norms import Reason, Standing
from policy.evaluate.timeline import Moment
from policy.language.types import Money


class Citation(NamedTuple):
    text: str
    rule: str | None = None
    is_bare: bool = False
    """It gives the verdict and no reason, so it adds nothing to an opening."""


def joined(citations: Iterable[Citation], voice: Voice) -> str:
    return " ".join(voice.cited(each.text, [each.rule] if each.rule else []) for each in citations)


def cite(standing: Standing, act: str | None, moment: Moment, voice: Voice) -> Iterator[Citation]:
    """Why an act, or what a request tells, stands as it does."""
    match standing.verdict:
        case "agent":
            yield Citation(voice("side_agent"))
            return
        case "ask":
            question = voice.book.questions.get(standing.question or "")
            yield Citation(
                voice("side_ask", question=voice.asked(question) if question else voice("which_item"))
            )
            return
        case "not_covered":
            yield Citation(voice("side_not_covered"))
        case "refused" if not standing.reasons:
            yield Citation(voice("already_granted"))
    for reason in sorted(standing.reasons, key=lambda reason: reason.norm in ("notice", "tell")):
        if holds_in_full(reason, moment):
            yield from _quote(reason, standing, moment, voice)
        elif act and reason.norm == "forbidden":
            yield Citation(bare_words(act, voice).phrase("side_refused", voice), reason.rule.id, is_bare=True)
        elif act and reason.norm == "obliged":
            words = bare_words(act, voice)
            terms = [priced("", voice.book.acts[act], reason.values, voice)]
            others = {key: each for key, each in reason.values.items() if not isinstance(each, Money)}
            terms += [f" ({voice.show(key)}: {voice.show(each)})" for key, each in others.items()]
            owed = words._replace(text=words.text + "".join(terms)).phrase("owed", voice, condition="")
            yield Citation(owed, reason.rule.id, is_bare=not reason.values)
    if standing.conditions and standing.verdict != "refused":
        yield only_if(standing, moment, voice)


def only_if(standing: Standing, moment: Moment, voice: Voice) -> Citation:
    return Citation(voice("only_if", claims=answers(standing.conditions, moment, voice)))


def referrals(standing: Standing, moment: Moment, voice: Voice) -> Iterator[Citation]:
    """The rules that leave it to an agent. Other doubts have no text that is sure to be true."""
    for reason in standing.reasons:
        if reason.norm == "refer" and holds_in_full(reason, moment):
            yield from _quote(reason, standing, moment, voice)


def holds_in_full(reason: Reason, moment: Moment) -> bool:
    """A text speaks of all its rule's acts, and another rule may have overridden it for one of them."""
    rule = reason.rule
    obliged = [moment.standing(act) for act in rule.norms.get("obliged", ())]
    return (
        reason.sure
        and all(each.is_owed and any(other.rule is rule for other in each.reasons) for each in obliged)
        and not any(moment.standing(act).is_owed for act in rule.norms.get("forbidden", ()))
    )


def _quote(reason: Reason, standing: Standing, moment: Moment, voice: Voice) -> Iterator[Citation]:
    rule = reason.rule
    yield Citation(rule_text(rule, reason.values, voice), rule.id)
    if rule.drifts:
        yield Citation(voice("as_of_day", day=voice.show(moment.at.date())))
    for act in rule.norms.get("obliged", ()):
        conditions = moment.standing(act).conditions
        if conditions and (conditions != standing.conditions or standing.verdict == "refused"):
            yield only_if(moment.standing(act), moment, voice)
