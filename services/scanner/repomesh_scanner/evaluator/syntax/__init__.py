"""Each language's syntax as a table from its node types to the shared forms."""

import importlib
from typing import cast

from repomesh_scanner.code.languages import language_of, reading_of
from repomesh_scanner.evaluator.expressions import Module
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering
from repomesh_scanner.linking.tree import ContentLostError, Tree


def module_of(tree: Tree, path: str) -> Module | None:
    """A source file's expressions. It is parsed when first asked for, once in a scan."""
    if not reading_of(tree, path).line_count:
        return None
    if module := tree.parsed(path, _Lower(path)):
        return module
    raise ContentLostError(path)


class _Lower(str):
    """A parser that equals every other for its path, since the tree keeps results by parser."""

    __slots__ = ()

    def __call__(self, content: bytes) -> Module:
        language = language_of(self)
        name = language.name if language.family == "jvm" else language.family
        dialect = cast("Dialect", importlib.import_module(f"{__name__}.{name}").DIALECT)
        source = language.source_of(content)
        root = language.parse(source).root_node
        if root.has_error and language.name == "javascript":
            # Flow's type annotations are near enough to TypeScript's.
            language = language_of("typed.tsx")
            root = language.parse(source).root_node
        return Lowering(dialect, language, str(self), root).module
