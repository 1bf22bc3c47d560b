"""Reads `source`. No file is opened here, since a book that is kept in Redis or an archive has no folder."""

from pathlib import PureWindowsPath

from policy.book import Source
from policy.load.document import Node
from policy.load.draft import Draft
from policy.mistakes import quoted


def read_sources(draft: Draft, sources: Node) -> tuple[Source, ...]:
    return tuple(_read_source(draft, each) for each in sources if each["file"] and each["quote"])


def _read_source(draft: Draft, node: Node) -> Source:
    file, quote = node["file"], node["quote"]
    # Windows takes either slash, so a book is read alike on every system.
    path = PureWindowsPath(file.text)
    if path.anchor or ".." in path.parts or not (path.name and file.text.isprintable()):
        message = f"the source {quoted(file.text)} is no file in the book's folder; keep a copy there"
        draft.report.add(file.line, message)
    if not any(map(str.isalnum, quote.text)):
        draft.report.add(quote.line, "the quote has no words; copy some from the file")
    if quote.commented:
        draft.report.warn(
            quote.line, f'the quote ends at "#": {quoted(quote.text)}; quote it if more was meant'
        )
    return Source(path.as_posix(), " ".join(quote.text.split()), quote.line)
