"""Decisions as an agent reads them: in a line each, or one in full."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from bot.conversation import ITEM
from bot.desk.cards import spelled_keys
from bot.desk.grant_answers import how_to_answer
from bot.desk.pages import Line
from guard.wording.money import rule_text
from guard.wording.showing import shown_lines, withholds
from guard.wording.voice import Voice
from policy import Book, Decision, Money
from policy.book import Request, Rule
from policy.evaluate import payouts
from policy.evaluate.asking import lacking, open_question
from policy.evaluate.decision import spelled
from policy.evaluate.norms import Reason, Standing
from policy.evaluate.timeline import Change, Moment
from policy.language.types import KEY, LABEL

MAX_ANSWERS = 12
"""A question with more answers than this is not tried each way."""

Supposing = Callable[[dict[str, object]], Decision]
"""Decides the same request with these answers."""

_VERDICTS = {
    "owed": "owed",
    "owed_if": "owed if verified",
    "ask": "depends",
    "agent": "for an agent to decide",
    "refused": "refused",
    "not_covered": "not covered by any rule",
    "told": "answered",
}
ORDER = tuple(_VERDICTS)


def glance(decision: Decision, supposing: Supposing, voice: Voice) -> str:
    if decision.question:
        ways = _ways(decision, supposing)
        ends = "; ".join(f"{answers}: {_brief(each, voice)}" for answers, each in ways.items())
        cited = ", ".join(dict.fromkeys(rule.id for rule in _at_stake(decision)))
        depends = f"depends on {_open(decision)}"
        return f"{depends}. If {ends}." if ways else f"{depends}{f' ({cited})' * bool(cited)}."
    parts = [f"{_verdict(decision, voice)}.", *(_reason(each, voice) for each in decision.standing.reasons)]
    if lapses := [each for each in _changes(decision) if each.is_lapse]:
        parts.append(f"Ends {voice.list((_when(each, voice) for each in lapses), 'or')}.")
    return " ".join(parts)


def in_full(decision: Decision, supposing: Supposing, voice: Voice) -> Iterator[Line]:
    request, now = decision.request, decision.moments[0]
    yield Line("Now", _verdict(decision, voice))
    for reason in decision.standing.reasons:
        yield Line(heading(reason.rule), _text(reason, voice))
    if shown := "\n".join(shown_lines(decision, voice)):
        yield Line("It shows", shown, quoted=True)
    if withholds(decision):
        yield Line("Withheld", "The rest is shown only to the owner, once they have linked their account.")
    if ways := _ways(decision, supposing):
        for answers, each in ways.items():
            reasons = (_reason(one, voice) for one in each.standing.reasons)
            yield Line(f"If {answers}", " ".join([f"{_verdict(each, voice)}.", *reasons]))
    elif decision.question:
        yield from (rule_line(rule, voice) for rule in _at_stake(decision))
    needed = lacking(now, request.act) if request.act and decision.standing.is_owed else decision.question
    if needed and needed in now.book.questions and not ways:
        asked = open_question(now, needed)
        yield Line(f"Needs {asked.question.name}", how_to_answer(asked))
    for change in _changes(decision):
        after = _outcome(change.after, change.moment, decision, voice) + _cited(change.after)
        yield Line("Ends" if change.is_lapse else "Changes", f"{_when(change, voice)}; then {after}")
    if others := [act for act in decision.owed if act != request.act]:
        yield Line("Also owed" if decision.standing.is_owed else "Owed instead", ", ".join(others))


def heading(rule: Rule) -> str:
    return " ".join(filter(None, [rule.id, rule.title, "(otherwise)" * rule.otherwise]))


def rule_line(rule: Rule, voice: Voice) -> Line:
    """As the book has it, with its slots unfilled."""
    return Line(heading(rule), rule.text[voice.language])


def rules_of(book: Book, request: Request) -> list[Rule]:
    subjects = filter(None, (book.subjects.get(request.act or ""), request.tells))
    return [*dict.fromkeys(rule for subject in subjects for rule, _ in subject.rules)]


def as_typed(say: Mapping[str, object]) -> str:
    """As `!book` and `!grant` take them."""
    answers = {name: spelled_keys(each) for name, each in spelled(say).items()}
    return " ".join(f"{name}={_answer(each)}" for name, each in answers.items())


def _answer(answer: bool | str) -> str:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    words = answer.replace('"', '""').split()
    return f'"{" ".join(words)}"' if words[1:] else answer


def _verdict(decision: Decision, voice: Voice) -> str:
    if decision.question:
        return f"depends on {_open(decision)}"
    verdict = _outcome(decision.standing, decision.moments[0], decision, voice)
    claims = ", ".join(decision.conditions)
    return f"{verdict} (it rests on their word for {claims})" if claims else verdict


def _brief(decision: Decision, voice: Voice) -> str:
    return _outcome(decision.standing, decision.moments[0], decision, voice) + _cited(decision.standing)


def _outcome(standing: Standing, moment: Moment, decision: Decision, voice: Voice) -> str:
    verdict, about = _VERDICTS[standing.verdict], ", ".join(standing.about)
    if standing.question:
        return f"{verdict} on {standing.question}"
    if standing.is_owed:
        return ", ".join([verdict, *_sums(standing, moment, decision, voice)])
    if standing.verdict == "refused" and not standing.reasons:
        return f"{verdict}, since it has been granted already, or something in its place has"
    why = {
        "missing": f", since this is not known: {about}",
        "assumption": f", since the record breaks what the book assumes: {about}",
        "conflict": ", since the rules disagree",
    }
    return verdict + why.get(standing.doubt or "", "")


def _sums(standing: Standing, moment: Moment, decision: Decision, voice: Voice) -> Iterator[str]:
    book = decision.book
    act, currency = book.acts[decision.request.act or ""], book.conventions.currency
    values = {
        name: each for reason in standing.reasons if reason.sets_terms for name, each in reason.values.items()
    }
    sums = {name: each.amount for name, each in values.items() if isinstance(each, Money)}
    if act.pays_unstated and decision.record:
        # No rule states it, but it is what the ledger will count.
        paid = payouts.paid_out(book, act, {}, decision.record)
        sums = ({act.value_name: paid} if paid and paid.is_finite() and not act.charges else {}) | sums
    for name, amount in sums.items():
        size = voice.show(Money(abs(amount), currency))
        if name == act.charges and amount >= 0:
            yield f"{size} for them to pay" if amount else "at no charge"
        elif name in (act.charges, act.value_name) and act.is_counted:
            yield f"{size} to them"
        else:
            yield f"{name} {voice.show(Money(amount, currency))}"
    if needed := lacking(moment, act.name):
        yield f"once {needed} is given"


def _open(decision: Decision) -> str:
    """All that is unknown and matters, with the next question first."""
    return ", ".join(dict.fromkeys(filter(None, (decision.question, *decision.standing.about))))


def _ways(decision: Decision, supposing: Supposing) -> dict[str, Decision]:
    """How each answer to the open question would end. Those that end alike are one entry."""
    name, book = decision.question or "", decision.book
    options: Mapping[object, str] = {}
    if name == ITEM and isinstance(
        items := decision.moments[0].state[book.per(decision.request) or ""], tuple
    ):
        options = {each[KEY]: " ".join(f"{each[KEY]} ({each[LABEL]})".split()) for each in items}
    elif name in book.questions:
        options = {each: _answer(each) for each in book.questions[name].type.domain}
    alike: dict[str, tuple[list[str], Decision]] = {}
    for option, label in options.items() if len(options) <= MAX_ANSWERS else ():
        end = supposing({**decision.say, name: option})
        reasons = [(each.rule.name, each.values) for each in end.standing.reasons]
        alike.setdefault(repr((end.verdict, end.question, reasons)), ([], end))[0].append(label)
    return {f"{name}={' or '.join(labels)}": end for labels, end in alike.values()}


def _at_stake(decision: Decision) -> list[Rule]:
    """The rules that some answer could make hold."""
    state = decision.moments[0].state
    return [each for each in rules_of(decision.book, decision.request) if each.when.run(state) is not False]


def _changes(decision: Decision) -> Sequence[Change]:
    return [each for each in decision.changes if each.act == decision.request.act]


def _when(change: Change, voice: Voice) -> str:
    if change.at:
        return f"after {voice.show(change.at)}"
    return f"on “{voice.text(voice.book.events[change.on or ''].says)}”"


def _cited(standing: Standing) -> str:
    return f" ({', '.join(standing.rules)})" if standing.rules else ""


def _reason(reason: Reason, voice: Voice) -> str:
    return f"{reason.rule.id}: {_text(reason, voice)}"


def _text(reason: Reason, voice: Voice) -> str:
    if reason.sure:
        return " ".join(rule_text(reason.rule, reason.values, voice).split())
    return f"(may hold) {reason.rule.text[voice.language]}"
