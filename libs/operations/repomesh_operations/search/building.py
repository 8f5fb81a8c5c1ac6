"""Index one repository's code, routes and topics."""

import logging
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import bm25s
import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphcore.code.model import SITE, FileCode
from graphcore.identity.hashes import term_hash
from graphcore.identity.services import spoken
from graphcore.identity.symbols import readable
from graphcore.vocabulary import Role
from repomesh_operations.code.loading import RepoCode
from repomesh_operations.search.index import Contents, Part, Postings
from repomesh_operations.search.terms import folded, terms_of
from repomesh_operations.services.ends import End

# It sets its own level to DEBUG.
logging.getLogger("bm25s").setLevel(logging.WARNING)


def contents_of(code: RepoCode, ends: Sequence[End], texts: Mapping[str, str]) -> Contents:
    spoken_in: dict[str, list[str]] = {}
    for end in ends:
        spoken_in.setdefault(end.place.path, []).append(spoken(end.key))
    paths = sorted(code.files.keys() | spoken_in.keys())
    files = [code.files.get(path) for path in paths]
    about = [(path, code.files.get(path), spoken_in.get(path, [])) for path in paths]
    documents = [_document(*each, texts.get(each[0])) for each in about]
    return Contents(
        paths=paths,
        values=[
            code.hashes[path] if file else None for path, file in zip(paths, files, strict=True)
        ],
        lines=[file.line_count if file else 0 for file in files],
        is_production=[not file or file.role is Role.PRODUCTION for file in files],
        texts={part: scored([each[part] for each in documents]) for part in Part},
        defining=_held([_names(*each) for each in about]),
        names=" ".join(sorted({term for each in documents for term in each[Part.NAMES]})),
        uses=_uses(paths, files),
    )


def scored(documents: list[list[str]]) -> Postings:
    """With the BM25 score of each term in each document."""
    if not any(documents):
        return _held(documents)
    engine = bm25s.BM25(k1=1.2, b=0.75)
    engine.index(documents, show_progress=False, create_empty_token=False)
    terms, matrix = sorted(engine.vocab_dict, key=engine.vocab_dict.get), engine.scores
    hashes = np.repeat(_hashes(terms), np.diff(matrix["indptr"]))
    return _postings(len(documents), hashes, matrix["indices"], matrix["data"])


def _held(documents: list[list[str]]) -> Postings:
    """With no scores, of documents that repeat no term."""
    files = np.repeat(np.arange(len(documents)), list(map(len, documents)) or 0)
    hashes = _hashes(list(chain.from_iterable(documents)))
    return _postings(len(documents), hashes, files, np.zeros(len(files)))


def _hashes(terms: list[str]) -> NDArray[np.int64]:
    return np.array(list(map(term_hash, terms)), np.int64)


def _postings(
    size: int, hashes: NDArray[np.int64], files: ArrayLike, weights: ArrayLike
) -> Postings:
    order = np.argsort(hashes, kind="stable")
    terms, starts = np.unique(hashes[order], return_index=True)
    return Postings(
        size,
        hashes=terms.astype("<i8").tobytes(),
        starts=np.append(starts, len(order)).astype("<i4").tobytes(),
        files=np.asarray(files, "<i4")[order].tobytes(),
        weights=np.asarray(weights, "<f4")[order].tobytes(),
    )


def _document(
    path: str, file: FileCode | None, ends: list[str], text: str | None
) -> dict[Part, list[str]]:
    names = [symbol.name.rpartition(".")[2] for symbol in file.symbols] if file else []
    folder, name = posixpath.split(path)
    place = terms_of(f"{folder} {posixpath.splitext(name)[0]}")
    defined = terms_of(" ".join(names + ends))
    body = [*terms_of(path), *defined, *(terms_of(_prose(file)) if file else ())]
    whole = [*place, *terms_of(text)] if text else body
    return {Part.PATH: place, Part.NAMES: defined, Part.BODY: body, Part.TEXT: whole}


def _prose(file: FileCode) -> str:
    described = (f"{symbol.signature} {symbol.doc}" for symbol in file.symbols)
    used = (edge.name if edge.path else readable(edge.name) for edge in file.edges)
    return " ".join((*described, *used))


def _names(path: str, file: FileCode | None, ends: list[str]) -> list[str]:
    symbols = file.symbols if file else []
    names = {name for each in symbols for name in (each.name, each.name.rpartition(".")[2])}
    return list(set(map(folded, {*names, *ends, path, posixpath.basename(path)})))


def _uses(paths: list[str], files: list[FileCode | None]) -> list[tuple[int, int, int]]:
    production = {
        path: at
        for at, (path, file) in enumerate(zip(paths, files, strict=True))
        if not file or file.role is Role.PRODUCTION
    }
    counts: Counter[tuple[int, int]] = Counter()
    for user in production.values():
        for edge in file.edges if (file := files[user]) else ():
            if (used := production.get(edge.path, user)) != user:
                counts[user, used] += len(edge.packed_sites) // SITE.size
    return [(*pair, count) for pair, count in counts.items()]
