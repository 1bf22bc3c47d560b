"""The generated document still describes each call as the first release's did."""

import json
from pathlib import Path

import pytest

from adapters.http.api import openapi

RELEASED = json.loads((Path(__file__).parents[1] / "fixtures/released/openapi.json").read_text())


def resolved(schema, document):
    name = schema.get("$ref", "").rpartition("/")[2]
    return document["components"]["schemas"][name] if name else schema


def types_of(schema, document):
    schema = resolved(schema, document)
    if choices := schema.get("anyOf", schema.get("oneOf")):
        return {name for each in choices for name in types_of(each, document)}
    named = schema.get("type", "string")
    return {named} if isinstance(named, str) else set(named)


def assert_kept(old, new, today):
    assert types_of(old, RELEASED) == types_of(new, today)
    old, new = resolved(old, RELEASED), resolved(new, today)
    for key in old.keys() & {"required", "enum", "maxItems", "maxLength", "additionalProperties"}:
        assert old[key] == new[key] or (key == "enum" and set(old[key]) < set(new[key]))
    for name, each in old.get("properties", {}).items():
        assert_kept(each, new["properties"][name], today)
    if "items" in old:
        assert_kept(old["items"], new["items"], today)


def bodies_of(operation):
    parts = {"request": operation["requestBody"], **operation["responses"]}
    return {name: each["content"]["application/json"]["schema"] for name, each in parts.items()}


@pytest.mark.parametrize("path", RELEASED["paths"])
def test_a_released_path_keeps_its_name_statuses_and_fields(path):
    today = openapi()
    old, new = RELEASED["paths"][path]["post"], today["paths"][path]["post"]
    assert (old["operationId"], RELEASED["security"]) == (new["operationId"], today["security"])
    for name, schema in bodies_of(old).items():
        assert schema == bodies_of(new)[name]
        assert_kept(schema, schema, today)
