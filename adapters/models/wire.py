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
        self._url = URL(str(client.base_url)).joinpath(path).with_query(client.base_url.query.decode())
        headers = client.default_headers | client.auth_headers
        # The rest are unset, or are the client's telemetry.
        self._headers = {
            name: value
            for name, value in headers.items()
            if isinstance(value, str) and "Stainless" not in name
        }
        self._session: aiohttp.ClientSession | None = None

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def post(self, body: object) -> bytes:
        """Once connected, it waits for as long as the caller does."""
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=httpx2.create_ssl_context()),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=_proxy_for(self._url),
            timeout=aiohttp.ClientTimeout(sock_connect=5),
        )
        try:
            # The session's own headers would go to a proxy as well, and the key with them.
            async with self._session.post(self._url, data=to_json(body), headers=self._headers) as response:
                content = await response.read()
        except aiohttp.ClientError as error:
            raise openai.APIConnectionError(request=self._request()) from error
        if response.ok:
            return content
        refusal = httpx2.Response(response.status, headers=response.raw_headers, request=self._request())
        raise openai.APIStatusError(content.decode(errors="replace"), response=refusal, body=None)

    def _request(self) -> httpx2.Request:
        return httpx2.Request("POST", str(self._url))


def _proxy_for(url: URL) -> str | None:
    """aiohttp's `trust_env` would look for it at each call, in a thread."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(f"{url.host}:{url.port}"):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
