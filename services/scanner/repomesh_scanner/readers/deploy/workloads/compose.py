"""Docker Compose: each file is an environment, on top of the base file beside it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from graphcore.facts import ROOT, Provide, Use, is_under
from graphcore.facts.deployment import Basis, Workload
from graphcore.facts.deployment_facts import known_as
from graphcore.facts.text import Text, shown, with_defaults
from graphcore.vocabulary import Via
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.dockerfile import parse_dockerfile
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.programs.commands import command_of
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import PARSERS, load_one, merged, texts
from repomesh_scanner.readers.deploy.gateways import traefik
from repomesh_scanner.readers.deploy.gateways.forwards import forward_facts
from repomesh_scanner.readers.deploy.interpolation import placeholders, substituted
from repomesh_scanner.readers.deploy.workloads import containers
from repomesh_scanner.regexes import regex

_NAME = regex(r"(?:docker-)?compose(?:[._-](.+))?\.ya?ml|(.+?)(?:[._-](?:docker-)?compose)?\.ya?ml")
BASE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_MAX_NESTING = 6
_PROXY_FILE = regex(r".*(\.conf(\.template)?|Caddyfile|haproxy\.cfg|(envoy|kong)[^/]*\.ya?ml)")


class _Service(NamedTuple):
    # With `environment` as a mapping, and every path relative to the repository.
    node: Node
    env_files: tuple[str, ...] = ()


def compose_facts(tree: Tree, path: str) -> Iterator[Provide | Use]:
    folder, name = folder_of(path), path.rpartition("/")[2]
    named = _NAME.fullmatch(name)
    label = ((named[1] or named[2] or "") if named else "").lower()
    base = _base_in(tree, folder)
    overrides = [
        p for n in BASE_NAMES if tree.exists(p := join(folder, n.replace(".", ".override.")))
    ]
    if base and path in overrides:
        return
    layers = [path, *overrides[:1]] if path == base else [*filter(None, [base]), path]
    dotenv = (join(folder, n) for n in (".env", ".env.example", ".env.sample", ".env.template"))
    project = _Project(
        tree,
        folder,
        label if label not in ("", "override") else "compose",
        next(filter(tree.exists, dotenv), ""),
    )
    services: dict[str, _Service] = {}
    for layer in layers:
        for service, found in project.services_of(layer).items():
            services[service] = _over(services.get(service), found)
    own = load_one(tree, path)["services"]
    links = [
        link.partition(":") for each in services.values() for link in texts(each.node["links"])
    ]
    for service, found in services.items():
        aliases = [alias for target, _, alias in links if target == service]
        for fact in project.facts(service, found, aliases, own[service].line):
            # The routes of a service that a variant leaves alone are the base file's to declare.
            if fact.via is Via.DECLARATION or path == base or service in own:
                yield fact


def only_feeds_containers(tree: Tree, folder: str) -> bool:
    """Whether the `.env` of a folder is that of a Compose project which builds other folders."""
    base = _base_in(tree, folder)
    with suppress(Malformed):
        declared = (fact.traits for fact in compose_facts(tree, base)) if base else ()
        built = {each.folder for each in declared if isinstance(each, Workload) and each.folder}
        return len(built) > 1 and folder not in built
    return False


def _base_in(tree: Tree, folder: str) -> str | None:
    return next((p for n in BASE_NAMES if tree.exists(p := join(folder, n))), None)


def _over(base: _Service | None, over: _Service) -> _Service:
    if base is None:
        return over
    return _Service(merged(base.node, over.node), base.env_files + over.env_files)


class _Project:
    def __init__(self, tree: Tree, folder: str, environment: str, dotenv: str) -> None:
        self._tree, self._folder, self._environment = tree, folder, environment
        self._variables = self._env_file(dotenv, {}) if dotenv else {}

    def services_of(self, path: str, depth: int = 0) -> dict[str, _Service]:
        document = load_one(self._tree, path)
        services: dict[str, _Service] = {}
        for entry in list(document["include"])[:50] if depth < 2 else ():
            for included in texts(entry["path"] or entry):
                for name, found in self.services_of(
                    join(folder_of(path), included), depth + 1
                ).items():
                    services[name] = _over(services.get(name), found)
        for name, node in document["services"].items():
            if isinstance(node.value, dict):
                services[name] = _over(services.get(name), self._service(path, name, 0))
        return services

    def _service(self, path: str, name: str, depth: int) -> _Service:
        folder = folder_of(path)
        node = load_one(self._tree, path)["services"][name]
        variables = containers.variables_in(node["environment"])
        plain = {
            "environment": Node({n: Node(v, node.line) for n, v in variables.items()}, node.line)
        }
        if build := node["build"]:
            context = join(folder, self._plain(build.text or build["context"].text or ROOT))
            entries = {**dict(build.items()), "context": Node(context, build.line)}
            plain["build"] = Node(entries, build.line)
        if volumes := node["volumes"]:
            sources = (
                self._plain(v.text or v["source"].text or "").partition(":")[0] for v in volumes
            )
            plain["volumes"] = Node(
                [Node(join(folder, s), node.line) for s in sources if s.startswith(".")], node.line
            )
        env_files = (
            self._plain(f.text or f["path"].text or "") for f in node["env_file"].one_or_many()
        )
        service = _Service(
            Node(dict(node.items()) | plain, node.line), tuple(join(folder, f) for f in env_files)
        )
        extends = node["extends"]
        if (parent := extends.text or extends["service"].text) and depth < _MAX_NESTING:
            file = join(folder, extends["file"].text) if extends["file"].text else path
            return _over(self._service(file, parent, depth + 1), service)
        return service

    def facts(
        self, name: str, service: _Service, linked_as: list[str], line: int
    ) -> Iterator[Provide | Use]:
        node = service.node
        image = self._plain(node["image"].text or "")
        folder, runs = self._code(name, node, image)
        folder = folder and places.program_run(self._tree, folder, name, self._clues(node))
        aliases = [
            alias
            for _, network in node["networks"].items()
            for alias in (*texts(network["aliases"]), *texts(network["ipv4_address"]))
        ]
        hosts = map(
            self._plain,
            (name, *texts(node["container_name"]), *texts(node["hostname"]), *aliases, *linked_as),
        )
        workload = Workload(
            name,
            self._environment,
            self._folder,
            folder,
            runs,
            tuple(hosts),
            ports=self._ports(node),
        )
        variables: dict[str, Text] = {}
        for file in service.env_files:
            stand_ins = (file, f"{file}.example", f"{file}.sample", f"{file}.template")
            variables |= self._env_file(
                next(filter(self._tree.exists, stand_ins), file), self._variables
            )
        given = containers.variables_in(node["build"]["args"])
        given |= containers.flags_in(" ".join(texts(node["command"])))
        given |= containers.variables_in(node["environment"])
        variables |= {n: substituted(placeholders(v), self._variables) for n, v in given.items()}
        yield from containers.container_facts(workload, variables, line)
        if folder and (built := places.code_names(image)):
            yield known_as(built[:1], Basis.PLACE, line, folder)
        labels = containers.variables_in(node["labels"]) | containers.variables_in(
            node["deploy"]["labels"]
        )
        labels = {label: self._plain(value) for label, value in labels.items()}
        yield from forward_facts(traefik.of_labels(labels, name, line), at_edge=True)

    def _code(self, name: str, node: Node, image: str) -> tuple[str | None, tuple[str, ...]]:
        """The folder that it is built from, or else the names of its code."""
        tree, context = self._tree, node["build"]["context"].text
        if context is None:
            runs = places.code_names(image, name, node["container_name"].text)
            if places.code_names(image) or not runs:
                return None, runs
            mounted = self._mounted(node)
            return mounted, () if mounted else (*runs, *self._mounted_from_outside(node))
        if context in places.component_folders(tree) and places.lacks_its_script(
            tree, context, command_of(node)
        ):
            return None, places.code_names(image, name, node["container_name"].text)
        file = join(context, self._plain(node["build"]["dockerfile"].text or "Dockerfile"))
        if instructions := tree.parsed(file, parse_dockerfile):
            bases = [
                i.argument.split()[0] for i in instructions if i.keyword == "FROM" and i.argument
            ]
            if bases and places.is_product(bases[-1]):
                return None, ()
            # Code that is mounted from outside the folder that the image is built from.
            mounts = [m for m in texts(node["volumes"]) if m != ROOT and not is_under(m, context)]
            if places.builds_others(tree, context, file, bases, is_mounted=bool(mounts)):
                return self._mounted(node), places.code_names(
                    image, name, node["container_name"].text
                )
            # A shared Dockerfile is told by an argument or a target which service to build.
            return places.built_folder(tree, context, file, name), ()
        if context != ROOT and context in places.component_folders(tree):
            return context, ()
        outside = (
            places.telling_name(p.removeprefix(self._folder).partition("#")[0])
            for p in (folder_of(file), context)
        )
        return None, tuple(dict.fromkeys(filter(None, (*outside, *places.code_names(image, name)))))

    def _clues(self, node: Node) -> Iterator[str]:
        """What may say which program of a package a service runs, best first."""
        build = node["build"]
        yield command_of(node)
        yield " ".join((*containers.variables_in(build["args"]).values(), *texts(build["target"])))
        if context := build["context"].text:
            yield (file := join(context, self._plain(build["dockerfile"].text or "Dockerfile")))
            instructions = self._tree.parsed(file, parse_dockerfile) or ()
            for keywords in (("CMD", "ENTRYPOINT"), ("RUN",)):
                yield " ".join(each.argument for each in instructions if each.keyword in keywords)

    def _mounted(self, node: Node) -> str | None:
        """A base image runs the source or the proxy configuration that is mounted into it."""
        for source in texts(node["volumes"]):
            if source in places.component_folders(self._tree):
                return source
            for file in (source, *self._tree.files_in(source)):
                if _PROXY_FILE.fullmatch(file) and self._tree.exists(file):
                    return places.deployable_of(self._tree, file)
        return None

    def _mounted_from_outside(self, node: Node) -> list[str]:
        """The name of a service's only mounted folder, if it is another repository's checkout."""
        folders = [m for m in texts(node["volumes"]) if "." not in m.rpartition("/")[2]]
        is_outside = len(folders) == 1 and not self._tree.files_in(folders[0])
        name = places.telling_name(folders[0].removeprefix(self._folder)) if is_outside else None
        return [name] if name else []

    def _ports(self, node: Node) -> tuple[str, ...]:
        mappings = (
            self._plain(port.text or f"{port['published'].text}:").split(":")
            for port in node["ports"]
        )
        return tuple(parts[-2] for parts in mappings if len(parts) > 1 and parts[-2].isdigit())

    def _env_file(self, path: str, outer: dict[str, Text]) -> dict[str, Text]:
        documents = self._tree.parsed(path, PARSERS["env"]) or []
        return containers.filled_in_order(
            {n: v.text or "" for d in documents for n, v in d.items()}, outer
        )

    def _plain(self, value: str) -> str:
        return shown(with_defaults(substituted(placeholders(value), self._variables)))
