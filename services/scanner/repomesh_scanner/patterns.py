"""Match the ends of paths against globs, quickly."""

import posixpath
import re
from collections.abc import Callable
from functools import cache

_ENDING = re.compile(r"\*?[^*]*")


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test for paths that end in one of the patterns. `*` does not cross a slash."""
    # Most need no regular expression, which is slow to compile as well as to try.
    plain = [p for p in patterns if _ENDING.fullmatch(p) and not (p[:1] == "*" and "/" in p)]
    endings = tuple(p[1:] if p[:1] == "*" else f"/{p}" for p in plain)
    others = [pattern for pattern in patterns if pattern not in plain]
    if not others:
        return lambda path: f"/{path}".endswith(endings)
    names = re.compile("|".join(_regex(posixpath.basename(p)) for p in others))
    whole = rf"(?:^|/)(?:{'|'.join(map(_regex, others))})\Z"

    def matches(path: str) -> bool:
        return f"/{path}".endswith(endings) or bool(
            names.fullmatch(path, path.rfind("/") + 1) and re.search(whole, path)
        )

    return matches


def _regex(pattern: str) -> str:
    return re.escape(pattern).replace(r"\*", "[^/]*")
