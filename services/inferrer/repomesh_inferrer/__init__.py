"""Opt-in model calls, turned into checked claims."""
