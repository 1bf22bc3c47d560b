"""A loaded book. All of it has been checked, so nothing here can raise a type error later."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple

from policy.language.closures import Closure
from policy.language.conventions import Conventions
from policy.language.expression import Expression
from policy.language.reference_pattern import ReferencePattern
from policy.language.text import Erased
from policy.language.types import SLOT as SLOT
from policy.language.types import Type
from policy.mistakes import Mistake

Norm = Literal["obliged", "forbidden", "refer", "notice", "tell"]
NORMS: tuple[Norm, ...] = ("obliged", "forbidden", "refer", "notice")

ACCOUNT = "account"
"""With a dot, it stands before the name of each of the account's facts."""
REPLY_SLOTS = ("case", "record", "reference")
"""Those of a saved reply, such as 12, "order AB1" and "AB1"."""


class Text(dict[str, str]):
    """Words by language. A language that is missing gets the first."""

    def __missing__(self, language: str) -> str:
        return next(iter(self.values()), "")


Words = Mapping[str, tuple[str, ...]]
"""Words or examples, by language."""


@dataclass(frozen=True, slots=True)
class Formula:
    source: str
    expression: Expression
    run: Closure
    drifts: bool = False
    """It moves with the clock, so it is stated as of a day."""


@dataclass(frozen=True, slots=True)
class Lookup:
    """A table in the company's systems."""

    name: str
    type: Type
    """A list."""
    by: str | None
    """The field by which some of its rows are fetched. Without one, all of them are."""


@dataclass(frozen=True, slots=True)
class RowChoice:
    source: Formula
    where: Formula | None
    many: bool
    each: str | None
    """The choice for each of whose rows this one is asked."""
    words: tuple[tuple[Formula, Words], ...] = ()
    """Conditions on a row, each with what a customer calls the one that meets it."""

    @property
    def list(self) -> str | None:
        """The fact, of the record or the account, whose rows these are. None for a lookup's."""
        source = self.source.expression
        source = source.args[0] if source.op == "filter" else source
        return source.value if source.op == "name" else None

    @property
    def reads(self) -> frozenset[str]:
        formulas = filter(None, (self.source, self.where))
        return frozenset(filter(None, [self.each])).union(*(each.expression.names() for each in formulas))


@dataclass(frozen=True, slots=True)
class Question:
    """A claim or a choice: something that only the customer can say."""

    name: str
    type: Type
    is_claim: bool
    ask: Text
    says: Text
    """The answer as a clause that can follow "if". May be empty."""
    labels: Mapping[str, Text]
    words: Mapping[bool | str, Words]
    """What gives each answer away in a message."""
    least: int | Decimal | None = None
    most: int | Decimal | None = None
    """For text, of its length."""
    says_no: Text = field(default_factory=Text)
    """A no as such a clause. May be empty."""
    rows: RowChoice | None = None
    pattern: ReferencePattern | None = None
    """What a text must fit."""
    suggest: tuple[Formula, ...] = ()
    suggest_from_records: tuple[str, ...] = ()
    """Text facts, whose values on the customer's own records are suggested too."""

    @property
    def is_text(self) -> bool:
        return self.type.kind == "text"

    @property
    def count_name(self) -> str:
        """Of the answer that says how many pieces of each picked row are meant."""
        return f"{self.name}.quantity"

    def admits(self, answer: int | Decimal | str) -> bool:
        if isinstance(answer, Erased):
            return True
        if self.pattern and not self.pattern.fullmatch(" ".join(str(answer).split())):
            return False
        size = len(answer) if isinstance(answer, str) else answer
        return (self.least is None or size >= self.least) and (self.most is None or size <= self.most)


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    says: Text
    possible: Formula
    sets: Mapping[str, object]
    words: Words
    recorded: Text
    """How a record that shows it is described. May be empty."""


class Setting(NamedTuple):
    """What an act sets a fact to: the answer to a claim or choice, or a constant as the book spells it."""

    answer: str | None = None
    constant: str | None = None


@dataclass(frozen=True, slots=True)
class Act:
    name: str
    says: Text
    words: Words
    per: str | None
    repeatable: bool
    excludes: tuple[str, ...]
    pays: str | None = None
    """The value that goes to the customer."""
    pays_unstated: Formula | None = None
    """In place of `pays`, where no rule states an amount: what the ledger counts."""
    charges: str | None = None
    """The value that the customer pays."""
    priced_by: str | None = None
    """The notice that gives `charges`, where the act is owed before what it takes has been picked."""
    sets: Mapping[str, Setting] = field(default_factory=dict)
    """What the record shows once it is carried out."""
    verb: Text = field(default_factory=Text)
    """Words that can follow "you can", with slots for the record, the item and choices. May be empty."""
    next: Text = field(default_factory=Text)
    """What happens once it has been requested. May be empty."""
    takes: Mapping[str, Formula | None] = field(default_factory=dict)
    """The answers that it cannot be carried out without, each with any condition under which that is so."""
    on_account: bool = False
    draws: Mapping[tuple[str, str], Formula] = field(default_factory=dict)
    """What it takes from a balance, by the choice whose row has that balance, and the field."""

    @property
    def is_counted(self) -> bool:
        """Toward the record's ceiling."""
        return bool(self.pays or self.pays_unstated or self.charges)

    @property
    def value_name(self) -> str:
        """The value that a bare amount stands for."""
        return self.pays or self.charges or "amount"

    @property
    def sets_from(self) -> tuple[str, ...]:
        """The claims and choices that `sets` needs."""
        return tuple(each.answer for each in self.sets.values() if each.answer)


