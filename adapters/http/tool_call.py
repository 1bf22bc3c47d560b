"""A tool call as a JSON object: a line of `owed authorize --batch`, or the body of `POST /v1/authorize`."""

from dataclasses import replace
from typing import Any

from adapters.http.situation import FieldError, Line, time_of
from adapters.json_input import read_json
from adapters.text import clean
from bot.gate import Call, Gate
from guard import Authorization
from policy import InputError


async def authorize_line(gate: Gate, line: Line) -> Authorization:
    """What the model got wrong is denied, so that it can be told. What the host did raises `FieldError`."""
    tool, say = line.get("tool"), {} if line.get("say") is None else line["say"]
    if not isinstance(tool, str):
        raise FieldError("tool", '"tool" should be the name of a tool')
    if not isinstance(say, dict):
        raise FieldError("say", '"say" should be an object')
    account, at = account_of(line), time_of(gate.book, line, gate.clock())
    try:
        arguments = arguments_of(line)
    except InputError as error:
        return denial(str(error))
    return await replace(gate, clock=lambda: at).decide(Call(tool, arguments, account, say))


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
        arguments = read_json(given) if isinstance(given, str) else given
    except InputError as error:
        raise InputError(f"The arguments cannot be read: {error}.") from None
    if not isinstance(arguments, dict):
        raise InputError("The arguments should be one JSON object.")
    return arguments
