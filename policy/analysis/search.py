"""Asks the solver for a case, and believes it only when the evaluator agrees."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import z3

from policy.analysis.calendars import Term
from policy.analysis.example import Example
from policy.analysis.preferences import preferences
from policy.analysis.solution import Solution
from policy.analysis.world import World
from policy.mistakes import InputError

PATIENCE = 10.0
"""Seconds for one question."""

_TRIES = ((0.1, False), (0.2, True), (0.7, False))
"""Shares of that. A solver now and then loses its way on a question that a new one answers at once."""

Case = TypeVar("Case")


class GaveUp(Exception):
    """There is neither a proof nor an example."""


class Search:
    def __init__(self, world: World, patience: float = PATIENCE) -> None:
        self._world = world
        self._patience = int(patience * 1000) or 1
        self._solver = z3.Solver()
        self._axioms = 0

    def find(
        self,
        goal: Term,
        names: Collection[str],
        per: str | None,
        confirms: Callable[[Example], bool],
        *,
        readable: bool = True,
    ) -> Example | None:
        """None is a proof that there is no such case. `readable` is worth its time for one to be shown."""

        def confirmed(model: Any) -> Example | None:
            example = Solution(self._world, model).example(self._world, names, per)
            return example if confirms(example) else None

        return self.find_case(goal, lambda: preferences(self._world, names), confirmed, readable=readable)

    def is_possible(self, goal: Term) -> bool:
        """False is a proof. True is only the solver's word."""
        with self._aiming_at(goal):
            return self._solve() is not None

    def find_case(
        self,
        goal: Term,
        wanted: Callable[[], Sequence[Term]],
        read: Callable[[Any], Case | None],
        *,
        readable: bool = True,
    ) -> Case | None:
        """`read` makes a case of the solver's model, or None where the evaluator disagrees."""
        world, solver = self._world, self._solver

        def confirmed(model: Any) -> Case | None:
            try:
                return read(model)
            except InputError:
                return None

        with self._aiming_at(goal):
            if (model := self._solve()) is None:
                return None
            if not readable and (found := confirmed(model) or confirmed(self._prefer(world.plain, model))):
                return found
            with self._aiming_at():
                near = self._prefer(wanted(), model)
            if found := confirmed(near):
                return found
            solver.add(*world.calendars.exact_near(near))
            if (exact := self._solve()) and (found := confirmed(self._prefer(wanted(), exact))):
                return found
            raise GaveUp("the solver's case does not hold on the real calendar, or cannot be computed")

    @contextmanager
    def _aiming_at(self, *goals: Term) -> Iterator[None]:
        solver, axioms = self._solver, self._world.axioms
        solver.add(axioms[self._axioms :])
        self._axioms = len(axioms)
        scopes = solver.num_scopes()
        solver.push()
        try:
            solver.add(*goals)
            yield
        finally:
            solver.pop(solver.num_scopes() - scopes)

    def _solve(self, patience: int | None = None) -> Any:
        """With a `patience` of its own, it is tried only once."""
        for share, is_afresh in ((1, False),) if patience else _TRIES:
            solver = z3.Solver() if is_afresh else self._solver
            if is_afresh:
                solver.add(self._solver.assertions())
            solver.set("timeout", int((patience or self._patience) * share) or 1)
            if (result := solver.check()) != z3.unknown:
                return solver.model() if result == z3.sat else None
        raise GaveUp("the solver ran out of time")

    def _prefer(self, wanted: Sequence[Term], model: Any) -> Any:
        """Keeps as many as can be had, the earlier first. Each one kept leaves a scope open."""
        if not wanted:
            return model
        self._solver.push()
        self._solver.add(wanted)
        if all(z3.is_true(model.eval(each, model_completion=True)) for each in wanted):
            return model
        try:
            if better := self._solve(min(self._patience, 200)):
                return better
        except GaveUp:
            pass
        self._solver.pop()
        if len(wanted) == 1:
            return model
        middle = len(wanted) // 2
        return self._prefer(wanted[middle:], self._prefer(wanted[:middle], model))