@dataclass(frozen=True, slots=True)
class Source:
    """The words of a company's own document that a rule comes from."""

    file: str
    """From the book's folder. Loading a book never opens it."""
    quote: str
    line: int


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A rule, one side of a rule that has `if` and `otherwise`, or a statement."""

    id: str
    title: str
    line: int
    when: Formula
    """The whole condition, with `effective` and this side of `if`."""
    norms: Mapping[Norm, tuple[str, ...]]
    values: Mapping[str, Formula]
    text: Text
    overrides: frozenset[str] = frozenset()
    otherwise: bool = False
    is_price: bool = False
    """It is a notice that gives an act's `charges`."""
    sources: tuple[Source, ...] = ()

    @property
    def name(self) -> str:
        return f'the "otherwise" of {self.id}' if self.otherwise else self.id

    @property
    def prices(self) -> tuple[str, ...]:
        """The acts whose sums its values are."""
        return self.norms.get("notice" if self.is_price else "obliged", ())

    @property
    def drifts(self) -> bool:
        """Whether any of its values moves with the clock."""
        return any(each.drifts for each in self.values.values())


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    """All that bears on one act, or on what one request tells. A decision looks at nothing else."""

    act: Act | None
    rules: tuple[tuple[Rule, Norm], ...]
    reads: frozenset[str]
    reads_clock: bool
    events: tuple[Event, ...]
    """Those that can change it, at once or by making another possible."""
    turning: tuple[Event, ...]
    """Those that can change its verdict or its values at once."""
    opened_by: frozenset[str]
    """The acts whose grant could make it owed."""

    @property
    def uses(self) -> frozenset[str]:
        """What its rules read, and the answers that its act takes or sets a fact to."""
        return self.reads.union(self.act.takes, self.act.sets_from) if self.act else self.reads


@dataclass(frozen=True, slots=True)
class Shown:
    name: str
    label: Text
    formula: Formula


@dataclass(frozen=True, slots=True)
class Request:
    name: str
    says: Text
    """Its label in a menu."""
    act: str | None
    acts: tuple[str, ...]
    """`act`, then the others to mention when they are owed."""
    tells: Subject | None
    examples: Words
    words: Words
    """Its own, and its act's."""
    needs_record: bool
    shows: tuple[Shown, ...] = ()
    uses: frozenset[str] = frozenset()
    """Every fact, answer and lookup that it can need, at once or for a choice's rows."""
    needs_account: bool = False
    """It is about the account itself, and no record."""

    @property
    def uses_account(self) -> bool:
        return self.needs_account or any(name.startswith(f"{ACCOUNT}.") for name in self.uses)


@dataclass(frozen=True, slots=True)
class Escalation:
    id: str
    when: Formula
    priority: str


@dataclass(frozen=True, slots=True)
class SavedReply:
    """What agents often write. The bot never says it."""

    text: Text
    line: int


@dataclass(frozen=True, slots=True)
class Argument:
    """The JSON that a tool takes under one name. Its `kind` is as JSON Schema spells it."""

    kind: Literal["string", "integer", "number", "boolean", "array", "object"]
    of: "Argument | None" = None
    """Each entry of an array."""
    fields: Mapping[str, "Argument"] = field(default_factory=dict)
    is_optional: bool = False


@dataclass(frozen=True, slots=True)
class Binding:
    """How a tool's arguments give one answer."""

    arguments: tuple[str, ...]
    by: str | None = None
    """The field by which rows are named, if it is not their key."""
    values: Mapping[str, str] = field(default_factory=dict)
    """The answer that each of the tool's own words stands for."""
    otherwise: str | None = None
    """The answer whose refusal explains why any other word is denied."""
    join: tuple[str, ...] = ()
    """The parts of a text, with arguments in their slots."""
    always: str | None = None
    is_listed: bool = False
    """It is a part of a `Listing`."""


@dataclass(frozen=True, slots=True)
class Part:
    rows: Formula
    fields: tuple[str, ...]
    """Those that hold a row's ids, in order."""
    choice: str | None
    """The choice of one row that this part answers. Without one, the rows are known and must all be there."""


