"""`approvals.yaml`, beside the book: who approved or rejected which passage."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path

import structlog
import yaml
from pydantic import TypeAdapter, ValidationError

from guard.passage import Passage
from guard.promises.approval import Ruling, approvals_of, text_digest
from policy import Book, InputError
from policy.load.document import read_text
from policy.mistakes import Report, unknown

FILE = "approvals.yaml"
MAX_BYTES = 16 * 1024 * 1024

_HEADER = "# Written by `owed articles approve` and `reject`. Keep it in git, with the book.\n"
_KEYS = [each.name for each in fields(Ruling)]
_RULING = TypeAdapter(Ruling)

log = structlog.get_logger()


def quotable(book: Book, passages: Iterable[Passage]) -> tuple[Passage, ...]:
    """Those that the bot may quote (G12). It gets passages in no other way."""
    passages = tuple(passages)
    try:
        rulings = read_rulings(book)
    except InputError as error:
        log.error("approvals cannot be read, so no passage that needs one is quoted", error=str(error))
        rulings, passages = [], _never_ruled_on(book, passages)
    return tuple(each.passage for each in approvals_of(book, passages, rulings) if each.is_quotable)


def approvals_file(book: Book) -> Path | None:
    return book.folder and book.folder / FILE


def _never_ruled_on(book: Book, passages: Sequence[Passage]) -> tuple[Passage, ...]:
    """Any article that a broken file mentions may have been rejected in it."""
    path = approvals_file(book)
    try:
        # Without its zeros, UTF-16 is near enough to UTF-8.
        remains = path.read_bytes().replace(b"\0", b"").decode(errors="replace") if path else ""
    except OSError:
        return ()
    words = {each.strip("'\",") for each in remains.split()}
    files = {name for name in {each.file for each in passages} if name in remains}
    return tuple(
        each
        for each in passages
        if each.file not in files and words.isdisjoint((each.digest, text_digest(each)))
    )


def read_rulings(book: Book) -> list[Ruling]:
    """An `InputError` names the line that cannot be used."""
    path = approvals_file(book)
    if path is None or not (path.exists() or path.is_symlink()):
        return []
    source, report = read_text(path, MAX_BYTES), Report(str(path))
    for number, line in enumerate(source.split("\n"), 1):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise report.fatal(
                number, "a merge is unfinished; keep both sides' entries, and delete git's marks"
            )
    try:
        root = yaml.compose(source, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        raise report.fatal(mark.line + 1 if mark else 1, f"not valid YAML ({problem})") from None
    if root is not None and not isinstance(root, yaml.SequenceNode):
        raise report.fatal(root.start_mark.line + 1, 'expected a list, with "- file:" before each entry')
    return [_ruling(each, report) for each in (root.value if root else ())]


def _ruling(entry: yaml.Node, report: Report) -> Ruling:
    line = entry.start_mark.line + 1
    if not isinstance(entry, yaml.MappingNode):
        raise report.fatal(line, f"an entry has {', '.join(_KEYS[:6])}")
    given: dict[str, object] = {}
    for key, value in entry.value:
        name = str(key.value)
        if name not in _KEYS or name in given:
            problem = f'"{name}" is given twice' if name in given else unknown("key", name, _KEYS)
            raise report.fatal(key.start_mark.line + 1, problem)
        given[name] = _value(value)
    try:
        return _RULING.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise report.fatal(line, f'"{first["loc"][0]}" in this entry: {first["msg"].lower()}') from None


def _value(node: yaml.Node) -> object:
    """Nothing lies deeper than this, and what does is left for pydantic to refuse."""
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): each.value for key, each in node.value}
    return [each.value for each in node.value] if isinstance(node, yaml.SequenceNode) else node.value


def write_rulings(book: Book, rulings: Iterable[Ruling]) -> None:
    """In the articles' order and a blank line apart, so that git merges rulings on different passages."""
    path = approvals_file(book)
    assert path
    entries = (
        yaml.dump(
            [
                {
                    key: each
                    for key, each in _RULING.dump_python(ruling, mode="json").items()
                    if each or key in _KEYS[:6]
                }
            ],
            Dumper=yaml.CSafeDumper,
            sort_keys=False,
            allow_unicode=True,
            width=10_000,
        )
        for ruling in sorted(rulings, key=lambda each: (each.file, each.heading, each.passage))
    )
    draft = path.with_name(f".{FILE}.new")
    try:
        newline = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
        draft.write_text("\n".join([_HEADER, *entries]), encoding="utf-8", newline=newline)
        # A bot that is serving never sees half of it.
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
