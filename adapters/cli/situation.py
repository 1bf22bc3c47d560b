"""How `owed decide` and `owed review` are told a situation: by flags, or by each line of a file."""

import asyncio
import json
from collections.abc import Callable, Coroutine, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from adapters.cli.opening import open_book
from adapters.http.situation import Line, decide_fetching, parse_line
from adapters.printing import complain, warn
from adapters.records.source import Source
from adapters.settings import read_settings
from adapters.tools.explanation import explain
from bot.records import RecordsDown
from policy import Decision, InputError
from policy.language.types import read_time
from policy.mistakes import quoted


class _Down(InputError):
    pass


class Situations:
    def __init__(self, book_name: str, records_path: Path | None, data: Path | None, at: str | None) -> None:
        self.book = open_book(book_name)
        self.settings = read_settings()
        self._now = read_time(at, self.book.conventions) if at else datetime.now(UTC)
        self._source = Source(self.settings, warn, records_path, data=data, now=self._now)
        self._records = self._source.for_book(self.book)
        self._runner = asyncio.Runner()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._source.aclose())

    def decide(self, line: Line) -> Decision:
        return self._run(decide_fetching(self.book, self._records, line, self._now))

    def explained(self, line: Line) -> str:
        """The rows for the next answer are listed if they can be had. The decision needs none of them."""
        try:
            return explain(self._run(decide_fetching(self.book, self._records, line, self._now, explain)))
        except _Down:
            return explain(self.decide(line))

    def _run(self, deciding: Coroutine[Any, Any, Decision]) -> Decision:
        try:
            # `Runner.run` would set a signal handler for each line of a batch.
            return self._runner.get_loop().run_until_complete(deciding)
        except RecordsDown as error:
            raise _Down(f"the record source is down: {error}") from None

    def from_flags(
        self,
        request: str | None,
        record: str | None,
        plan: str,
        say: list[str] | None,
        granted: str,
        account: str | None,
        batch: Path | None,
    ) -> dict[str, Any]:
        if batch is not None and (request or record or plan or say or granted or account):
            raise InputError(
                "with --batch, the request, record, account, plan, answers and grants come from each line"
            )
        if batch is None and request is None:
            raise InputError(f"name a request ({', '.join(self.book.requests)}), or give --batch FILE")
        if malformed := [pair for pair in say or () if "=" not in pair]:
            raise InputError(f"--say takes NAME=VALUE, not {quoted(malformed[0])}")
        line = {"request": request, "record": record, "plan": plan, "granted": granted, "account": account}
        return line | {"say": self._answers(say or ())}

    def _answers(self, pairs: Iterable[str]) -> dict[str, str]:
        """A choice of several rows may be repeated, and one for each row may be given as NAME.ROW=VALUE."""
        questions = self.book.questions.values()
        for_each = {each.name for each in questions if each.rows and each.rows.each}
        several = {each.name for each in questions if each.rows and each.rows.many}
        for_each |= {self.book.questions[name].count_name for name in several}
        answers: dict[str, str] = {}
        for name, _, value in (pair.partition("=") for pair in pairs):
            name = name.strip()
            owners = (each for each in for_each if name.startswith(f"{each}."))
            if owner := next(owners, None):
                name, value = owner, f"{name.removeprefix(f'{owner}.')}:{value}"
            is_more = name in answers and name in for_each | several
            answers[name] = f"{answers[name]},{value}" if is_more else value
        return answers

    def answer_each(self, batch: Path, answer: Callable[[Line], dict[str, Any]]) -> int:
        """The exit status. A bad line gets `{"error": ...}`, so that the lines out match the lines in."""
        status = 0
        for number, text in enumerate(_lines(batch), 1):
            if not text.strip():
                continue
            try:
                result = answer(parse_line(text))
                status = max(status, int(result.get("ok") is False))
            except InputError as error:
                result, status = {"error": f"{batch}:{number}: {error}"}, 2
                complain(result["error"])
            # Whoever writes to standard input may wait for each answer.
            print(json.dumps(result), flush=str(batch) == "-")
        return status


def _lines(batch: Path) -> Iterator[str]:
    try:
        with open(0 if str(batch) == "-" else batch, encoding="utf-8-sig") as file:  # noqa: PTH123
            yield from file
    except OSError as error:
        raise InputError(f"{batch}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{batch}: this is not UTF-8 text; save it again as UTF-8") from None
