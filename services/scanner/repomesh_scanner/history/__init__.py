"""Read a repository's recent history, when a question needs it."""
