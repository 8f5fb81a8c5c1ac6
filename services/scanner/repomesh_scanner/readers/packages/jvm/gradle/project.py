"""Play the statements that configure one project, and see what it publishes and requires."""

import re
from collections.abc import Iterator

from msgspec import Struct

from graphcore.facts import Blind
from graphcore.vocabulary import Scope
from repomesh_scanner.linking.tree import Tree, folders_above, join, query
from repomesh_scanner.readers.packages.jvm.gradle import build
from repomesh_scanner.readers.packages.jvm.gradle.expressions import PROJECT, REFERENCE
from repomesh_scanner.readers.packages.jvm.gradle.statements import (
    ALL_PROJECTS,
    OWN,
    SUBPROJECTS,
    Statement,
    Verb,
)
from repomesh_scanner.readers.packages.model import Manifest, Requirement
from repomesh_scanner.readers.packages.properties import MAX_LENGTH, expand
from repomesh_scanner.regexes import regex

MAX_STEPS = 2000

_NAME = regex(r"[\w.-]+")
_GROUPS = ("groupId", "GROUP", "group")
# Publishing plugins that live outside the repository take the group from one of these.
_GROUP_PROPERTIES = ("projectGroup", "projectGroupId", "GROUP_ID", "POM_GROUP_ID", "mavenGroup")
_ARTIFACTS = ("artifactId", "POM_ARTIFACT_ID")
# Each project has its own, where other properties are seen by the projects below.
_NOT_INHERITED = (*_ARTIFACTS, "archivesName", "name", "path")
# Kotlin Multiplatform publishes each target under a name of its own.
_TARGETS = ("jvm", "android", "js")
_PLUGIN_DESCRIPTORS = "src/main/resources/META-INF/gradle-plugins"


class Evaluated(Struct, frozen=True):
    # Each requirement's `inherited_from` is the file that states it. One on another project of
    # the build has that project's folder as its `path`, and no name yet.
    manifest: Manifest
    blind: tuple[tuple[str, Blind], ...]
    scripts: tuple[str, ...]


@query
def evaluate(tree: Tree, folder: str, extra_script: str) -> Evaluated:
    """A project, with one more script applied to it unless that is empty."""
    return _Evaluation(tree, folder).run(extra_script)


def plugin_marker(plugin: str) -> str:
    """The coordinates by which Gradle finds a plugin in a repository."""
    return f"{plugin}:{plugin}.gradle.plugin"


