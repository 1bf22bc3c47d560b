"""What the proxy adds: one tool, and an argument for the answers that a tool has no place for."""

from collections.abc import Iterable
from typing import Any

from mcp.types import Tool, ToolAnnotations

from policy import Book

WHAT_IS_OWED = "what_is_owed"
SAY = "customer_says"
"""It goes to the gate, and never to the server."""


def what_is_owed(book: Book) -> Tool:
    language = book.languages[0]
    requests = "; ".join(f"{name}: {each.says[language]}" for name, each in book.requests.items())
    return Tool(
        name=WHAT_IS_OWED,
        description=(
            "Says what the company's policy owes this customer, and changes nothing. Call it before you "
            "promise or refuse anything, and tell the customer no more than it says."
        ),
        input_schema={
            "type": "object",
            "properties": {
                "request": {"type": "string", "enum": [*book.requests], "description": requests},
                "record": {
                    "type": "string",
                    "description": f"The {book.record.called[language]}'s reference.",
                },
                SAY: _say_schema(book, book.questions),
            },
            "required": ["request"],
            "additionalProperties": False,
        },
        annotations=ToolAnnotations(read_only_hint=True),
    )


def with_say(book: Book, listed: Tool) -> Tool:
    """Unchanged, if its own arguments give every answer that its request can need."""
    cases = book.tools[listed.name].cases
    needed = {name for each in cases if each.request for name in book.requests[each.request].uses}
    given = {name for each in cases for name in each.answers}
    if not (lacking := [name for name in book.questions if name in needed - given]):
        return listed
    properties = {**listed.input_schema.get("properties", {}), SAY: _say_schema(book, lacking)}
    return listed.model_copy(update={"input_schema": {**listed.input_schema, "properties": properties}})


def _say_schema(book: Book, names: Iterable[str]) -> dict[str, Any]:
    return {
        "type": "object",
        "description": "The customer's own answers. Leave out any that they have not given.",
        "properties": {name: _answer_schema(book, name) for name in names},
    }


def _answer_schema(book: Book, name: str) -> dict[str, Any]:
    question = book.questions[name]
    schema: dict[str, Any] = {"description": question.ask[book.languages[0]]}
    if question.type.kind == "bool":
        return schema | {"type": "boolean"}
    if question.type.kind == "one_of":
        return schema | {"type": "string", "enum": [*question.type.options]}
    if question.rows:
        schema["description"] += " Give the keys that the answer to a call without it lists."
    return schema
