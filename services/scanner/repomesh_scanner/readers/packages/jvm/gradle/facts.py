"""Give each fact of a Gradle build to the file that states it."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.facts import Blind, FileFacts, Provide, Use
from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Role, Scope
from repomesh_scanner.linking.tree import Tree, folders_above, join, query
from repomesh_scanner.readers.packages.jvm.gradle import build
from repomesh_scanner.readers.packages.jvm.gradle.project import evaluate, plugin_marker
from repomesh_scanner.readers.packages.jvm.gradle.statements import Verb
from repomesh_scanner.readers.packages.manifests import file_facts, provides_of, uses_of
from repomesh_scanner.readers.packages.model import Manifest, Requirement
from repomesh_scanner.roles import role_of


@query
def manifest_at(tree: Tree, folder: str) -> Manifest | None:
    if folder not in build.projects(tree):
        return None
    manifest = evaluate(tree, folder, "").manifest
    requires = (
        replace(r, name=evaluate(tree, r.path, "").manifest.name or "") if r.path else r
        for r in manifest.requires
        if r.path != folder
    )
    return replace(manifest, requires=tuple(r for r in requires if r.name))


@query
def facts_in(tree: Tree, path: str) -> FileFacts:
    if path.endswith(".toml"):
        return file_facts(uses_of(Ecosystem.MAVEN, path, _catalog_entries(tree, path)))
    if (facts := _facts_by_file(tree).get(path)) is not None:
        return facts
    # A script that a plugin class or a computed path applies counts for the project around it.
    folder = next((each for each in folders_above(path) if each in build.projects(tree)), None)
    if folder is None or path.endswith(".properties"):
        return FileFacts()
    evaluated = evaluate(tree, folder, path)
    own = (r for r in evaluated.manifest.requires if r.inherited_from == path)
    blind = tuple(gap for file, gap in evaluated.blind if file == path)
    return file_facts(uses_of(Ecosystem.MAVEN, path, own), blind=blind)


@query
def _facts_by_file(tree: Tree) -> dict[str, FileFacts]:
    provides: dict[str, list[Provide]] = defaultdict(list)
    uses: dict[str, list[Use]] = defaultdict(list)
    blind: dict[str, list[Blind]] = {}
    for folder, project in build.projects(tree).items():
        evaluated, manifest = evaluate(tree, folder, ""), manifest_at(tree, folder) or Manifest()
        for script in evaluated.scripts:
            blind.setdefault(script, [])
        for script, gap in evaluated.blind:
            blind[script].append(gap)
        own_file = join(folder, build.BUILD_FILES[0])
        if role_of(own_file) is Role.PRODUCTION and folder not in _aggregators(tree):
            file, line = project.declared_at
            provides[file] += provides_of(Ecosystem.MAVEN, replace(manifest, line=line), folder)
        for r in manifest.requires:
            uses[r.inherited_from or ""] += uses_of(Ecosystem.MAVEN, own_file, [r], folder)
    return {
        path: file_facts(uses[path], provides[path], dict.fromkeys(gaps))
        for path, gaps in blind.items()
    }


@query
def _aggregators(tree: Tree) -> frozenset[str]:
    """Root projects with subprojects and no code. They often bear the name of one of those."""
    roots = {project.root for project in build.projects(tree).values() if project.path != ":"}
    sources = tree.glob("*.java", "*.kt", "*.groovy", "*.scala", "*.proto")
    owners = {join(".", f"/{path}".partition("/src/")[0][1:]) for path in sources}
    return frozenset(roots - owners)


def _catalog_entries(tree: Tree, path: str) -> Iterator[Requirement]:
    """An entry only manages a version, unless a plugin class, which has no facts, depends on it."""
    scopes = {
        value.removesuffix("}").partition(".")[2]: statement.scope
        for statement in build.logic_statements(tree)
        if statement.verb is Verb.DEPEND
        for value in statement.values
    }
    for entry in tree.read(path, build.CATALOG) or ():
        scope = scopes.get(entry.name, Scope.MANAGED)
        if entry.name.startswith("versions.") or (entry.values[1:] and scope is Scope.MANAGED):
            continue
        for value in entry.values:
            parts = value.split(":")
            if entry.name.startswith("plugins."):
                parts[:1] = plugin_marker(parts[0]).split(":")
            if parts[1:]:
                yield Requirement(
                    ":".join(parts[:2]), entry.line, ":".join(parts[2:3]) or None, scope
                )
