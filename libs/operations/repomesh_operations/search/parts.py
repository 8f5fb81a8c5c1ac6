"""A repository's main parts: the communities of files that use each other."""

import math
import posixpath
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import networkx

from repomesh_operations.search.index import RepoIndex

SEED = 0
MAX_FOLDERS = 2


class Community(NamedTuple):
    # The folders that hold most of it.
    name: str
    # The most used come first.
    paths: list[str]


_known: WeakKeyDictionary[RepoIndex, list[Community]] = WeakKeyDictionary()


def communities(index: RepoIndex) -> list[Community]:
    """The largest first. A file that uses no other, and that none uses, is in none."""
    if index not in _known:
        graph: networkx.Graph[int] = networkx.Graph()
        users = Counter(used for _, used in index.uses)
        for (user, used), count in sorted(index.uses.items()):
            # What all files use says little about where one belongs.
            graph.add_edge(user, used, weight=math.sqrt(count / users[used]))
        groups = networkx.community.louvain_communities(graph, seed=SEED) if users else []
        ordered = (sorted(group, key=lambda file: (-users[file], file)) for group in groups)
        paths = ([index.paths[file] for file in group] for group in ordered)
        found = (Community(_name_of(each), each) for each in paths)
        _known[index] = sorted(found, key=lambda each: (-len(each.paths), each.paths))
    return _known[index]


def _name_of(paths: list[str]) -> str:
    folders = Counter(posixpath.dirname(path) or "." for path in paths)
    main = [folder for folder, _ in folders.most_common(MAX_FOLDERS)]
    return ", ".join(main) + (", ..." if len(folders) > len(main) else "")
