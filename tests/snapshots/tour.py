"""Every request of every shipped book, on each sample record, with each answer and each "what if".

`python -m tests.snapshots.tour` writes replies.txt again.
"""

import asyncio
import logging
import re
from datetime import timedelta
from functools import cache
from pathlib import Path

from adapters.logs import configure_logs
from adapters.records import open_records
from adapters.redis.database import memory_database
from policy import load_book
from policy.load.book_file import shipped_books
from tests.customer import NOW, Customer, reads

SNAPSHOT = Path(__file__).with_name("replies.txt")
_NUMBER = re.compile(r"(?<=number is )[\w-]+|(?<=Wniosek )[\w-]+(?= został)")


async def tour():
    """Each conversation is a heading and its (message, reply) pairs. None is shown twice."""
    found, seen = [], set()
    for book in map(load_book, shipped_books()):
        days = (0, 30) if book.reads_clock else (0,)
        for language in book.languages:
            for record in _samples(book).by_reference.values():
                for request, event, day in (
                    (r, e, d) for r in book.requests for e in (None, *book.events) for d in days
                ):
                    async for lines in _talks(book, language, record, request, event, day, ()):
                        new = [each for each in lines if _shape(each[1], record) not in seen]
                        seen.update(_shape(reply, record) for _, reply in lines)
                        if new:
                            found.append((f"{book.name}, {(NOW + timedelta(day)).date()}", lines))
    return found


@cache
def _samples(book):
    return open_records(book, now=NOW)


def _shape(reply, record):
    return re.sub(r"[\d,.]+", "0", reply.replace(record["reference"], ""))


async def _talks(book, language, record, request, event, day, answers):
    async with memory_database() as database:
        me = Customer(database, book, _samples(book), name=record["owners"][0].removeprefix("terminal:"))
        me.now += timedelta(day)
        what_if = f", if {book.events[event].says[language]}" if event else ""
        text = f"{book.requests[request].says[language]}: {record.get('name', record['reference'])}{what_if}?"
        turn = await me.say(text, reads(request, after=[event] if event else [], language=language))
        lines = [(text, turn.text)]
        if turn.violations or (event and not any(each.changes for each in turn.decisions)):
            return
        for answer in answers:
            turn = await me.say(answer)
            lines.append((answer, turn.text))
        question = turn.conversation.agenda.question
        if question and question.kind == "confirm":
            yes = question.options[0].label
            lines.append((yes, _NUMBER.sub("NUMBER", (await me.press(turn, yes)).text)))
    if not question or question.kind not in ("answer", "item"):
        yield lines
        return
    labels = [each.label for each in question.options if each.means in ("answer", "item")]
    for answer in labels or ["0", "2", "9"]:
        async for each in _talks(book, language, record, request, event, day, (*answers, answer)):
            yield each


def as_text(conversations):
    return "\n".join(
        f"# {heading}\n" + "".join(f"> {message}\n{reply}\n" for message, reply in lines)
        for heading, lines in conversations
    )


if __name__ == "__main__":
    configure_logs(logging.ERROR)
    SNAPSHOT.write_text(as_text(asyncio.run(tour())), "utf-8")
