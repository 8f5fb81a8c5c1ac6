"""Named SQL. A module's queries stand in the `.sql` file of the same name."""

import re
from pathlib import Path


def load_queries(module_file: str) -> dict[str, str]:
    """Each query follows a line `-- name: NAME`."""
    text = Path(module_file).with_suffix(".sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))
