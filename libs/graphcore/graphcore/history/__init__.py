"""A repository's recent commits and pull requests, kept apart from the graph."""
