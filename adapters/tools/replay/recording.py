"""From log entries to a transcript's turns: what was done, what the model answered, and how it ended."""

import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from adapters.records.files.folder import file_in, is_sample
from adapters.records.source import Source
from adapters.records.tables import called, file_stem, setting_of, tables_of
from adapters.settings import Settings
from adapters.tools.replay.expecting import sources_in
from adapters.tools.replay.stage import without_numbers
from adapters.tools.replay.transcript import NEW
from adapters.tools.replay.writing import dumped, save, styled, usual
from bot.change import Entry
from bot.log import entry as entry_of
from bot.messages import Post
from bot.reading.commands import Answer
from bot.reading.logged import logged_reading
from bot.reading.reading import Reading, of_kind
from bot.turn import Turn
from policy import Book, InputError
from policy.book import ACCOUNT
from policy.load.book_file import SHELF


def customer_turn(entry: Entry, words: str) -> dict[str, Any]:
    turn: dict[str, Any] = {"press" if entry.get("pressed") else "customer": words}
    if entry.get("files_sent"):
        turn["attachment"] = "a file"
    if entry.get("waited", 0) >= 60:
        turn["waited"] = f"{int(entry['waited'])}s"
    if entry.get("records_down"):
        turn["records"] = "down"
    if entry["reading"]:
        turn["reads"] = _reads(entry["reading"])
    if "found" in entry and "Start" not in entry["heard"]:
        turn["finds"] = entry["found"]
    if any(entry.get("drafts", ())):
        turn["words"] = [_words(each) if each else "down" for each in entry["drafts"]]
    if any(each["kind"] == "veto" for each in entry["violations"]):
        turn["judge"] = "vetoes"
    seen = {
        "state": entry["state"],
        "verdict": entry["verdict"],
        "rules": entry["rules"],
        "sources": sources_in(entry),
        "violations": [each["kind"] for each in entry["violations"]],
    }
    return turn | {"expect": usual(seen)}


def _reads(reading: Entry) -> dict[str, Any]:
    if reading.get("commands"):
        commands = [each["do"] if len(each) == 1 else each for each in reading["commands"]]
        rest = {"promises": [*map(_promise, reading["promises"])], "language": reading["language"]}
        return {"commands": commands} | {key: each for key, each in rest.items() if each}
    reads = {
        **{key: reading[key] for key in ("requests", "wait", "say", "signals", "remark", "language")},
        "events": [f"{each['asks']} {each['event']}" for each in reading["events"]],
        "promises": [_promise(each) for each in reading["promises"]],
    }
    return {key: each for key, each in reads.items() if each or key == "requests"}


def _reads_in_full(book: Book, reading: Reading) -> dict[str, Any]:
    """With the rows and texts that it gives. The log lacks the texts, and a row's key is no handle."""

    def is_row_or_text(command: object) -> bool:
        question = book.questions.get(command.name) if isinstance(command, Answer) else None
        return question is not None and bool(question.rows or question.is_text)

    given = [each for each in of_kind(Answer, reading.commands) if is_row_or_text(each)]
    rest = replace(reading, commands=tuple(each for each in reading.commands if not is_row_or_text(each)))
    reads, tasks = _reads(logged_reading(rest)), []
    for each in given:
        if each.form == "description":
            quotation = {"do": "answer", "name": each.name, "value": each.value, "task": each.task.request}
            reads.setdefault("commands", []).append(
                {key: one for key, one in quotation.items() if one is not None}
            )
            continue
        say = {each.name: {each.about: each.value} if each.about else each.value}
        task = {"request": each.task.request, "record": each.task.reference, "say": say}
        tasks.append({key: one for key, one in task.items() if one})
    return reads | ({"given": tasks} if tasks else {})


def _promise(promise: Entry) -> str:
    # A moment before the first does not exist, any more than one after the last.
    return f"{'_'.join(promise['act'].replace(',', ' ').split()) or 'other'} at {promise['moment'] % 1000}"


def _words(draft: Entry) -> dict[str, Any]:
    sentences = [
        {"text": each["text"], "source": each["source"]}
        | ({"promise": _promise(each["promise"])} if each["promise"] else {})
        for each in draft["sentences"]
    ]
    return ({"courtesy": draft["courtesy"]} if draft["courtesy"] else {}) | {"sentences": sentences}


