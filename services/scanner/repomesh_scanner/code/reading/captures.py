"""The matches of a language's queries, sorted by what they say."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from graphcore.code.model import EdgeKind, SymbolKind
from repomesh_scanner.code import capture

if TYPE_CHECKING:
    from tree_sitter import Node

Match = dict[str, list["Node"]]

# Captures of which a pattern has one, to say what the pattern is about.
DEFINITIONS = {
    capture.DEFINITION_CLASS: SymbolKind.CLASS,
    capture.DEFINITION_INTERFACE: SymbolKind.INTERFACE,
    capture.DEFINITION_ENUM: SymbolKind.ENUM,
    capture.DEFINITION_TYPE: SymbolKind.TYPE,
    capture.DEFINITION_MODULE: SymbolKind.MODULE,
    capture.DEFINITION_EXTENSION: SymbolKind.EXTENSION,
    capture.DEFINITION_FUNCTION: SymbolKind.FUNCTION,
    capture.DEFINITION_FIELD: SymbolKind.VARIABLE,
    capture.DEFINITION_VARIABLE: SymbolKind.VARIABLE,
}
RELATIONS = {
    capture.EXTENDS: EdgeKind.EXTENDS,
    capture.IMPLEMENTS: EdgeKind.IMPLEMENTS,
    capture.DECORATOR: EdgeKind.USES_DECORATOR,
    capture.DECORATOR_BEFORE: EdgeKind.USES_DECORATOR,
}
_STRUCTURE = (
    capture.NAMESPACE,
    capture.IMPORT,
    capture.SCOPE,
    capture.SCOPE_DETACHED,
    capture.TYPE_PARAMETER,
)
_REFERENCES = (
    capture.REFERENCE,
    capture.REFERENCE_TYPE,
    capture.REFERENCE_GENERIC,
    capture.REFERENCE_PATH,
    capture.REFERENCE_CASE,
)
# A call with no `@callee` names its function.
_EXPRESSIONS = (capture.ACCESS, capture.CALLEE, capture.CALL, capture.SAME, capture.CAST)
SUBJECTS = (
    *DEFINITIONS,
    *RELATIONS,
    *_STRUCTURE,
    *_REFERENCES,
    *_EXPRESSIONS,
    capture.ASSIGNMENT,
    capture.EXPORT,
    capture.IGNORE,
    capture.NAME,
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
                first = merged.setdefault(match[capture.NAME][0].id, (subject, match))[1]
                if first is not match:
                    first.update(match | first)
        for match in self.by_subject[capture.NAME]:
            if found := merged.get(match[capture.NAME][0].id):
                found[1].update(match | found[1])
        return list(merged.values())


def ids_of(matches: Iterable[Match], key: str) -> list[int]:
    return [match[key][0].id for match in matches]
