"""The `repomesh` command: the one place that wires services together."""
