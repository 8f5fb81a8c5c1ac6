"""The lines of a file in any language, without its prose, and what stands around each."""

import re
from collections.abc import Iterable
from functools import cached_property

from repomesh_scanner.evaluator.mentions import WORD_BYTES

_MAX_LINE_LENGTH = 400
_MAX_LOOK_BACK = 120
_LOWER_WORDS = WORD_BYTES.lower()
_BLOCKS = {
    '"""': re.compile(r'"""[^"]*+(?>"(?!"")[^"]*+)*+(?:""")?'),
    "'''": re.compile(r"'''.*?(?:'''|\Z)", re.DOTALL),
    "/*": re.compile(r"/\*(?<![^\s{(]/\*)[^*]*+(?>\*(?!/)[^*]*+)*+(?:\*/)?"),
    "<!--": re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL),
}
_COMMENT = re.compile(r"\s*+(//|#(?![{\[])|--\s|[*;%])")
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
    def _encoded(self) -> bytes:
        return self._source.encode() + b"\n"

    @cached_property
    def _words(self) -> bytes:
        return self._encoded.translate(_LOWER_WORDS)

    def __getitem__(self, number: int) -> str:
        """Empty for a line too long to have been written by hand."""
        line = self._lines[number - 1] if 0 < number <= len(self._lines) else ""
        if len(line) > _MAX_LINE_LENGTH or _COMMENT.match(line):
            return ""
        return line.partition(" //")[0].partition(" # ")[0]

    def too_long(self, number: int) -> str:
        """The line, if it is given as empty for its length alone."""
        line = self._lines[number - 1]
        return line if len(line) > _MAX_LINE_LENGTH and not _COMMENT.match(line) else ""

    def holding(self, pieces: Iterable[bytes], endings: Iterable[bytes] = ()) -> list[int]:
        """The numbers of the lines with one of some pieces, or a word that ends so in any case."""
        code, ends = self._encoded, set()
        for piece, within in (
            *((x, code) for x in pieces),
            *((x + b" ", self._words) for x in endings),
        ):
            end = 0
            while (at := within.find(piece, end)) >= 0:
                ends.add(end := code.find(b"\n", at))
        numbers, number, position = [], 1, 0
        for end in sorted(ends):
            number += code.count(b"\n", position, end)
            numbers.append(number)
            position = end
        return numbers

    def statements(self, number: int) -> list[str]:
        line = self[number]
        return _BETWEEN_STATEMENTS.split(line) if "; " in line or " = " in line else [line]

    def openers(self, number: int, most: int = 3) -> list[str]:
        """The lines that a line is indented under, the nearest first."""
        found: list[str] = []
        depth = depth_of(self[number])
        for above in range(number - 1, max(number - _MAX_LOOK_BACK, 0), -1):
            if not depth or len(found) == most:
                break
            # A brace alone on its line belongs to the line above it.
            if self._lines[above - 1][:depth].strip(" \t-") and (line := self[above]).strip(
                " \t{[("
            ):
                found.append(line)
                depth = depth_of(line)
        return found


def depth_of(line: str) -> int:
    """The dash of a YAML list indents its item."""
    return len(line) - len(line.lstrip(" \t-"))
