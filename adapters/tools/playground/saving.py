"""Saves a rehearsal as a transcript, once a replay of it has passed."""

from itertools import count
from pathlib import Path
from typing import Any

from adapters.tools.playground.rehearsal import Rehearsal
from adapters.tools.playground.script import Script
from adapters.tools.replay.expecting import replayed
from adapters.tools.replay.layout import layout_keys
from adapters.tools.replay.recording import opening, settings_of
from adapters.tools.replay.transcript import parse_transcript
from adapters.tools.replay.writing import dumped, styled
from policy import Book, InputError
from policy.load.book_file import SHELF
from policy.mistakes import quoted


async def save_transcript(rehearsal: Rehearsal) -> Path:
    """Raises `InputError`, which says why it cannot be recorded."""
    script, (person, account), setup = rehearsal.script, rehearsal.customer, rehearsal.setup
    book, source, settings = rehearsal.book, setup.open_book.source, setup.parts.settings
    if not script.turns:
        raise InputError("there is nothing to save until the customer has written")
    if script.obstacle:
        raise InputError(script.obstacle)
    if setup.open_book.status == "broken":
        raise InputError("the book has a mistake, so no replay could open it")
    if not person.startswith("terminal:"):
        raise InputError(f"a transcript's customer is an account or terminal:NAME, and not {quoted(person)}")
    path, name = _free_path(book), person.removeprefix("terminal:")
    keys = settings_of(settings) | (layout_keys(settings) if source.path else {})
    document = opening(path, book, setup.started, name, account, source, keys)
    try:
        # The paths in it lead through its folder.
        path.parent.mkdir(exist_ok=True)
        text = await _replayable(document, script, path, book)
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return path


async def _replayable(document: dict[str, Any], script: Script, path: Path, book: Book) -> str:
    turns, has_changed = [*script.turns], script.books != {book.digest}
    others = [script.otherwise(place) for place in range(len(turns))]
    while True:
        text = dumped(styled(document | {"turns": turns}))
        result = await replayed(parse_transcript(text, path, books=lambda _: book))
        place = next((place for place, (_, differences) in enumerate(result.turns) if differences), None)
        if place is None:
            return text
        if (other := next(others[place], None)) is None:
            played, differences = result.turns[place]
            cause = "the book has changed since, so start afresh: " * has_changed
            turn = f"turn {place + 1}, {quoted(played.cue.text)}"
            raise InputError(f"{cause}a replay would differ at {turn}, where {differences[0].message}")
        turns[place] = other


def _free_path(book: Book) -> Path:
    """Beside the author's own book. A shipped one is part of the installation, and is left alone."""
    assert book.folder
    is_shipped = book.folder.resolve().parent == SHELF.resolve()
    folder, stem = (Path(), book.folder.name) if is_shipped else (book.folder, "chat")
    paths = (folder / "transcripts" / f"{stem}-{number}.yaml" for number in count(1))
    return next(each for each in paths if not (each.exists() or each.is_symlink()))
