"""A tool call as a JSON object: a line of `owed authorize --batch`, or the body of `POST /v1/authorize`."""

from dataclasses import replace
from typing import Any

from adapters.http.situation import FieldError, Line, say_of, time_of
from adapters.json_input import read_json
from adapters.text import clean
from bot.gate import Call, Gate
from guard import Authorization
from policy import InputError


async def authorize_line(gate: Gate, line: Line) -> Authorization:
    """What the model got wrong is denied, so that it can be told. What the host did raises `FieldError`."""
    if not isinstance(tool := line.get("tool"), str):
        raise FieldError("tool", '"tool" should be the name of a tool')
    gate, account, say = gate_at(gate, line), account_of(line), say_of(line)
    try:
        arguments = arguments_of(line)
    except InputError as error:
        return denial(str(error))
    return await gate.decide(Call(tool, arguments, account, say))


def denial(reason: str) -> Authorization:
    return Authorization("deny", (), reason)


def gate_at(gate: Gate, line: Line) -> Gate:
    at = time_of(gate.book, line, gate.clock())
    return replace(gate, clock=lambda: at)


def account_of(line: Line) -> str | None:
    given = line.get("account")
    if isinstance(given, bool) or not isinstance(given, str | int | None):
        raise FieldError("account", '"account" should be the id of the customer\'s account')
    return None if given is None else clean(str(given)).strip() or None


def arguments_of(line: Line) -> dict[str, Any]:
    """An object, or its JSON as a model writes it, which is empty if the tool takes nothing."""
    given = line.get("arguments")
    if given is None or given == "":
        return {}
    try:
        arguments = read_json(given, unique_keys=True) if isinstance(given, str) else given
    except InputError as error:
        raise InputError(f"The arguments cannot be read: {error}.") from None
    if not isinstance(arguments, dict):
        raise InputError("The arguments should be one JSON object.")
    return arguments
