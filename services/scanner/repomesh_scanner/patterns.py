"""Match the ends of paths against globs, quickly."""

import posixpath
import re
from collections.abc import Callable
from functools import cache


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test for paths that end in one of the patterns. `*` does not cross a slash."""
    names = re.compile("|".join(_regex(posixpath.basename(p)) for p in patterns) or "(?!)")
    whole = re.compile(rf"(?:^|/)(?:{'|'.join(map(_regex, patterns))})\Z")

    def matches(path: str) -> bool:
        return bool(names.fullmatch(path, path.rfind("/") + 1) and whole.search(path))

    return matches


def _regex(pattern: str) -> str:
    return re.escape(pattern).replace(r"\*", "[^/]*")
