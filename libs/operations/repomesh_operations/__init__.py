"""What users ask and decide. REST, MCP and the CLI all derive from these operations."""