def settings_of(settings: Settings) -> dict[str, Any]:
    limit = settings.owed_approve_above
    given = {
        "shadow": settings.owed_shadow,
        "approve_above": limit is not None and str(limit),
        "accept": sorted(settings.oversight.accepted & {"proof_alone", "own_approval"}),
        "desk_hours": settings.owed_desk_hours,
    }
    return {key: each for key, each in given.items() if each}


def moment(at: datetime, book: Book) -> str:
    return at.astimezone(book.conventions.zone).replace(microsecond=0).isoformat()


def book_from(book: Book, transcript: Path) -> str:
    """How a transcript at that path names the book."""
    assert book.folder
    is_shipped = book.folder.resolve().parent == SHELF.resolve()
    return book.folder.name if is_shipped else _relative(Path(book.file), transcript)


def _relative(path: Path, transcript: Path) -> str:
    return Path(os.path.relpath(path.resolve(), transcript.resolve().parent)).as_posix()


def _files(book: Book, source: Source, transcript: Path) -> dict[str, Any]:
    """The keys that name them. Raises if a transcript could not read them as they are read now."""
    if source.is_remote:
        raise InputError("--save needs a file of records, or the book's samples; see `owed audit transcript`")
    paths = {"": source.path} | {table: source.path_of(book, table) for table in tables_of(book)}
    for table, path in paths.items():
        if table and not (path and (is_sample(path) or source.is_read_plainly(book, table))):
            raise InputError(
                f"--save needs {called(table)} in a file that is read with no {setting_of(table)}_* setting"
            )
    if source.path is None:
        paths = {table: path for table, path in paths.items() if path and not is_sample(path)}
    named = {
        table: _relative(path, transcript)
        for table, path in paths.items()
        if path and not (source.data and path == file_in(source.data, file_stem(table) or "records"))
    }
    keys = {
        "data": source.data and _relative(source.data, transcript),
        "records": named.pop("", None),
        "accounts": named.pop(ACCOUNT, None),
        "lookups": named,
    }
    return {key: each for key, each in keys.items() if each}


def opening(
    path: Path, book: Book, at: datetime, name: str, account: str | None, source: Source, settings: Entry
) -> dict[str, Any]:
    """All of a transcript at that path but its turns."""
    return {
        "format": 1,
        "book": book_from(book, path),
        "at": moment(at, book),
        **({"as": name} if name != "me" else {}),
        **({"account": account} if account else {}),
        **_files(book, source, path),
        **({"settings": settings} if settings else {}),
    }


def recorded_turn(turn: Turn, typed: str) -> dict[str, Any]:
    recorded = customer_turn(entry_of(turn), typed)
    if "reads" in recorded and turn.heard.reading:
        recorded["reads"] = _reads_in_full(turn.scene.book, turn.heard.reading)
    recorded["expect"]["text"] = expected_text(() if turn.is_draft else turn.posts)
    return recorded


def expected_text(sent: Iterable[Post]) -> str:
    return without_numbers("\n\n".join(post.text for post in sent))


class Recorder:
    """For `owed chat --save`. The file is whole after each turn."""

    def __init__(
        self,
        path: Path,
        book: Book,
        at: datetime,
        name: str,
        account: str | None,
        source: Source,
        settings: Entry,
    ) -> None:
        self._path, self._book, self._at = path, book, at
        self._turns: list[dict[str, Any]] = []
        self._document = opening(path, book, at, name, account, source, settings) | {"turns": self._turns}

    def add(self, typed: str, turn: Turn | None) -> None:
        """With no turn, the conversation has started afresh."""
        recorded = recorded_turn(turn, typed) if turn else {"customer": NEW}
        # A typist's seconds would only clutter it.
        if turn and (turn.scene.at - self._at).total_seconds() >= 60:
            recorded, self._at = {"at": moment(turn.scene.at, self._book), **recorded}, turn.scene.at
        self._turns.append(recorded)
        save(self._path, dumped(styled(self._document)))
