"""What CMake fetches: FetchContent, ExternalProject and CPM."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from graphcore.facts import ROOT
from graphcore.identity.keys import Ecosystem
from repomesh_scanner.formats.script import NEWLINE, calls, parse_script, syntax
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.manifests import manifest_reader
from repomesh_scanner.readers.packages.model import Manifest, Requirement, archived_url, first_url
from repomesh_scanner.readers.packages.properties import expand
from repomesh_scanner.readers.packages.scripts.literals import computed
from repomesh_scanner.regexes import regex

_CMAKE = syntax(
    r"#?\[(?P<level>=*)\[(?s:.*?)(?:\](?P=level)\]|\Z)|#[^\n]*+",
    strings=r'"(?>\\(?s:.)|[^"\\])*+"?',
    words=r'(?:\\.|[^\s()#"\\])(?>\\.|[^\s()"\\])*+',
)
_WORTH_READING = regex(r"(?im)^[ \t]*+(fetchcontent_|externalproject_add|cpm\w+package|project\b)")
_FETCHES = regex(r"fetchcontent_(declare|populate)|externalproject_add|cpm(add|find)package")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_CPM_SHORTHAND = regex(r"(?:(gh|gl|bb):)?([^#]{1,300}?)(?:@([^#/:@]++))?(?:#(.+))?")
_HOSTS = {"gh": "github.com", "gl": "gitlab.com", "bb": "bitbucket.org"}
_HOST_OPTIONS = {"GITHUB_REPOSITORY": "gh", "GITLAB_REPOSITORY": "gl", "BITBUCKET_REPOSITORY": "bb"}


def _read(content: bytes) -> Manifest:
    text = decode_text(content)
    manifest, requires, blind = Manifest(), [], []
    for command, line, arguments in _commands(text) if _WORTH_READING.search(text) else ():
        options = dict(pairwise(arguments))
        if command == "project" and manifest.name is None and "$" not in arguments[0]:
            manifest = Manifest(arguments[0], line, options.get("VERSION"))
        elif _FETCHES.fullmatch(command):
            address, version = _source(command, arguments[0], options)
            url = address and (archived_url(address) if "URL" in options else first_url(address))
            if "$" in (url or address):
                blind.append(computed(line))
            elif url:
                requires.append(Requirement(url.rpartition("/")[2], line, version, url=url))
    return replace(manifest, requires=tuple(requires), blind=tuple(blind))


def _commands(text: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each command with its line and its arguments, in which earlier `set`s are filled in."""
    variables: dict[str, str] = {}
    for command, tokens in calls(parse_script(text, _CMAKE)):
        arguments = [expand(t.text, _VARIABLE, variables.get) for t in tokens if t.kind != NEWLINE]
        if command.text.lower() == "set" and arguments[1:]:
            variables[arguments[0]] = arguments[1]
        elif arguments:
            yield command.text.lower(), command.line, arguments


def _source(command: str, first: str, options: dict[str, str]) -> tuple[str, str | None]:
    version = options.get("GIT_TAG") or options.get("VERSION")
    for option, host in _HOST_OPTIONS.items():
        if option in options:
            return f"https://{_HOSTS[host]}/{options[option]}", version
    if command.startswith("cpm") and ":" in first and (short := _CPM_SHORTHAND.fullmatch(first)):
        prefix = f"https://{_HOSTS[short[1]]}/" if short[1] else ""
        return prefix + short[2], short[4] or short[3]
    return options.get("GIT_REPOSITORY") or options.get("URL") or "", version


def _resolve(tree: Tree, path: str, manifest: Manifest) -> Manifest:
    """CMake has no registry. Others fetch the whole repository, and know it by its URL."""
    is_top = manifest.name and folder_of(path) == ROOT and path.endswith(".txt")
    return replace(manifest, name=tree.url.rpartition("/")[2] if is_top else None)


READERS = (
    manifest_reader(
        "cmake",
        Ecosystem.CMAKE,
        ("CMakeLists.txt", "*.cmake"),
        Manifest,
        _read,
        _resolve,
        marks_component=False,
    ),
)
