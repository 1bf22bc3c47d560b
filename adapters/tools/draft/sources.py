"""Whether the files that a book quotes still say so."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from adapters.tools.draft.prose import Prose, read_prose
from policy import Book, InputError
from policy.book import Rule, Source
from policy.mistakes import quoted


class Changed(NamedTuple):
    rule: str
    message: str
    line: int


def citations(book: Book) -> list[tuple[Rule, Source]]:
    return [(rule, source) for rule in (*book.rules, *book.statements.values()) for source in rule.sources]


def changed_sources(book: Book) -> Iterator[Changed]:
    """A book that has no folder has no files to compare."""
    if (folder := book.folder) is None:
        return
    opened = cache(lambda file: _open(folder, file))
    for rule_id, source in dict.fromkeys((rule.id, source) for rule, source in citations(book)):
        prose = opened(source.file)
        message = (
            f"the source of {rule_id} cannot be read: {prose}"
            if isinstance(prose, InputError)
            else misquoted(rule_id, source, prose)
        )
        if message:
            yield Changed(rule_id, message, source.line)


def misquoted(rule_id: str, source: Source, prose: Prose) -> str | None:
    if prose.places_of(source.quote):
        return None
    nearest = prose.nearest(source.quote)
    hint = f'; it says "{nearest.text}"' if nearest else ""
    return f"{rule_id} quotes {quoted(source.quote)}, which {source.file} does not say{hint}"


def _open(folder: Path, file: str) -> Prose | InputError:
    path = folder / file
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            return InputError(f"{path}: it links to a file outside the book's folder; keep a copy there")
        return read_prose(path)
    except InputError as error:
        return error
    except RuntimeError:
        return InputError(f"{path}: it links to itself")
