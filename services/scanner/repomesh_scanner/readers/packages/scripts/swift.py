"""Package.swift."""

from msgspec.structs import replace

from graphcore.facts import ROOT
from graphcore.identity.keys import Ecosystem
from repomesh_scanner.formats.script import (
    SLASH_COMMENTS,
    STRING,
    Token,
    calls,
    parse_script,
    sequences,
    split_arguments,
    syntax,
)
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.manifests import manifest_reader, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url
from repomesh_scanner.readers.packages.scripts.literals import Literals, computed, first_word

_SWIFT = syntax(SLASH_COMMENTS)
_OPERATORS = {"from": "^", "upToNextMajor": "^", "upToNextMinor": "~"}


def _read(content: bytes) -> Manifest:
    tokens = parse_script(decode_text(content), _SWIFT)
    literals, line, requires, blind = Literals(tokens), 1, [], []
    for call, arguments in calls(tokens):
        positional, named = split_arguments(arguments)
        if call.text == "Package":
            line = call.line
        elif call.text == "package":
            url, path = first_url(literals.text(named.get("url"))), literals.text(named.get("path"))
            # Swift knows a package by the last part of its address, whatever it calls itself.
            name = (url or path or literals.text(named.get("id")) or "").rstrip("/").split("/")[-1]
            version = _version(positional, named, literals)
            if name:
                requires.append(Requirement(name, call.line, version, url=url, path=path))
            else:
                blind.append(computed(call.line))
    return Manifest(line=line, requires=tuple(requires), blind=tuple(blind))


def _version(
    positional: list[list[Token]], named: dict[str, list[Token]], literals: Literals
) -> str | None:
    """The constraint in npm's notation, since Swift has none but calls."""
    for label in ("from", "exact", "branch", "revision"):
        if version := literals.text(named.get(label)):
            return _OPERATORS.get(label, "") + version
    rule = positional[0] if positional else []
    match [token.text for tokens in sequences(rule) for token in tokens if token.kind == STRING]:
        case [lowest, highest]:
            is_open = any(token.is_symbol("<") for token in rule)
            return f">={lowest} {'<' if is_open else '<='}{highest}"
        case [version]:
            return _OPERATORS.get(first_word(rule) or "", "") + version
    return None


def _resolve(tree: Tree, path: str, manifest: Manifest) -> Manifest:
    folder = folder_of(path)
    name = (tree.url if folder == ROOT else folder).rpartition("/")[2]
    return replace(standalone(tree, path, manifest), name=name, private=folder != ROOT)


READERS = (
    manifest_reader("swift", Ecosystem.SWIFT, ("Package.swift",), Manifest, _read, _resolve),
)
