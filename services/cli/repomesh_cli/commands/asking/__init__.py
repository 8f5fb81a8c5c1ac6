"""Commands that ask about the graph."""
