"""One POST on behalf of an openai client: with its address, headers and errors, but not its request layers.

Those build the same request anew for each call, and took a quarter of a warm turn's time.
"""

from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
import openai
from pydantic_core import to_json
from yarl import URL


class Wire:
    def __init__(self, client: openai.AsyncOpenAI, path: str) -> None:
        self._url = url = URL(str(client.base_url)).joinpath(path)
        headers = client.default_headers | client.auth_headers
        # The rest are unset, or are the client's telemetry.
        self._headers = {
            name: value
            for name, value in headers.items()
            if isinstance(value, str) and "Stainless" not in name
        }
        # aiohttp's `trust_env` would look for a proxy at each call, in a thread.
        self._proxy = None if proxy_bypass(url.host or "") else getproxies().get(url.scheme)
        self._session: aiohttp.ClientSession | None = None

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def post(self, body: object) -> bytes:
        """Once connected, it waits for as long as the caller does."""
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=httpx2.create_ssl_context()),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=self._headers,
            proxy=self._proxy,
            timeout=aiohttp.ClientTimeout(sock_connect=5),
        )
        try:
            async with self._session.post(self._url, data=to_json(body)) as response:
                content = await response.read()
        except aiohttp.ClientError as error:
            raise openai.APIConnectionError(request=self._request()) from error
        if response.ok:
            return content
        refusal = httpx2.Response(response.status, headers=response.raw_headers, request=self._request())
        raise openai.APIStatusError(content.decode(errors="replace"), response=refusal, body=None)

    def _request(self) -> httpx2.Request:
        return httpx2.Request("POST", str(self._url))
