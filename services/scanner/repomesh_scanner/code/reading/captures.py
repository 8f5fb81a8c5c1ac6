"""The matches of a language's queries, sorted by what they say.

The capture names are shared by all languages and listed in docs/code-graph.md.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from graphcore.code.model import EdgeKind, SymbolKind

if TYPE_CHECKING:
    from tree_sitter import Node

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
_REFERENCES = ("reference", "reference.type", "reference.generic", "reference.path")
# A call with no `@callee` names its function.
_EXPRESSIONS = ("access", "callee", "call", "same", "cast")
SUBJECTS = (
    *DEFINITIONS,
    *RELATIONS,
    *_STRUCTURE,
    *_REFERENCES,
    *_EXPRESSIONS,
    "assignment",
    "export",
    "ignore",
    "name",
)


@dataclass
class Captures:
    by_subject: dict[str, list[Match]] = field(default_factory=lambda: {s: [] for s in SUBJECTS})
    # The byte up to which the file has been matched.
    end: int = 0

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
