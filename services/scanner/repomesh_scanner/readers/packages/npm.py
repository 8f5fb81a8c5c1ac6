"""package.json, with the workspaces, catalogs and overrides of npm, pnpm, Yarn and Bun."""

import re
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts import Blind
from graphcore.identity.keys import Ecosystem
from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Scope
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.readers.packages.locks import with_locked
from repomesh_scanner.readers.packages.manifests import (
    manifest_reader,
    placed,
    redirected,
    supporting_reader,
)
from repomesh_scanner.readers.packages.model import Manifest, Requirement, archived_url
from repomesh_scanner.regexes import regex

_SECTIONS = {
    "dependencies": Scope.RUNTIME,
    "optionalDependencies": Scope.OPTIONAL,
    "peerDependencies": Scope.PEER,
    "devDependencies": Scope.DEV,
}
_HOSTS = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_SHORTHAND = regex(r"(?:(github|gitlab|bitbucket):|(?![.~]))([\w.-]+(?:/[\w.-]+)+)")
_ALIAS = regex(r"(?:npm|workspace):((?:@[\w.-]+/)?[A-Za-z_][\w.-]*)(?:@(.*))?")
_PATH = regex(r"(?:git\+file|file|link|portal):(.*)|(?:workspace:)?((?:\.|~?/).*)")
# Many wildcards in one glob take exponential time to match.
_PLAIN_GLOB = regex(r"!?[\w@./ -]*+(?:\*++[\w@./ -]*+){0,3}")
_CATALOG = "catalog:"


class Workspace(Struct, frozen=True, omit_defaults=True):
    members: tuple[str, ...] = ()
    # By `catalog:NAME/PACKAGE`, and for an override by the package's name alone.
    sources: dict[str, Requirement] = {}


class PackageJson(Struct, frozen=True, omit_defaults=True):
    manifest: Manifest
    workspace: Workspace


def _read(content: bytes) -> PackageJson:
    root = parse_json(content)
    if not isinstance(root.value, dict):
        raise Malformed("expected a mapping", root.line)
    repository = root["repository"].text or root["repository"]["url"].text or ""
    manifest = Manifest(
        name=root["name"].string(),
        line=root["name"].line,
        version=root["version"].text,
        source_url=_git_url(repository),
        private=root["private"].is_true,
        requires=tuple(
            replace(_requirement(name, spec), scope=scope)
            for section, scope in _SECTIONS.items()
            for name, spec in root[section].mapping().items()
            if not name.startswith("//")  # how people write a comment in JSON
        ),
    )
    workspaces = root["workspaces"]
    members = [*workspaces, *workspaces["packages"]]
    return PackageJson(manifest, _workspace(members, root, workspaces, root["pnpm"]))


def _read_workspace(content: bytes) -> Workspace:
    root = parse_yaml_document(content)
    root.mapping()
    return _workspace(root["packages"].sequence(), root)


def _workspace(members: list[Node], *settings: Node) -> Workspace:
    tables: list[tuple[str, Node]] = []
    for node in settings:
        tables += [("", node["overrides"]), ("", node["resolutions"])]
        catalogs = [("default", node["catalog"]), *node["catalogs"].items()]
        tables += [(f"{_CATALOG}{name}/", table) for name, table in catalogs]
    sources = {
        prefix + name: _requirement(name, spec)
        for prefix, table in tables
        for name, spec in table.items()
        # `$name` keeps the version that the manifest asks for.
        if spec.text is not None and not spec.text.startswith("$")
    }
    return Workspace(tuple(member.text for member in members if member.text), sources)


