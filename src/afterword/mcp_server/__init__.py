"""The MCP server: tools for assistants, on top of the HTTP API."""
