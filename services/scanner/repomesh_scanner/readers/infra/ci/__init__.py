"""Pipelines and hooks."""
