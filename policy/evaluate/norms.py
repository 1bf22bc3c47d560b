"""Where one act stands at one moment: which rules hold, and the verdict that follows.

What is missing is tried both ways. It matters only if two of the ways end differently.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, compress, product
from typing import Any, Literal, NamedTuple

from policy.book import Act, Book, Norm, Rule, Subject
from policy.evaluate.choices import candidates
from policy.language.closures import GRANTED, State, was_granted
from policy.language.types import KEY, Unknown, Value

Verdict = Literal["owed", "owed_if", "refused", "ask", "agent", "told", "not_covered"]
Doubt = Literal["assumption", "referred", "conflict", "missing"]

SAID = "#said"
"""The claims whose value in the state is the customer's word, and not an event's."""
OUT_OF_RANGE = "#out of range"
"""The claims and choices whose answer lies outside their `min` and `max`."""
PER = "#per"
"""The list that the state's `item` is one of."""

# Past these, what is missing is taken to matter.
MAX_CASES = 256
MAX_OPEN_RULES = 6
MAX_ROWS_TRIED = 20


class Reason(NamedTuple):
    rule: Rule
    norm: Norm
    values: Mapping[str, Value]
    sure: bool = True
    """False if it holds in only some of the cases that what is missing leaves open."""

    @property
    def sets_terms(self) -> bool:
        """Whether its values are part of what is owed."""
        return self.norm == "obliged" or self.rule.is_price


class Standing(NamedTuple):
    verdict: Verdict
    reasons: tuple[Reason, ...] = ()
    question: str | None = None
    conditions: tuple[str, ...] = ()
    doubt: Doubt | None = None
    """With `agent`: why."""
    about: tuple[str, ...] = ()
    """The assumptions that are broken, or all that is missing and matters."""

    @property
    def is_owed(self) -> bool:
        return self.verdict == "owed" or self.verdict == "owed_if"

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(reason.rule.id for reason in self.reasons))

    @property
    def values(self) -> dict[str, Value]:
        if self.verdict == "agent":
            return {}
        # Last, so that no notice's value hides one that is owed.
        ordered = sorted(self.reasons, key=lambda reason: reason.norm == "obliged")
        return {name: value for reason in ordered if reason.sure for name, value in reason.values.items()}


_Entry = tuple[Rule, Norm]
_End = tuple[dict[str, Any], object]
"""What a case fills in, and its outcome."""


class _Case(NamedTuple):
    """One way of filling in what is missing, and how it ends."""

    filled: dict[str, Any]
    end: Standing | Unknown


def broken_assumptions(book: Book, state: State) -> tuple[str, ...]:
    broken: tuple[str, ...] = ()
    for assumption in book.assumptions:
        if assumption.run(state) is False:
            broken += (assumption.source,)
    return broken


def stand(book: Book, subject: Subject, state: State) -> Standing:
    """For a state that breaks no assumption."""
    per = subject.act and subject.act.per
    if per != state[PER]:
        # The item that was picked is of another list, or this act is for the whole record.
        state = state | {"item": state[per] if per and type(state[per]) is Unknown else Unknown(["item"])}
    standing = _settle(book, subject, state)
    misfits = state[OUT_OF_RANGE] and tuple(name for name in state[OUT_OF_RANGE] if name in subject.uses)
    if misfits and standing.verdict != "refused":
        # It is no answer, so it is asked for again. A rule that refuses it still gives its reason.
        return Standing("ask", question=misfits[0], about=misfits)
    if (
        state[SAID]
        and standing.verdict in ("owed", "refused", "told")
        and not subject.reads.isdisjoint(state[SAID])
    ):
        return _with_conditions(book, subject, state, standing)
    return standing


def _with_conditions(book: Book, subject: Subject, state: State, standing: Standing) -> Standing:
    """Forgets each claim in turn. Those that cannot be forgotten are what the verdict rests on."""
    conditions = []
    for claim in state[SAID]:
        without = state | {claim: Unknown([claim])}
        other = _settle(book, subject, without)
        if _outcome(other) != _outcome(standing):
            conditions.append(claim)
            continue
        state = without
        if sure := tuple(reason for reason in other.reasons if reason.sure and reason.norm != "notice"):
            standing = other._replace(
                reasons=sure + tuple(each for each in other.reasons if each.norm == "notice")
            )
    verdict = "owed_if" if conditions and standing.verdict == "owed" else standing.verdict
    return standing._replace(verdict=verdict, conditions=tuple(conditions))


