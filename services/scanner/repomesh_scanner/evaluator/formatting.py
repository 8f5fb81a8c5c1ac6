"""The string operations of standard libraries, on texts with holes."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import count

from graphcore.facts.text import UNKNOWN, Text, literal, marked, text

_PERCENT = re.compile(r"%%|%(?:\((\w+)\)|[<{](\w+)[>}]|\[?(\d+)[$\]])?[-+#0-9.]*[a-zA-Z]?")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*)(?:[:!,.\[][^{}]*)?\}")


def percent_format(pattern: Text, given: Sequence[Text], named: Mapping[str, Text]) -> Text:
    positions = count()

    def fill(found: re.Match[str]) -> Text:
        if found[0] == "%%":
            return ("%",)
        if name := found[1] or found[2]:
            return named.get(name, (UNKNOWN,))
        return _at(given, int(found[3]) - 1 if found[3] else next(positions))

    return _substituted(pattern, _PERCENT, fill)


def brace_format(pattern: Text, given: Sequence[Text], named: Mapping[str, Text]) -> Text:
    positions = count()

    def fill(found: re.Match[str]) -> Text:
        if found[1] is None:
            return (found[0][0],)
        if found[1].isidentifier():
            return named.get(found[1], (UNKNOWN,))
        return _at(given, int(found[1]) if found[1] else next(positions))

    return _substituted(pattern, _BRACES, fill)


def _at(given: Sequence[Text], position: int) -> Text:
    return given[position] if 0 <= position < len(given) else (UNKNOWN,)


def _substituted(
    pattern: Text, marks: re.Pattern[str], fill: Callable[[re.Match[str]], Text]
) -> Text:
    string, unmarked = marked(pattern)
    pieces, done = [], 0
    for found in marks.finditer(string):
        pieces += [unmarked(string[done : found.start()]), fill(found)]
        done = found.end()
    return text(*pieces, unmarked(string[done:]))


def joined(pieces: Sequence[Text], separator: Text) -> Text:
    return text(*[part for piece in pieces for part in (separator, piece)][1:])


def path_joined(*pieces: Text) -> Text:
    """With one slash between the pieces."""
    result: Text = ()
    for piece in filter(None, pieces):
        is_query = isinstance(piece[0], str) and piece[0].startswith("?")
        is_scheme = len(result) == 1 and isinstance(result[0], str) and result[0].endswith("://")
        if result and not is_query and not is_scheme:
            piece = text(stripped(result, "/", start=False), "/", stripped(piece, "/", end=False))
        elif result:
            piece = text(result, piece)
        result = piece
    return result


def is_absolute(url: Text) -> bool:
    return bool(url) and isinstance(url[0], str) and bool(re.match(r"[a-z+]+://", url[0]))


def resolved(base: Text, reference: Text) -> Text:
    """A URL seen from a base, as browsers read it. A hole in the base is taken to be its origin."""
    if is_absolute(reference) or not base:
        return reference
    string, unmarked = marked(base)
    if (reference and isinstance(reference[0], str) and reference[0].startswith("/")) and (
        origin := re.match(r"[a-z+]+://[^/]*|[^/]+", string)
    ):
        return text(unmarked(origin[0]), reference)
    return path_joined(base, reference)


def stripped(value: Text, characters: str, *, start: bool = True, end: bool = True) -> Text:
    string, unmarked = marked(value)
    string = string.lstrip(characters) if start else string
    return unmarked(string.rstrip(characters) if end else string)


def replaced(value: Text, old: Text, new: Text) -> Text:
    string, unmarked = marked(value)
    target = literal(old)
    return joined([unmarked(piece) for piece in string.split(target)], new) if target else value


def recased(value: Text, *, upper: bool) -> Text:
    change = str.upper if upper else str.lower
    return tuple(change(part) if isinstance(part, str) else part for part in value)
