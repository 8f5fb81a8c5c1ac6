"""Bazel's MODULE.bazel, and the repository rules of a WORKSPACE."""

from msgspec.structs import replace

from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.script import (
    HASH_COMMENTS,
    STRING,
    Token,
    calls,
    parse_script,
    sequences,
    split_arguments,
    syntax,
)
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.manifests import manifest_reader, redirected, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement, archived_url, first_url
from repomesh_scanner.readers.packages.scripts.literals import Literals, computed, first_word
from repomesh_scanner.regexes import regex

_STARLARK = syntax(HASH_COMMENTS)
_OVERRIDE = regex(r"(git|archive|local_path|single_version)_override")
_REPOSITORY_RULE = regex(r"(new_)?git_repository|http_archive")
_FILES = ("MODULE.bazel", "*.MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel", "WORKSPACE.bzlmod")


def _read(content: bytes) -> Manifest:
    tokens = parse_script(decode_text(content), _STARLARK)
    literals, manifest, requires, overrides, blind = Literals(tokens), Manifest(), [], {}, []
    for call, arguments in calls(tokens):
        named = split_arguments(arguments)[1]
        entry = _entry(call.line, named, literals)
        if call.text == "module":
            manifest = Manifest(entry.name or None, call.line, entry.version)
        elif _OVERRIDE.fullmatch(call.text):
            overrides[entry.name] = entry
        elif call.text == "bazel_dep" or _REPOSITORY_RULE.fullmatch(call.text):
            # A repository rule's name is only local, so without a URL it can match nothing.
            if entry.name and (entry.url or call.text == "bazel_dep"):
                requires.append(entry)
            elif call.text != "http_archive":
                blind.append(computed(call.line))
    resolved = tuple(redirected(r, overrides.get(r.name)) for r in requires)
    return replace(manifest, requires=resolved, blind=tuple(blind))


def _entry(line: int, named: dict[str, list[Token]], literals: Literals) -> Requirement:
    def text(*keys: str) -> str | None:
        return next(filter(None, (literals.text(named.get(key)) for key in keys)), None)

    addresses = sequences(named.get("urls", []) + named.get("url", []))
    archives = (archived_url(t.text) for tokens in addresses for t in tokens if t.kind == STRING)
    return Requirement(
        text("module_name", "name") or "",
        line,
        version=text("version", "tag", "commit", "branch"),
        scope=Scope.DEV if first_word(named.get("dev_dependency")) == "True" else Scope.RUNTIME,
        url=first_url(text("remote")) or next(filter(None, archives), None),
        path=text("path"),
    )


READERS = (
    manifest_reader(
        "bazel", Ecosystem.BAZEL, _FILES, Manifest, _read, standalone, marks_component=False
    ),
)
