"""The whole graph, for other tools."""
