"""Edits to the labelled workspaces, half of them breaking, and what `check` makes of each."""
