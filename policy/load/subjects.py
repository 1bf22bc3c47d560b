"""Sorts a book's rules by what they bear on, so that a decision's cost does not grow with the rest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from policy.book import Act, Event, Formula, Norm, Question, Rule, Subject
from policy.language.expression import grants_read


def subjects_by_act(
    acts: Mapping[str, Act], rules: Iterable[Rule], events: Mapping[str, Event]
) -> dict[str, Subject]:
    by_act: dict[str, list[tuple[Rule, Norm]]] = defaultdict(list)
    for rule in rules:
        for norm, names in rule.norms.items():
            for name in names:
                by_act[name].append((rule, norm))
    return {name: subject_of(act, by_act[name], events) for name, act in acts.items()}


def subject_of(act: Act | None, rules: Sequence[tuple[Rule, Norm]], events: Mapping[str, Event]) -> Subject:
    expressions = [each.expression for rule, _ in rules for each in (rule.when, *rule.values.values())]
    reads = frozenset(name for each in expressions for name in each.names())
    moving = _events_behind(reads, events)
    opened_by = {name for event in moving for name in grants_read(event.possible.expression, helping=True)}
    for rule, norm in rules:
        opened_by.update(grants_read(rule.when.expression, helping=norm != "forbidden"))
    reads_clock = any(
        each.reads_clock() for each in [*expressions, *(each.possible.expression for each in moving)]
    )
    deciding = {
        name
        for rule, norm in rules
        for formula in (rule.when, *rule.values.values())
        for name in formula.expression.names()
        if norm != "notice" or rule.overrides or rule.values
    }
    turning = tuple(event for event in moving if not deciding.isdisjoint(event.sets))
    return Subject(act, tuple(rules), reads, reads_clock, moving, turning, frozenset(opened_by))


def names_behind(
    subject: Subject | None, formulas: Iterable[Formula], questions: Mapping[str, Question | None]
) -> frozenset[str]:
    """All that these use, with what the rows of each choice among that depend on."""
    conditions = filter(None, subject.act.takes.values()) if subject and subject.act else ()
    names = set(subject.uses if subject else ()).union(
        *(each.expression.names() for each in (*formulas, *conditions))
    )
    # A choice rests only on earlier ones.
    for name, question in reversed([*questions.items()]):
        if name in names and question and question.rows:
            names |= question.rows.reads
    return frozenset(names)


def _events_behind(names: frozenset[str], events: Mapping[str, Event]) -> tuple[Event, ...]:
    while True:
        moving = tuple(event for event in events.values() if not names.isdisjoint(event.sets))
        wider = names.union(*(event.possible.expression.names() for event in moving))
        if wider == names:
            return moving
        names = wider