def _settle(book: Book, subject: Subject, state: State) -> Standing:
    end = _weigh(subject, state)
    return end if isinstance(end, Standing) else _try_each_way(book, subject, state)


def _try_each_way(book: Book, subject: Subject, state: State) -> Standing:
    cases = list(_cases(book, subject, state, {}, [MAX_CASES]))
    if not cases:
        return Standing("agent", doubt="assumption", about=tuple(each.source for each in book.assumptions))
    if mattering := _mattering(cases):
        about = tuple(sorted(mattering))
        for name in ("item", *book.questions):
            if name in mattering and not _is_answered(name, state):
                return Standing("ask", question=name, about=about)
        return Standing("agent", doubt="missing", about=about)
    return _merged([case.end for case in cases if isinstance(case.end, Standing)])


def _is_answered(name: str, state: State) -> bool:
    """Rows that were named, where their list is missing: to ask again would not help."""
    return type(state[name]) is Unknown and bool(state[name]) and name not in state[name] and name != "item"


def _weigh(subject: Subject, state: State) -> Standing | Unknown:
    held, open_ = [], []
    for entry in subject.rules:
        if (truth := entry[0].when.run(state)) is False:
            continue
        if truth is True:
            held.append(entry)
        elif entry[1] != "notice" or entry[0].overrides:
            open_.append((entry, truth))
    return _weigh_open(subject, state, held, open_) if open_ else _conclude(subject, state, held)


def _weigh_open(
    subject: Subject, state: State, held: list[_Entry], open_: list[tuple[_Entry, Unknown]]
) -> Standing | Unknown:
    """The rules that may or may not hold can still all end alike."""
    missing = {name for _, truth in open_ for name in truth}
    if len(open_) <= MAX_OPEN_RULES:
        ends = [
            _conclude(subject, state, [*held, *compress((entry for entry, _ in open_), picks)])
            for picks in product((False, True), repeat=len(open_))
        ]
        standings = [end for end in ends if isinstance(end, Standing)]
        if len(standings) == len(ends) and all(_outcome(end) == _outcome(standings[0]) for end in standings):
            # The first has the rules that surely hold, and they are enough.
            return standings[0]
        if all(isinstance(end, Unknown) and end == ends[0] for end in ends):
            return ends[0]
    return Unknown(missing)


def _conclude(subject: Subject, state: State, held: Sequence[_Entry]) -> Standing | Unknown:
    if len(held) > 1:
        held = _not_overridden(held)
    reasons, norms = [], []
    missing: list[str] = []
    for rule, norm in held:
        values, lacking = {}, len(missing)
        for name, formula in rule.values.items():
            values[name] = value = formula.run(state)
            if type(value) is Unknown:
                missing += value
        reasons.append(
            Reason(rule, norm, values) if len(missing) == lacking else Reason(rule, norm, {}, False)
        )
        norms.append(norm)
    if "refer" in norms:
        return Standing("agent", _only(reasons, "refer"), doubt="referred")
    if "obliged" in norms:
        if "forbidden" in norms or (len(reasons) > 1 and _two_amounts(reasons)):
            return Standing("agent", _only(reasons, "obliged", "forbidden"), doubt="conflict")
        act = subject.act
        assert act
        if act.per and type(state["item"]) is Unknown:
            return Unknown(state["item"])
        if state[GRANTED] and _is_spent(act, state):
            return Standing("refused")
        return Unknown(missing) if missing else Standing("owed", tuple(reasons))
    if missing:
        return Unknown(missing)
    return Standing(
        "refused" if "forbidden" in norms else "told" if "tell" in norms else "not_covered", tuple(reasons)
    )


def _not_overridden(held: Sequence[_Entry]) -> Sequence[_Entry]:
    beaten: set[str] = set()
    for rule, _ in held:
        beaten |= rule.overrides
    return [entry for entry in held if entry[0].id not in beaten] if beaten else held


def _is_spent(act: Act, state: State) -> bool:
    return any(
        was_granted(state, each) for each in (act.excludes if act.repeatable else (act.name, *act.excludes))
    )


def _only(reasons: list[Reason], *norms: Norm) -> tuple[Reason, ...]:
    return tuple(reason for reason in reasons if reason.norm in norms)


