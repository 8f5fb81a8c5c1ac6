"""Organisations, teams and repositories."""
