"""What a call's arguments must be before the gate sees them. The SDK's low-level server checks nothing."""

import json
from collections.abc import Mapping
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from mcp.types import Tool
from referencing import Registry
from referencing.exceptions import Unresolvable

from adapters.json_input import read_json
from policy import InputError

MAX_BYTES = 65_536
LONGEST_MESSAGE = 300


def read_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """With fractions as `Decimal`, as the gate takes them."""
    written = json.dumps(arguments, ensure_ascii=False).encode(errors="replace")
    if len(written) > MAX_BYTES:
        raise InputError(f"they take {len(written):,} bytes, and the limit is {MAX_BYTES:,}")
    return dict(read_json(written))


def misfit(tool: Tool, arguments: Mapping[str, Any]) -> str | None:
    """Why they do not fit the tool's input schema, if they do not."""
    if fault := schema_fault(tool):
        return fault
    # With a registry of its own, it fetches no `$ref` from the network.
    validator = validator_for(tool.input_schema, Draft202012Validator)(tool.input_schema, registry=Registry())
    try:
        error = best_match(validator.iter_errors(arguments))
    except (Unresolvable, RecursionError):
        return f"the server's schema for {tool.name} has a $ref that cannot be followed"
    if error is None:
        return None
    place = error.json_path.removeprefix("$").removeprefix(".")
    return ": ".join(filter(None, [place, error.message]))[:LONGEST_MESSAGE]


def schema_fault(tool: Tool) -> str | None:
    try:
        validator_for(tool.input_schema, Draft202012Validator).check_schema(tool.input_schema)
    except SchemaError as error:
        return f"the server's schema for {tool.name} is not valid: {error.message}"[:LONGEST_MESSAGE]
    return None
