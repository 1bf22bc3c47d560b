"""What the API takes and gives. `/openapi.json` is generated from these, and a docstring is a description."""

from typing import Annotated, Any

from pydantic import MISSING, BaseModel, ConfigDict, Field

from guard.review.reviewer import MAX_LENGTH
from guard.tool_call.authorization import Outcome
from policy.evaluate.norms import Doubt, Verdict
from policy.evaluate.timeline import MAX_STEPS

Object = dict[str, Any]


class Request(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, extra="forbid")


class Response(BaseModel):
    # A later release may add a field, so a client must not refuse one.
    model_config = ConfigDict(use_attribute_docstrings=True)


class Situation(Request):
    request: str
    """One of the book's requests."""
    record: str | Object | MISSING = MISSING
    """A reference to look up, or the record itself."""
    facts: Object | MISSING = MISSING
    """The record's facts. With these, nothing is looked up."""
    account: str | Object | MISSING = MISSING
    """An account's id to look up, or the account itself."""
    lookups: dict[str, list[Object] | dict[str, list[Object]]] | MISSING = MISSING
    """For any lookup, all of its rows: one list, or a list for each key. The others are fetched."""
    plan: Annotated[list[str], Field(max_length=MAX_STEPS)] | MISSING = MISSING
    """Events, and waits such as +3d."""
    say: Object | MISSING = MISSING
    """Claims, choices and the item."""
    granted: list[str] | MISSING = MISSING
    """Acts already granted on the record."""
    at: str | MISSING = MISSING
    """An ISO time. Without it, now."""


class Reply(Situation):
    text: str = Field(max_length=MAX_LENGTH)
    """The reply to check."""
    language: str | MISSING = MISSING
    """That of the fallback."""


class ToolCall(Request):
    tool: str
    """Its name. One that the book does not have is denied."""
    arguments: Object | str | MISSING = MISSING
    """An object, or its JSON as the model wrote it."""
    account: str | MISSING = MISSING
    """The customer's id, from your own sign-in and never from the model. Without it, the call is denied."""
    say: Object | MISSING = MISSING
    """Answers that no argument gives."""
    at: str | MISSING = MISSING
    """An ISO time. Without it, now."""


class Book(Response):
    name: str
    version: str
    digest: str


class Lapse(Response):
    act: str
    rule: str
    on: str | None
    """The event that ends it."""
    at: str | None
    """Its last second."""
    never_again: bool


class Decision(Response):
    verdict: Verdict
    rules: list[str]
    """Those behind the verdict."""
    owed: list[str]
    """The acts that are obliged at the end of the plan."""
    values: Object
    """Numbers and money are decimal strings."""
    question: str | None
    """With ask: the claim or choice that is needed."""
    conditions: list[str]
    """The claims that the verdict rests on."""
    lapses: list[Lapse]
    doubt: Doubt | None
    """With agent: why the book cannot decide."""
    about: list[str]
    """What the doubt or the question concerns."""
    book: Book
    shown: Object | MISSING = MISSING
    """For a request that has show: each value by its name. A row is an object, and the unknown is null."""


class Violation(Response):
    sentence: str
    reason: str


class Review(Response):
    ok: bool
    """False only for an unsupported sentence."""
    violations: list[Violation]
    omissions: list[str]
    """The decision's rules that the text leaves out."""
    fallback: str
    """The book's wording."""
    reply: str
    """What to send: the text if the review finds nothing wrong or left out, or else the fallback."""
    book: Book


class Authorization(Response):
    decision: Outcome
    """Run the call only on allow."""
    rules: list[str]
    reason: str
    """Fit to show the model and the customer."""
    book: Book


class Error(Response):
    error: str
    field: str | MISSING = MISSING
    book: Book | MISSING | None = MISSING
