"""Terragrunt's units, stacks and shared files."""

import re

from msgspec import Struct, field
from msgspec.structs import replace

from graphcore.facts import Blind, Detail, FileFacts
from graphcore.vocabulary import Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.hcl import parse_hcl
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.stated import Stated, facts_of, offer
from repomesh_scanner.readers.infra.terraform import add_source, locals_of
from repomesh_scanner.regexes import regex

_FOLDERS = {"get_terragrunt_dir()": ".", "get_repo_root()": "/", "get_path_to_repo_root()": "/"}
_INHERITED = regex(r"\$\{include\.([\w-]++)\.locals\.([\w-]++)\}(?://([\w./-]++))?(\?ref=.*)?")
_LAST_PATH = regex(r"(?<![\w./-])[\w./-]+\.hcl")


class Inherited(Struct, frozen=True):
    """A source that is a local of an included file, with a folder and a ref added to it."""

    line: int
    # The end of the included file's path.
    file: str
    local: str
    folder: str | None
    version: str | None
    passed: tuple[str, ...]


class Unit(Struct, omit_defaults=True):
    stated: Stated = field(default_factory=Stated)
    # The locals that are addresses of modules.
    addresses: dict[str, Stated] = field(default_factory=dict)
    inherited: Inherited | None = None


@or_unreadable
def _read(content: bytes) -> Unit:
    unit = Unit()
    if not re.search(rb"source|config_path|locals", content):
        return unit
    file = parse_hcl(content)
    variables = locals_of(file)
    passed = tuple(name for name, _ in file["inputs"].items())
    for block in (*file["terraform"], *file["unit"], *file["stack"]):
        if inherited := _inherited(block["source"], file, passed):
            unit.inherited = inherited
        else:
            add_source(_rooted(block["source"]), variables, None, passed, unit.stated)
    for block in file["dependency"]:
        add_source(_rooted(block["config_path"]), variables, None, (), unit.stated)
    for name, value in (entry for block in file["locals"] for entry in block.items()):
        if re.match(r"git(::|@|hub\.com/)|tfr:", value.text or ""):
            add_source(value, variables, None, (), unit.addresses.setdefault(name, Stated()))
    return unit


def _rooted(source: Node) -> Node:
    text = source.text or ""
    for function, folder in _FOLDERS.items():
        text = text.replace("${" + function + "}", folder)
    return Node(text, source.line)


def _inherited(source: Node, file: Node, passed: tuple[str, ...]) -> Inherited | None:
    if not (found := _INHERITED.fullmatch(source.text or "")):
        return None
    paths = [block["path"].text or "" for block in file["include"] if block.tag == found[1]]
    included = ["terragrunt.hcl", *_LAST_PATH.findall("".join(paths)[:1000])][-1].lstrip("/")
    ref = re.fullmatch(r"\?ref=([\w./-]+)", found[4] or "")
    return Inherited(source.line, included, found[2], found[3], ref[1] if ref else None, passed)


def _completed(tree: Tree, path: str, source: Inherited) -> Stated:
    candidates = (join(folder, source.file) for folder in folders_above(path))
    included = next((c for c in candidates if c != path and tree.exists(c)), None)
    shared = tree.read(included, _READER) if included else None
    if shared is None or not (address := shared.addresses.get(source.local)) or address.blind:
        return Stated(blind=[Blind("the module's source is computed", source.line)])
    references = [
        replace(
            reference,
            line=source.line,
            path=source.folder or reference.path,
            version=source.version or reference.version,
            passed=source.passed,
        )
        for reference in address.references
    ]
    detail = Detail(passed=source.passed)
    return Stated(references, [replace(u, line=source.line, detail=detail) for u in address.uses])


def _link(tree: Tree, path: str, unit: Unit) -> FileFacts:
    stated = unit.stated
    if unit.inherited:
        stated = _completed(tree, path, unit.inherited)
        stated.references += unit.stated.references
    if not path.rpartition("/")[2].startswith("terragrunt."):
        return facts_of(tree, path, stated)
    folder = folder_of(path)
    return facts_of(tree, path, stated, offer(tree, Via.TERRAFORM, folder), component=folder)


_READER: Reader[Unit] = Reader("terragrunt", ("*.hcl",), Unit, _read, _link, isolated=True)
READERS = (_READER,)
