"""Methods that a Go interface gains. No type names its interfaces, so method sets are compared."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import dirname
from typing import NamedTuple
from uuid import UUID

from graphcore.code.model import FILE, EdgeKind, Symbol, SymbolKind
from graphcore.facts import FileFacts, Use
from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import split_symbol_key, symbol_key
from graphcore.store.queries import load_queries
from graphcore.trials import Provided, Reach, Shift, Trial
from graphcore.vocabulary import Role, Via
from repomesh_operations.code.loading import CodeStore, RepoCode
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect
from repomesh_operations.questions.check.comparisons.interfaces import must_define

_GO = symbol_key(Ecosystem.GO, "")
_DOUBT = "it has the other methods, but may never be used as one, or get this one from elsewhere"

_SQL = load_queries(__file__)


class _Type(NamedTuple):
    path: str
    symbol: Symbol
    methods: set[str]
    # The names, or for those of other repositories the keys, of the types that it embeds.
    embedded: set[str]


async def go_implementers(
    store: CodeStore, trials: Sequence[Trial], changed: Changed
) -> list[tuple[Shift, Effect]]:
    gained: dict[tuple[UUID, str], list[Provided]] = defaultdict(list)
    for each in changed.comparison.came:
        key = each.fact.key
        if _is_abstract(each) and (each.repo_id, key) not in changed.gone_keys:
            gained[each.repo_id, key.rpartition(".")[0]].append(each)
    found: list[tuple[Shift, Effect]] = []
    for (provider, key), added in gained.items():
        # What is stored may be either state. A new interface has no earlier methods.
        methods = _methods_of(await store.repo(provider), key) - set(map(_name, added))
        if not methods:
            continue
        importers: dict[UUID, set[str]] = defaultdict(set)
        rows = await store.connection.fetch(_SQL["importers"], provider, key[: key.index("#") + 1])
        for repo_id, path in rows:
            importers[repo_id].add(dirname(path))
        for repo_id, folders in importers.items():
            code = await store.repo(repo_id)
            head = next((trial.head for trial in trials if trial.repo_id == repo_id), {})
            for fit in _types(code, key, folders):
                if methods <= fit.methods and key not in fit.embedded:
                    found += _lacks(code, fit, key, added, head)
    return found


def _lacks(
    code: RepoCode, each: _Type, key: str, added: list[Provided], head: dict[str, FileFacts]
) -> Iterator[tuple[Shift, Effect]]:
    """`head` has the files that the check changes in the type's own repository."""
    name = each.symbol.name
    edited = [facts for path, facts in head.items() if dirname(path) == dirname(each.path)]
    defined = {fact.key.partition("#")[2] for facts in edited for fact in facts.provides}
    doubt = _DOUBT if each.embedded or edited or not _meet(code, each, key) else None
    use = Use(Via.SYMBOL, key, each.symbol.line, code.component_of(each.path), name)
    for method in added:
        if (new := _name(method)) not in each.methods and f"{name}.{new}" not in defined:
            reach = Reach(method.repo_id, method.fact.component, key)
            yield Shift(code.id, each.path, use, (), ()), must_define(new, reach, method, doubt)


def _is_abstract(each: Provided) -> bool:
    """Only in an interface is a method written with no `func`."""
    signature = each.fact.detail and each.fact.detail.signature
    return each.fact.key.startswith(_GO) and (signature or "").startswith(f"{_name(each)}(")


def _name(member: Provided) -> str:
    return member.fact.key.rpartition(".")[2]


def _methods_of(code: RepoCode, key: str) -> set[str]:
    package, _, name = split_symbol_key(key)[1].partition("#")
    return {
        symbol.name.rpartition(".")[2]
        for file in code.files.values()
        if file.module == f"{package}#"
        for symbol in file.symbols
        if symbol.parent != FILE
        and (owner := file.symbols[symbol.parent]).kind is SymbolKind.INTERFACE
        and owner.name == name
    }


def _types(code: RepoCode, key: str, importing: set[str]) -> Iterator[_Type]:
    """Those of the importing folders, and any other that is named together with the interface."""
    files = {
        path: file
        for path, file in code.files.items()
        if file.language == "go" and file.role in (Role.PRODUCTION, Role.TEST)
    }
    methods: dict[tuple[str, str], set[str]] = defaultdict(set)
    for path, file in files.items():
        for symbol in file.symbols:
            owner, _, name = symbol.name.rpartition(".")
            if owner and symbol.kind is SymbolKind.FUNCTION:
                methods[dirname(path), owner].add(name)
    for path, file in files.items():
        for position, symbol in enumerate(file.symbols):
            own = methods.get((dirname(path), symbol.name))
            if own and symbol.kind in (SymbolKind.CLASS, SymbolKind.TYPE):
                bases = (edge for edge in file.edges if edge.kind is EdgeKind.EXTENDS)
                embedded = {edge.name for edge in bases if position in dict(edge.sites())}
                found = _Type(path, symbol, own, embedded)
                if dirname(path) in importing or _meet(code, found, key):
                    yield found


def _meet(code: RepoCode, each: _Type, key: str) -> bool:
    """Whether one declaration names both, as `func New() kit.Store { return &Disk{} }` does."""

    def declaration(site: tuple[int, int]) -> tuple[int, int]:
        return site if site[0] == FILE else (site[0], 0)

    for path, edge in code.edges_to(each.path, each.symbol.name):
        others = code.edges_outside(path, key)
        naming = {declaration(site) for other in others for site in other.sites()}
        for site in edge.sites():
            is_own_method = code.name_of(path, site[0]).startswith(f"{each.symbol.name}.")
            if declaration(site) in naming and not is_own_method:
                return True
    return False