def _two_amounts(reasons: list[Reason]) -> bool:
    seen: dict[str, Value] = {}
    obliged = _only(reasons, "obliged")
    return any(
        seen.setdefault(name, value) != value for each in obliged for name, value in each.values.items()
    )


def _outcome(standing: Standing) -> object:
    """What a customer would call the answer. Which rule gives it is no part of that."""
    if standing.verdict == "told":
        return [(reason.rule.id, reason.values) for reason in standing.reasons]
    owed = {
        name: value for each in standing.reasons if each.sets_terms for name, value in each.values.items()
    }
    return standing.verdict, owed if standing.verdict == "owed" else standing.doubt == "missing"


def _cases(
    book: Book, subject: Subject, state: State, filled: dict[str, Any], budget: list[int]
) -> Iterator[_Case]:
    end = _weigh(subject, state)
    if isinstance(end, Unknown) and budget[0] > 0:
        for name in sorted(end, key=lambda each: (each != "item", each)):
            if (domain := _domain(book, subject, state, name)) is None:
                continue
            if not domain:
                yield _Case(filled, Standing("not_covered"))
            budget[0] -= len(domain) if name != "item" else 0
            for value in domain:
                case = state | {name: value}
                if not broken_assumptions(book, case):
                    yield from _cases(book, subject, case, filled | {name: value}, budget)
            return
    yield _Case(filled, end)


def _domain(book: Book, subject: Subject, state: State, name: str) -> Sequence[Any] | None:
    """Every value that a missing name could have, or None if they cannot be tried one by one."""
    if type(state.get(name)) is not Unknown:
        return None
    if name == "item":
        items = state[subject.act.per] if subject.act and subject.act.per else None
        return items if type(items) is tuple else None
    question = book.questions.get(name)
    if question and question.type.kind == "item":
        rows, pieces = candidates(question, state), question.type.quantity
        if type(rows) is not tuple or not 0 < len(rows) <= MAX_ROWS_TRIED:
            return None
        # A part of a row is an answer too.
        return None if pieces and any(each[pieces] != 1 for each in rows) else rows
    type_ = question.type if question else book.fact_type(name)
    return (type_ and type_.domain) or None


def _mattering(cases: list[_Case]) -> set[str]:
    names = {name for case in cases if isinstance(case.end, Unknown) for name in case.end}
    if len({case.filled["item"][KEY] for case in cases if "item" in case.filled}) > 1 and any(
        isinstance(case.end, Unknown) or case.end.verdict == "owed" for case in cases
    ):
        # Even where every item gets the same, what is owed is owed for one of them.
        return names | {"item"}
    ends = [(case.filled, _outcome(case.end)) for case in cases if isinstance(case.end, Standing)]
    if not names and all(outcome == ends[0][1] for _, outcome in ends):
        return names
    entangled = set()
    for (one, first), (other, second) in _pairs(ends):
        if first != second:
            differing = [name for name in one.keys() & other.keys() if one[name] != other[name]]
            entangled.update(differing)
            if len(differing) == 1:
                names.update(differing)
    # Under an assumption, two facts may be able to change only together.
    return names or entangled


def _pairs(ends: list[_End]) -> Iterator[tuple[_End, _End]]:
    """Enough to show each way in which two can differ. Of the items that end alike, two stand for all."""
    by_item: dict[str, list[_End]] = defaultdict(list)
    alike: dict[str, list[_End]] = defaultdict(list)
    for end in ends:
        filled, outcome = end
        if "item" in filled:
            by_item[filled["item"][KEY]].append(end)
        alike[repr((filled | {"item": "item" in filled}, outcome))].append(end)
    for group in (*by_item.values(), [end for each in alike.values() for end in each[:2]]):
        yield from combinations(group, 2)


def _merged(standings: list[Standing]) -> Standing:
    """One standing for cases that all end alike."""
    everywhere = set.intersection(*({each.rule for each in standing.reasons} for standing in standings))
    reasons = {each.rule: each for standing in standings for each in standing.reasons}
    sure = [each for rule, each in reasons.items() if rule in everywhere]
    if not any(each.norm != "notice" for each in sure):
        unsure = [each for each in reasons.values() if each.norm != "notice"]
        sure += [each._replace(sure=False) for each in unsure]
    return standings[0]._replace(reasons=tuple(sorted(sure, key=lambda reason: reason.rule.line)))