def _requirement(name: str, node: Node) -> Requirement:
    spec = (node.string() or "").strip()
    if spec.startswith("patch:"):
        spec = unquote(spec.partition("#")[0])[len("patch:@") :].partition("@")[2]
    plain = Requirement(name, node.line, local=spec.startswith("workspace:"))
    if path := _PATH.fullmatch(spec):
        return replace(plain, path=path[1] or path[2] or ".")
    if alias := _ALIAS.fullmatch(spec):
        return redirected(plain, replace(plain, name=alias[1], version=alias[2]))
    address, _, fragment = spec.partition("#")
    if not spec.startswith(("workspace:", "npm:", "jsr:", _CATALOG)) and re.search("[/:]", address):
        ref = fragment.partition("&")[0].removeprefix("semver:") or None
        if re.search(r"\.(tgz|tar\.gz)(\?|$)", address):
            return replace(plain, url=archived_url(address))
        return replace(plain, url=archived_url(address) or _git_url(address), version=ref)
    return replace(plain, version=re.sub("^(npm|workspace|jsr):", "", spec) or None)


def _git_url(address: str) -> str | None:
    if short := _SHORTHAND.fullmatch(address):
        address = f"https://{_HOSTS[short[1] or 'github']}/{short[2]}"
    return canonical_url(address)


def _resolve(tree: Tree, path: str, reading: PackageJson) -> Manifest:
    folder = folder_of(path)
    root = next((f for f in folders_above(path) if folder in _members(tree, f).values()), folder)
    sources, members = _workspace_at(tree, root).sources, _members(tree, root)
    requires, blind = [], []
    for written in reading.manifest.requires:
        requirement = placed(written, folder)
        if (override := sources.get(written.alias or written.name)) and not requirement.local:
            requirement = redirected(requirement, placed(override, root))
        if requirement.version and requirement.version.startswith(_CATALOG):
            catalog = requirement.version.removeprefix(_CATALOG) or "default"
            if entry := sources.get(f"{_CATALOG}{catalog}/{written.name}"):
                requirement = redirected(requirement, placed(entry, root))
            else:
                blind.append(Blind("no catalog of the workspace has this entry", written.line))
        if requirement.path and (name := _name_at(tree, requirement.path)):
            requirement = redirected(requirement, replace(requirement, name=name))
        elif requirement.name in members and not requirement.url:
            requirement = replace(requirement, local=True, path=members[requirement.name])
        requires.append(requirement)
    manifest = replace(reading.manifest, requires=tuple(requires), blind=tuple(blind))
    return with_locked(tree, Ecosystem.NPM, path, manifest)


@query
def _name_at(tree: Tree, folder: str) -> str | None:
    reading = tree.read(join(folder, "package.json"), PACKAGE_JSON)
    return reading.manifest.name if reading else None


@query
def _workspace_at(tree: Tree, folder: str) -> Workspace:
    manifest = tree.read(join(folder, "package.json"), PACKAGE_JSON)
    beside = (tree.read(join(folder, name), WORKSPACE) for name in WORKSPACE.patterns)
    parts = [part for part in (manifest and manifest.workspace, *beside) if part]
    return Workspace(
        tuple(member for part in parts for member in part.members),
        {name: source for part in parts for name, source in part.sources.items()},
    )


@query
def _members(tree: Tree, root: str) -> dict[str, str]:
    """The folder of each package of a workspace, by its name or, lacking one, its path."""
    escaped = re.sub(r"([][*?\\])", r"\\\1", root)
    globs = [
        ("!/" if member.startswith("!") else "/")
        + join(escaped, f"{member.lstrip('!')}/package.json")
        for member in _workspace_at(tree, root).members
        if _PLAIN_GLOB.fullmatch(member)
    ]
    if not globs:
        return {}
    from pathspec import GitIgnoreSpec  # slow to load

    folders = map(folder_of, GitIgnoreSpec.from_lines(globs).match_files(tree.glob("package.json")))
    return {_name_at(tree, folder) or f"./{folder}": folder for folder in map(str, folders)}


PACKAGE_JSON = manifest_reader(
    "npm", Ecosystem.NPM, ("package.json",), PackageJson, _read, _resolve
)
WORKSPACE = supporting_reader(
    "npm-workspace", ("pnpm-workspace.yaml", ".yarnrc.yml"), Workspace, _read_workspace
)
READERS = (PACKAGE_JSON, WORKSPACE)
