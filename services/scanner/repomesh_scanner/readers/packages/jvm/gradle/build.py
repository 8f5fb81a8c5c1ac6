"""The builds of a repository: their projects, and the files that all of those can draw on."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from graphcore.facts import ROOT, FileFacts
from graphcore.vocabulary import Role
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.packages.jvm.gradle.expressions import REFERENCE
from repomesh_scanner.readers.packages.jvm.gradle.script import read_script
from repomesh_scanner.readers.packages.jvm.gradle.settings import read_catalog, read_properties
from repomesh_scanner.readers.packages.jvm.gradle.statements import SUBPROJECTS, Statement, Verb
from repomesh_scanner.readers.packages.manifests import no_facts
from repomesh_scanner.readers.packages.properties import expand
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

BUILD_FILES = ("build.gradle", "build.gradle.kts")
SETTINGS_FILES = ("settings.gradle", "settings.gradle.kts")
# Builds whose only purpose is to hold the plugins and constants of the build around them.
BUILD_LOGIC = regex(r"(?:^|/)(?:buildSrc|build[-_]?(?:logic|support|plugins?|conventions))(?:/|$)")

_PLUGIN_SCRIPT = regex(r"(?:(.*)/)?src/main/(?:kotlin|groovy)/(.*)\.gradle(?:\.kts)?")


class Project(Struct, frozen=True):
    name: str
    # Gradle's path, such as `:adapters:json`.
    path: str
    root: str
    script: str | None
    # The file and line that show that it exists.
    declared_at: tuple[str, int]


def _link(tree: Tree, path: str, reading: list[Statement]) -> FileFacts:
    # Evaluating a project needs these readers, and their facts need the evaluation.
    from repomesh_scanner.readers.packages.jvm.gradle.facts import facts_in

    return facts_in(tree, path)


def _reader(
    name: str, read: Callable[[bytes], list[Statement]], *patterns: str
) -> Reader[list[Statement]]:
    return Reader(name, patterns, list[Statement], or_unreadable(read), _link)


SCRIPT = _reader("gradle", read_script, "*.gradle", "*.gradle.kts")
PROPERTIES = _reader("gradle-properties", read_properties, "gradle.properties")
CATALOG = _reader("gradle-catalog", read_catalog, "*.versions.toml")
# Of all scripts, only these make their folder a component.
_PROJECT = Reader("gradle-project", (*BUILD_FILES, *SETTINGS_FILES), bool, bool, no_facts, True)
READERS: tuple[Reader[Any], ...] = (SCRIPT, PROPERTIES, CATALOG, _PROJECT)


def scripts(tree: Tree, *patterns: str) -> list[str]:
    paths = tree.glob(*patterns or SCRIPT.patterns)
    return [path for path in paths if role_of(path) not in (Role.FIXTURE, Role.VENDORED)]


def settings_in(tree: Tree, folder: str) -> str | None:
    return next(filter(tree.exists, (join(folder, name) for name in SETTINGS_FILES)), None)


@query
def projects(tree: Tree) -> dict[str, Project]:
    """Every project by its folder.

    Settings often include projects in a loop, so a build file counts without being named there.
    """
    files = {
        folder_of(path): path
        for path in scripts(tree)
        if path.rpartition("/")[2] in BUILD_FILES or _is_named_after_folder(tree, path)
    }
    found: dict[str, Project] = {}
    for settings in scripts(tree, *SETTINGS_FILES):
        found |= _declared(tree, settings, files)
    for folder, path in files.items():
        if folder not in found:
            above = [each for each in folders_above(path) if each in files or each in found]
            own = (each for each in above if settings_in(tree, each) or each.endswith("buildSrc"))
            root = next(own, above[-1])
            relative = "" if folder == root else folder.removeprefix(f"{root}/")
            name = _last_name(tree, folder)
            found[folder] = Project(name, f":{relative.replace('/', ':')}", root, path, (path, 1))
    return found


def _is_named_after_folder(tree: Tree, path: str) -> bool:
    folder = folder_of(path)
    return path.removesuffix(".kts").endswith(f"/{_last_name(tree, folder)}.gradle") and not any(
        tree.exists(join(folder, name)) for name in BUILD_FILES
    )


def _last_name(tree: Tree, folder: str) -> str:
    return (tree.url if folder == ROOT else folder).rpartition("/")[2]


def _declared(tree: Tree, settings: str, files: dict[str, str]) -> dict[str, Project]:
    root = folder_of(settings)
    variables = {"rootProject.name": _last_name(tree, root)}
    variables |= dict.fromkeys(
        ("rootDir", "settingsDir", "rootProject.projectDir", "projectDir"), "."
    )
    lines, fields = {":": 1}, {}
    properties = tree.read(join(root, "gradle.properties"), PROPERTIES) or []
    for statement in (*properties, *(tree.read(settings, SCRIPT) or [])):
        values = [expand(value, REFERENCE, variables.get) for value in statement.values]
        if statement.verb is Verb.SET:
            variables[statement.name] = values[0]
        elif statement.verb is Verb.INCLUDE:
            lines |= {
                f":{value.lstrip(':')}": statement.line for value in values if "$" not in value
            }
        elif statement.verb is Verb.DESCRIBE:
            fields[statement.target, statement.name] = values[0]
    # Where settings list the projects by code, the root's script still names those it configures.
    for statement in tree.read(files[root], SCRIPT) or () if root in files else ():
        if re.fullmatch(r"(:[\w.-]+)+", statement.target):
            lines.setdefault(statement.target, 1)
    declared = {}
    for path, line in lines.items():
        default = path.rpartition(":")[2] or variables["rootProject.name"]
        every = fields.get((SUBPROJECTS, "name"), default) if path != ":" else default
        name = re.sub(r"\$\{(\w+\.)?name\}", default, fields.get((path, "name"), every))
        folder = join(root, fields.get((path, "projectDir"), path[1:].replace(":", "/")))
        if not folder.startswith(("..", "/")) and "$" not in folder:
            script = files.get(folder)
            place = (script, 1) if script else (settings, line)
            declared[folder] = Project(default if "$" in name else name, path, root, script, place)
    return declared


@query
def plugin_scripts(tree: Tree) -> dict[str, tuple[str, str]]:
    """The file and the project folder of each plugin that is written as a script, by its id."""
    matches = filter(None, map(_PLUGIN_SCRIPT.fullmatch, scripts(tree)))
    return {found[2].replace("/", "."): (found[0], found[1] or ROOT) for found in matches}


@query
def logic_statements(tree: Tree) -> list[Statement]:
    """What the classes of the build logic say, such as `object Versions { ... }`."""
    paths = (path for path in tree.glob("*.kt", "*.groovy") if BUILD_LOGIC.search(path))
    return [
        statement
        for path in paths
        if role_of(path) is Role.PRODUCTION
        for statement in tree.read(path, SCRIPT) or ()
    ]


@query
def shared_variables(tree: Tree, root: str) -> dict[str, tuple[str, ...]]:
    """What every project of a build sees: constants, catalogs and the settings script's values.

    Build logic and included builds usually borrow those of the build around them.
    """
    variables = {
        statement.name: statement.values
        for statement in logic_statements(tree)
        if statement.verb is Verb.SET and ("." in statement.name or statement.name.isupper())
    }
    for folder in reversed(list(folders_above(join(root, "file")))):
        catalogs = {
            path.rpartition("/")[2].removesuffix(".versions.toml"): path
            for path in tree.files_in(join(folder, "gradle"))
            if path.endswith(".versions.toml")
        }
        settings = settings_in(tree, folder)
        for statement in (settings and tree.read(settings, SCRIPT)) or ():
            if statement.verb is Verb.LOAD_CATALOG:
                catalogs[statement.name] = join(
                    folder, re.sub(r"\$\{.*\}", ".", statement.values[0])
                )
            elif statement.verb is Verb.SET and statement.name not in ("group", "version"):
                variables[statement.name] = statement.values
        for name, path in catalogs.items():
            variables |= {f"{name}.{s.name}": s.values for s in tree.read(path, CATALOG) or ()}
    return variables
