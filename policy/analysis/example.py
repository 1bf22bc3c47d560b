"""A concrete record, time and plan: what the solver finds, and the evaluator confirms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from policy.book import ACCOUNT, Book
from policy.data import row_source
from policy.evaluate.evaluator import present
from policy.evaluate.norms import OUT_OF_RANGE, PER, Standing
from policy.evaluate.timeline import Moment
from policy.language.closures import TABLES
from policy.language.types import Money, Value
from policy.record import read_record


@dataclass(frozen=True, slots=True)
class Example:
    facts: Mapping[str, Any]
    """As a record's source would give them."""
    say: Mapping[str, Any]
    granted: tuple[str, ...]
    """Each as `act` or `act:item`."""
    at: datetime
    plan: tuple[str, ...] = ()
    account: Mapping[str, Any] = field(default_factory=dict)
    lookups: Mapping[str, Any] = field(default_factory=dict)
    """Without these two, whatever came with the record serves."""

    def moment(self, book: Book, act: str | None = None) -> Moment:
        """Moment 0 under a book, leaving out what only another book has a name for."""
        per = book.acts[act].per if act and act in book.acts else None
        record = read_record(book, self.facts)
        data = replace(record.data, account=self.account) if self.account else record.data
        if lookups := self._lookups_of(book):
            data = replace(data, source=row_source(book, lookups))
        say = {name: each for name, each in self._say_to(book).items() if per or name != "item"}
        granted = [each for each in self.granted if each.partition(":")[0] in book.acts]
        return present(book, record, at=self.at, say=say, granted=granted, per=per, data=data)

    def _lookups_of(self, book: Book) -> dict[str, Any]:
        return {name: each for name, each in self.lookups.items() if name in book.lookups}

    def _say_to(self, book: Book) -> dict[str, Any]:
        counts = (each.count_name for each in book.questions.values() if each.type.quantity)
        known = {"item", *book.questions, *counts}
        return {name: each for name, each in self.say.items() if name in known}

    def with_rows_read(self, books: Sequence[Book], act: str | None = None) -> "Example":
        """Less the keys of its lookups that nothing in these books reads."""
        if not self.lookups:
            return self
        read = set[tuple[str, str | None]]()
        for book in (each for each in books if each.lookups):
            now = self.moment(book, act)
            subjects = [
                each for each in book.subjects.values() if each.act and each.act.per in (None, now.state[PER])
            ]
            rules = {*book.statements.values(), *(rule for each in subjects for rule, _ in each.rules)}
            formulas = [each for rule in rules for each in (rule.when, *rule.values.values())]
            formulas += [each for one in subjects if one.act for each in one.act.takes.values() if each]
            for each in formulas:
                each.run(now.state)
            for event in filter(now.allows, book.events.values()):
                now.after(event)
            for name, table in now.state[TABLES].used().items():
                read.update((name, key) for key in (table if book.lookups[name].by else [None]))
        lookups = {
            name: {key: rows for key, rows in table.items() if (name, key) in read}
            if isinstance(table, Mapping)
            else table
            for name, table in self.lookups.items()
            if any(name == each for each, _ in read)
        }
        return replace(self, lookups=lookups)

    def is_out_of_range(self, book: Book, standing: Standing) -> bool:
        """Whether the standing asks again for an answer that was given."""
        return standing.question in self.say and standing.question in self.moment(book).state[OUT_OF_RANGE]

    def as_json(self, book: Book, act: str | None = None, request: str | None = None) -> dict[str, Any]:
        """A line for `owed decide --batch`."""
        request = request or next(
            (name for name, each in book.requests.items() if act and each.act == act), None
        )
        is_on_account = request is not None and book.requests[request].needs_account
        data = {"account": dict(self.account), "lookups": self._lookups_of(book)}
        return {
            "request": request,
            "record": None if is_on_account else {"reference": "EXAMPLE", **self.facts},
            "plan": list(self.plan),
            "say": self._say_to(book),
            "granted": list(self.granted),
            "at": self.at.isoformat(),
        } | {name: each for name, each in data.items() if each}

    def essence(self, holds: Callable[["Example"], bool]) -> "Example":
        """With only the facts, rows and answers that it cannot do without."""
        example = self
        for part in ("facts", "say", "account", "lookups"):
            for name, value in getattr(self, part).items():
                rest: Any = {key: each for key, each in getattr(example, part).items() if key != name}
                is_of_item = "item" in self.say and (
                    name == "item" or (part == "facts" and isinstance(value, list))
                )
                if not is_of_item and holds(less := replace(example, **{part: rest})):
                    example = less
        return example

    def told(self, *, with_time: bool) -> str:
        """ "fare is refundable, missed is yes, and the time is ..." """
        parts = [f"{name} is {in_words(value)}" for name, value in self.facts.items()]
        parts += [f"{ACCOUNT}.{name} is {in_words(value)}" for name, value in self.account.items()]
        for name, table in self.lookups.items():
            by_name = (
                {f"{name}[{key}]": table[key] for key in table}
                if isinstance(table, Mapping)
                else {name: table}
            )
            parts += [f"{name} is {in_words(rows)}" for name, rows in by_name.items()]
        parts += [
            f"the item is {'number ' * str(value).isdigit()}{value}"
            if name == "item"
            else f"the customer says that {name} is {in_words(value)}"
            for name, value in self.say.items()
        ]
        parts += [f"{act} has been granted" for act in self.granted]
        parts += [f"the time is {self.at.isoformat()}"] if with_time else []
        if not parts:
            return "on every record"
        *earlier, last = parts
        return f"when {', '.join(earlier)} and {last}" if earlier else f"when {last}"


def owed_values(standing: Standing) -> dict[str, Value]:
    obliging = (reason for reason in standing.reasons if reason.sets_terms and standing.is_owed)
    return {name: value for reason in obliging for name, value in reason.values.items()}


def owed_sums(standing: Standing) -> dict[str, Decimal]:
    return {name: value.amount for name, value in owed_values(standing).items() if isinstance(value, Money)}


def in_words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return f"[{'; '.join(map(in_words, value))}]" if value else "empty"
        case dict():
            return f"({', '.join(f'{name} {in_words(each)}' for name, each in value.items())})"
    return str(value)
