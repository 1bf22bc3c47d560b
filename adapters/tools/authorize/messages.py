"""The tool calls of a conversation in OpenAI's message format."""

from collections.abc import Iterator
from typing import Any

from policy import InputError


def calls_in(messages: object) -> list[dict[str, Any]]:
    """Each as its `tool` and `arguments`. Another format is refused, or it would seem to have no calls."""
    if not isinstance(messages, list) or not messages:
        raise InputError('"messages" should be a list of messages')
    calls = []
    for number, message in enumerate(messages, 1):
        try:
            calls += [
                {"tool": each["name"], "arguments": each.get("arguments")} for each in _functions(message)
            ]
        except InputError as error:
            raise InputError(f"message {number} is not in OpenAI's chat format: {error}") from None
    return calls


def _functions(message: object) -> Iterator[dict[str, Any]]:
    if not isinstance(message, dict) or not isinstance(message.get("role"), str):
        raise InputError('it should be an object with a "role"')
    parts = message["content"] if isinstance(message.get("content"), list) else []
    if any(isinstance(each, dict) and each.get("type") == "tool_use" for each in parts):
        raise InputError('its calls should be in "tool_calls"')
    if not isinstance(calls := message.get("tool_calls") or [], list):
        raise InputError('"tool_calls" should be a list')
    functions = [each.get("function") if isinstance(each, dict) else None for each in calls]
    # Some libraries log a call in both the old field and the new.
    for function in functions or filter(None, [message.get("function_call")]):
        if not isinstance(function, dict) or not isinstance(function.get("name"), str):
            raise InputError('a call should have a "function" with a "name"')
        yield function
