"""Loads the embedding model, and gives what a message means as a reading."""

import asyncio
from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING

import structlog

from adapters.models.local.files import model_files
from adapters.models.local.understanding import Understander
from bot.reading.commands import Drop, Which
from bot.reading.context import Context
from bot.reading.reading import ModelCall, Reading, commands_for
from policy import Book

if TYPE_CHECKING:
    from adapters.models.local.embedding import Embedder

log = structlog.get_logger()


class LocalReader:
    def __init__(self, book: Book, model: str | None) -> None:
        """With no `model`, or one that cannot be loaded, it goes by the book's words and examples alone."""
        self._book = book
        self._model = model
        self._understander = Understander(book)
        self._embedder: Embedder | None = None
        self._loading: Future[None] | None = None

    async def warm(self) -> bool:
        """Loads the model, once. False if there is none."""
        if self._model and not self._loading:
            self._loading = Future()
            self._loading.set_running_or_notify_cancel()
            # Not the loop's own threads, which Ctrl-C would wait for until a download ended.
            Thread(target=self._load, args=(self._model, self._loading), daemon=True).start()
        if self._loading and not self._loading.done():
            await asyncio.wrap_future(self._loading)
        return self._embedder is not None

    async def embedder(self) -> "Embedder | None":
        await self.warm()
        return self._embedder

    def _load(self, model: str, loading: Future[None]) -> None:
        try:
            from adapters.models.local.embedding import Embedder

            embedder = Embedder(*model_files(model))
            self._understander, self._embedder = Understander(self._book, embedder), embedder
        except Exception as error:
            # The tokenizer and the runtime share no kind of error.
            log.error("cannot load OWED_LOCAL_MODEL; reading by keywords", model=model, reason=str(error))
        finally:
            loading.set_result(None)

    async def read(self, text: str, context: Context, calls: list[ModelCall]) -> Reading:
        await self.warm()
        found = self._understander.understand(text, context.topic, context.asking)
        commands = commands_for(
            found.requests,
            found.events,
            found.wait,
            found.say,
            found.signals,
            "noted" if found.refuses_person else found.remark,
        )
        refused = tuple(Drop(Which(each)) for each in found.refused)
        return Reading((*refused, *commands), unsure=found.unsure, language=found.language)
