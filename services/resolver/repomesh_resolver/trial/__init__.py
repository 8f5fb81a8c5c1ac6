"""Resolve the base and the head of trial scans beside the stored graph, saving nothing."""
