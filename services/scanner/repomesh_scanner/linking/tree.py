"""What a file's linking may see of its repository. Every look is recorded.

The records form a graph from inputs (readings and the listing) through queries to each file's
facts. `revision` walks it after a change to find what must be redone.
"""

import importlib
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import chain, count, islice
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

import msgspec

from graphcore.facts import ROOT, folders_around
from repomesh_scanner.linking.deployables import deployable_folders
from repomesh_scanner.patterns import extension_of, matcher
from repomesh_scanner.reader import Reader

T = TypeVar("T")
P = ParamSpec("P")

# What was looked at: FILE or EXISTS and a path, LISTING alone, or a query's name and arguments.
Node = tuple[str, ...]
FILE = "file"
EXISTS = "exists"
LISTING = "listing"

_PACKAGE = "repomesh_scanner"
# The names of the queries whose values are stored whole.
KEPT: set[str] = set()


class ContentLostError(Exception):
    """A file has a last good reading, and its bytes are needed as well."""


class Files(Protocol):
    """One state of a repository."""

    url: str
    # Of the files that have been read, those with no line feed.
    one_line: set[str]

    @property
    def paths(self) -> list[str]: ...
    @property
    def component_patterns(self) -> tuple[str, ...]: ...
    def __contains__(self, path: str) -> bool: ...
    def reading(self, path: str, reader: Reader[T]) -> T | None: ...
    def content(self, path: str) -> bytes | None: ...


class Tree:
    def __init__(self, files: Files) -> None:
        self.url = files.url
        # Each node is numbered when it is first met.
        self.positions: dict[Node, int] = defaultdict(count().__next__)
        # For each node computed so far, its value and what it looked at.
        self.values: dict[int, Any] = {}
        self.reads: dict[int, list[int]] = {}
        # What an earlier scan stored for a kept query, and whether that may be out of date.
        self.stored: Callable[[Node], bytes | None] = lambda _: None
        self.is_stale: Callable[[Node], bool] = lambda _: True
        self._files = files
        self._current: set[int] = set()
        self._running: set[int] = set()
        self._scratch: dict[Any, Any] = {}

    def read(self, path: str, reader: Reader[T]) -> T | None:
        """Any file's reading, or its last good one while it is unreadable. None if it has none."""
        self._current.add(self.positions[FILE, path])
        return self._files.reading(path, reader)

    def parsed(self, path: str, parse: Callable[[bytes], T]) -> T | None:
        """`parse` of a file's bytes, kept for this scan only. For the few files that need it."""
        self._current.add(self.positions[FILE, path])
        if (path, parse) not in self._scratch:
            content = self._files.content(path)
            self._scratch[path, parse] = None if content is None else parse(content)
        return cast("T | None", self._scratch[path, parse])

    def is_one_line(self, path: str) -> bool:
        """Whether a file that has been `read` has no line feed."""
        return path in self._files.one_line

    def exists(self, path: str) -> bool:
        self._current.add(self.positions[EXISTS, path])
        return path in self._files

    def glob(self, *patterns: str) -> tuple[str, ...]:
        """The sorted paths that end in one of the patterns."""
        return _glob(self, *patterns)

    def files_in(self, folder: str) -> tuple[str, ...]:
        """The sorted paths directly in a folder."""
        return _files_in(self, folder)

    def component_of(self, path: str) -> str:
        """The nearest folder above a file that holds a manifest, or a service's Dockerfile."""
        return _component_at(self, folder_of(path))

    def component_folders(self) -> frozenset[str]:
        return _component_folders(self)

    def evaluate(self, node: Node, compute: Callable[..., T], *arguments: object) -> T:
        """Return a node's value, computing it once and recording what that looks at."""
        position = self.positions[node]
        if position not in self.values:
            self._compute(position, compute, arguments)
        self._current.add(position)
        return cast("T", self.values[position])

    def _compute(self, position: int, compute: Callable[..., object], arguments: Any) -> None:
        if position in self._running:
            raise RecursionError("a query needs its own result")
        outer, self._current = self._current, set()
        self._running.add(position)
        try:
            self.values[position] = compute(*arguments)
        except BaseException:
            # Whoever handles the failure depends on what caused it.
            outer.update(self._current)
            raise
        else:
            self.reads[position] = list(self._current)
        finally:
            self._running.discard(position)
            self._current = outer

    def forget(self) -> None:
        """Free all that was worked out, which would otherwise wait for the cycle collector."""
        self.positions = defaultdict(count().__next__)
        self.values, self.reads, self._scratch = {}, {}, {}
        self.stored, self.is_stale = lambda _: None, lambda _: True

    def _unrecorded(self, look: Callable[[Node], T], node: Node) -> T:
        outer, self._current = self._current, set()
        try:
            return look(node)
        finally:
            self._current = outer

    def _listing(self) -> Sequence[str]:
        self._current.add(self.positions[(LISTING,)])
        return self._files.paths


