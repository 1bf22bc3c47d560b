"""Records from a company's HTTP service."""

import asyncio
import math
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from aiohttp import ClientError, ClientResponse, ClientSession
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_random_exponential
from yarl import URL

from adapters.bodies import limited
from adapters.certificates import tls_context
from adapters.json_input import read_json
from adapters.reasons import reason_of
from adapters.records.mapping.columns import at_path
from adapters.records.mapping.envelope import Paging, around, exceeds, is_error, says_no_route
from adapters.records.mapping.mapper import Mapper
from adapters.records.remote.keys import KnownKeys
from adapters.records.remote.records import MAX_ROWS, RECORD_KEYS, NotFound, Refused
from adapters.records.rows import Row
from adapters.retry_after import retry_after
from bot.records import RecordsDown
from policy import InputError
from policy.mistakes import quoted

MAX_BYTES = 2**20
MAX_PAGES = 100
PAGING_SECONDS = 15
"""For all the pages after the first."""
MAX_WAIT = 5
"""The seconds for which one question waits on `Retry-After`."""
MAX_REST = 3600
"""A longer `Retry-After` counts as this, so that one wrong header does not last until a restart."""

_BIGGER_PAGES = "Ask for larger pages in OWED_RECORDS, or have it send Link: rel=next"


class _Passing(RecordsDown):
    """Another attempt may do better."""


class _Crashed(_Passing, Refused):
    """500, which is also how a careless service answers a key that it cannot parse."""


class _Page(NamedTuple):
    document: Any
    next_url: str | None
    headers: Mapping[str, str]


