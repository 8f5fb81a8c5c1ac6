"""go.mod and go.work."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts import ROOT
from graphcore.identity.keys import Ecosystem
from graphcore.identity.urls import canonical_url, urls_within
from graphcore.vocabulary import Scope
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.readers.packages.manifests import (
    manifest_reader,
    placed,
    redirected,
    supporting_reader,
)
from repomesh_scanner.readers.packages.model import Manifest, Requirement
from repomesh_scanner.regexes import regex

_WORD = regex(r'"[^"]*"|`[^`]*`|//.*|[()]|=>|(?:(?!//|=>)[^\s()])+')
_INDIRECT = regex(r"//\s*indirect\s*(;|$)")
_PATH = regex(r"\.{0,2}[/\\]|\.\.?$|\w:")
_DIRECTIVES = {"module", "go", "toolchain", "godebug", "require", "exclude", "replace", "retract"}
_DIRECTIVES |= {"tool", "ignore", "use"}


class GoFile(Struct, frozen=True, omit_defaults=True):
    manifest: Manifest
    # By `module`, or by `module version` where only that version is replaced.
    replacements: dict[str, Requirement] = {}
    members: tuple[str, ...] = ()


def _read(content: bytes) -> GoFile:
    manifest, requires, replacements, members, tools = Manifest(), [], {}, [], []
    for line, words, is_indirect in _directives(decode_lines(content)):
        match words:
            case ["module", name]:
                manifest = Manifest(name, line)
            case ["require", name, version]:
                scope = Scope.INDIRECT if is_indirect else Scope.RUNTIME
                requires.append(Requirement(name, line, version, scope))
            case ["replace", *old, "=>", path] if _PATH.match(path):
                replacements[" ".join(old)] = Requirement("", line, path=path)
            case ["replace", *old, "=>", name, version]:
                replacements[" ".join(old)] = Requirement(name, line, version)
            case ["use", folder]:
                members.append(folder)
            case ["tool", package]:
                tools.append(package)
            case [verb, *_] if verb in ("module", "require", "replace") or verb not in _DIRECTIVES:
                raise Malformed("invalid directive", line)
    # `go mod tidy` marks the module of a tool as indirect, though the file asks for it by name.
    for tool in tools:
        owners = [r for r in requires if f"{tool}/".startswith(f"{r.name}/")]
        owner = max(owners, key=lambda requirement: len(requirement.name), default=None)
        if owner and owner.scope is Scope.INDIRECT:
            requires[requires.index(owner)] = replace(owner, scope=Scope.DEV)
    return GoFile(replace(manifest, requires=tuple(requires)), replacements, tuple(members))


def _directives(text: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each directive's line and words, with blocks unfolded, and whether it is indirect."""
    block: list[str] = []
    for line, source in enumerate(text.split("\n"), 1):
        words = [word.strip('"`') for word in _WORD.findall(source) if not word.startswith("//")]
        if words[1:] == ["("] and not block:
            block = words[:1]
        elif words == [")"] and block:
            block = []
        elif words and words[1:] != ["(", ")"]:
            yield line, block + words, bool(_INDIRECT.search(source))
    if block:
        raise Malformed("a block is never closed")


def _resolve(tree: Tree, path: str, reading: GoFile) -> Manifest:
    folder, manifest = folder_of(path), reading.manifest
    sources = _replacements(reading, folder) | _workspace_sources(tree, path)
    requires = tuple(
        redirected(r, sources.get(f"{r.name} {r.version}") or sources.get(r.name))
        for r in manifest.requires
    )
    name = manifest.name or ""
    # Go fetches a nested module only if its path ends in its folder. Any other is a local copy.
    spellings = (f"/{name}", re.sub(r"/v\d+$", "", f"/{name}"))
    fetchable = folder == ROOT or any(spelling.endswith(f"/{folder}") for spelling in spellings)
    home = tree.url if tree.url in urls_within(name) else canonical_url(f"https://{name}")
    return replace(manifest, requires=requires, source_url=home, private=not fetchable)


def _replacements(reading: GoFile, folder: str) -> dict[str, Requirement]:
    return {old: placed(new, folder) for old, new in reading.replacements.items()}


def _workspace_sources(tree: Tree, path: str) -> dict[str, Requirement]:
    for root in folders_above(path):
        if work := tree.read(join(root, "go.work"), GO_WORK):
            is_member = folder_of(path) in (join(root, member) for member in work.members)
            return _replacements(work, root) | _members(tree, root) if is_member else {}
    return {}


@query
def _members(tree: Tree, root: str) -> dict[str, Requirement]:
    work = tree.read(join(root, "go.work"), GO_WORK)
    return {
        module.manifest.name: placed(Requirement("", 0, path=member), root)
        for member in (work.members if work else ())
        if (module := tree.read(join(root, f"{member}/go.mod"), GO_MOD)) and module.manifest.name
    }


GO_MOD = manifest_reader("go", Ecosystem.GO, ("go.mod",), GoFile, _read, _resolve)
GO_WORK = supporting_reader("go-work", ("go.work",), GoFile, _read)
READERS = (GO_MOD, GO_WORK)
