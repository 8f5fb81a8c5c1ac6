"""One rule for each way of depending: a pure function of a question and the index."""

from collections.abc import Callable

from graphcore.vocabulary import Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Question
from repomesh_resolver.core.rules.packages import resolve_package
from repomesh_resolver.core.rules.repos import resolve_repo
from repomesh_resolver.core.rules.symbols import resolve_symbol

RULES: dict[Via, Callable[[Question, Index], Answer]] = {
    Via.PACKAGE: resolve_package,
    Via.SYMBOL: resolve_symbol,
    Via.SUBMODULE: resolve_repo,
}
