"""Where an act stands, in the solver's terms. It mirrors `evaluate/norms.py`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

import z3

from policy.analysis.calendars import Term
from policy.analysis.choices import Chosen
from policy.analysis.translation import SURE, Translation
from policy.book import Act, Norm, Rule, Subject
from policy.language.types import KEY, read_value
from policy.load.subjects import names_behind

_DECIDING: tuple[Norm, ...] = ("obliged", "forbidden", "refer", "tell")


class Norms:
    def __init__(self, translation: Translation, subject: Subject, *, has_record: bool = True) -> None:
        self.subject, book = subject, translation.book
        self.act = subject.act.name if subject.act else None
        self.per = subject.act.per if subject.act else None
        self._world = world = translation.world
        has_record = has_record and not (subject.act and subject.act.on_account)
        translation = translation if has_record else translation.without_record()
        self.translation = translate = translation.for_item(self.per)
        self.assumed = translation.assumed()
        needed = names_behind(subject, book.assumptions, book.questions).union([self.per] if self.per else [])
        self.names = needed if has_record else needed.difference(book.facts)
        """All that an example needs."""
        self.ranges = translation.in_range(subject.uses)
        self.in_range = z3.And(self.ranges)
        place = 0 if world.item is None else world.item
        self.has_item = world.values[self.per].length > place if self.per else z3.BoolVal(True)
        self.holds = {rule: translate(rule.when.expression) for rule, _ in subject.rules}
        self.in_force = _not_overridden(self.holds, self.holds)
        """Where an answer is lacking this is arbitrary, and counts only if the standing is `settled`."""
        # An example has only the rows that were translated, and the evaluator needs a refusal's values too.
        conditions = filter(None, subject.act.takes.values() if subject.act else ())
        for each in (*conditions, *(each for rule in self.holds for each in rule.values.values())):
            if book.lookups and not each.expression.names().isdisjoint(book.lookups):
                translate(each.expression)
        self._prices = [rule for rule in self.rules("notice") if rule.is_price]
        for rule in self._prices:
            self.in_force[rule] = z3.And(self.in_force[rule], translate.surely(rule.when.expression))

    @cached_property
    def surely_holds(self) -> dict[Rule, Term]:
        return {rule: self.translation.surely(rule.when.expression) for rule in self.holds}

    @cached_property
    def _may_hold(self) -> dict[Rule, Term]:
        return {rule: self.translation.maybe(rule.when.expression) for rule in self.holds}

    @cached_property
    def _can_lack(self) -> bool:
        formulas = (each for rule in self.holds for each in (rule.when, *rule.values.values()))
        return any(self.translation.knows(each.expression) is not SURE for each in formulas)

    @cached_property
    def surely_in_force(self) -> dict[Rule, Term]:
        return _not_overridden(self.surely_holds, self._may_hold) if self._can_lack else self.in_force

    @cached_property
    def settled(self) -> Term:
        """The standing does not wait for a choice over rows that has no answer."""
        return self._settled(z3.BoolVal(False))

    def _surely_one_of(self, rules: Sequence[Rule]) -> Term:
        """One of them is in force, though which may be open, if one overrides another."""

        @cache
        def stands(rule: Rule) -> Term:
            rivals = (each for each in self.holds if rule.id in each.overrides)
            return z3.And(
                [z3.Implies(self._may_hold[each], each in rules and stands(each)) for each in rivals]
            )

        return z3.Or([z3.And(self.surely_holds[rule], stands(rule)) for rule in rules])

    def _settled(self, is_spent: Term) -> Term:
        if not self._can_lack:
            return SURE
        sure, maybe = self.surely_in_force, _not_overridden(self._may_hold, self.surely_holds)
        surely = {norm: self._surely_one_of(self.rules(norm)) for norm in _DECIDING}
        perhaps = {norm: z3.Or([maybe[rule] for rule in self.rules(norm)]) for norm in _DECIDING}
        computed = {
            rule: z3.And([self.translation.knows(each.expression) for each in rule.values.values()])
            for rule in sure
        }
        stated = {rule: z3.And(sure[rule], computed[rule]) for rule in sure}
        values = [z3.Implies(maybe[rule], computed[rule]) for rule in self.rules(*_DECIDING)]
        values += [z3.Implies(sure[rule], computed[rule]) for rule in self.rules("notice")]
        # A price that is still open leaves the standing as it is.
        obliged = dict.fromkeys(name for rule in self.rules("obliged") for name in rule.values)
        for name in obliged:
            is_stated = self._surely_one_of([rule for rule, _, _ in self.valued(name)])
            is_possible = z3.Or([maybe[rule] for rule, _, _ in self.valued(name)])
            values += [is_stated == is_possible, z3.Not(self._two_values(name, maybe))]
        return z3.Or(
            surely["refer"],
            z3.And(surely["obliged"], surely["forbidden"]),
            *(self._two_values(name, stated) for name in obliged),
            z3.And(
                *(surely[norm] == perhaps[norm] for norm in _DECIDING),
                z3.Or(z3.And(values), z3.And(is_spent, surely["obliged"])),
            ),
        )

    @property
    def declared(self) -> Act:
        """For the subject of an act, and not that of what a request tells."""
        assert self.subject.act
        return self.subject.act

    def rules(self, *norms: Norm) -> list[Rule]:
        return list(dict.fromkeys(rule for rule, norm in self.subject.rules if norm in norms))

    def some(self, *norms: Norm) -> Term:
        return z3.Or([self.in_force[rule] for rule in self.rules(*norms)])

    def valued(self, name: str) -> Iterator[tuple[Rule, str, Term]]:
        """Each rule that obliges or prices it and computes this value, with its kind, and it as a number."""
        for rule in (*self.rules("obliged"), *self._prices):
            if formula := rule.values.get(name):
                term, kind = self.translation.reported(formula.expression), formula.expression.type.kind
                number = z3.If(term, 1, 0) if kind == "bool" else term
                kind = "one_of" if kind == "text" else kind
                yield rule, "number" if kind in ("int", "decimal", "days") else kind, number

    @cached_property
    def value_names(self) -> list[str]:
        return list(
            dict.fromkeys(name for rule in (*self.rules("obliged"), *self._prices) for name in rule.values)
        )

    @cached_property
    def conflict(self) -> Term:
        clashes = [
            z3.And(self.some("obliged"), self.some("forbidden")),
            *(self._two_values(name, self.in_force) for name in self.value_names),
        ]
        return z3.And(z3.Not(self.some("refer")), z3.Or(clashes))

    def _two_values(self, name: str, in_force: Mapping[Rule, Term]) -> Term:
        """Some rule in force differs from the first that is, which takes one comparison a rule."""
        kinds: dict[str, int] = {}
        valued = [
            (in_force[rule], kinds.setdefault(kind, len(kinds)), term)
            for rule, kind, term in self.valued(name)
        ]
        if len({(kind, term.get_id()) for _, kind, term in valued}) < 2:
            return z3.BoolVal(False)
        first_kind = _first_in_force([(holds, kind) for holds, kind, _ in valued])
        first = _first_in_force([(holds, term) for holds, _, term in valued])
        return z3.Or(
            [z3.And(holds, z3.Or(term != first, first_kind != kind)) for holds, kind, term in valued]
        )

    def value(self, name: str) -> Term:
        return _first_in_force([(self.in_force[rule], term) for rule, _, term in self.valued(name)])

    def has_value(self, name: str) -> Term:
        return z3.Or([self.in_force[rule] for rule, _, _ in self.valued(name)])

    @cached_property
    def ended_by(self) -> tuple[str, ...]:
        """The acts whose grant spends it."""
        act = self.declared
        return act.excludes if act.repeatable else (*act.excludes, act.name)

    @cached_property
    def _doubt(self) -> Term:
        return z3.Or(z3.Not(self.assumed), self.some("refer"), self.conflict)

    @cached_property
    def owed_unless_spent(self) -> Term:
        return z3.And(z3.Not(self._doubt), self.some("obliged"), self.in_range, self.settled)

    @cached_property
    def payout(self) -> Term:
        """Where it is owed: what it pays less what it charges, in cents. It mirrors `payouts.py`."""
        act = self.declared
        paid = self.value(act.pays) if act.pays else z3.IntVal(0)
        if act.pays_unstated:
            unstated = self.translation.reported(act.pays_unstated.expression)
            paid = z3.If(unstated > 0, unstated, 0)
        if act.charges and act.priced_by:
            return paid - z3.If(self.has_value(act.charges), self.value(act.charges), 0)
        return paid - self.value(act.charges) if act.charges else paid

    @property
    def ceiling(self) -> Term | None:
        """In cents."""
        ceiling = self.translation.book.record.ceiling
        return self.translation.reported(ceiling.expression) if ceiling else None

    @cached_property
    def sets(self) -> dict[str, Term]:
        translate, sets = self.translation, {}
        for fact, (answer, constant) in self.declared.sets.items():
            if answer is None:
                inner = read_value(self._world.types[fact], constant, fact, translate.book.conventions)
                sets[fact] = translate.constant_for(fact, inner)
            elif translate.book.questions[answer].rows:
                sets[fact] = translate.chosen(answer).value[KEY]
            else:
                sets[fact] = self._world.values[answer]
        return sets

    @cached_property
    def chosen(self) -> dict[str, Chosen]:
        """Each choice over rows that it depends on."""
        questions = self.translation.book.questions.items()
        return {
            name: self.translation.chosen(name)
            for name, each in questions
            if each.rows and name in self.names
        }

    @property
    def is_answered(self) -> Term:
        return z3.And([each.is_known for each in self.chosen.values()])

    @cached_property
    def can_set(self) -> Term:
        """Each row whose key it sets a fact to has been chosen."""
        rows = (name for name in self.declared.sets_from if self.translation.book.questions[name].rows)
        return z3.And([self.translation.chosen(name).is_known for name in rows])

    @cached_property
    def takes(self) -> dict[str, Term]:
        """It mirrors `asking.taken_by`."""
        return {
            name: self.translation.maybe(when.expression) if when else SURE
            for name, when in self.declared.takes.items()
        }

    @cached_property
    def is_empty_payout(self) -> Term:
        act = self.declared
        name = act.pays or "amount"
        valued = () if name == act.charges else self.valued(name)
        return z3.Or(
            [z3.And(self.in_force[rule], term <= 0) for rule, kind, term in valued if kind == "money"]
        )

    @cached_property
    def verdicts(self) -> dict[str, Term]:
        """With every claim and choice given, so that `owed` stands for `owed_if` too."""
        doubt, spent = self._doubt, z3.Or([self._world.granted[each] for each in self.ended_by])
        owed = z3.And(z3.Not(doubt), self.some("obliged"), z3.Not(spent))
        silent = z3.And(z3.Not(doubt), z3.Not(self.some("obliged", "forbidden")))
        settled = self._settled(spent)
        refused = z3.And(z3.Not(z3.Or(doubt, owed, silent)), settled)
        # An answer out of range is asked for again, unless it is refused or the record breaks an assumption.
        is_heard = z3.And(self.in_range, settled)
        ask = z3.And(z3.Not(is_heard), z3.Not(refused), self.assumed)
        return {
            "ask": ask,
            "agent": z3.And(doubt, z3.Not(ask)),
            "owed": z3.And(owed, is_heard),
            "not_covered": z3.And(silent, is_heard),
            "refused": refused,
        }


def _not_overridden(holds: Mapping[Rule, Term], rivals: Mapping[Rule, Term]) -> dict[Rule, Term]:
    overriding = defaultdict(list)
    for rule, term in rivals.items():
        for name in rule.overrides:
            overriding[name].append(term)
    return {
        rule: z3.And(term, z3.Not(z3.Or(overriding[rule.id]))) if overriding[rule.id] else term
        for rule, term in holds.items()
    }


def _first_in_force(cases: list[tuple[Term, Term]]) -> Term:
    """As a balanced tree, so that hundreds of rules do not make a deep one."""
    if len(cases) == 1:
        return cases[0][1]
    early, late = cases[: len(cases) // 2], cases[len(cases) // 2 :]
    return z3.If(z3.Or([holds for holds, _ in early]), _first_in_force(early), _first_in_force(late))
