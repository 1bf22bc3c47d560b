"""`owed mcp`: the gate, as a proxy between an MCP client and an MCP server."""
