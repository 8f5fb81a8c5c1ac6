"""Run a language's queries on a file, one stretch of it at a time.

Matches take many times the bytes of their source. Those of a short stretch stay in the processor's
cache while they are used.
"""

import re
from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import Language
from repomesh_scanner.code.reading.captures import SUBJECTS, Captures, Match

if TYPE_CHECKING:
    from tree_sitter import Node

# Queries slow down with the square of the depth, and people write nothing this deep.
MAX_DEPTH = 600
STRETCH_BYTES = 32768

# What holds a body of members that share no local variable, in any of the grammars.
_HOLDERS = frozenset(
    {"decorated_definition", "export_statement", "class_definition", "class", "module"}
    | {"class_declaration", "abstract_class_declaration", "object_declaration"}
    | {"interface_declaration", "struct_declaration", "record_declaration", "trait_declaration"}
    | {"namespace_declaration", "namespace_definition", "mod_item", "impl_item", "trait_item"}
)
_BODIES = frozenset({"block", "class_body", "interface_body", "declaration_list", "body_statement"})
# These belong to the member that follows them.
_PREFIXES = frozenset({"decorator", "attribute_item", "annotated_expression"})


def stretches(language: Language, root: "Node") -> Iterator[Captures]:
    """In source order. No function and no expression is in two of them."""
    from tree_sitter import QueryCursor

    cursor, subjects = QueryCursor(language.query), _subjects(language)
    captures, begun = Captures(), 0
    lists = [captures.by_subject[subject] for subject in subjects]
    # The matches of patterns that start at an opened node, until their subject is reached.
    ahead: list[tuple[int, int, int, Match]] = []
    order = count()
    for node, depth, is_member in _parts(root):
        if depth is None:
            cursor.set_max_start_depth(0)
            for pattern, match in cursor.matches(node):
                start = match[subjects[pattern]][0].start_byte
                heappush(ahead, (start, next(order), pattern, match))
            continue
        end = node.end_byte
        while ahead and ahead[0][0] < end:
            _, _, pattern, match = heappop(ahead)
            lists[pattern].append(match)
        cursor.set_max_start_depth(MAX_DEPTH - depth)
        for pattern, match in cursor.matches(node):
            lists[pattern].append(match)
        if end - begun >= STRETCH_BYTES and is_member and _stands_alone(node):
            captures.end = begun = end
            yield captures
            for matches in captures.by_subject.values():
                matches.clear()
    captures.end = root.end_byte
    yield captures


def _parts(root: "Node") -> Iterator[tuple["Node", int | None, bool]]:
    """Nodes with their depth, and whether each is a member of a body.

    One without a depth is opened: its children follow it.
    """
    pending = [(root, 0, True, True)]
    while pending:
        node, depth, is_member, is_body = pending.pop()
        is_long = node.end_byte - node.start_byte > STRETCH_BYTES and depth < MAX_DEPTH
        if is_long and (is_body or node.type in _HOLDERS):
            yield node, None, is_member
            pending += [
                (child, depth + 1, is_body, not is_body and child.type in _BODIES)
                for child in reversed(node.children)
            ]
        else:
            yield node, depth, is_member or is_body


def _stands_alone(member: "Node") -> bool:
    return member.is_named and not member.is_extra and member.type not in _PREFIXES


def is_too_deep(root: "Node") -> bool:
    """Whether any of the tree lies below the depth that queries reach."""
    level = [root]
    for remaining in range(MAX_DEPTH, 0, -1):
        level = [c for node in level for c in node.children if c.descendant_count >= remaining]
        if not level:
            return False
    return True


@cache
def _subjects(language: Language) -> list[str]:
    query = language.query

    def subject_of(pattern: int) -> str:
        source = language.query_source[
            query.start_byte_for_pattern(pattern) : query.end_byte_for_pattern(pattern)
        ]
        named = re.findall(r"@([\w.]+)", source)
        return next(subject for subject in SUBJECTS if subject in named)

    return [subject_of(pattern) for pattern in range(query.pattern_count)]
