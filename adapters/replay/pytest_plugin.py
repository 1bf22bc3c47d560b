"""Collects the files in `transcripts` folders as tests. pytest loads it wherever Owed is installed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

_TURNS = re.compile(rb"^(\xef\xbb\xbf)?turns *:", re.MULTILINE)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Other tools have transcripts too, so a file counts only beside a book, or if it has turns."""
    if file_path.suffix.lower() not in (".yaml", ".yml"):
        return None
    homes = [each.parent for each in file_path.parents if each.name == "transcripts"]
    is_in_a_book = any((each / "book.yaml").exists() for each in homes)
    is_wanted = homes or parent.session.isinitpath(file_path)
    if is_in_a_book or (is_wanted and _TURNS.search(file_path.read_bytes())):
        return TranscriptFile.from_parent(parent, path=file_path)
    return None


class TranscriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Replay.from_parent(self, name="replay")


class Replay(pytest.Item):
    def runtest(self) -> None:
        import asyncio

        from adapters.printing import printable
        from adapters.replay.running import Replayer

        if failures := asyncio.run(Replayer().replay(self.path)).failures:
            pytest.fail(printable("\n".join(failures)), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.path.name
