"""Takes one conversation out of the log, writes it as a transcript, and replays that."""

from contextlib import suppress
from pathlib import Path

from adapters.redis.books import Books
from adapters.redis.cases import Cases
from adapters.redis.database import Database
from adapters.redis.log import Entry
from adapters.tools.audit.freezing import frozen
from adapters.tools.audit.history import Query, Stored, references_in
from adapters.tools.replay.expecting import Result
from adapters.tools.replay.finding import homes_of
from adapters.tools.replay.recording import book_from
from adapters.tools.replay.running import Replayer
from adapters.tools.replay.transcript import MAX_TURNS
from adapters.tools.replay.writing import dumped, save, styled
from bot.commitments.commitment import description
from bot.desk.actions import Subject
from bot.desk.entries import commitments_in
from bot.messages import has_chat
from policy import Book, InputError, load_book
from policy.load.book_file import shipped_books


async def extract(
    database: Database, case: str | None, query: Query, path: Path, *, with_words: bool = False
) -> Result:
    stored, cases = Stored(database), Cases(database)
    if case:
        number = str((await cases.case(case.strip())).number)
        entries = [
            each for each in await cases.entries(Subject("case", number)) if "id" in each and query.fits(each)
        ]
    else:
        entries = await stored.with_words([each async for each in stored.entries(query)])
    if not all(has_chat(each["conversation"]) for each in entries):
        raise InputError("this customer came through the gate, and a transcript cannot hold tool calls")
    if not (digests := [each["book"] for each in entries if "book" in each]):
        raise InputError("the log has no turn that fits")
    if len(entries) > MAX_TURNS:
        raise InputError(f"it has more than {MAX_TURNS:,} entries; narrow it with --since and --until")
    book = await stored.book(digests[-1])
    document = frozen(entries, await _earlier(entries, cases), book, with_words=with_words)
    has_articles = any("found" in each for each in entries)
    _write(document, book, path, await _folder_in_force(database) if has_articles else None)
    return await Replayer().replay(path)


async def _folder_in_force(database: Database) -> Path | None:
    """Redis keeps a book's text, and not its articles."""
    with suppress(InputError):
        return (await Books(database).in_force(for_terminal=False)).folder
    return None


async def _earlier(entries: list[Entry], cases: Cases) -> list[Entry]:
    """Each commitment on their records that they did not make, as it stood when they first met it."""
    made = {
        each["number"]
        for entry in entries
        for each in commitments_in(entry)
        if entry.get("action", "grant") == "grant"
    }
    first, last = (_position(each["id"]) for each in (entries[0], entries[-1]))
    found = {}
    for reference in dict.fromkeys(each for entry in entries for each in references_in(entry)):
        for commitment in await cases.commitments_on(reference):
            states = [
                (_position(entry["id"]), each)
                for entry in await cases.entries(Subject("commitment", commitment.number))
                for each in commitments_in(entry)
                if each["number"] == commitment.number
            ] or [((0, 0), description(commitment))]
            if commitment.number not in made and states[0][0] < last:
                found[commitment.number] = ([each for at, each in states if at < first] or [states[0][1]])[-1]
    return [*found.values()]


def _position(entry_id: str) -> tuple[int, ...]:
    return tuple(map(int, entry_id.split("-")))


def _write(document: dict[str, object], book: Book, path: Path, with_articles: Path | None) -> None:
    """With the book as it was, unless that is the one whose folder it goes into, or a shipped one."""
    if path.exists():
        raise InputError(f"{path} exists already; nothing was written")
    if any(_is(book, home) for home in homes_of(path)):
        named = {}
    elif with_articles and _is(book, with_articles):
        named = {"book": book_from(load_book(with_articles), path)}
    elif book.name in shipped_books() and _is(book, book.name):
        named = {"book": book.name}
    else:
        # Not as .yaml, which would be taken for a transcript.
        named = {"book": f"{book.digest[:12]}.book"}
        save(path.with_name(named["book"]), book.source)
    save(path, dumped(styled({"format": 1, **named, **document})))


def _is(book: Book, name: str | Path) -> bool:
    with suppress(InputError):
        return load_book(name).digest == book.digest
    return False
