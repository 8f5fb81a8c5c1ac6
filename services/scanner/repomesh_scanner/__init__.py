"""Bytes to facts. Sees one repository at a time."""
