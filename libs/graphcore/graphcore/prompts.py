"""Make people's and models' text safe to place among other text."""


def flattened(text: str, limit: int) -> str:
    """One line of at most `limit` characters, with nothing invisible in it."""
    visible = "".join(c if c.isprintable() else " " for c in text)
    line = " ".join(visible.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
