"""Match the ends of paths against globs, quickly."""

import posixpath
import re
from collections.abc import Callable
from functools import cache

from repomesh_scanner.regexes import regex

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
    whole = regex(rf"/(?:{'|'.join(map(_regex, others))})\Z")

    def matches(path: str) -> bool:
        return (path := f"/{path}").endswith(endings) or bool(
            names.fullmatch(path, path.rfind("/") + 1) and whole.search(path)
        )

    return matches


def extension_of(path: str) -> str:
    """Of a path or a pattern. A name without a dot is its own."""
    return path.rpartition("/")[2].rpartition(".")[2]


def _regex(pattern: str) -> str:
    return re.escape(pattern).replace(r"\*", "[^/]*")
