"""A concrete record, time and plan: what the solver finds, and the evaluator confirms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from policy.book import Book
from policy.evaluator import present
from policy.record import read_record
from policy.timeline import Moment


@dataclass(frozen=True, slots=True)
class Example:
    facts: Mapping[str, Any]
    """As a record's source would give them."""
    say: Mapping[str, Any]
    granted: tuple[str, ...]
    at: datetime
    plan: tuple[str, ...] = ()

    def moment(self, book: Book, act: str | None = None) -> Moment:
        """Moment 0 under a book, leaving out what only another book has a name for."""
        per = book.acts[act].per if act and act in book.acts else None
        say = {
            name: each
            for name, each in self.say.items()
            if name in book.questions or (per and name == "item")
        }
        granted = [each for each in self.granted if each in book.acts]
        return present(book, read_record(book, self.facts), at=self.at, say=say, granted=granted, per=per)

    def as_json(self, book: Book, act: str | None = None, request: str | None = None) -> dict[str, Any]:
        """A line for `owed decide --batch`."""
        return {
            "request": request
            or next((name for name, each in book.requests.items() if act and each.act == act), None),
            "record": {"reference": "EXAMPLE", **self.facts},
            "plan": list(self.plan),
            "say": dict(self.say),
            "granted": list(self.granted),
            "at": self.at.isoformat(),
        }

    def essence(self, holds: Callable[["Example"], bool]) -> "Example":
        """With only the facts and answers that it cannot do without."""
        example = self
        for name in (*self.facts, *self.say):
            facts, say = (
                {key: each for key, each in part.items() if key != name}
                for part in (example.facts, example.say)
            )
            if (
                name != "item"
                and not isinstance(self.facts.get(name), list)
                and holds(less := replace(example, facts=facts, say=say))
            ):
                example = less
        return example

    def told(self, *, with_time: bool) -> str:
        """ "fare is refundable, missed is yes, and the time is ..." """
        parts = [f"{name} is {_plain(value)}" for name, value in self.facts.items()]
        parts += [
            f"the item is number {value}"
            if name == "item"
            else f"the customer says that {name} is {_plain(value)}"
            for name, value in self.say.items()
        ]
        parts += [f"{act} has been granted" for act in self.granted]
        parts += [f"the time is {self.at.isoformat()}"] if with_time else []
        if not parts:
            return "on every record"
        *earlier, last = parts
        return f"when {', '.join(earlier)} and {last}" if earlier else f"when {last}"


def _plain(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return f"[{'; '.join(map(_plain, value))}]" if value else "empty"
        case dict():
            return f"({', '.join(f'{name} {_plain(each)}' for name, each in value.items())})"
    return str(value)
