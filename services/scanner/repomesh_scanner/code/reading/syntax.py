"""Parse one source file and read it."""

import re
from typing import TYPE_CHECKING, cast

from repomesh_scanner.code.language import Language
from repomesh_scanner.code.model import Op, Reading
from repomesh_scanner.code.reading.expressions import Expressions
from repomesh_scanner.code.reading.outline import Outline
from repomesh_scanner.code.reading.stretches import MAX_DEPTH, is_too_deep, stretches
from repomesh_scanner.generated import HEADER_BYTES, is_generated

if TYPE_CHECKING:
    from tree_sitter import Node

_STRUCTURE = re.compile(rb"""[(){}\[\]"'`\n]""")
_MINIFIED_LINE_LENGTH = 500
_MINIFIED_BYTES = 4096


def read(language: Language, content: bytes) -> Reading:
    source = language.source_of(content)
    if reason := _reason_to_skip(source):
        return Reading(skipped=reason)
    root = _parsed(language, source)
    outline = Outline(language, source, root)
    expressions = Expressions(language, outline)
    for captures in stretches(language, root):
        outline.add(captures)
        expressions.add(captures)
    reading = expressions.reading()
    if language.lists_exports:
        _mark_exports(reading)
    faults = _faults(root)
    reading.syntax_errors = sorted(node.start_point[0] + 1 for node in faults)
    reading.lost_at = min((n.start_point[0] + 1 for n in faults if _hides_code(n)), default=0)
    if is_too_deep(root):
        reading.skipped = f"code nested over {MAX_DEPTH} deep is left out"
    return reading


def _parsed(language: Language, source: bytes) -> "Node":
    if language.joining_dots:
        joined = bytearray(language.joining_dots.sub(b"_", source))
        root = language.parse(cast("bytes", joined)).root_node
        # A dot that was no member's, as in `0xff.bit_length()`, shows as an error.
        if not root.has_error:
            # Nodes take their text from these bytes.
            joined[:] = source
            return root
    return language.parse(source).root_node


def _reason_to_skip(source: bytes) -> str | None:
    if b"\0" in source[:HEADER_BYTES]:
        return "skipped: binary"
    enough = len(source) // _MINIFIED_LINE_LENGTH
    if len(source) > _MINIFIED_BYTES and len(source.split(b"\n", enough)) <= enough:
        return "skipped: minified"
    if is_generated(source):
        return "skipped: generated"
    return None


def _mark_exports(reading: Reading) -> None:
    steps = [reading.steps[step] for step in reading.exports.values()]
    listed = {label.partition("/")[0] for op, _, label in steps if op == Op.NAME}
    for symbol in reading.symbols:
        symbol.exported = symbol.exported and symbol.name.partition(".")[0] in listed


def _faults(root: "Node") -> list["Node"]:
    faulty, innermost = [root] if root.has_error else [], []
    for node in faulty:
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        faulty += inner
        if not inner:
            innermost.append(node)
    return innermost


def _hides_code(fault: "Node") -> bool:
    """A token that the parser supplied loses nothing, and nor does a stray word, as in JSX."""
    return fault.is_error and bool(_STRUCTURE.search(fault.text or b""))
