"""The log as JSON Lines or CSV, and its old entries moved out of Redis."""

import csv
import os
import re
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from pathlib import Path
from typing import TextIO

from adapters.printing import printable
from adapters.redis.codec import pack
from adapters.redis.log import Entry
from adapters.tools.audit.history import History, Query, Stored
from bot.desk.entries import commitments_in, subject_in
from policy import InputError

COLUMNS = (
    "id",
    "at",
    "conversation",
    "case",
    "record",
    "request",
    "plan",
    "verdict",
    "rules",
    "values",
    "commitment",
    "agent",
    "exception",
    "book",
)


class Lines:
    """Writes what `Archive` reads."""

    def __init__(self, history: History, file: TextIO) -> None:
        self._history, self._file = history, file
        self._written: set[str] = set()

    async def add(self, entry: Entry) -> None:
        if (digest := entry.get("book")) and digest not in self._written:
            self._written.add(digest)
            print(
                pack({"digest": digest, "source": (await self._history.book(digest)).source}), file=self._file
            )
        print(pack(entry), file=self._file)


def rows_of(entry: Entry) -> Iterator[dict[str, str]]:
    """One for each decision or tool call, and for each commitment or exception of an agent's."""
    common = dict.fromkeys(COLUMNS, "") | {
        key: str(entry.get(key) or "") for key in ("id", "at", "conversation", "case", "book")
    }
    if "call" in entry:
        yield common | _call(entry)
        return
    # A yes logs the decision behind each of its commitments first, in their order.
    numbers = (each["number"] for each in commitments_in(entry))
    for decision, given in zip(entry.get("decisions", ()), entry.get("inputs", ()), strict=True):
        yield common | {
            "record": given["record"]["reference"] if given["record"] else _account(entry, given),
            "request": given["request"],
            "plan": " ".join(given["plan"]),
            "verdict": decision["verdict"],
            "rules": " ".join(decision["rules"]),
            "values": _pairs(decision["values"]),
            "commitment": next(numbers, ""),
        }
    if "agent" in entry:
        common |= {"agent": entry["agent"]["id"], "exception": " ".join(entry.get("exception") or ())}
        for each in commitments_in(entry):
            own = {
                "record": subject_in(each),
                "request": each["act"],
                "verdict": each["status"],
                "commitment": each["number"],
            }
            yield common | own | {"rules": " ".join(each["rules"]), "values": _pairs(each["values"])}
        if common["exception"] and not commitments_in(entry):
            yield common | {"verdict": "sent"}


def _call(entry: Entry) -> dict[str, str]:
    call = entry["call"]
    verdict = call["decision"] if call["status"] in ("allowed", "stopped") else call["status"]
    is_overruled = call["status"] == "stopped" and call["decision"] == "allow"
    return {
        "record": call["record"] or "",
        "request": call["tool"],
        "verdict": ("stopped" if is_overruled else verdict) + " (watched)" * call["watched"],
        "rules": " ".join(call["rules"]),
        "values": " ".join(_pairs(each["values"]) for each in call["decisions"]),
        "commitment": next((each["number"] for each in commitments_in(entry)), call["repeats"] or ""),
        "agent": entry["agent"]["id"],
    }


def _account(entry: Entry, given: Entry) -> str:
    is_of_it = "account" in given or any(each["record"] is None for each in commitments_in(entry))
    return f"account {entry['account']}" if is_of_it and entry.get("account") else ""


def _pairs(values: Entry) -> str:
    return " ".join(
        f"{name}={'(typed)' if isinstance(each, dict) else each}" for name, each in values.items()
    )


async def write_csv(
    history: History, entries: AsyncIterator[Entry], file: TextIO, *, with_words: bool
) -> None:
    writer = csv.writer(file)
    writer.writerow([*COLUMNS, *["words"] * with_words])
    async for entry in entries:
        rows = list(rows_of(entry))
        words = [(await history.with_words([entry]))[0]["words"] or ""] if with_words and rows else []
        writer.writerows([_inert(cell) for cell in (*row.values(), *words)] for row in rows)


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and may split cells at semicolons."""
    cell = printable(cell)
    return re.sub(r"(^|[;\n])(?=[\s\"]*[=+\-@])", r"\1'", cell)


async def archive(stored: Stored, before: datetime, path: Path) -> tuple[int, int]:
    """How many entries were moved, and how many were left for open cases. None goes before it is on disk."""
    query, in_use, moved, left = Query(until=before), await stored.log.in_use(), 0, 0
    try:
        with path.open("x", encoding="utf-8") as file:
            lines = Lines(stored, file)
            async for page in stored.log.pages():
                old = [each for each in page if query.fits(each)]
                free = [each for each in old if each["id"] not in in_use]
                for entry in free:
                    await lines.add(entry)
                file.flush()
                os.fsync(file.fileno())
                await stored.log.remove([each["id"] for each in free])
                moved, left = moved + len(free), left + len(old) - len(free)
    except (FileNotFoundError, FileExistsError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: {error.strerror}; nothing was archived") from None
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; it holds the {moved:,} entries that were moved"
        ) from None
    return moved, left
