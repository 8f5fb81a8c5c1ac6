"""Run a language's queries, and sort the matches by what they say.

The capture names are shared by all languages and listed in docs/code-graph.md.
"""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from graphcore.code.model import EdgeKind, SymbolKind
from repomesh_scanner.code.language import Language

if TYPE_CHECKING:
    from tree_sitter import Node

# Queries slow down with the square of the depth, and people write nothing this deep.
MAX_DEPTH = 600

Match = dict[str, list["Node"]]

# Captures of which a pattern has one, to say what the pattern is about.
DEFINITIONS = {
    **{f"definition.{kind}": kind for kind in SymbolKind if kind is not SymbolKind.VARIABLE},
    "definition.field": SymbolKind.VARIABLE,
    "definition.variable": SymbolKind.VARIABLE,
}
RELATIONS = {
    "extends": EdgeKind.EXTENDS,
    "implements": EdgeKind.IMPLEMENTS,
    "decorator": EdgeKind.USES_DECORATOR,
    "decorator.before": EdgeKind.USES_DECORATOR,
}
_STRUCTURE = ("namespace", "import", "scope", "scope.detached", "type_parameter")
_EXPRESSIONS = ("reference", "reference.type", "reference.path", "access", "call", "same", "cast")
_SUBJECTS = (
    *DEFINITIONS,
    *RELATIONS,
    *_STRUCTURE,
    *_EXPRESSIONS,
    "assignment",
    "export",
    "ignore",
    "name",
)


@dataclass
class Captures:
    by_subject: dict[str, list[Match]] = field(default_factory=lambda: {s: [] for s in _SUBJECTS})

    def nodes(self, subject: str, but: Container[int] = ()) -> list["Node"]:
        """`but` holds the ids of nodes to leave out."""
        return [
            node for match in self.by_subject[subject] if (node := match[subject][0]).id not in but
        ]

    def definitions(self) -> list[tuple[str, Match]]:
        """Each definition's subject and captures, with all matches that name it merged.

        The first subject wins, so a variable that holds a function is a function.
        """
        merged: dict[int, tuple[str, Match]] = {}
        for subject in DEFINITIONS:
            for match in self.by_subject[subject]:
                first = merged.setdefault(match["name"][0].id, (subject, match))[1]
                if first is not match:
                    first.update(match | first)
        for match in self.by_subject["name"]:
            if found := merged.get(match["name"][0].id):
                found[1].update(match | found[1])
        return list(merged.values())


def ids_of(matches: Iterable[Match], capture: str) -> list[int]:
    return [match[capture][0].id for match in matches]


def capture(language: Language, root: "Node") -> Captures:
    from tree_sitter import QueryCursor

    captures = Captures()
    lists = [captures.by_subject[subject] for subject in _subjects(language)]
    cursor = QueryCursor(language.query)
    cursor.set_max_start_depth(MAX_DEPTH)
    for pattern, match in cursor.matches(root):
        lists[pattern].append(match)
    return captures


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
        named = re.findall(r"@([\w.]+)", re.sub(r"(?m)^;.*", "", source))
        return next(subject for subject in _SUBJECTS if subject in named)

    return [subject_of(pattern) for pattern in range(query.pattern_count)]
