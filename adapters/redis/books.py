"""Each version of the book, and which of them the bot last ran on."""

from dataclasses import replace
from pathlib import Path

from adapters.redis.codec import fields_of, pack
from adapters.redis.database import Database
from policy import Book, InputError, parse_book


class Books:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def keep(self, book: Book) -> None:
        """Each version once, under its digest, so that a logged decision can be derived again."""
        key = self._database.key("book", book.digest)
        await self._database.redis.set(key, pack({"source": book.source}), nx=True)

    async def get(self, digest: str) -> Book:
        if (stored := await self._database.redis.get(self._database.key("book", digest))) is None:
            raise InputError(f"book {digest} is not stored")
        book = parse_book(fields_of(str(stored))["source"])
        if book.digest != digest:
            raise InputError(f"book {digest} has been altered in Redis, since it no longer has that digest")
        return book

    async def put_in_force(self, book: Book, *, for_terminal: bool) -> None:
        """Apart for the terminal, so that trying a book there does not change the service's."""
        await self.keep(book)
        folder = book.folder and str(book.folder.resolve())
        await self._database.redis.set(
            self._key(for_terminal), pack({"digest": book.digest, "folder": folder})
        )

    async def in_force(self, *, for_terminal: bool) -> Book:
        found = await self._database.redis.mget(self._key(for_terminal), self._key(not for_terminal))
        if (stored := next(filter(None, found), None)) is None:
            raise InputError("no bot has run on this Redis; check OWED_REDIS_URL and OWED_REDIS_PREFIX")
        fields = fields_of(str(stored))
        return replace(await self.get(fields["digest"]), folder=fields["folder"] and Path(fields["folder"]))

    def _key(self, for_terminal: bool) -> str:
        return self._database.key("in-force", "chat" if for_terminal else "serve")
