"""References to images, from their text to facts."""

import re
from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from graphcore.facts import Blind, FileFacts, Provide, Use
from graphcore.facts.infra import Built
from graphcore.identity.infra import ANY_REGISTRY, image_bucket, image_key
from graphcore.identity.urls import LOCAL
from graphcore.vocabulary import Scope, Via
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.readers.infra.variables import UNKNOWN, Variables, expand
from repomesh_scanner.regexes import regex

_NAME = regex(r"(?:[\w.<>*-]++(?::[\d*]++)?/)?[\w<>*][\w.<>*/-]*+", re.ASCII)


class Deed(StrEnum):
    USES = "uses"
    BUILDS = "builds"
    PUSHES = "pushes"


class Image(Struct, frozen=True, omit_defaults=True):
    # Empty if it is not known.
    name: str
    line: int
    tag: str | None = None
    deed: Deed = Deed.USES
    # The folder that it is built from, relative to the file or the root.
    context: str | None = None


def images_in(
    node: Node, variables: Variables, deed: Deed = Deed.USES, context: str | None = None
) -> list[Image]:
    """The images that a text, or each text of a list, can name."""
    if context is not None:
        contexts = expand(context, variables)
        is_plain = len(contexts) == 1 and re.fullmatch(r"[\w./-]+", contexts[0])
        context = contexts[0] if is_plain else None
    return [
        image
        for item in node.one_or_many()
        for text in expand(item.text or "", variables)
        if (image := _parse(text, item.line, deed, context))
    ]


def _parse(text: str, line: int, deed: Deed, context: str | None) -> Image | None:
    text, _, digest = text.strip().removeprefix("docker://").removeprefix("oci://").partition("@")
    # What follows `user:password@` is a host, and not a digest.
    if digest and not re.fullmatch(r"\w+:[\w*]+|\*", digest):
        return None
    namespace, slash, last = text.rpartition("/")
    last, _, tag = last.partition(":")
    name = namespace + slash + last
    if not _NAME.fullmatch(name) or not last or name == "scratch":
        return None
    if UNKNOWN in last:
        return Image("", line, deed=deed)
    if UNKNOWN in name:
        name = ANY_REGISTRY + name.rpartition(UNKNOWN)[2].partition("/")[2]
    version = tag or digest
    return Image(name, line, version if re.fullmatch(r"[\w.:-]+", version) else None, deed, context)


def image_facts(
    tree: Tree, path: str, images: list[Image], component: str, scope: Scope
) -> FileFacts:
    provides, uses, blind = [], [], []
    contexts = {image.name: image.context for image in images if image.context}
    for image in images:
        key = image_key(_filled(image.name, tree.url))
        if not image.name:
            if image.deed is not Deed.BUILDS:
                reason = f"the name of an image that it {image.deed} is set elsewhere"
                blind.append(Blind(reason, image.line))
        elif image.deed is Deed.USES:
            uses.append(Use(Via.IMAGE, key, image.line, component, version=image.tag, scope=scope))
        else:
            built_in = _component(tree, path, contexts.get(image.name))
            if built_in is not None or image.deed is Deed.PUSHES:
                buckets, traits = (image_bucket(key),), Built(image.deed is Deed.PUSHES)
                place = (image.line, built_in or "")
                provides.append(Provide(Via.IMAGE, key, *place, buckets=buckets, traits=traits))
    return FileFacts(tuple(provides), tuple(uses), tuple(blind))


def _component(tree: Tree, path: str, context: str | None) -> str | None:
    """None if the context is not in this repository, as with a submodule or a sibling checkout."""
    folders: Iterable[str] = (join(base, context or ".") for base in (folder_of(path), "."))
    if path.startswith("."):
        folders = [join(".", context or ".")]
    found = next(filter(None, map(tree.files_in, folders)), None)
    return tree.component_of(found[0]) if found else None


def _filled(name: str, url: str) -> str:
    project = url.removeprefix(LOCAL) if url.startswith(LOCAL) else url.partition("/")[2]
    owner, _, last = project.rpartition("/")
    if not owner and ("<path>" in name or "<owner>" in name):
        name = ANY_REGISTRY + name.replace("<path>", "<owner>/<name>").rpartition("<owner>/")[2]
    return name.replace("<path>", project).replace("<owner>", owner).replace("<name>", last)
