"""Rank one repository's files for a query: BM25, then the stages that were asked for."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self
from uuid import UUID

import numpy as np
import rustworkx

from repomesh_operations.search.index import Part, Postings, RepoIndex, Scores
from repomesh_operations.search.model import Stage
from repomesh_operations.search.terms import folded, terms_of

PART_WEIGHTS = {Part.PATH: 2.0, Part.NAMES: 0.3, Part.BODY: 1.0, Part.TEXT: 1.0}
# Of the words after the first line, which is the title of a task.
LATER_WORDS = 0.5
# Of a test or an example.
BESIDE_PRODUCTION = 0.4
# Of a file that defines the very name that was asked for.
EXACT_NAME = 4.0
# Between repositories: of a word that a file only mentions, and of a match that is no exact name.
MENTIONED = 0.5
INEXACT = 0.7
SIZE_POWER = 0.1
SEEDS = 10
RESTART = 0.5
WALK_WEIGHT = 0.5
HITS_FILES = 30
HITS_WEIGHT = 0.1

_URL = re.compile(r"\b\w{2,10}://\S+")


class Query(NamedTuple):
    weights: dict[str, float]
    # The whole query, folded, in case it is a name.
    name: str
    # The repositories whose text the caller may read. A match would tell what it says.
    readable: Collection[UUID]

    @classmethod
    def of(cls, text: str, readable: Collection[UUID]) -> Self:
        title, _, rest = (_URL.sub(" ", text).strip() or text).partition("\n")
        weights = dict.fromkeys(terms_of(rest), LATER_WORDS) | dict.fromkeys(terms_of(title), 1.0)
        return cls(weights, folded(text.replace("::", ".")), readable)

    def parts_of(self, index: RepoIndex) -> dict[Part, Postings]:
        is_open = index.id in self.readable
        return {
            part: text for part, text in index.texts.items() if is_open or part is not Part.TEXT
        }

    def terms_in(self, index: RepoIndex) -> list[str]:
        texts = self.parts_of(index).values()
        return [term for term in self.weights if any(term in text for text in texts)]


def coverage(indexes: Sequence[RepoIndex], query: Query, files: int) -> list[float]:
    """How much of the query each repository's best file holds. Rare is rare among all `files`."""
    holdings = [{t: _holding(index, query, t) for t in query.terms_in(index)} for index in indexes]
    spread: Counter[str] = Counter()
    for held in holdings:
        spread.update({term: int(np.count_nonzero(each)) for term, each in held.items()})
    weights = {t: query.weights[t] * math.log(1 + files / n) for t, n in spread.items()}
    found = []
    for index, held in zip(indexes, holdings, strict=True):
        best = np.max(sum(weights[term] * each for term, each in held.items()))
        share = float(best) / (sum(weights.values()) or 1)
        found.append(1.0 if query.name in index.defining else share * INEXACT)
    return found


def _holding(index: RepoIndex, query: Query, term: str) -> Scores:
    """How far each file is about a term."""
    held = np.zeros(len(index.paths))
    for part, text in query.parts_of(index).items():
        files = text.files_with(term)
        held[files] = np.maximum(held[files], 1 if part in (Part.PATH, Part.NAMES) else MENTIONED)
    return held * np.where(index.is_production, 1, BESIDE_PRODUCTION)


def ranked_files(
    index: RepoIndex, query: Query, stages: Collection[Stage], limit: int
) -> list[tuple[int, float]]:
    """The positions of the best files, with scores that fall from 1."""
    scores = _matching(index, query)
    if not scores.any():
        return []
    # Whoever asks for a name wants its definitions, not their surroundings.
    if query.name not in index.defining:
        for stage in (each for each in Stage if each in stages):
            scores = _STAGES[stage](index, scores / scores.max())
    best = scores.max()
    return [(file, float(scores[file] / best)) for file in _top(scores, limit)]


def _matching(index: RepoIndex, query: Query) -> Scores:
    scores = np.zeros(len(index.paths))
    for weight in sorted(set(query.weights.values())):
        terms = [term for term, own in query.weights.items() if own == weight]
        for part, text in query.parts_of(index).items():
            scores += weight * PART_WEIGHTS[part] * text.scores(terms)
    scores[index.defining.files_with(query.name)] += EXACT_NAME * (scores.max(initial=0) or 1)
    return scores * np.where(index.is_production, 1, BESIDE_PRODUCTION)


def _top(scores: Scores, count: int) -> list[int]:
    return [int(file) for file in np.argsort(-scores, kind="stable")[:count] if scores[file] > 0]


def _by_size(index: RepoIndex, scores: Scores) -> Scores:
    """BM25 takes a long file's advantage away, but more of the work is in long files."""
    return scores * (index.lines + 10) ** SIZE_POWER


def _by_walk(index: RepoIndex, scores: Scores) -> Scores:
    """A random walk that restarts from the best files reaches those that lack the words."""
    seeds = {file: float(scores[file]) ** 4 for file in _top(scores, SEEDS)}
    visits = rustworkx.pagerank(
        index.graph, alpha=1 - RESTART, weight_fn=float, personalization=seeds, tol=1e-7
    )
    reached = np.zeros(len(scores))
    reached[list(visits.keys())] = list(visits.values())
    # The walk starts evenly spread, and a trace of that is left where it never goes.
    reached[reached < 1e-3] = 0
    return scores + WALK_WEIGHT * reached / (reached.max() or 1)


def _by_authority(index: RepoIndex, scores: Scores) -> Scores:
    """HITS among the best files favours those that the others use."""
    files = _top(scores, HITS_FILES)
    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(files)
    pairs = ((a, b) for a in range(len(files)) for b in range(len(files)))
    graph.add_edges_from_no_data([(a, b) for a, b in pairs if (files[a], files[b]) in index.uses])
    if not graph.num_edges():
        return scores
    try:
        _, authorities = rustworkx.hits(graph, max_iter=1000, tol=1e-6)
    except rustworkx.FailedToConverge:
        return scores
    authority = np.zeros(len(scores))
    authority[[files[node] for node in authorities]] = list(authorities.values())
    return scores * (1 + HITS_WEIGHT * authority / float(authority.max()))


_STAGES = {Stage.SIZE: _by_size, Stage.WALK: _by_walk, Stage.HITS: _by_authority}
