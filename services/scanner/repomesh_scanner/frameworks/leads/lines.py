"""The lines of a file in any language, without its prose, and what stands around each."""

import re
from collections.abc import Iterable
from functools import cached_property

_MAX_LINE_LENGTH = 400
_MAX_LOOK_BACK = 120
_MAX_OPENERS = 10
_BLOCKS = {
    '"""': re.compile(r'""".*?(?:"""|\Z)', re.DOTALL),
    "'''": re.compile(r"'''.*?(?:'''|\Z)", re.DOTALL),
    "/*": re.compile(r"/\*(?<![^\s{(]/\*).*?(?:\*/|\Z)", re.DOTALL),
    "<!--": re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL),
}
_COMMENT = re.compile(r"\A\s*(//|#(?![{\[])|--\s|[*;%]).*|\s(//|#\s).*")
_BETWEEN_STATEMENTS = re.compile(r";\s|(?<=['\"}]), (?=\w+ = )")


class Lines:
    def __init__(self, source: str) -> None:
        for opening, block in _BLOCKS.items():
            if opening in source:
                source = block.sub(lambda prose: "\n" * prose[0].count("\n"), source)
        self._source = source

    @cached_property
    def _lines(self) -> list[str]:
        return self._source.split("\n")

    @cached_property
    def _lowered(self) -> bytes:
        return self._source.encode().lower() + b"\n"

    def __getitem__(self, number: int) -> str:
        """Empty for a line too long to have been written by hand."""
        line = self._lines[number - 1] if 0 < number <= len(self._lines) else ""
        return _COMMENT.sub("", line) if len(line) <= _MAX_LINE_LENGTH else ""

    def holding(self, pieces: Iterable[bytes]) -> list[int]:
        """The numbers of the lines that hold one of some lower-case pieces, in any case."""
        lowered, ends = self._lowered, set()
        for piece in pieces:
            end = 0
            while (at := lowered.find(piece, end)) >= 0:
                ends.add(end := lowered.find(b"\n", at))
        numbers, number, position = [], 1, 0
        for end in sorted(ends):
            number += lowered.count(b"\n", position, end)
            numbers.append(number)
            position = end
        return numbers

    def statements(self, number: int) -> list[str]:
        return _BETWEEN_STATEMENTS.split(self[number])

    def openers(self, number: int) -> list[str]:
        """The lines that a line is indented under, the nearest first."""
        found: list[str] = []
        depth = _depth(self[number])
        for above in range(number - 1, max(number - _MAX_LOOK_BACK, 0), -1):
            if not depth or len(found) == _MAX_OPENERS:
                break
            # A brace alone on its line belongs to the line above it.
            if _depth(self._lines[above - 1]) < depth and (line := self[above]).strip(" \t{[("):
                found.append(line)
                depth = _depth(line)
        return found


def _depth(line: str) -> int:
    """The dash of a YAML list indents its item."""
    return len(line) - len(line.lstrip(" \t-"))
