"""Scan the base and the head of a change, and save nothing."""
