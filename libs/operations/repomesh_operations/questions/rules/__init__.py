"""Rules on which teams and repositories may depend on which."""
