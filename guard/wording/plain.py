"""The book's plain wording of a decision: the answer, its reasons, and any side that was asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from guard.folding import words_of
from guard.wording.acts import ActWords, act_words, bare_words
from guard.wording.answers import answers
from guard.wording.citations import Citation, cite, joined, only_if, referrals
from guard.wording.each_way import reasons_each_way
from guard.wording.opening import changing, limit_alone, opening
from guard.wording.showing import shown_lines
from guard.wording.sides import Side, beyond, sides_of
from guard.wording.voice import Voice, capital
from policy.book import SLOT
from policy.evaluate.decision import Decision
from policy.evaluate.evaluator import request_standing
from policy.evaluate.timeline import Moment, differs
from policy.language.types import Unknown

_Line = tuple[str, list[Citation]]
"""A side's label, and its reasons."""


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    rules: tuple[str, ...]
    """Every rule behind it, on each side of the answer, whether or not the text quotes it."""


def plain_wording(decision: Decision, language: str | None = None) -> Wording:
    """Made of the book's sentences alone, for any verdict."""
    voice = Voice(decision.book, language or decision.book.languages[0])
    act, wording = decision.request.act, answer_in(decision, voice)
    words = act and act_words(decision.record, decision.moments[0], act, voice)
    is_said = bool(act and words and words.is_verb and words.text in wording.text)
    said = SLOT.findall(voice.book.acts[act].verb[voice.language]) if act and is_said else []
    return with_read_back(wording, decision, voice, said)


def is_in_doubt(decision: Decision) -> bool:
    return "agent" in (decision.verdict, decision.standing_now.verdict)


def is_settled(decision: Decision) -> bool:
    """Whether it grants, refuses or tells. Only the book words anything else."""
    return decision.verdict not in ("ask", "not_covered") and not is_in_doubt(decision)


def with_read_back(wording: Wording, decision: Decision, voice: Voice, said: Sequence[str] = ()) -> Wording:
    """`said` are the choices that the wording has named."""
    read_back = [] if is_in_doubt(decision) else _going_by(decision, voice, said)
    return Wording("\n".join([wording.text, *read_back]), wording.rules)


def answer_in(decision: Decision, voice: Voice) -> Wording:
    if is_in_doubt(decision):
        return _doubt(decision, voice)
    sides, today = sides_of(decision, voice), _reasons(decision, decision.moments[0], voice)
    cited = (each.rule for _, reasons in _listed(decision, today, sides, voice) for each in reasons)
    said = filter(None, map(str.strip, _lines(decision, today, sides, voice)))
    lines = chain(said, shown_lines(decision, voice))
    return Wording("\n".join(lines), tuple(dict.fromkeys(filter(None, cited))))


def _lines(decision: Decision, today: list[Citation], sides: Sequence[Side], voice: Voice) -> list[str]:
    answer, reasons = _answer(decision, sides, voice), _unsaid(decision, today, voice)
    listed = _listed(decision, today, [side for side in sides if side.asked or side.is_spoken_of], voice)
    asked = [(label, each) for label, each in listed if each is not today]
    has_bullets = any(each[:1] != [Citation(voice("side_same"))] for _, each in asked)
    last_rule = reasons[-1].rule if reasons and not has_bullets else None
    others, limits = _other_acts(decision, today, sides, last_rule, voice)
    if not reasons:
        answer = [voice.cited(" ".join(answer), [each.rule for each in today if each.is_bare and each.rule])]
    elif decision.record and not sides and _opens_with_the_answer(decision, reasons, voice):
        answer, others, limits = (
            [capital(voice("told", record=voice.record(decision.record)))],
            [],
            others + limits,
        )
    answer += [*others, *_record_shows(decision, voice)]

    if has_bullets:
        now = [] if _is_moot(decision) else reasons
        shown = ((label, now if each is today else each) for label, each in listed)
        bullets = (f"• {capital(label)}: {joined(each, voice)}" for label, each in shown if each)
        return [" ".join([*answer, *limits]), *bullets]
    same = (f"{voice('same_when', when=label)} {joined(each[1:], voice)}".strip() for label, each in asked)
    rest = " ".join(filter(None, [joined(reasons, voice), *limits, *same]))
    has_sides = any(changing(act, sides) for act in decision.request.acts)
    return [" ".join(answer), rest] if has_sides else [" ".join([*answer, rest])]


