"""What people wrote. It is stored apart from the log, so that it can expire while the decisions stay."""

from collections.abc import Sequence
from typing import Any

from adapters.redis.codec import unpack
from adapters.redis.database import Database
from bot.change import Words
from bot.typed_apart import restored


async def with_words(
    database: Database, entries: Sequence[dict[str, Any]], ids: Sequence[str]
) -> list[dict[str, Any]]:
    """Each log entry with its typed text, `files` and `words`: None if they are gone, or were never kept."""
    stored = await database.redis.mget([database.key("words", each) for each in ids]) if ids else []
    words = (unpack(Words, str(each)) if each else Words(None) for each in stored)
    return [
        restored(entry, each.typed) | {"words": each.text, "files": each.files}
        for entry, each in zip(entries, words, strict=True)
    ]
