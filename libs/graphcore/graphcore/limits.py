"""The limit that every way of listing a repository shares. Each stops as soon as it is passed."""

MAX_FILES = 1_000_000
TOO_MANY_FILES = f"it has more than {MAX_FILES:,} files"
