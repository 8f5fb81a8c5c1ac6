"""Where the programs of a package start, by the conventions of its language."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from graphcore.facts import ROOT, is_under
from graphcore.identity.deployment import stem
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import FAMILIES, production_sources, reading_of
from repomesh_scanner.evaluator.mentions import mentions
from repomesh_scanner.formats import dockerfile
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, kept_query, query
from repomesh_scanner.programs import commands
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

_SCRIPTS = ("js", "mjs", "cjs", "ts", "mts", "jsx", "tsx")
_ALWAYS = (
    *(f"main.{extension}" for extension in _SCRIPTS),
    *("__main__.py", "manage.py", "src/main.rs", "src/bin/*.rs", "src/bin/*/main.rs"),
)
# The names that an entry may have, and the words of which it must then hold one.
_CONFIRMED = {
    "main.py app.py run.py *server.py *service.py *api.py *worker.py *consumer.py *producer.py": (
        "__main__ FastAPI Flask FastStream run_app start_consuming"
    ),
    "index.js index.ts app.js app.ts *server.js *server.mjs *server.ts": "listen bindAsync",
    "*Application.java *Application.kt": "main",
}
# An entry of such a name, and a folder of such a name, stand for the folder around them.
_PLAIN_FILE = regex(r".*\.go|(main|__main__|manage|index|app|server|run|\w*Application)\.\w+")
_PLAIN_FOLDER = regex("cmd|src|app|main|bin|internal|pkg")
_MAIN_COMMAND = regex("server|service")
# What builds the code, and what a server hands to browsers.
_NO_PROGRAM = regex(r"(.*/)?(\.\w+|tools|scripts|hack|docker|build|public|static|assets)(/.*)?")
_NX_APPLICATION = regex(r'"projectType"\s*:\s*"application"')


class Program(Struct, frozen=True):
    # Its folder, which may be the package's, or its file where it shares a folder with others.
    place: str
    # Empty where only its folder is known.
    entries: tuple[str, ...]
    name: str


@query
def candidates_in(tree: Tree, package: str) -> tuple[Program, ...]:
    """Empty unless there are several."""
    return _candidates(tree).get(package, ())


def home_of(tree: Tree, path: str) -> str:
    """The place of the candidate that a file lies in, or else its package."""
    package = tree.component_of(path)
    return nearest(path, [each.place for each in candidates_in(tree, package)], package)


def may_run_together(tree: Tree, one: str, other: str) -> bool:
    """Whether two files are of one package, and not in the places of two programs."""
    package = tree.component_of(one)
    return (
        package == tree.component_of(other)
        and len({home_of(tree, one), home_of(tree, other)} - {package}) < 2
    )


def nearest(path: str, places: list[str], package: str) -> str:
    return max((p for p in places if p != package and is_under(path, p)), key=len, default=package)


@kept_query(dict[str, tuple[Program, ...]])
def _candidates(tree: Tree) -> dict[str, tuple[Program, ...]]:
    entries: dict[str, list[str]] = {}
    for path in sorted({*_conventional(tree), *commands.files_run(tree)}):
        entries.setdefault(tree.component_of(path), []).append(path)
    found = {package: _by_place(package, paths) for package, paths in entries.items()}
    for folder in sorted(_marked_folders(tree), reverse=True):
        programs = found.setdefault(tree.component_of(f"{folder}/"), {})
        if not any(is_under(place, folder) for place in programs):
            programs[folder] = ()
    for package, folders in commands.subcommand_folders(tree).items():
        if len(found.get(package, ())) < 2:
            found[package] = dict.fromkeys(folders, ())
    return {
        package: tuple(_program(package, *each) for each in sorted(programs.items()))
        for package, programs in found.items()
        if len(programs) > 1
    }


def _program(package: str, place: str, entries: tuple[str, ...]) -> Program:
    """`orders/cmd/rpc` is called `orders-rpc`, and `orders/api` `orders-api`."""
    name = (place.rpartition(".")[0] if place in entries else place).rpartition("/")[2]
    owner = _trimmed(folder_of(place), package)
    is_a_part = f"/{folder_of(place)}".endswith("/cmd") or not stem(name)
    if is_a_part and not is_under(package, owner):
        name = f"{owner.rpartition('/')[2]}-{name}"
    return Program(place, entries, name)


def _conventional(tree: Tree) -> Iterator[str]:
    yield from filter(_is_wanted, tree.glob(*_ALWAYS))
    for names, words in _CONFIRMED.items():
        paths = filter(_is_wanted, tree.glob(*names.split()))
        yield from (path for path in paths if _holds_any(tree, path, words))
    for folder in filter(_is_wanted, set(map(folder_of, production_sources(tree, "go")))):
        yield from _go_main(tree, folder)


def _is_wanted(path: str) -> bool:
    return role_of(path) is Role.PRODUCTION and not _NO_PROGRAM.fullmatch(path)


@query
def _holds_any(tree: Tree, path: str, words: str) -> bool:
    return any(mentions(tree, path, word) for word in words.split())


@query
def _go_main(tree: Tree, folder: str) -> list[str]:
    """A generator in a library's folder is `package main` too, and the rest there is not."""
    paths = [p for p in tree.files_in(folder) if p.endswith(".go") and _is_wanted(p)]
    if not all(reading_of(tree, path).namespace in ("main", "") for path in paths):
        return []
    return [path for path in paths if reading_of(tree, path).named("main")]


def _by_place(package: str, entries: list[str]) -> dict[str, tuple[str, ...]]:
    below = Counter(folder for entry in entries for folder in folders_above(entry))
    places: dict[str, tuple[str, ...]] = {}
    for entry in entries:
        place = _place_of(entry, package, below)
        places[place] = (*places.get(place, ()), entry)
    return places


def _place_of(entry: str, package: str, below: Counter[str]) -> str:
    folder = folder_of(entry)
    above, name = folder_of(folder), folder.rpartition("/")[2]
    owner = _trimmed(above, package)
    # `orders/cmd/server` is `orders`.
    is_command = f"/{above}".endswith("/cmd") and owner != package
    if is_command and (below[owner] == 1 or _MAIN_COMMAND.fullmatch(name) or owner.endswith(name)):
        return owner
    place = _trimmed(folder, package)
    is_alone = below[place] == 1 and place != package
    is_plain = _PLAIN_FILE.fullmatch(entry.rpartition("/")[2]) and name != "bin"
    return place if is_alone or is_plain else entry


def _trimmed(folder: str, package: str) -> str:
    while folder not in (package, ROOT) and _PLAIN_FOLDER.fullmatch(folder.rpartition("/")[2]):
        folder = folder_of(folder)
    return folder


def _marked_folders(tree: Tree) -> set[str]:
    """Those with source files, and with a Dockerfile or the project file of an Nx application."""
    projects = filter(_is_wanted, tree.glob("project.json"))
    marks = (
        *filter(_is_wanted, tree.glob(*dockerfile.PATTERNS)),
        *(p for p in projects if _NX_APPLICATION.search(tree.parsed(p, decode_text) or "")),
    )
    folders = {_trimmed(folder_of(mark), ROOT) for mark in marks} - {ROOT}
    return {
        folder
        for family in (FAMILIES if folders - tree.component_folders() else ())
        for path in production_sources(tree, family)
        for folder in folders.intersection(folders_above(path))
        if not is_under(tree.component_of(path), folder)
    }