class _Evaluation:
    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree, self._folder, self._projects = tree, folder, build.projects(tree)
        self._project = self._projects[folder]
        self._variables = dict(build.shared_variables(tree, self._project.root))
        self._variables |= {
            "rootProject.name": (self._projects.get(self._project.root, self._project).name,),
            "name": (self._project.name,),
        }
        self._played: dict[tuple[str, bool], None] = {}
        self._pending: list[tuple[str, Statement]] = []
        self._artifacts: list[str] = []
        self._blind: list[tuple[str, Blind]] = []

    def run(self, extra_script: str) -> Evaluated:
        root = self._project.root
        above = list(folders_above(join(self._folder, "file")))
        lineage = (above[: above.index(root)] if root in above else [self._folder]) + [root]
        for folder in reversed(lineage):
            self._play(join(folder, "gradle.properties"), folder, folder == self._folder)
            if folder == root and (settings := build.settings_in(self._tree, root)):
                self._play(settings, root, root == self._folder)
            if folder in self._projects and (script := self._projects[folder].script):
                self._play(script, folder, folder == self._folder)
        if extra_script:
            self._play(extra_script, self._folder, True)
        manifest = self._manifest()
        return Evaluated(manifest, tuple(self._blind), tuple(path for path, _ in self._played))

    def _play(self, path: str, folder: str, is_own: bool) -> None:
        """Play a script that is applied to this project, or else to the one in a folder above."""
        reader = build.PROPERTIES if path.endswith(".properties") else build.SCRIPT
        if (path, is_own) in self._played or len(self._played) > MAX_STEPS // 10:
            return
        self._played[path, is_own] = None
        for statement in self._tree.read(path, reader) or ():
            applies = self._is_target(statement.target, is_own)
            if not (applies or statement.target == OWN):
                continue
            if statement.verb is Verb.SET:
                self._set(statement, applies)
            elif statement.verb is Verb.APPLY_SCRIPT:
                self._apply_script(path, statement, folder, applies)
            elif statement.verb is Verb.USE_PLUGIN and (local := self._local_plugin(statement)):
                self._play(local, folder, applies)
            elif applies:
                self._pending.append((path, statement))

    def _is_target(self, target: str, is_own: bool) -> bool:
        if target in (OWN, SUBPROJECTS):
            return is_own == (target == OWN)
        return target in (ALL_PROJECTS, self._project.path)

    def _set(self, statement: Statement, applies: bool) -> None:
        name, values = statement.name, statement.values
        if name in ("name", "path") or (name in _NOT_INHERITED and not applies):
            return
        # References are filled in at the end, except to what is about to change or often does.
        for changing in {name, "group"} & self._variables.keys():
            before = self._variables[changing][0][:MAX_LENGTH]
            values = tuple(value.replace(f"${{{changing}}}", before) for value in values)
        # `subprojects { group = ... }` outranks the group that the parent gives itself.
        is_inherited_group = name == "group" and not applies and "own group" in self._variables
        if "${?}" not in values and not is_inherited_group:
            self._variables[name] = values
        if name == "group" and applies:
            self._variables["own group"] = values
        elif name in _NOT_INHERITED:
            self._artifacts += values
        if name in ("group", "version") and statement.target != SUBPROJECTS:
            self._variables.setdefault(f"rootProject.{name}", values)

    def _apply_script(self, path: str, statement: Statement, folder: str, applies: bool) -> None:
        written = statement.values[0]
        relative = self._expand(re.sub(r"^\$\{[\w.]*Dir(ectory)?\}/?", "", written))
        bases = (self._project.root, folder) if "root" in written.lower() else (folder,)
        candidates = (join(base, relative) for base in (*bases, *folders_above(path)))
        if script := next(filter(self._tree.exists, candidates), None):
            self._play(script, folder, applies)
        elif applies:
            reason = "it applies a script that is not in the repository"
            self._blind.append((path, Blind(reason, statement.line)))

    def _local_plugin(self, statement: Statement) -> str | None:
        found = build.plugin_scripts(self._tree).get(
            self._expand(statement.values[0]).split(":")[0]
        )
        return found[0] if found else None

    def _values(self, name: str) -> tuple[str, ...] | None:
        if name in self._variables:
            return self._variables[name]
        # A second name for a catalog or a map, as after `libraries = libs`.
        first, _, rest = name.partition(".")
        if rest and (alias := REFERENCE.fullmatch(self._variables.get(first, ("",))[0])):
            return self._variables.get(f"{alias[1]}.{rest}")
        if rest == "name":  # of a closure's parameter
            return self._variables["name"]
        if name.endswith((".module", ".pluginId")) and (
            whole := self._values(name.rpartition(".")[0])
        ):
            return (":".join(whole[0].split(":")[: 2 if name.endswith(".module") else 1]),)
        suffix = f".{name}"  # a constant beside it in the same `object`, or an imported one
        return next(
            (v for key, v in self._variables.items() if key.endswith(suffix) and key[0].isupper()),
            None,
        )

    def _expand(self, text: str) -> str:
        return expand(text, REFERENCE, lambda name: (self._values(name) or (None,))[0])

    def _flatten(self, template: str) -> Iterator[str]:
        """Each value of a template, which has several where it names a list or a bundle."""
        pending, steps = [template], 0
        while pending and (steps := steps + 1) < MAX_STEPS:
            found = REFERENCE.fullmatch(text := pending.pop())
            if values := found and self._values(found[1]):
                pending += reversed(values)
            else:
                yield self._expand(text)

    def _known(self, *names: str) -> str | None:
        values = (self._expand(f"${{{name}}}") for name in names if name in self._variables)
        return next(filter(_NAME.fullmatch, values), None)

    def _manifest(self) -> Manifest:
        requires = [
            requirement
            for path, statement in self._pending
            if statement.verb in (Verb.DEPEND, Verb.USE_PLUGIN)
            for template in statement.values
            for value in self._flatten(template)
            if (requirement := self._requirement(path, statement, value))
        ]
        is_logic = bool(build.BUILD_LOGIC.search(self._folder))
        group = self._group(is_logic)
        artifact = self._known(*_ARTIFACTS) or self._project.name
        others = [self._project.name, *filter(_NAME.fullmatch, map(self._expand, self._artifacts))]
        if any("multiplatform" in requirement.name for requirement in requires):
            others += [f"{artifact}-{target}" for target in _TARGETS]
        # Without a group, Gradle makes one from the project's place, and nobody else asks for it.
        parents = self._project.path.rpartition(":")[0].replace(":", ".")
        name = f"{group or self._variables['rootProject.name'][0] + parents}:{artifact}"
        names = [f"{group}:{other}" for other in others if group]
        return Manifest(
            name=name,
            version=self._known("version", "VERSION_NAME"),
            private=is_logic or not (group or self._plugin_ids()),
            requires=tuple(dict.fromkeys(requires)),
            other_names=tuple(sorted({*names, *map(plugin_marker, self._plugin_ids())} - {name})),
        )

    def _group(self, is_logic: bool) -> str | None:
        group = self._known(*_GROUPS, *_GROUP_PROPERTIES)
        if group or is_logic or (group := self._group_of_build_logic()):
            return group
        for path, statement in self._pending:
            if statement.verb is Verb.USE_PLUGIN and "publish" in statement.values[0]:
                reason = "the project is published under a group that the scripts do not state"
                self._blind.append((path, Blind(reason, statement.line)))
        return None

    def _group_of_build_logic(self) -> str | None:
        """A plugin class may give the group, which is certain only if all such classes agree."""
        groups = {
            self._expand(statement.values[0])
            for statement in build.logic_statements(self._tree)
            if statement.verb is Verb.SET and statement.name.rpartition(".")[2] in _GROUPS
        }
        known = [group for group in groups if _NAME.fullmatch(group) and "." in group]
        return known[0] if len(known) == 1 else None

    def _plugin_ids(self) -> list[str]:
        declared = [s.values[0] for _, s in self._pending if s.verb is Verb.DECLARE_PLUGIN]
        written = build.plugin_scripts(self._tree).items()
        declared += [plugin for plugin, (_, folder) in written if folder == self._folder]
        descriptors = self._tree.files_in(join(self._folder, _PLUGIN_DESCRIPTORS))
        declared += [path.rpartition("/")[2].removesuffix(".properties") for path in descriptors]
        return list(filter(_NAME.fullmatch, map(self._expand, declared)))

    def _requirement(self, path: str, statement: Statement, value: str) -> Requirement | None:
        line, scope = statement.line, statement.scope
        if scope.ships and build.BUILD_LOGIC.search(self._folder):
            scope = Scope.BUILD
        if value.startswith((PROJECT, "${projects.", "${rootProject}", "${project}")):
            folder = self._folder_of_project(value)
            return Requirement("", line, None, scope, local=True, path=folder, inherited_from=path)
        parts = value.partition("@")[0].split(":")
        if statement.verb is Verb.USE_PLUGIN:
            if not parts[1:] and ("." not in parts[0] or parts[0].startswith("org.gradle.")):
                return None  # part of Gradle
            parts = plugin_marker(parts[0]).split(":") + parts[1:]
        if len(parts) > 1 and _NAME.fullmatch(parts[0]) and _NAME.fullmatch(parts[1]):
            version = parts[2] if parts[2:] else None
            return Requirement(":".join(parts[:2]), line, version, scope, inherited_from=path)
        if scope is not Scope.MANAGED and not value.startswith("${configurations."):
            self._blind.append((path, Blind("the build script computes these coordinates", line)))
        return None

    def _folder_of_project(self, value: str) -> str | None:
        """The project that `project(":a:b")` or the accessor `projects.a.b` means."""
        if value == "${rootProject}":
            return self._project.root
        wanted = _letters(value.removeprefix(PROJECT).removeprefix("${projects."))
        return _folders_by_letters(self._tree, self._project.root).get(wanted)


@query
def _folders_by_letters(tree: Tree, root: str) -> dict[str, str]:
    """A build's projects by path, or else by name. Accessors drop a name's punctuation."""
    siblings = [item for item in build.projects(tree).items() if item[1].root == root]
    by_name = {_letters(project.name): folder for folder, project in siblings}
    return by_name | {_letters(project.path): folder for folder, project in siblings}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
