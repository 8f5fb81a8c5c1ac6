"""Buses that no library names the channels of: those keyed by type, and home-made ones."""
