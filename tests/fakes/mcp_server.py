"""An MCP server on loopback, on the SDK's low-level server. It lists one tool a page."""

import asyncio
import socket
from contextlib import nullcontext

import uvicorn
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, TextContent, Tool

TEXT = {"type": "string"}


def tool(name, **properties):
    return Tool(
        name=name, input_schema={"type": "object", "properties": properties, "required": [*properties]}
    )


def said(text, **more):
    return CallToolResult(content=[TextContent(text=text)], **more)


class FakeMcpServer:
    def __init__(self):
        parts = dict.fromkeys(["address1", "address2", "city", "state", "country", "zip"], TEXT)
        self.tools = [
            tool("issue_voucher", amount={"type": "number"}),
            tool("get_order_details", order_id=TEXT),
            tool("cancel_pending_order", order_id=TEXT, reason=TEXT),
            tool("modify_pending_order_address", order_id=TEXT, **parts),
        ]
        self.calls, self.headers = [], []
        self.answer = self.done
        self.port = 0

    async def done(self):
        return said("done")

    async def __aenter__(self):
        server = Server("shop", on_list_tools=self._list, on_call_tool=self._call)
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/mcp"
        self._http = uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_config=None))
        self._http.capture_signals = nullcontext
        self._serving = asyncio.create_task(self._http.serve([listener]))
        return self

    async def __aexit__(self, *error):
        self.drop_connections()
        self._http.should_exit = True
        await self._serving

    def drop_connections(self):
        for each in [*self._http.server_state.connections]:
            each.transport.abort()

    async def _list(self, context, params):
        page = int((params and params.cursor) or 0)
        self.headers.append(context.request.headers)
        more = str(page + 1) if page + 1 < len(self.tools) else None
        return ListToolsResult(tools=[self.tools[page]], next_cursor=more)

    async def _call(self, context, params):
        self.calls.append((params.name, params.arguments))
        return await self.answer()
