"""The resolver's reads and writes. Each function runs inside its caller's transaction."""
