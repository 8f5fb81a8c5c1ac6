"""Terraform and OpenTofu."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.facts import Blind, Detail, FileFacts, Use
from graphcore.facts.infra import Input
from graphcore.identity.infra import module_key
from graphcore.vocabulary import Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.hcl import parse_hcl
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.deploy.helm import add_chart
from repomesh_scanner.readers.infra.stated import Reference, Stated, facts_of, offer, remote
from repomesh_scanner.readers.infra.variables import UNKNOWN, Variables, expand, variables_in
from repomesh_scanner.regexes import regex

_META_ARGUMENTS = ("source", "version", "count", "for_each", "providers", "depends_on")
_HOST = r"(?:(?!github\.com/|bitbucket\.org/)([\w-]++(?>\.[\w-]++)++)(?::\d++)?/)?"
_MODULE = regex(_HOST + r"([\w-]++/[\w-]++/[a-zA-Z0-9]++)(?://([^?]*+))?(?:\?version=(.*))?")
_PROVIDER = regex(_HOST + r"([\w-]++/[\w-]++)")
_NOT_GIT = regex(r"(s3|gcs|hg|oci):|[^?]*\.(zip|tgz|tar\.\w+)(//|\?|$)")


def blocks_of(node: Node) -> Iterator[tuple[str, Node]]:
    """Labelled blocks, which the JSON syntax writes as a mapping."""
    for item in node.one_or_many():
        yield from [(item.tag, item)] if item.tag else item.items()


def _module(file: Node) -> Stated:
    declared = list(blocks_of(file["variable"]))
    stated = Stated(inputs=[Input(name, "default" not in block) for name, block in declared])
    # OpenTofu allows these in a source.
    variables = locals_of(file) | {
        f"var.{name}": [text] for name, block in declared if (text := block["default"].text)
    }
    for _, block in blocks_of(file["module"]):
        passed = tuple(name for name, _ in block.items() if name not in _META_ARGUMENTS)
        add_source(block["source"], variables, block["version"].text, passed, stated)
    for kind, resource in blocks_of(file["resource"]):
        chart = resource["chart"]
        address = expand(resource["repository"].text or UNKNOWN, variables)[0]
        if kind == "helm_release" and UNKNOWN not in address and "$" not in str(chart.text):
            version = expand(resource["version"].text or "", variables)[0].strip(UNKNOWN)
            add_chart(chart, address, version or None, stated)
    _providers(file, stated)
    return stated


def _providers(file: Node, stated: Stated) -> None:
    for settings in file["terraform"].one_or_many():
        for required in settings["required_providers"].one_or_many():
            for _, provider in required.items():
                if found := _PROVIDER.fullmatch(provider["source"].text or ""):
                    key, line = module_key(found[1], found[2]), provider["source"].line
                    stated.uses.append(
                        Use(Via.TERRAFORM, key, line, version=provider["version"].text)
                    )


def locals_of(file: Node) -> dict[str, list[str]]:
    blocks = file["locals"].one_or_many()
    return {k: v for block in blocks for k, v in variables_in(block, "local.").items()}


def add_source(
    source: Node, variables: Variables, version: str | None, passed: tuple[str, ...], stated: Stated
) -> None:
    address = re.sub(r"^tfr:///?", "", expand(source.text or "", variables)[0])
    line = source.line
    if not address or _NOT_GIT.match(address):
        return
    if found := _MODULE.fullmatch(address):
        key = module_key(found[1], found[2], (found[3] or "").strip("/"))
        version, detail = version or found[4], Detail(passed=passed) if passed else None
        stated.uses.append(Use(Via.TERRAFORM, key, line, version=version, detail=detail))
    elif address.startswith((".", "/")) and UNKNOWN not in address:
        stated.references.append(Reference(Via.TERRAFORM, line, None, address, None, passed))
    elif (reference := remote(Via.TERRAFORM, line, address)) and UNKNOWN not in str(reference.url):
        path = None if UNKNOWN in str(reference.path) else reference.path
        version = None if UNKNOWN in str(reference.version) else reference.version
        stated.references.append(replace(reference, path=path, version=version, passed=passed))
    else:
        stated.blind.append(Blind("the module's source is computed", line))


@query
def _inputs(tree: Tree, folder: str) -> tuple[Input, ...]:
    readings = [
        tree.read(path, reader)
        for path in tree.files_in(folder)
        for reader in READERS
        if matcher(reader.patterns)(path)
    ]
    # An override file may give a variable its default.
    required: dict[str, bool] = {}
    for found in (found for r in readings if r for found in r.inputs or ()):
        required[found.name] = found.required and required.get(found.name, True)
    return tuple(Input(*entry) for entry in sorted(required.items()))


def _link_module(tree: Tree, path: str, stated: Stated) -> FileFacts:
    """Each file provides the whole module, since a change to any of them reaches its callers."""
    folder = folder_of(path)
    offered = offer(tree, Via.TERRAFORM, folder, _inputs(tree, folder))
    return facts_of(tree, path, stated, offered, component=folder)


_read_native = or_unreadable(lambda content: _module(parse_hcl(content)))
_read_json = or_unreadable(lambda content: _module(parse_json(content)))

READERS: tuple[Reader[Stated], ...] = (
    Reader("terraform", ("*.tf", "*.tofu"), Stated, _read_native, _link_module, isolated=True),
    Reader("terraform-json", ("*.tf.json", "*.tofu.json"), Stated, _read_json, _link_module),
)