def _is_moot(decision: Decision) -> bool:
    """Why it is refused now, to someone who asks about a time when it is not."""
    is_any_owed = any(decision.moments[0].standing(act).is_owed for act in decision.request.acts)
    return decision.standing_now.verdict == "refused" and decision.standing.is_owed and not is_any_owed


def _doubt(decision: Decision, voice: Voice) -> Wording:
    now, act = decision.moments[0], decision.request.act
    why = list(referrals(decision.standing_now, now, voice))
    doubt = (
        act_words(decision.record, now, act, voice).phrase("needs_agent", voice)
        if act
        else voice("cannot_tell")
    )
    return Wording(joined([Citation(doubt), *why], voice), tuple(each.rule for each in why if each.rule))


def mentioned(decision: Decision, moment: Moment) -> dict[str, str]:
    """The other acts that are owed at a moment and worth naming, each with the phrase that ties it in."""
    if (asked := decision.request.act) is None:
        return {}
    standing, found = moment.standing(asked), {}
    together = {act for reason in standing.reasons for act in reason.rule.norms.get("obliged", ())}
    for act in decision.request.acts[1:]:
        if not moment.standing(act).is_owed:
            continue
        if not standing.is_owed:
            found[act] = "instead"
        elif act in decision.book.acts[asked].excludes:
            found[act] = "or_else"
        elif act in together:
            found[act] = "as_well"
    return found


def _answer(decision: Decision, sides: Sequence[Side], voice: Voice) -> list[str]:
    now, act = decision.moments[0], decision.request.act
    if act:
        return opening(act, act_words(decision.record, now, act, voice), now, sides, voice)
    if decision.verdict == "not_covered":
        return [voice("not_covered")]
    if decision.record and (decision.request.needs_record or decision.request.needs_account):
        return [capital(voice("told", record=voice.record(decision.record)))]
    return []


def _other_acts(
    decision: Decision, today: Sequence[Citation], sides: Sequence[Side], last_rule: str | None, voice: Voice
) -> tuple[list[str], list[str]]:
    """Those that go before the reasons, and the limits of those that a reason itself grants by name.

    `last_rule` is the one whose text the limits will follow, if any.
    """
    before, after = list[str](), list[str]()
    now, quoted = decision.moments[0], {each.rule: each.text for each in today}
    for act, tie in mentioned(decision, now).items():
        standing, says = now.standing(act), voice.text(decision.book.acts[act].says)
        granting = (quoted.get(each.rule.id, "") for each in standing.reasons if each.norm == "obliged")
        is_said = tie != "or_else" and any(_has(text, says) for text in granting)
        if is_said and not standing.conditions and not changing(act, sides):
            continue
        is_last = is_said and not after and last_rule in standing.rules
        if is_last and (limit := limit_alone(act, now, sides, voice)):
            after.append(limit)
            continue
        sentences = opening(act, ActWords(voice(tie, act=says)), now, sides, voice)
        (after if is_said else before).extend(each for each in sentences if each != voice("then_not"))
    return before, after


def _unsaid(decision: Decision, today: Sequence[Citation], voice: Voice) -> list[Citation]:
    """Today's reasons, less what the sentences around them say."""
    now, asked = decision.moments[0], decision.request.act
    if decision.verdict == "not_covered" and not decision.plan:
        return [each for each in today if each.rule]
    standings = (now.standing(act) for act in filter(None, (asked, *mentioned(decision, now))))
    conditions = [only_if(each, now, voice) for each in standings if each.is_owed and each.conditions]
    unsaid = [each for each in today if each not in conditions and not each.is_bare]
    if (
        asked
        and not unsaid
        and decision.standing_now.verdict == "refused"
        and len(decision.standing_now.rules) > 1
    ):
        return reasons_each_way(asked, now, voice)
    return unsaid


