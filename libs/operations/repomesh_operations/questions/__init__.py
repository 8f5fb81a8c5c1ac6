"""Questions about the graph."""