@dataclass(frozen=True, slots=True)
class Listing:
    """An argument that restates a whole list: what is kept and what is new."""

    spelled: str | None
    """An entry's id, with its fields in slots. None if the entry is the id."""
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Tool:
    """One that another bot's model may call."""

    name: str
    line: int
    arguments: Mapping[str, Argument]
    request: str | None
    """None for one that only reads."""
    record: str | None
    """The argument that names the record."""
    account: str | None
    """The argument that must be the customer's own id."""
    answers: Mapping[str, Binding]
    equals: Mapping[str, Formula | str]
    """What an argument must equal: a formula, or the name of one of the decision's values."""
    lists: Mapping[str, Listing] = field(default_factory=dict)
    when: Formula | None = None
    other_cases: tuple["Tool", ...] = ()
    """What a call amounts to if it does not fit this one's `when` and `lists`."""

    @property
    def cases(self) -> tuple["Tool", ...]:
        return (self, *self.other_cases)

    @property
    def changes(self) -> bool:
        return self.request is not None


@dataclass(frozen=True, slots=True)
class RecordKind:
    called: Text
    reference: ReferencePattern | None
    """None where records are found by the customer's identity."""
    proof: str | None
    proof_called: Text
    label: str | None
    link: Text = field(default_factory=Text)
    """How to get a link code, if one is asked for in place of a proof."""
    ceiling: Formula | None = None
    """The most that may be paid out on one record."""
    proof_shows: tuple[str, ...] = ()
    """The facts whose text is shown to someone who has given only the proof."""
    summary: tuple[str, ...] = ()
    """The facts that describe it in a menu of the customer's own."""
    email: str | None = None
    """The field with the address to which a guest's code is sent."""


@dataclass(frozen=True, slots=True, eq=False)
class Book:
    name: str
    version: str
    digest: str
    languages: tuple[str, ...]
    conventions: Conventions = field(repr=False)
    record: RecordKind = field(repr=False)
    facts: Mapping[str, Type] = field(repr=False)
    assumptions: tuple[Formula, ...] = field(repr=False)
    questions: Mapping[str, Question] = field(repr=False)
    events: Mapping[str, Event] = field(repr=False)
    acts: Mapping[str, Act] = field(repr=False)
    requests: Mapping[str, Request] = field(repr=False)
    rules: tuple[Rule, ...] = field(repr=False)
    statements: Mapping[str, Rule] = field(repr=False)
    subjects: Mapping[str, Subject] = field(repr=False)
    escalations: tuple[Escalation, ...] = field(repr=False)
    courtesies: Mapping[str, Text] = field(repr=False)
    phrases: Mapping[str, Text] = field(repr=False)
    source: str = field(repr=False)
    file: str = field(repr=False)
    folder: Path | None = field(repr=False)
    warnings: tuple[Mistake, ...] = field(repr=False)
    shows_rule_ids: bool = field(default=True, repr=False)
    account: Mapping[str, Type] = field(default_factory=dict, repr=False)
    lookups: Mapping[str, Lookup] = field(default_factory=dict, repr=False)
    disputes: Literal["open_case", "offer_agent"] = field(default="open_case", repr=False)
    has_row_choices: bool = field(default=False, repr=False)
    replies: Mapping[str, SavedReply] = field(default_factory=dict, repr=False)
    is_draft: bool = field(default=False, repr=False)
    """Nobody has vouched for it yet, so it is not served."""
    tools: Mapping[str, Tool] = field(default_factory=dict, repr=False)

    def fact_type(self, name: str) -> Type | None:
        """A record's fact, or under `account.` the account's."""
        owner, _, own = name.partition(".")
        return self.account.get(own) if owner == ACCOUNT and own else self.facts.get(name)

    @property
    def row_lists(self) -> tuple[str, ...]:
        """The record's lists of which a customer picks rows."""
        picked = (each.rows.list for each in self.questions.values() if each.rows)
        names = (*(act.per for act in self.acts.values()), *picked)
        return tuple(dict.fromkeys(name for name in names if name and name in self.facts))

    def per(self, request: Request) -> str | None:
        """The list of which a request is about one item."""
        return self.acts[request.act].per if request.act else None

    def reads(self, request: Request) -> frozenset[str]:
        """The names that a request's own act, and what it tells, depend on."""
        subjects = (self.subjects[request.act] if request.act else None, request.tells)
        return frozenset().union(*(subject.reads for subject in subjects if subject))

    @property
    def identity(self) -> dict[str, str]:
        return {"name": self.name, "version": self.version, "digest": self.digest}

    @property
    def reads_clock(self) -> bool:
        tells = [request.tells for request in self.requests.values() if request.tells]
        return any(subject.reads_clock for subject in [*self.subjects.values(), *tells])
