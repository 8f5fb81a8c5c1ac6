"""All of a file that decides which rules are tried on it.

An edit that changes none of this, in a file that no rule is tried on, need not load the rules.
"""

from contextlib import suppress
from typing import NamedTuple

from graphcore.identity.symbols import dotted
from repomesh_scanner.code.languages import language_of, reading_of
from repomesh_scanner.code.lookup import names_in
from repomesh_scanner.code.model import Import, Is
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.evaluator.mentions import mentions, mentions_of
from repomesh_scanner.linking.tree import Tree, query

# Names that most files hold. One counts on a line that also has a hint, or in a file that
# itself imports what the rule needs.
COMMON = "get post put delete patch head options all use request path Get"


class Clues(NamedTuple):
    triggers: list[str]
    common: list[str]
    # A Rust file names a crate at the start of any path, with no `use`.
    crates: list[str]


@query
def clues_of(tree: Tree, path: str) -> Clues:
    common = [word for word in COMMON.split() if mentions(tree, path, word)]
    is_rust = language_of(path).family == "rust"
    crates = sorted(names_in(reading_of(tree, path))) if common and is_rust else []
    return Clues(mentions_of(tree, path).triggers, common, crates)


@query
def imports_of(tree: Tree, path: str) -> list[str]:
    """What the repository defines itself starts with `./`: a library is no user of itself."""
    names = FileNames(tree, path)

    def written(imported: Import) -> str:
        with suppress(RecursionError):
            target = names.module(imported)
            if target and target.kind == Is.NAMESPACE:
                target = names.imported(imported)
            if target and target.kind in (Is.FILE, Is.SYMBOL):
                return "./" + dotted(imported.module, imported.name)
        return dotted(imported.module, imported.name)

    return sorted(set(map(written, names.reading.imports)))
