"""The MCP server, a thin caller of the public API."""
