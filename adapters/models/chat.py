"""Asking any chat model for JSON of a known shape."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Protocol, TypeVar

import structlog
from pydantic import BaseModel, Field, ValidationError

from adapters.models.answer_text import answer_in
from adapters.models.failures import MALFORMED
from bot.reading.reading import ModelCall

Answer = TypeVar("Answer", bound=BaseModel)

log = structlog.get_logger()

Schema = dict[str, Any]
MomentNumber = Annotated[int, Field(ge=-1000, le=1000)]


def an_object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def a_list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def one_of(names: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(names)}


def or_null(schema: Schema) -> Schema:
    return {"anyOf": [{"type": "null"}, schema]}


def compact(value: object) -> str:
    """As JSON, without the spaces and escapes that would be paid for as tokens."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


class Declared(BaseModel):
    """A promise, as a model gives it."""

    act: str
    moment: MomentNumber


class Chat(Protocol):
    model: str

    async def ask(self, system: str, user: str, schema: Schema, calls: list[ModelCall]) -> str | None:
        """The model's text, or None if it gave none. Each request made is added to `calls`."""


async def asked(
    chat: Chat, system: str, user: str, schema: Schema, kind: type[Answer], calls: list[ModelCall]
) -> Answer | None:
    answer = await chat.ask(system, user, schema, calls)
    try:
        return None if answer is None else kind.model_validate_json(answer_in(answer))
    except ValidationError:
        calls[-1] = replace(calls[-1], error=MALFORMED)
        log.warning("model.failed", model=chat.model, error=MALFORMED)
        return None
