"""Ways of reading the stored graph that several operations share."""
