"""Repositories that are on a git host, read through its API or through a private mirror."""
