"""Why a request is refused, and why a post could not be stored."""

from collections.abc import Iterator
from contextlib import contextmanager

from redis.exceptions import RedisError

from adapters.reasons import reason_of
from bot.ports import SendLater


class Refused(Exception):
    """The page chooses its own words by the `status`. `after` is the seconds to wait before trying again."""

    def __init__(self, status: int, reason: str, after: int | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.after = after


@contextmanager
def calling_redis() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise SendLater(f"Redis could not be used ({reason_of(error)})") from None
