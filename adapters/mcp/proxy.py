"""The MCP server that the client sees. It has tools alone, so no resource or prompt gets past the book."""

from importlib.metadata import version
from typing import Any

import anyio
import structlog
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.types import (
    INTERNAL_ERROR,
    CallToolRequestParams,
    CallToolResult,
    InputRequiredResult,
    ListToolsResult,
    PaginatedRequestParams,
    TextContent,
    Tool,
)

from adapters.mcp.additions import SAY, WHAT_IS_OWED, what_is_owed, with_say
from adapters.mcp.arguments import misfit, read_arguments
from adapters.mcp.confirmation import Confirmations, InputRequired, can_be_asked
from adapters.mcp.tokens import signed_in_account
from adapters.mcp.upstream import Upstream, UpstreamDown, require_success
from bot.gate import Call, Gate, Report
from policy import InputError

REPORT = "owed/report"
"""In a result's `_meta`: what the gate decided, and what became of the call."""

log = structlog.get_logger()


class Proxy:
    def __init__(self, gate: Gate, upstream: Upstream, account: str | None = None) -> None:
        """With no `account`, each request's token names one."""
        self.gate = gate
        self._upstream, self._account = upstream, account
        self._last_listed: dict[str, Tool] | None = None
        self._confirmations = Confirmations()
        self.server: Server = Server(
            "owed",
            version=version("owed"),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            # Or the SDK would list the tools for each call, to check headers that nothing here reads.
            get_tool_input_schema=lambda _: None,
        )
        self.server.middleware.append(self._confirmations.boundary)

    async def _list_tools(
        self, _: ServerRequestContext, __: PaginatedRequestParams | None
    ) -> ListToolsResult:
        try:
            self._last_listed = await self._upstream.tools()
        except UpstreamDown as error:
            if self._last_listed is None:
                raise MCPError(INTERNAL_ERROR, str(error)) from None
        gate, book = self.gate, self.gate.book
        passed = {
            name: each if gate.watch_only else with_say(book, each)
            for name, each in self._last_listed.items()
            if _passes(gate, name)
        }
        return ListToolsResult(tools=[*(passed | {WHAT_IS_OWED: what_is_owed(book)}).values()])

    async def _call_tool(
        self, context: ServerRequestContext, params: CallToolRequestParams
    ) -> CallToolResult | InputRequiredResult:
        # A new book may come into force in the middle of the call.
        gate = self.gate
        try:
            call = _call_of(params, self._account or signed_in_account())
            if call.tool == WHAT_IS_OWED:
                return await _what_is_owed(gate, call)
            if _passes(gate, call.tool):
                await self._check(gate, params)
            return await self._run(gate, call, context, params)
        except InputRequired as asked:
            return asked.result
        except InputError as error:
            log.info("mcp.denied", cause="the arguments")
            return _denied(f"The arguments cannot be used: {error}.")
        except UpstreamDown as error:
            log.warning("mcp.denied", cause=str(error))
            return _denied(str(error))

    async def _check(self, gate: Gate, params: CallToolRequestParams) -> None:
        """Before the gate, so that a call to a dead server is never a commitment."""
        if not (tool := (await self._upstream.tools()).get(params.name)):
            raise UpstreamDown("The server has no such tool.")
        if fault := misfit(tool, _for_server(params)):
            if not gate.watch_only:
                raise InputError(fault)
            log.warning("mcp.would_deny", tool=tool.name, cause="the arguments do not fit the schema")

    async def _run(
        self, gate: Gate, call: Call, context: ServerRequestContext, params: CallToolRequestParams
    ) -> CallToolResult:
        answer: CallToolResult | None = None

        async def execute() -> None:
            nonlocal answer
            answer = await self._upstream.call(call.tool, _for_server(params))
            require_success(answer)

        async def confirm(text: str) -> bool:
            scope.shield = False
            if is_confirmed := await self._confirmations.ask(context, params, text):
                # The server may have gone while the customer thought.
                await self._upstream.tools()
            scope.shield = True
            return is_confirmed

        # A client that leaves can drop a question, but not a call whose outcome the ledger waits for.
        with anyio.CancelScope(shield=True) as scope:
            report = await gate.run(call, execute, confirm if can_be_asked(context) else None)
        return _result_of(report, answer)


def _passes(gate: Gate, tool: str) -> bool:
    return gate.watch_only or tool in gate.book.tools


def _call_of(params: CallToolRequestParams, account: str | None) -> Call:
    arguments = read_arguments(params.arguments or {})
    said = arguments.pop(SAY, None) or {}
    if not isinstance(said, dict):
        raise InputError(f"{SAY} must be an object")
    return Call(params.name, arguments, account, said)


def _for_server(params: CallToolRequestParams) -> dict[str, Any]:
    return {name: each for name, each in (params.arguments or {}).items() if name != SAY}


async def _what_is_owed(gate: Gate, call: Call) -> CallToolResult:
    asked = call.arguments
    if fault := misfit(what_is_owed(gate.book), asked):
        raise InputError(fault)
    text = await gate.what_is_owed(asked["request"], asked.get("record"), call.account, call.say)
    return CallToolResult(content=[TextContent(text=text)])


def _result_of(report: Report[None], answer: CallToolResult | None) -> CallToolResult:
    """All but the tool's own success is an error, so that no model takes it for done."""
    if answer is None or (report.status == "in_doubt" and report.commitment):
        answer = CallToolResult(content=[TextContent(text=report.text)], is_error=True)
    decided = report.authorization.as_json()
    ours = {"status": report.status, "decision": decided["decision"], "rules": decided["rules"]}
    return answer.model_copy(update={"meta": {**(answer.meta or {}), REPORT: ours}})


def _denied(reason: str) -> CallToolResult:
    ours = {"status": "stopped", "decision": "deny", "rules": []}
    return CallToolResult(
        content=[TextContent(text=f"{reason} Nothing was done.")], is_error=True, _meta={REPORT: ours}
    )
