"""The code that the commands of Compose files, Dockerfiles and Procfiles run.

A command may hold a secret, so none of its words is looked up in the tree or given to a query.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from graphcore.facts import ROOT, is_under
from graphcore.identity.deployment import stem
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import FAMILIES, production_sources
from repomesh_scanner.formats import Malformed, dockerfile
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy import file_names
from repomesh_scanner.readers.deploy.documents import load_one, texts
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

_WORD = regex(r"[\w./-]+")
_MODULE = regex(r"(?<=-m )[\w.]+|(?<![\w.])[\w.]+(?=:[a-z])")


def words_in(command: str) -> list[str]:
    return [word.removeprefix("./") for word in _WORD.findall(command)]


def command_of(service: Node) -> str:
    return " ".join((*texts(service["entrypoint"]), *texts(service["command"])))


def files_named(command: str) -> Iterator[str]:
    """Its words, and the files of the modules in `-m orders.main` or `orders.main:app`."""
    yield from words_in(command)
    for module in _MODULE.findall(re.sub(r'"\s*,\s*"', " ", command)):
        yield from (module.replace(".", "/") + end for end in (".py", "/__main__.py"))


def files_run(tree: Tree) -> set[str]:
    named = {
        join(base, name)
        for folder, command in _commands(tree)
        for base in (folder, tree.component_of(f"{folder}/"))
        for name in files_named(command)
    }
    families = ("python", "javascript", "ruby") if named else ()
    return named.intersection(p for family in families for p in production_sources(tree, family))


def subcommand_folders(tree: Tree) -> dict[str, list[str]]:
    """By package: those of one binary, where Compose runs `shop orders` as `orders`, and so on."""
    asked: dict[str, set[str]] = {}
    for name, context, command in _built_services(tree):
        words = (w for w in words_in(command)[-1:] if (stem(w) or w) == (stem(name) or name))
        asked.setdefault(tree.component_of(f"{context}/"), set()).update(words)
    found = {package: _named(tree, package, names) for package, names in asked.items() if names}
    return {package: folders for package, folders in found.items() if len(folders) > 1}


def _named(tree: Tree, package: str, names: set[str]) -> list[str]:
    """The folder of each name that only one has."""
    paths = (path for family in FAMILIES for path in production_sources(tree, family))
    folders = {
        f for path in paths if tree.component_of(path) == package for f in folders_above(path)
    }
    inside = [folder for folder in folders if not is_under(package, folder)]
    namesakes = ([f for f in inside if f.rpartition("/")[2] == name] for name in names)
    return sorted(found[0] for found in namesakes if len(found) == 1)


def _commands(tree: Tree) -> Iterator[tuple[str, str]]:
    """Each with the folder that it is likely run in."""
    yield from ((context, command) for _, context, command in _built_services(tree))
    for path in _production(tree, *file_names.PROCFILE):
        yield folder_of(path), tree.parsed(path, decode_text) or ""
    for path in _production(tree, *dockerfile.PATTERNS):
        with suppress(Malformed):
            for keyword, argument, _ in tree.parsed(path, dockerfile.parse_dockerfile) or ():
                if keyword in ("CMD", "ENTRYPOINT"):
                    yield folder_of(path), argument


def _built_services(tree: Tree) -> Iterator[tuple[str, str, str]]:
    """The name, build context and command of each."""
    for path in _production(tree, "*compose*.yml", "*compose*.yaml"):
        with suppress(Malformed):
            for name, service in load_one(tree, path)["services"].items():
                if build := service["build"]:
                    context = join(folder_of(path), build.text or build["context"].text or ROOT)
                    yield name, context, command_of(service)


def _production(tree: Tree, *patterns: str) -> list[str]:
    return [path for path in tree.glob(*patterns) if role_of(path) is Role.PRODUCTION]
