"""Kustomize: each overlay that no other builds on is an environment."""

from collections.abc import Iterator
from contextlib import suppress

from graphcore.facts import Provide
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, join, kept_query, query
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import PARSERS, load, load_one, parse_any_yaml, texts
from repomesh_scanner.readers.deploy.workloads import containers, kubernetes
from repomesh_scanner.readers.deploy.workloads.kubernetes import name_of, pod_of

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")

_MAX_FILES = 5000
_MAX_DEPTH = 20


def overlay_facts(tree: Tree, path: str) -> Iterator[Provide]:
    folder = folder_of(path)
    if is_included(tree, folder) or load_one(tree, path)["kind"].text == "Component":
        return
    names = folder.split("/")
    environment = names[-1] if "overlays" in names[-2:-1] else places.environment_among(names)
    objects = _Build(tree).objects(path, [], ())
    selectors = kubernetes.indexed(kubernetes.selectors_in(objects))
    yield from kubernetes.object_facts(objects, selectors, folder, environment.lower(), line=1)


@kept_query(bool)
def is_included(tree: Tree, path: str) -> bool:
    return path in _included(tree)


@query
def _included(tree: Tree) -> frozenset[str]:
    found = set()
    for path in tree.glob(*FILE_NAMES):
        with suppress(Malformed):
            node = load_one(tree, path)
            names = (
                *_resources(node),
                *(patch["path"].text or patch.text for patch in _patches(node)),
            )
            found |= {join(folder_of(path), name) for name in names if name}
    return frozenset(found)


def _resources(node: Node) -> list[str]:
    return [*texts(node["bases"]), *texts(node["resources"]), *texts(node["components"])]


def _patches(node: Node) -> list[Node]:
    return [*node["patchesStrategicMerge"], *node["patches"], *node["patchesJson6902"]]


class _Build:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files = 0

    def objects(self, path: str, objects: list[Node], within: tuple[str, ...]) -> list[Node]:
        """A component is given the objects so far, and may patch them."""
        node, folder = load_one(self._tree, path), folder_of(path)
        for resource in (join(folder, name) for name in _resources(node)):
            self._files += 1
            if self._files > _MAX_FILES or len(within) > _MAX_DEPTH:
                raise Malformed(f"it includes over {_MAX_FILES} files or {_MAX_DEPTH} levels")
            inner = next(filter(self._tree.exists, (join(resource, n) for n in FILE_NAMES)), None)
            if inner is None:
                objects = [*objects, *kubernetes.objects_in(load(self._tree, resource))]
            elif inner not in (path, *within):
                is_component = load_one(self._tree, inner)["kind"].text == "Component"
                built = self.objects(inner, objects if is_component else [], (*within, path))
                objects = built if is_component else [*objects, *built]
        for generator in node["configMapGenerator"]:
            objects = _with_patch(objects, self._generated(folder, generator))
        for patch in _patches(node):
            for change in self._changes(folder, patch):
                objects = _with_patch(objects, change, patch["target"])
        return [found for item in objects for found in _transformed(item, node)]

    def _generated(self, folder: str, generator: Node) -> Node:
        data: dict[str, Node] = {}
        for file in (*texts(generator["envs"]), *texts(generator["env"])):
            documents = self._tree.parsed(join(folder, file), PARSERS["env"]) or []
            data |= {name: value for document in documents for name, value in document.items()}
        for file in texts(generator["files"]):
            content = self._tree.parsed(join(folder, file.rpartition("=")[2]), decode_text)
            data[file.partition("=")[0].rpartition("/")[2]] = Node(content, 1)
        literals = containers.variables_in(generator["literals"])
        data |= {name: Node(value.strip("\"'"), 1) for name, value in literals.items()}
        metadata = Node({"name": generator["name"]}, 1)
        return Node({"kind": Node("ConfigMap", 1), "metadata": metadata, "data": Node(data, 1)}, 1)

    def _changes(self, folder: str, patch: Node) -> list[Node]:
        given = patch["path"].text or patch["patch"].text or patch.text or ""
        if patch["patch"] or "\n" in given:
            with suppress(Malformed):
                return parse_any_yaml(given.encode())
            return []
        return load(self._tree, join(folder, given))


def _with_patch(objects: list[Node], change: Node, target: Node | None = None) -> list[Node]:
    kind = (target["kind"] if target else change["kind"]).text
    name = target["name"].text if target else name_of(change)

    def is_meant(item: Node) -> bool:

        return kind in (None, item["kind"].text) and name in (None, name_of(item))

    if not any(map(is_meant, objects)):
        # Its base is in another repository. The patch still says what it sets.
        return [*objects, change] if change["kind"] and not target else objects
    if change["$patch"].text == "delete":
        return [item for item in objects if not is_meant(item)]
    return [_patched(item, change) if is_meant(item) else item for item in objects]


def _patched(item: Node, change: Node) -> Node:
    if isinstance(change.value, dict):
        return _set(_strategic(item, change), ["metadata", "name"], item["metadata"]["name"])
    for operation in change:
        steps = (operation["path"].text or "").split("/")[1 : _MAX_DEPTH + 1]
        steps = [step.replace("~1", "/") for step in steps]
        item = _set(item, steps, operation["value"], inserts=operation["op"].text == "add")
    return item


def _strategic(base: Node, over: Node) -> Node:
    """Mappings merge by key, and lists of named things by name."""
    if isinstance(base.value, dict) and isinstance(over.value, dict):
        # A variable has a value or a source, never both.
        kept = {
            k: v for k, v in base.items() if not (k in ("value", "valueFrom") and "name" in over)
        }
        return Node(kept | {k: _strategic(base[k], v) for k, v in over.items()}, base.line)
    if isinstance(over.value, list) and all(item["name"].text for item in (*base, *over)):
        named = {item["name"].text: item for item in base}
        for item in over:
            named[item["name"].text] = _strategic(named.get(item["name"].text, item), item)
        return Node([item for item in named.values() if item["$patch"].text != "delete"], base.line)
    return over


def _set(node: Node, steps: list[str], value: Node, *, inserts: bool = False) -> Node:
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(node.value, list) or step == "-":
        items = list(node)
        at = int(step) if step.isdecimal() and len(step) < 6 else len(items)
        old = items[at] if at < len(items) else Node(None, 1)
        items[at : at + (bool(rest) or not inserts)] = [_set(old, rest, value, inserts=inserts)]
        return Node(items, node.line)
    return Node(
        dict(node.items()) | {step: _set(node[step], rest, value, inserts=inserts)}, node.line
    )


def _transformed(item: Node, kustomization: Node) -> Iterator[Node]:
    if namespace := kustomization["namespace"]:
        item = _set(item, ["metadata", "namespace"], namespace)
    renamed = {image["name"].text: image["newName"] for image in kustomization["images"]}
    within = (
        ["spec", "template"]
        if item["spec"]["template"]
        else ["spec", "jobTemplate", "spec", "template"]
    )
    for position, container in enumerate(pod_of(item)["spec"]["containers"]):
        if new := renamed.get((container["image"].text or "").rsplit(":", 1)[0]):
            item = _set(item, [*within, "spec", "containers", str(position), "image"], new)
    yield item
    prefix, suffix = (kustomization[key].text or "" for key in ("namePrefix", "nameSuffix"))
    # References are not rewritten here, so a Service answers to its old name and its new one.
    if (prefix or suffix) and item["kind"].text == "Service":
        yield _set(item, ["metadata", "name"], Node(f"{prefix}{name_of(item)}{suffix}", 1))
