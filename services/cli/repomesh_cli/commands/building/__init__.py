"""Commands that build the graph."""
