"""What the desk asks of a log entry."""

from typing import Any

from bot.change import Entry


def is_turn(entry: Entry) -> bool:
    return "decisions" in entry


def makes_commitments(entry: Entry) -> bool:
    """Whether those that it has are new. Any other entry only alters them."""
    return is_turn(entry) or entry.get("action") in ("grant", "call")


def decided_in(entry: Entry) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Each decision of a turn or of a tool call, with its input."""
    holder = entry.get("call", entry)
    return [*zip(holder.get("decisions", ()), holder.get("inputs", ()), strict=True)]


def subject_in(made: Entry) -> str:
    """What a logged commitment is on: its record's reference, or its account."""
    return str(made["record"] or f"account {made['account']}")


def commitments_in(entry: Entry) -> list[dict[str, Any]]:
    """Those that a turn made, or that an action made or altered. An older turn has only `commitment`."""
    return entry.get("commitments") or [*filter(None, [entry.get("commitment")])]


def is_message(entry: Entry) -> bool:
    """A turn, and not the second of a message that had waited."""
    return is_turn(entry) and not entry.get("again")


def has_commitment(entry: Entry, number: str) -> bool:
    return any(each["number"] == number for each in commitments_in(entry))
