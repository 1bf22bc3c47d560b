"""What the desk asks of a log entry."""

from typing import Any

from bot.change import Entry


def is_turn(entry: Entry) -> bool:
    return "decisions" in entry


def subject_in(made: Entry) -> str:
    """What a logged commitment is on: its record's reference, or its account."""
    return str(made["record"] or f"account {made['account']}")


def commitments_in(entry: Entry) -> list[dict[str, Any]]:
    """Those that a turn made, or that an action made or altered. An older turn has only `commitment`."""
    return entry.get("commitments") or [*filter(None, [entry.get("commitment")])]