def _opens_with_the_answer(decision: Decision, reasons: Sequence[Citation], voice: Voice) -> bool:
    """Whether the first rule's own text does, so that an opening would say it twice."""
    act, standing = decision.request.act, decision.standing_now
    if not (act and reasons) or decision.book.acts[act].per or standing.verdict not in ("owed", "refused"):
        return False
    phrase, text = "owed" if standing.is_owed else "side_refused", words_of(reasons[0].text)
    forms = (bare_words(act, voice), ActWords(voice.text(decision.book.acts[act].says)))
    openings = (words_of(each.phrase(phrase, voice, condition="")) for each in forms)
    return any(text[: len(each)] == each for each in openings)


def _has(text: str, words: str) -> bool:
    return f" {' '.join(words_of(words))} " in f" {' '.join(words_of(text))} "


def _record_shows(decision: Decision, voice: Voice) -> Iterator[str]:
    """A customer can dispute a fact only if they are told it."""
    now, standing = decision.moments[0], decision.standing_now
    events = [event for event in now.behind(standing) if event.recorded]
    # With conditions, it is refused for what the customer said.
    if not events or standing.verdict != "refused" or standing.conditions:
        return
    marks = [each for event in events for each in event.sets.items()]
    undone = Moment(
        now.book, now.state | {name: not value for name, value in marks if isinstance(value, bool)}
    )
    is_beside_the_point = all(isinstance(value, bool) for _, value in marks) and (
        request_standing(decision.request, undone).rules == standing.rules
    )
    if not is_beside_the_point:
        yield voice("record_shows", events=voice.list([voice.text(each.recorded) for each in events]))


def _reasons(decision: Decision, moment: Moment, voice: Voice) -> list[Citation]:
    """The request's, then those of each other act that is owed here, or was owed and is not."""
    request = decision.request
    citations = list(cite(request_standing(request, moment), request.act, moment, voice))
    for act in mentioned(decision, decision.moments[0]) | mentioned(decision, moment):
        standing = moment.standing(act)
        cited = {citation.rule for citation in citations}
        if not standing.rules or not cited.issuperset(standing.rules):
            citations += cite(standing, act, moment, voice)
    return list(dict.fromkeys(citations))


def _listed(decision: Decision, today: list[Citation], sides: Sequence[Side], voice: Voice) -> list[_Line]:
    """The side that was asked about comes first. Sides that read alike share a line."""
    alike: dict[tuple[str, tuple[Citation, ...]], list[Side]] = {}
    for side in sides:
        citations = _reasons(decision, side.moment, voice)
        if not side.acts and set(today) <= set(citations):
            citations = [Citation(voice("side_same")), *(each for each in citations if each not in today)]
        alike.setdefault((side.beyond, tuple(citations)), []).append(side)
    lines = [
        (
            any(side.asked for side in group),
            beyond([side for side in group if side.acts] or group, voice),
            [*each],
        )
        for (_, each), group in alike.items()
    ]
    same = not differs(decision.standing_now, decision.standing)
    first = [(label, each) for asked, label, each in lines if asked and not same]
    rest = [(label, each) for asked, label, each in sorted(lines, key=lambda line: not line[0])]
    return [*first, (voice("now"), today), *(line for line in rest if line not in first)]


def _going_by(decision: Decision, voice: Voice, said: Sequence[str]) -> list[str]:
    """Reads back each choice that was used, and each claim behind a refusal, since either may be misread."""
    book, now = decision.book, decision.moments[0]
    reads = book.reads(decision.request)
    used = [
        name
        for name, question in book.questions.items()
        if not question.is_claim and name in reads and not isinstance(now.state[name], Unknown)
    ]
    for standing in (decision.standing_now, decision.standing):
        if standing.verdict == "refused":
            used += standing.conditions
    if (act := decision.request.act) and decision.standing_now.is_owed:
        # What it takes is read back with the offer.
        said = [*said, *book.acts[act].takes]
    used = [name for name in used if name not in said]
    return [voice("going_by", answers=answers(tuple(used), now, voice))] if used else []
