"""From ranked files to hits, and from each repository's hits to one list."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from graphcore.code.model import Symbol, SymbolKind, decode
from graphcore.identity.services import spoken
from graphcore.store import file_values
from repomesh_operations.agents.sharing import readable
from repomesh_operations.code.ids import end_id, end_kind, place_id, summary_of
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.core.operation import Caller, Runtime
from repomesh_operations.search.index import Entry, RepoIndex
from repomesh_operations.search.indexes import indexes_of, named_ends
from repomesh_operations.search.model import DEFAULT_STAGES, Hit, Stage
from repomesh_operations.search.ranking import Query, coverage, ranked_files
from repomesh_operations.search.terms import folded, terms_of
from repomesh_operations.services.ends import End

MAX_HITS_OF_A_FILE = 3
# How fast a repository's further hits give way to the first hits of others.
CROWDING = 0.15
# The weight of other repositories, for work in one.
AWAY_FROM_HOME = 0.25
# A query of up to this many words may be a misspelt name.
MAX_MISSPELT_WORDS = 3


class Found(NamedTuple):
    hit: Hit
    place: Place
    # If it is a route or a topic.
    end: End | None


class _Match(NamedTuple):
    score: float
    repo: RepoIndex
    path: str
    entry: Entry | None


async def find(
    caller: Caller,
    runtime: Runtime,
    store: CodeStore,
    text: str,
    scope: Collection[UUID] | None,
    limit: int,
    stages: Collection[Stage] = DEFAULT_STAGES,
    per_file: int = MAX_HITS_OF_A_FILE,
    home: UUID | None = None,
) -> list[Found]:
    """BM25 scores of two repositories do not compare, so each one's are scaled to its best, and
    weighed by how much of the query that best one covers."""
    everywhere = await indexes_of(runtime, store, scope)
    query = Query.of(text, ())
    indexes = await everywhere.having([*query.weights, query.name])
    ids = [index.id for index in indexes]
    query = query._replace(readable=await readable(store.connection, caller, None, ids))
    # A name such as `then` or `into` is a stop word, and has no term.
    if not any(query.terms_in(index) or query.name in index.defining for index in indexes):
        if len(text.split()) > MAX_MISSPELT_WORDS:
            return []
        indexes = await everywhere.having()
        query = _respelled(text, indexes)
    is_alone = len(everywhere.repos) == 1
    covered = [1.0] * len(indexes) if is_alone else coverage(indexes, query, everywhere.files)
    fits = [
        (fit * (1 if home in (None, index.id) else AWAY_FROM_HOME), index)
        for fit, index in zip(covered, indexes, strict=True)
    ]
    fits.sort(key=lambda each: -each[0])
    matches = [
        match._replace(score=fit * match.score / (1 + CROWDING * rank))
        for fit, index in fits[:limit]
        if fit
        for rank, match in enumerate(await _best_in(store, index, query, limit, stages, per_file))
    ]
    return [_found(match) for match in sorted(matches, key=lambda each: -each.score)[:limit]]


def _respelled(text: str, indexes: Sequence[RepoIndex]) -> Query:
    known = {term for index in indexes for term in index.contents.names.split()}
    near = (
        difflib.get_close_matches(term, [each for each in known if each[0] == term[0]], 2, 0.75)
        for term in terms_of(text)[: 2 * MAX_MISSPELT_WORDS]
    )
    return Query({term: 1 for terms in near for term in terms}, "", ())


async def _best_in(
    store: CodeStore,
    index: RepoIndex,
    query: Query,
    limit: int,
    stages: Collection[Stage],
    per_file: int,
) -> list[_Match]:
    weights = {term: weight * index.rarity(term) for term, weight in query.weights.items()}
    ranked = ranked_files(index, query, stages, limit)
    if unknown := [file for file, _ in ranked if file not in index.entries]:
        await _load_entries(store, index, unknown)
    matches = [
        _Match(score * share, index, index.paths[file], entry)
        for file, score in ranked
        for entry, share in _entries(index, file, weights, query.name, per_file)
    ]
    return sorted(matches, key=lambda each: -each.score)[:limit]


async def _load_entries(store: CodeStore, index: RepoIndex, files: list[int]) -> None:
    hashes = {file: digest for file in files if (digest := index.contents.values[file])}
    values = await file_values.load(store.connection, index.id, list(hashes.values()))
    if index.ends is None:
        index.ends = await named_ends(store, index.id)
    for file in files:
        value = values.get(hashes.get(file, b""))
        ends = {end.key: end for end in reversed(index.ends) if end.place.path == index.paths[file]}
        index.entries[file] = [
            *(_entry(end, spoken(key), end.place.name) for key, end in ends.items()),
            *(
                _entry(each, each.name.rpartition(".")[2], f"{each.name} {each.doc}")
                for each in (decode(value).symbols if value else ())
                if each.kind is not SymbolKind.EXTENSION
            ),
        ]


def _entry(thing: Symbol | End, name: str, around: str) -> Entry:
    return Entry(thing, frozenset(terms_of(name)), frozenset(terms_of(around)))


def _entries(
    index: RepoIndex, file: int, weights: dict[str, float], name: str, most: int
) -> Iterator[tuple[Entry | None, float]]:
    """What fits best in a file, with its share of the file's score. None is the file itself."""
    path = index.paths[file]
    scores = [(entry, _score(entry, weights, name)) for entry in index.entries[file]]
    best = sorted((each for each in scores if each[1]), key=lambda each: -each[1])[:most]
    if not index.contents.values[file]:
        best = best or [(scores[0][0], 1)]
    elif not best or (name and folded(path).endswith(name) and not name.isalnum()):
        yield None, 1
        return
    for rank, (entry, score) in enumerate(best):
        yield entry, score / best[0][1] / (1 + rank / 2)


def _score(entry: Entry, weights: dict[str, float], name: str) -> float:
    named = entry.name & weights.keys()
    around = (entry.around & weights.keys()) - named
    # Sorted, since a sum of floats depends on their order.
    score = sum(weights[term] for term in sorted(named)) * (1 + len(named) / (len(entry.name) or 1))
    score += sum(weights[term] for term in sorted(around)) / 2
    thing = entry.thing
    if isinstance(thing, Symbol):
        if f".{folded(thing.name)}".endswith(f".{name}"):
            score = 3 * (score or 1)
        return score / 2 if thing.kind is SymbolKind.VARIABLE else score
    return score * 3 if folded(spoken(thing.key)) == name else score


def _found(match: _Match) -> Found:
    repo, path, thing = match.repo, match.path, match.entry and match.entry.thing
    place, end = Place(repo.id, path), None
    if thing is None:
        shown = place_id(repo.name, path), "file", 1, ""
    elif isinstance(thing, Symbol):
        place = place._replace(name=thing.unique_name)
        shown = place_id(repo.name, path, place.name), thing.kind, thing.line, summary_of(thing)
    elif thing.question:
        # A consumer only uses its topic, and so goes by the place that it is in.
        place = thing.place
        shown = place_id(repo.name, path, place.name), "consumer", thing.line, spoken(thing.key)
    else:
        place, end = thing.place, thing
        shown = end_id(repo.name, thing), end_kind(thing), thing.line, thing.place.name
    name, kind, line, summary = shown
    score = round(match.score, 4)
    hit = Hit(
        id=name, kind=kind, repo=repo.name, path=path, line=line, summary=summary, score=score
    )
    return Found(hit, place, end)
