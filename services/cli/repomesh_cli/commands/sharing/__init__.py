"""Commands that serve the graph, and manage who uses it and what they decide."""
