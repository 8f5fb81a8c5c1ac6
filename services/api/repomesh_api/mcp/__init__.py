"""The MCP server. It is loaded on first use, since the SDK is slow to import."""
