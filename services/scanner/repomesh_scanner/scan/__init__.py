"""One scan: list the files, read those not seen before, link, and say what changed."""
