"""Find the symbol or file that people name, and never guess between several."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from uuid import UUID

import asyncpg

from graphcore.code.model import FileCode, Symbol, SymbolKind, decode, plain_name
from graphcore.code.walk import Walk
from graphcore.facts.codec import provide_traits
from graphcore.facts.symbols import Exported
from graphcore.identity.symbols import (
    dotted,
    keys_for,
    split_symbol_key,
    spoken,
    symbol_key,
)
from graphcore.store.queries import load_queries
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.graph.names import lookup_repo

MAX_NAME_LENGTH = 1000
MAX_CANDIDATES_LISTED = 20

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class Named:
    """One thing that a name can mean: a symbol with its overloads and parts, or some files."""

    label: str
    places: tuple[Place, ...]


async def find_named(store: CodeStore, reference: str) -> Named:
    if found := await lookup_named(store, reference):
        return found
    message = f"No scanned repository defines a symbol or file {reference[:200]!r}."
    hint = "For a third party's symbol, ask `repomesh uses`."
    raise RefusalError(404, "SYMBOL_NOT_FOUND", f"{message} {hint}")


async def lookup_named(store: CodeStore, reference: str) -> Named | None:
    """What `[REPO:]PATH`, `[REPO:][PATH:]NAME` or `[REPO:]IMPORT.PATH` means, if anything."""
    if not reference.isprintable() or len(reference) > MAX_NAME_LENGTH:
        return None
    prefix, colon, rest = reference.partition(":")
    is_prefixed = colon and not rest.startswith(":")
    repo = await lookup_repo(store.connection, store.org_id, prefix) if is_prefixed else None
    repo_id, name = (repo.id, rest) if repo else (None, reference)
    is_id = repo and ":" in name.replace("::", "")
    for search in (_declared, _files, _imported) if is_id else (_files, _imported, _declared):
        if spoken(plain_name(name)) and (candidates := await search(store, repo_id, name)):
            return _the_one(reference, candidates)
    return None


def _the_one(reference: str, candidates: list[Named]) -> Named:
    if len(candidates) == 1:
        return candidates[0]
    labels = sorted(candidate.label for candidate in candidates)
    listed = [f"  {label}" for label in labels[:MAX_CANDIDATES_LISTED]]
    if len(labels) > len(listed):
        listed.append(f"  and {len(labels) - len(listed)} more")
    lines = (f"{reference!r} can mean {len(labels)} things. Name one of:", *listed)
    raise RefusalError(409, "AMBIGUOUS_NAME", "\n".join(lines))


async def _files(store: CodeStore, repo_id: UUID | None, name: str) -> list[Named]:
    if not repo_id and "/" not in name and "." not in name:
        return []
    path = posixpath.normpath(name)
    by_repo: dict[UUID, list[Place]] = {}
    for row in await store.connection.fetch(_SQL["files_at"], store.org_id, repo_id, path):
        by_repo.setdefault(row["repo_id"], []).append(Place(*row))
    return [
        Named(f"{(await store.repo(repo)).name}:{path}", tuple(places))
        for repo, places in by_repo.items()
    ]


async def _imported(store: CodeStore, repo_id: UUID | None, name: str) -> list[Named]:
    """Follow the name as an import would, through re-exports and bases."""
    written, bracket, overload = name.partition("(")
    provided: dict[str, list[asyncpg.Record]] = {}
    missing: set[str] = set()

    def find(ecosystem: str, import_path: str) -> Exported | None:
        key = symbol_key(ecosystem, import_path)
        if key not in provided:
            missing.add(key)
        traits = (provide_traits(row["traits"]) for row in provided.get(key, ()))
        return next((each for each in traits if isinstance(each, Exported)), None)

    while True:
        keys = {
            symbol_key(ecosystem, reached.import_path)
            for ecosystem, import_path in map(split_symbol_key, keys_for(written))
            if (reached := Walk(partial(find, ecosystem)).reach(import_path))
        }
        if not missing:
            break
        provided |= {key: [] for key in missing}
        for row in await store.connection.fetch(_SQL["provided"], store.org_id, list(missing)):
            provided[row["key"]].append(row)
        missing.clear()
    rows = [row for key in sorted(keys) for row in provided[key] if repo_id in (None, row[0])]
    found = [(row["key"], Place(row[0], row["path"], row["symbol"] or "")) for row in rows]
    wanted = "".join((bracket + overload).split())
    return await _grouped(store, (each for each in found if each[1].name.endswith(wanted)))


async def _declared(store: CodeStore, repo_id: UUID | None, name: str) -> list[Named]:
    """Any symbol whose qualified name ends in this one, exported or not."""
    path, colon, rest = name.partition(":")
    path, name = (path, rest) if colon and not rest.startswith(":") else ("", name)
    ending, overload = (
        f".{spoken(plain_name(name))}",
        "".join(name[len(plain_name(name)) :].split()),
    )
    found, whole = [], []
    for repo, _, file, code in await _files_with(store, repo_id, path, ending.rpartition(".")[2]):
        for symbol in _ending_in(code.symbols, code.module, ending) if path in ("", file) else ():
            if symbol.overload.endswith(overload):
                found.append(
                    (
                        dotted(code.module or file, symbol.name),
                        Place(repo, file, symbol.unique_name),
                    )
                )
                whole += found[-1:] if path and f".{symbol.name}" == ending else []
    return await _grouped(store, whole or found)


async def _files_with(
    store: CodeStore, repo_id: UUID | None, path: str, word: str
) -> Iterable[tuple[UUID, str, str, FileCode]]:
    if not (repo_id and path):
        return await files_mentioning(store, repo_id, word)
    code = await store.repo(repo_id)
    return [(repo_id, code.name, path, code.files[path])] if path in code.files else []


async def files_mentioning(
    store: CodeStore, repo_id: UUID | None, word: str
) -> Iterator[tuple[UUID, str, str, FileCode]]:
    """The repository's id and name, the path and the code of each file that may hold a name."""
    query = _SQL["files_mentioning"]
    rows = await store.connection.fetch(query, store.org_id, repo_id, word.encode())
    return ((repo, name, path, decode(value)) for repo, name, path, value in rows)


def _ending_in(symbols: list[Symbol], module: str, ending: str) -> Iterator[Symbol]:
    last = ending.rpartition(".")[2]
    for symbol in symbols:
        # A constructor or an `impl` block goes with its type, and is no rival for its name.
        is_part = symbol.kind is SymbolKind.EXTENSION or (
            symbol.overload
            and f".{symbol.name}".endswith(f".{last}.{last}")
            and ending == f".{last}"
        )
        is_named = symbol.name.endswith(last) and not is_part
        # Go names a package by the end of its path.
        full_name = f".{spoken(dotted(module, symbol.name))}" if is_named else ""
        if full_name.endswith((ending, f"/{ending[1:]}")):
            yield symbol


async def _grouped(store: CodeStore, found: Iterable[tuple[str, Place]]) -> list[Named]:
    """One candidate for each repository, component and full name. Its label names it alone."""
    groups: dict[tuple[UUID, str, str], list[Place]] = {}
    for full_name, place in found:
        component = (await store.repo(place.repo)).component_of(place.path)
        groups.setdefault((place.repo, component, full_name), []).append(place)
    return [
        Named(
            await label_of(store, places[0]._replace(name=plain_name(places[0].name))),
            tuple(places),
        )
        for places in groups.values()
    ]


async def label_of(store: CodeStore, place: Place) -> str:
    return ":".join(filter(None, ((await store.repo(place.repo)).name, place.path, place.name)))
