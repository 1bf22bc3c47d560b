"""The MCP server behind the proxy, and what each of its failures proves."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp.types import CallToolResult, PaginatedRequestParams, TextContent, Tool

from adapters.reasons import reason_of
from bot.gate import NotDone, NotSent
from policy import InputError

MAX_PAGES = 1000

_AFTER_RUNNING = re.compile(
    r"(Error executing tool [^\s:]+(: )?)+\Z|.*?(Output validation error|Invalid structured content)", re.S
)
"""How the official SDKs report a tool that crashed, or whose result did not fit its output schema."""

Address = str | StdioServerParameters


class UpstreamDown(Exception):
    """Its text names the cause, and not the address, which may hold a secret."""


class Crashed(Exception):
    """The server answered with an error that is not the tool's own, so the tool may have run."""


def address_of(words: Sequence[str], passed: Collection[str] = ()) -> Address:
    """A URL, or a command. Of the environment, a command gets only `passed`, and the likes of PATH."""
    if not words:
        raise InputError("name the MCP server: its URL, or its command after --")
    if re.match(r"https?://", words[0], re.IGNORECASE):
        if words[1:] or passed:
            raise InputError("a server that is named by its URL takes no arguments, and no --pass-env")
        with suppress(httpx2.InvalidURL):
            if httpx2.URL(words[0]).host:
                return words[0]
        raise InputError("the server's URL is not valid; give one like https://tools.example.com/mcp")
    for name in passed:
        if name.upper().startswith("OWED_"):
            raise InputError(f"--pass-env: {name} is Owed's own, and the server never gets it")
        if name not in os.environ:
            raise InputError(f"--pass-env: {name.partition('=')[0]} must name a variable that is set")
    env = {name: os.environ[name] for name in passed}
    return StdioServerParameters(command=words[0], args=[*words[1:]], env=env)


def text_of(result: CallToolResult) -> str:
    return "\n".join(each.text for each in result.content if isinstance(each, TextContent))


def require_success(result: CallToolResult) -> None:
    if result.is_error and _AFTER_RUNNING.match(text_of(result)):
        raise Crashed
    if result.is_error:
        raise NotDone(text_of(result))


class Upstream:
    """It connects when it is first asked for its tools, and again if it finds the connection closed."""

    def __init__(self, address: Address, token: str = "", timeout: float = 30) -> None:
        self._address, self._token, self._timeout = address, token, timeout
        self._client: Client | None = None
        self._holder: asyncio.Task[None] | None = None
        self._connecting = asyncio.Lock()

    async def tools(self) -> dict[str, Tool]:
        """Asked afresh, so it shows too that the server is there."""
        try:
            async with asyncio.timeout(self._timeout):
                client = await self._connected()
                with suppress(ConnectionClosedError, SessionNotFoundError):
                    return await _every_page(client)
                return await _every_page(await self._connected(closed=client))
        except Exception as error:
            raise UpstreamDown(f"The server cannot be used: {_cause(error)}.") from None

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> CallToolResult:
        """Sends it once. Of its errors, only `NotSent` proves that the tool did not run."""
        if self._client is None:
            raise NotSent("The server is not connected, so the call was not sent.")
        try:
            return await self._client.session.call_tool(tool, dict(arguments))
        except MCPError as error:
            if _never_arrived(error):
                raise NotSent(f"The call did not reach the server: {_cause(error)}.") from None
            raise

    async def aclose(self) -> None:
        holder, self._holder, self._client = self._holder, None, None
        if holder:
            holder.cancel()
            await asyncio.wait([holder])

    async def _connected(self, closed: Client | None = None) -> Client:
        async with self._connecting:
            if self._client is None or self._client is closed:
                await self.aclose()
                ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
                self._holder = asyncio.create_task(self._hold(ready))
                self._client = await ready
            return self._client

    async def _hold(self, ready: asyncio.Future[Client]) -> None:
        """A task of its own, since the SDK's client must be closed by the task that opened it."""
        try:
            async with self._open() as client:
                ready.set_result(client)
                await asyncio.Future()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)
        finally:
            if self._holder is asyncio.current_task():
                self._client = None

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Client]:
        if not isinstance(self._address, str):
            async with Client(self._address, cache=None) as client:
                yield client
            return
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        # The gate times each call out.
        timeout = httpx2.Timeout(self._timeout, read=None)
        async with httpx2.AsyncClient(headers=headers, timeout=timeout) as http:
            transport = streamable_http_client(
                self._address, http_client=http, keep_open_on_network_error=True
            )
            async with Client(transport, cache=None) as client:
                yield client


async def _every_page(client: Client) -> dict[str, Tool]:
    tools, cursor = dict[str, Tool](), None
    for _ in range(MAX_PAGES):
        page = await client.session.list_tools(params=PaginatedRequestParams(cursor=cursor))
        tools |= {each.name: each for each in page.tools}
        if (cursor := page.next_cursor) is None:
            return tools
    raise UpstreamDown(f"its list of tools goes on past {MAX_PAGES} pages")


def _never_arrived(error: MCPError) -> bool:
    """A GET that cannot connect proves nothing: it was to resume the answer to a call that had arrived."""
    cause = error.__cause__
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        return cause.request.method == "POST"
    return isinstance(error, SessionNotFoundError)


def _cause(error: BaseException) -> str:
    match error:
        case BaseExceptionGroup():
            return _cause(error.exceptions[0])
        case UpstreamDown():
            return str(error)
        case ConnectionClosedError(__cause__=httpx2.ConnectError() | httpx2.ConnectTimeout()):
            return "no connection could be made to it"
        case ConnectionClosedError():
            return "it closed the connection"
        case SessionNotFoundError():
            return "it has ended the session"
        case MCPError():
            return f"it answered with the error {error.code}, so check its address and its token"
        case FileNotFoundError():
            return "its command was not found"
    return reason_of(error)
