"""Images in YAML: Kubernetes, Helm values, Compose, build tools and other pipelines."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.infra.images.commands import images_in_script
from repomesh_scanner.readers.infra.images.names import Deed, Image, images_in
from repomesh_scanner.regexes import regex

_PICTURE = regex(r"\.(png|jpe?g|gif|svg|webp|ico|avif|iso|img|qcow2)$", re.IGNORECASE)
_SCRIPT_KEYS = ("run", "command", "commands", "script", "after_success", "cmds")
_SETTING = regex(r"""^(?:export )?(\w++)=["']?([^\s"']*+)""", re.MULTILINE)


class Service(Struct, frozen=True):
    """A Compose service's image as written. The `.env` beside the file may complete it."""

    image: str
    line: int
    context: str | None


def is_compose(document: Node) -> bool:
    return any("image" in service for _, service in document["services"].items())


def services_in(document: Node) -> Iterator[Service]:
    for _, service in document["services"].items():
        image, build = service["image"], service["build"]
        context = build.text or build["context"].text or "."
        if "://" in context or "@" in context:
            continue
        if image.text and not re.search(r"@(?!sha256:|\$)", image.text):
            folder = posixpath.dirname(build["dockerfile"].text or "")
            yield Service(image.text, image.line, join(context, folder) if build else None)


def images_of_services(tree: Tree, path: str, services: list[Service]) -> list[Image]:
    settings = None
    if any("$" in service.image for service in services):
        settings = tree.parsed(join(folder_of(path), ".env"), _settings)
    return [
        image
        for s in services
        for image in images_in(
            Node(s.image, s.line),
            settings or {},
            Deed.BUILDS if s.context else Deed.USES,
            s.context,
        )
    ]


def _settings(content: bytes) -> dict[str, list[str]]:
    return {name: [value] for name, value in _SETTING.findall(decode_text(content)) if value}


def images_in_document(document: Node) -> list[Image]:
    if "openapi" in document or document["kind"].text == "CustomResourceDefinition":
        return []
    if (document["apiVersion"].text or "").startswith("skaffold/"):
        return list(_skaffold(document))
    images = list(_released(document))
    is_manifest = "apiVersion" in document
    for node in document.walk():
        for key, value in node.items():
            if key == "image" or key.endswith(("Image", "_image")):
                images += _used(value, is_manifest)
            elif key in _SCRIPT_KEYS and not is_manifest:
                script = "\n".join(filter(None, (line.text for line in value.one_or_many())))
                images += images_in_script(script, {}, value.line)
    return [image for image in images if image.name]


def _used(value: Node, is_manifest: bool) -> list[Image]:
    # Helm values split a reference into parts.
    name = value["repository"] or value["name"] or value
    if not name.text or _PICTURE.search(name.text):
        return []
    text = "/".join(filter(None, (value["registry"].text, name.text)))
    text += f":{tag}" if (tag := value["tag"].text) else ""
    # Elsewhere `image` is as often a machine's or a picture's name.
    is_plain = is_manifest or "repository" in value or "/" in text or ":" in text
    return images_in(Node(text, name.line), {}) if is_plain else []


def _skaffold(document: Node) -> Iterator[Image]:
    for profile in (document, *document["profiles"]):
        for artifact in profile["build"]["artifacts"]:
            image, context = artifact["image"], artifact["context"].text
            yield from images_in(image, {}, Deed.PUSHES, context)
            # A short name is pushed under whichever default repository is set.
            if image.text and "/" not in image.text:
                yield from images_in(Node(f"*/{image.text}", image.line), {}, Deed.PUSHES, context)


def _released(document: Node) -> Iterator[Image]:
    """GoReleaser's, Cloud Build's, and those of Drone's and Woodpecker's Docker plugin."""
    names = [
        *(entry["image_templates"] for entry in document["dockers"]),
        *(entry["images"] for entry in document["dockers_v2"]),
        *(entry["name_template"] for entry in document["docker_manifests"]),
        *(entry["repositories"] or entry["repository"] for entry in document["kos"]),
        *(s["settings"]["repo"] for s in document["steps"] if "docker" in str(s["image"].text)),
        *([document["images"]] if "steps" in document else []),
    ]
    variables = {".ProjectName": [name]} if (name := document["project_name"].text) else {}
    for node in names:
        yield from images_in(node, variables, Deed.PUSHES)
