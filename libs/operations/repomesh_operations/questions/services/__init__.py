"""Questions about the links between running services."""