_Query = Callable[Concatenate[Tree, P], T]


def query(function: _Query[P, T]) -> _Query[P, T]:
    """Memoise a module-level function of the tree and of positional string arguments.

    After a change it is run again only if something that it looked at differs, and its callers
    only if its result differs. So the result must be deterministic and encodable by msgspec, and
    must not be mutated. A query must not reach itself: follow cycles with a loop in the caller.
    """
    prefix: Any = (_name_of(function),)

    @wraps(function)
    def memoised(tree: Tree, /, *args: P.args, **kwargs: P.kwargs) -> T:
        position = tree.positions[prefix + args]
        if position not in tree.values:
            tree._compute(position, function, (tree, *args))
        tree._current.add(position)
        return tree.values[position]  # type: ignore[no-any-return]

    return memoised


def kept_query(model: type[T]) -> Callable[[_Query[P, T]], _Query[P, T]]:
    """A query whose value is stored for the next scan, which then need not work it out to use it.

    For a costly result that an edit seldom changes and often needs. While a file that it needs
    cannot be read, it keeps its earlier value.
    """
    decode = msgspec.msgpack.Decoder(model).decode

    def decorate(function: _Query[P, T]) -> _Query[P, T]:
        name = _name_of(function)
        KEPT.add(name)

        def compute(tree: Tree, node: Node) -> T:
            try:
                return cast("_Query[..., T]", function)(tree, *node[1:])
            except ContentLostError:
                stored = tree.stored(node)
                return decode(stored) if stored else model()

        @wraps(function)
        def recalled(tree: Tree, /, *args: P.args, **_: P.kwargs) -> T:
            node = cast("Node", (name, *args))
            position = tree.positions[node]
            stored = position not in tree.values and tree.stored(node)
            if stored and not tree._unrecorded(tree.is_stale, node):
                tree.values[position] = decode(stored)
            return tree.evaluate(node, compute, tree, node)

        return recalled

    return decorate


def _name_of(function: Callable[..., object]) -> str:
    # The name is stored with every call, so it is kept short.
    return f"{function.__module__.removeprefix(_PACKAGE)}:{function.__name__}"


def query_named(name: str) -> Callable[..., object]:
    """Load a query that an earlier scan recorded."""
    module, _, function = name.partition(":")
    return cast(
        "Callable[..., object]", getattr(importlib.import_module(module, _PACKAGE), function)
    )


def added_since(table: dict[T, Any], count: int) -> list[T]:
    """The keys that were added after the first so many."""
    return list(islice(reversed(table), len(table) - count))[::-1]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def join(folder: str, relative: str) -> str:
    """The normalised path of `relative` seen from a folder. It starts with `..` if it leaves."""
    # Every path that is looked for is stored, and a URL given in place of one may hold a secret.
    if "://" in relative:
        return "../(url)"
    return posixpath.normpath(posixpath.join(folder, relative))


def folders_above(path: str) -> Iterator[str]:
    """A file's folder, then each folder above it, ending with the root."""
    return islice(folders_around(path), 1, None)


@kept_query(tuple[str, ...])
def _glob(tree: Tree, *patterns: str) -> tuple[str, ...]:
    extensions = set(map(extension_of, patterns))
    if "*" in "".join(extensions):
        return tuple(filter(matcher(patterns), tree._listing()))
    paths = chain.from_iterable(_by_extension(tree).get(each, ()) for each in extensions)
    return tuple(sorted(filter(matcher(patterns), paths)))


@query
def _by_extension(tree: Tree) -> dict[str, list[str]]:
    return _grouped(tree._listing(), extension_of)


@query
def _folders(tree: Tree) -> dict[str, list[str]]:
    return _grouped(tree._listing(), folder_of)


def _grouped(paths: Sequence[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(key(path), []).append(path)
    return groups


@kept_query(tuple[str, ...])
def _files_in(tree: Tree, folder: str) -> tuple[str, ...]:
    return tuple(_folders(tree).get(folder, ()))


@kept_query(frozenset[str])
def _component_folders(tree: Tree) -> frozenset[str]:
    packages = frozenset(map(folder_of, tree.glob(*tree._files.component_patterns)))
    return packages | deployable_folders(tree.glob, packages)


@query
def _component_at(tree: Tree, folder: str) -> str:
    marked = _component_folders(tree)
    return next((above for above in folders_around(folder) if above in marked), ROOT)
