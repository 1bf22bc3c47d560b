"""What each platform's `Board` shares: its limits, and the fetching of a file."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from aiohttp import ClientError, ClientResponse, ClientSession, ClientTimeout
from yarl import URL

from adapters.bodies import limited
from adapters.certificates import tls_context
from adapters.reasons import reason_of
from adapters.text import clean
from bot.messages import MAX_FILE, Attachment
from bot.ports import SendLater, Undeliverable

FILE_SECONDS = 60
"""For one file to be fetched or uploaded, which takes longer than any other call."""
CLOCK_SKEW = timedelta(minutes=1)
"""Allowed between our clock and a platform's, when its history is searched for a post."""
_TOO_LARGE = f"it is larger than {MAX_FILE // 2**20} MiB"


def cleaned(files: Iterable[Attachment]) -> list[Attachment]:
    """An agent's, which do not come in by the inbox."""
    return [replace(each, name=clean(each.name), url=clean(each.url)) for each in files]


async def fetch(file: Attachment, origins: set[URL], headers: dict[str, str], proxy: str | None) -> bytes:
    """From the platform's own servers alone, since a file's address can be of its sender's choosing."""
    try:
        if URL(file.url).origin() not in origins:
            raise ValueError
    except ValueError:
        raise Undeliverable("it is kept outside the platform") from None
    if file.size > MAX_FILE:
        raise Undeliverable(_TOO_LARGE)
    try:
        async with (
            ClientSession(timeout=ClientTimeout(FILE_SECONDS)) as session,
            session.get(
                file.url, headers=headers, proxy=proxy, ssl=tls_context(), allow_redirects=False
            ) as response,
        ):
            return await _body(response)
    except (ClientError, OSError) as error:
        raise SendLater(f"it could not be fetched ({reason_of(error)})") from None


async def _body(response: ClientResponse) -> bytes:
    if response.status != 200:
        failure = SendLater if response.status == 429 or response.status >= 500 else Undeliverable
        raise failure(f"the platform answered {response.status}")
    return await limited(response, MAX_FILE, Undeliverable(_TOO_LARGE))
