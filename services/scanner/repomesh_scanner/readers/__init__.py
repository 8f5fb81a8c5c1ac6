"""Readers of every kind of file that is not source code. `catalog` lists all readers."""
