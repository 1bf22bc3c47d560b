"""`/openapi.json`, from the operations that are served and the types of their bodies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from adapters.http.bodies import Error

_SCHEMA = "#/components/schemas/{model}"


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    summary: str
    takes: type[BaseModel]
    gives: type[BaseModel]

    @property
    def path(self) -> str:
        return f"/v1/{self.name}"


def document(operations: Sequence[Operation], errors: Mapping[int, str]) -> dict[str, Any]:
    """`errors` says what each status means."""
    bodies: list[type[BaseModel]] = [
        Error,
        *(body for each in operations for body in (each.takes, each.gives)),
    ]
    _, schemas = models_json_schema(
        [(body, "validation") for body in bodies], ref_template=_SCHEMA, schema_generator=_Untitled
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Owed", "version": "1"},
        "security": [{"bearer": []}],
        "paths": {each.path: {"post": _described(each, errors)} for each in operations},
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": schemas["$defs"],
        },
    }


def _described(operation: Operation, errors: Mapping[int, str]) -> dict[str, Any]:
    failures = {
        str(status): {"description": meaning, **_content(Error)} for status, meaning in errors.items()
    }
    return {
        "operationId": operation.name,
        "summary": operation.summary,
        "requestBody": {"required": True, **_content(operation.takes)},
        "responses": {"200": {"description": "The answer.", **_content(operation.gives)}, **failures},
    }


def _content(body: type[BaseModel]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": _SCHEMA.format(model=body.__name__)}}}}


class _Untitled(GenerateJsonSchema):
    """A client's generator would make a class of each field that has a title."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False