class Service:
    """No failure quotes the URL or the header, either of which may hold a secret."""

    def __init__(
        self,
        url: str,
        header: str,
        timeout: float,
        retries: int,
        known: KnownKeys,
        path: str,
        proxy: str | None,
        keys: Sequence[str] = RECORD_KEYS,
    ) -> None:
        """`path` leads to the records within an answer. It is empty if they are the whole of it.

        The URL must have a slot for one of the `keys`, if there are any.
        """
        slots = [each for each in (*RECORD_KEYS, "account", "key") if f"{{{each}}}" in url]
        if not keys and slots:
            raise InputError(f'OWED_RECORDS: the lookup has no "by", so its URL cannot have {{{slots[0]}}}')
        if keys and (len(slots) != 1 or slots[0] not in keys):
            wanted = "either " * (len(keys) > 1) + " or ".join(f"{{{each}}}" for each in keys)
            raise InputError(f"OWED_RECORDS: a URL needs {wanted} in it")
        found = re.fullmatch(r"([\w-]+) *: *([ -~]+)", header, re.ASCII)
        if header and not found:
            raise InputError('OWED_RECORDS_HEADER must be like "Authorization: Bearer TOKEN"')
        self.key = next(iter(slots), "")
        self.known = known
        self._url, self._timeout, self._retries, self._path = url, timeout, retries, path
        self._headers = {"Accept": "application/json"} | ({found[1]: found[2]} if found else {})
        self._proxy, self._tls = proxy, tls_context()
        self._session: ClientSession | None = None
        self._rests_until = 0.0

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def ask(self, value: str, mapper: Mapper) -> list[Row]:
        if self.key and not value.strip("."):
            # As a part of a path, it would name another.
            return []
        url = self._url.replace(f"{{{self.key}}}", quote(value, safe=""))
        waits_until = time.monotonic() + MAX_WAIT
        first = await self._page(url, waits_until)
        try:
            async with asyncio.timeout(PAGING_SECONDS):
                entries = await self._entries(url, first, mapper, waits_until)
        except TimeoutError:
            raise RecordsDown(f"its pages took more than {PAGING_SECONDS} seconds") from None
        return [Row(0, each) for each in entries]

    async def _entries(self, url: str, page: _Page, mapper: Mapper, waits_until: float) -> list[Any]:
        """Those of every page, or `RecordsDown`: a part of a list would be decided on as if it were all."""
        entries, asked, path = list[Any](), {url}, self._path
        while True:
            found = mapper.rows_in(page.document)
            if path and not found and is_error(page.document, path):
                raise Refused(
                    f"its answer is an error, or lacks {quoted(path)}, the records in OWED_RECORDS_MAP"
                )
            entries += found
            is_list = isinstance(at_path(page.document, path) if path else page.document, list)
            paging = Paging(around(page.document, path) if path and is_list else [])
            following = page.next_url or paging.next_url
            if not following and is_list and _has_more(page, paging, len(entries), len(asked)):
                raise RecordsDown(
                    f"its answer is one page of several, with no link to the next. {_BIGGER_PAGES}"
                )
            if not following or len(entries) > MAX_ROWS:
                return entries
            if (url := _on_same_origin(url, following)) in asked:
                raise RecordsDown("its pages go round in a circle")
            if len(asked) == MAX_PAGES:
                raise RecordsDown(f"it has more than {MAX_PAGES} pages. Ask for larger ones in OWED_RECORDS")
            asked.add(url)
            try:
                page = await self._page(url, waits_until)
            except (NotFound, Refused) as error:
                raise RecordsDown(f"on a later page, {error}") from None

    async def _page(self, url: str, waits_until: float) -> _Page:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_Passing),
            stop=stop_after_attempt(self._retries + 1),
            wait=wait_random_exponential(0.1),
            reraise=True,
        )
        return await retrying(self._get, url, waits_until)

    async def _get(self, url: str, waits_until: float) -> _Page:
        while (rest := self._rests_until - time.monotonic()) > 0:
            if self._rests_until > waits_until:
                raise RecordsDown(
                    f"it has asked for no requests for another {math.ceil(rest)} s (Retry-After)"
                )
            await asyncio.sleep(rest)
        self._session = self._session or ClientSession(proxy=self._proxy)
        try:
            # A redirect could take the header to another host, and a session's own are sent to the proxy.
            async with (
                asyncio.timeout(self._timeout),
                self._session.get(
                    url, headers=self._headers, ssl=self._tls, allow_redirects=False
                ) as response,
            ):
                if response.status != 200:
                    raise await self._failure(response)
                body = await limited(response, MAX_BYTES, RecordsDown("its answer is larger than 1 MiB"))
        except (ClientError, OSError) as error:
            raise _Passing(f"it could not be reached ({reason_of(error)})") from None
        try:
            document = read_json(body, allow_nan=True)
        except ValueError:
            raise Refused("its answer is not JSON") from None
        return _Page(document, _next_link(response), response.headers)

    async def _failure(self, response: ClientResponse) -> RecordsDown:
        status, said = response.status, f"it answered {response.status}"
        if status in (404, 410):
            if "html" in response.content_type:
                return NotFound(f"{said} with a web page", is_web_page=True)
            body = await limited(response, MAX_BYTES, NotFound(said))
            if says_no_route(body.decode(errors="replace")):
                return NotFound(f"{said}, and says that it has no such route", is_no_route=True)
            return NotFound(said)
        if (rest := retry_after(response.headers)) is not None:
            self._rests_until = max(self._rests_until, time.monotonic() + min(rest, MAX_REST))
            return _Passing(said)
        if status == 500:
            return _Crashed(said)
        return _Passing(said) if status in (408, 429) or status > 500 else Refused(said)


def _next_link(response: ClientResponse) -> str | None:
    try:
        links = response.links.items()
    except ValueError:
        raise RecordsDown("its Link header cannot be read") from None
    return next((str(link["url"]) for rel, link in links if "next" in rel.lower().split()), None)


def _on_same_origin(url: str, link: str) -> str:
    """The header holds a secret, so it goes nowhere else."""
    try:
        here = URL(url)
        there = here.join(URL(link))
    except ValueError:
        raise RecordsDown("its link to the next page cannot be read") from None
    if (there.scheme, there.host, there.port) != (here.scheme, here.host, here.port):
        raise RecordsDown("its next page is at another scheme, host or port than OWED_RECORDS")
    return str(there.with_user(here.user).with_password(here.password))


def _has_more(page: _Page, paging: Paging, entries: int, pages: int) -> bool:
    headers = page.headers
    return (
        paging.more_after(entries, pages)
        or any(exceeds(headers.get(each), entries) for each in ("X-Total-Count", "X-WP-Total"))
        or any(exceeds(headers.get(each), pages) for each in ("X-Total-Pages", "X-WP-TotalPages"))
    )
