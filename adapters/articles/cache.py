"""Indexes on disk, each named for all that it was built from. One that cannot be read is built again."""

import hashlib
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import BadZipFile

import numpy as np
import structlog

from adapters.articles.index import Index, Vectors
from adapters.articles.words import WordIndex

FORMAT = 1
"""Changes with the way that an index is built."""
KEPT = 16

_UNREADABLE = (OSError, ValueError, KeyError, EOFError, BadZipFile)

log = structlog.get_logger()


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "owed" / "articles"  # noqa: PTH111


class IndexCache:
    def __init__(self, folder: Path, model: bytes, language: str) -> None:
        """`model` is whatever tells one embedding model from another."""
        self._folder = folder
        self._kind = _hash(f"{FORMAT} {language} ".encode() + model)

    def get(self, digests: Sequence[str]) -> Index | None:
        path = self._path(digests)
        with suppress(*_UNREADABLE), path.open("rb") as file, np.load(file) as stored:
            words = WordIndex(*(stored[each.name] for each in fields(WordIndex)))
            index = Index(stored["digests"], words, stored.get("vectors"))
            with suppress(OSError):
                path.touch()
            return index
        return None

    def vectors(self, digests: Collection[str]) -> dict[str, Vectors]:
        """Those that any index of this model has."""
        wanted, found = {*digests}, dict[str, Vectors]()
        for path in self._folder.glob(f"{self._kind}-*.npz"):
            with suppress(*_UNREADABLE), path.open("rb") as file, np.load(file) as stored:
                places = {each: at for at, each in enumerate(stored["digests"].tolist()) if each in wanted}
                if places:
                    found.update(zip(places, stored["vectors"][[*places.values()]], strict=True))
                    wanted -= places.keys()
        return found

    def put(self, index: Index) -> None:
        arrays: dict[str, Any] = {each.name: getattr(index.words, each.name) for each in fields(WordIndex)}
        arrays |= {"digests": index.digests} | ({} if index.vectors is None else {"vectors": index.vectors})
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # Another worker may be reading it.
            with NamedTemporaryFile(dir=self._folder, suffix=".part", delete=False) as file:
                np.savez(file, **arrays)
            Path(file.name).replace(self._path(index.digests.tolist()))
        except OSError as error:
            log.warning("cannot keep the articles' index", folder=str(self._folder), reason=error.strerror)
        with suppress(OSError):
            for old in sorted(self._folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
                old.unlink()

    def _path(self, digests: Sequence[str]) -> Path:
        return self._folder / f"{self._kind}-{_hash(' '.join(digests).encode())}.npz"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
