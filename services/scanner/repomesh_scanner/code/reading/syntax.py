"""Parse one source file and read it."""

import re
from typing import TYPE_CHECKING

from graphcore.code.model import FILE, Symbol
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.model import Op, Reading
from repomesh_scanner.code.reading.captures import MAX_DEPTH, capture, is_too_deep
from repomesh_scanner.code.reading.expressions import Expressions
from repomesh_scanner.code.reading.outline import Outline
from repomesh_scanner.reader import decode_text

if TYPE_CHECKING:
    from tree_sitter import Node

_GENERATED = re.compile(
    rb"^\W*(?:Code generated .* DO NOT EDIT|@generated\b|<auto-?generated"
    rb"|(?:Auto-?)?generated (?:by|code)\b.*DO NOT (?:EDIT|MODIFY))",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER_BYTES = 2048
_MINIFIED_LINE_LENGTH = 500
_MINIFIED_BYTES = 4096


class Syntax:
    """A parsed file. Byte offsets are into `source`, which is UTF-8 with `\\n` line ends."""

    def __init__(self, language: Language, source: bytes) -> None:
        self.language, self.source = language, source
        self.root = language.parse(source).root_node
        captures = capture(language, self.root)
        self._outline = Outline(language, source, captures)
        self._steps = Expressions(language, self._outline, captures).steps
        self.reading = self._outline.reading
        if language.lists_exports:
            _mark_exports(self.reading)
        self.reading.syntax_errors = _error_lines(self.root)
        if is_too_deep(self.root):
            self.reading.skipped = f"code nested over {MAX_DEPTH} deep is left out"

    def step_of(self, node: "Node") -> int | None:
        """The step of a name, member access or call, if anything is known of it."""
        return self._steps.get(node.id)

    def owner_of(self, node: "Node") -> Symbol | None:
        """The innermost symbol around a node."""
        position = self._outline.scope_at(node.start_byte).owner
        return None if position == FILE else self.reading.symbols[position]

    def nodes_of(self, name: str) -> list["Node"]:
        """The nodes that define a symbol: one for each overload that the name covers."""
        return [self._outline.nodes[position] for position in self.reading.named(name)]


def parse(language: Language, content: bytes) -> Syntax:
    return Syntax(language, decode_text(content).encode())


def read(language: Language, content: bytes) -> Reading:
    source = decode_text(content).encode()
    if reason := _reason_to_skip(source):
        return Reading(skipped=reason)
    return Syntax(language, source).reading


def _reason_to_skip(source: bytes) -> str | None:
    if b"\0" in source[:_HEADER_BYTES]:
        return "skipped: binary"
    if len(source) > max(_MINIFIED_BYTES, _MINIFIED_LINE_LENGTH * (source.count(b"\n") + 1)):
        return "skipped: minified"
    if _GENERATED.search(source, 0, _HEADER_BYTES):
        return "skipped: generated"
    return None


def _mark_exports(reading: Reading) -> None:
    steps = [reading.steps[step] for step in reading.exports.values()]
    listed = {label.partition("/")[0] for op, _, label in steps if op == Op.NAME}
    for symbol in reading.symbols:
        symbol.exported = symbol.exported and symbol.name.partition(".")[0] in listed


def _error_lines(root: "Node") -> list[int]:
    faulty, lines = [root] if root.has_error else [], []
    for node in faulty:
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        faulty += inner
        if not inner:
            lines.append(node.start_point[0] + 1)
    return sorted(lines)
