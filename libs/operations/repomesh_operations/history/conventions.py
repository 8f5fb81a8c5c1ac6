"""The `conventions` operation: what a repository's code does, counted."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import lru_cache

from graphcore.code.model import FILE, FileCode, SymbolKind
from graphcore.identity.symbols import known_part, split_symbol_key
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.vocabulary import Role
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.history.frameworks import FRAMEWORKS

# A habit is a convention from this many cases, and this share of those that could show it.
MIN_CASES = 3
MIN_SHARE = 0.7

# A name of one lower-case word fits several styles, and is no evidence for any.
_STYLES = {
    "snake_case": re.compile(r"[a-z][a-z\d]*(_[a-z\d]+)+"),
    "kebab-case": re.compile(r"[a-z][a-z\d]*(-[a-z\d]+)+"),
    "camelCase": re.compile(r"[a-z][a-z\d]*[A-Z][a-zA-Z\d]*"),
    "PascalCase": re.compile(r"[A-Z]+[a-z][a-zA-Z\d]*"),
}
# In Go, the first letter says whether a name is exported, and is no matter of style.
_GO_STYLES = {"camelCase": "MixedCaps", "PascalCase": "MixedCaps"}
_TEST_NAME = re.compile(r"^(test[_-]|Test(?=[A-Z]))|([._-](?:test|spec|cy)|Tests?|Spec|IT)$")


class Topic(StrEnum):
    FRAMEWORK = "framework"
    TEST_LAYOUT = "test-layout"
    NAMING = "naming"


class Convention(Model):
    """It holds in `count` of the `of` cases that could show it."""

    topic: Topic
    language: str
    statement: str
    count: int
    of: int
    # A file that shows it.
    example: str


class ConventionsRequest(Model):
    repo: str


class Conventions(Model):
    repo: str
    conventions: list[Convention]
    gaps: list[Gap]


@operation("GET", "/conventions")
async def conventions(caller: Caller, request: ConventionsRequest, runtime: Runtime) -> Conventions:
    """A repository's frameworks, test layout and naming, each with the count that shows it."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        store = CodeStore(runtime, connection, caller.org_id)
        files = (await store.repo(repo.id)).files
        gaps = await gaps_in(connection, caller.org_id, about=[repo.id], vias=[])
    gaps = [gap for gap in gaps if gap.repo == repo.name]
    return Conventions(repo=repo.name, conventions=conventions_of(files), gaps=gaps)


def conventions_of(files: Mapping[str, FileCode]) -> list[Convention]:
    by_language: dict[str, dict[str, FileCode]] = defaultdict(dict)
    for path, file in sorted(files.items()):
        if file.role in (Role.PRODUCTION, Role.TEST):
            by_language[file.language][path] = file
    return [
        convention
        for language, own in sorted(by_language.items())
        for find in (_frameworks, _test_layout, _naming)
        for convention in find(language, own)
    ]


def _frameworks(language: str, files: Mapping[str, FileCode]) -> Iterator[Convention]:
    users: dict[str, list[str]] = defaultdict(list)
    for path, file in files.items():
        for name in filter(None, set(map(_framework_of, file.outside_edges))):
            users[name].append(path)
    for name, paths in sorted(users.items(), key=lambda item: (-len(item[1]), item[0])):
        yield _convention(Topic.FRAMEWORK, language, f"files use {name}", paths, len(files))


@lru_cache(maxsize=8192)
def _framework_of(key: str) -> str | None:
    ecosystem, import_path = split_symbol_key(key)
    known, import_path = FRAMEWORKS.get(ecosystem, {}), known_part(import_path)
    starts = (import_path[: end.start()] for end in re.finditer(r"[./#]|$", import_path))
    return next((known[start] for start in starts if start in known), None)


def _test_layout(language: str, files: Mapping[str, FileCode]) -> Iterator[Convention]:
    tests = [path for path, file in files.items() if file.role is Role.TEST]
    folders = {posixpath.dirname(path) for path in files.keys() - set(tests)}
    places = [
        (
            "beside the code" if posixpath.dirname(path) in folders else "in folders of their own",
            path,
        )
        for path in tests
    ]
    yield from _prevailing(Topic.TEST_LAYOUT, language, "tests are", places)
    # Helpers among the tests have no such name, and do not count against it.
    names = []
    for path in tests:
        stem, extension = posixpath.splitext(posixpath.basename(path))
        if found := _TEST_NAME.search(stem):
            names.append((f"{found[1] or ''}*{found[2] or ''}{extension}", path))
    yield from _prevailing(Topic.TEST_LAYOUT, language, "test files are named", names)


def _naming(language: str, files: Mapping[str, FileCode]) -> Iterator[Convention]:
    names: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for path, file in files.items():
        if file.role is Role.PRODUCTION:
            names["files"].append((posixpath.basename(path).partition(".")[0], path))
            for symbol in file.symbols:
                owner, _, name = symbol.name.rpartition(".")
                is_constructor = symbol.parent != FILE and f".{owner}".endswith(f".{name}")
                if symbol.kind is SymbolKind.FUNCTION and not is_constructor:
                    names["functions"].append((name, path))
                elif symbol.kind is SymbolKind.CLASS:
                    names["classes"].append((name, path))
    for what, named in names.items():
        styles = (
            (_GO_STYLES.get(style, style) if language == "go" else style, path)
            for name, path in named
            for style, pattern in _STYLES.items()
            if pattern.fullmatch(name.strip("_"))
        )
        yield from _prevailing(Topic.NAMING, language, f"{what} are named in", styles)


def _prevailing(
    topic: Topic, language: str, start: str, cases: Iterable[tuple[str, str]]
) -> Iterator[Convention]:
    """From each case's habit and file."""
    paths: dict[str, list[str]] = defaultdict(list)
    for habit, path in cases:
        paths[habit].append(path)
    total = sum(map(len, paths.values()))
    for habit, own in paths.items():
        if len(own) >= max(MIN_CASES, MIN_SHARE * total):
            yield _convention(topic, language, f"{start} {habit}", own, total)


def _convention(topic: Topic, language: str, text: str, paths: list[str], of: int) -> Convention:
    return Convention(
        topic=topic, language=language, statement=text, count=len(paths), of=of, example=paths[0]
    )
