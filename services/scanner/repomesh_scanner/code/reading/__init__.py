"""One file's bytes to its definitions, imports and name expressions."""
