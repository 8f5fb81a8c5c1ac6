""".gitmodules."""

from msgspec import Struct

from graphcore.facts import Blind, FileFacts, Use
from graphcore.facts.packages import Required
from graphcore.identity.keys import repo_key
from graphcore.identity.urls import canonical_url, relative_url
from graphcore.vocabulary import Via
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader
from repomesh_scanner.regexes import regex

_LINE = regex(
    r'\s*+(?P<section>\[(?>"[^"]*+"|[^\]"])++\])?\s*+'
    r'(?:(?P<key>[A-Za-z][\w-]*+)\s*+(?:=(?P<value>(?>"[^"]*+"|[^#;"])*+))?)?(?:[#;].*)?'
)


class Submodule(Struct, omit_defaults=True):
    line: int
    url: str | None = None
    relative: str | None = None
    branch: str | None = None


def _read(content: bytes) -> list[Submodule]:
    sections: dict[str, Submodule] = {}
    current = Submodule(0)
    for line, text in enumerate(decode_lines(content).split("\n"), 1):
        if not (found := _LINE.fullmatch(text)):
            raise Malformed("invalid git config", line)
        if section := found["section"]:
            current = Submodule(line)
            if section.lower().startswith("[submodule"):
                current = sections.setdefault(section, current)
        key, value = (found["key"] or "").lower(), (found["value"] or "").strip().replace('"', "")
        if key == "url":
            current.line, current.url = line, canonical_url(value)
            current.relative = value if value.startswith(("./", "../")) else None
        elif key == "branch":
            current.branch = value
    return list(sections.values())


def _link(tree: Tree, path: str, submodules: list[Submodule]) -> FileFacts:
    uses, blind = [], []
    for module in submodules:
        if url := relative_url(tree.url, module.relative) if module.relative else module.url:
            key, traits = repo_key(url), Required(url=url)
            uses.append(Use(Via.SUBMODULE, key, module.line, version=module.branch, traits=traits))
        else:
            blind.append(Blind("the submodule has no URL that names a host", module.line))
    return FileFacts(uses=tuple(uses), blind=tuple(blind))


READERS = (Reader("submodules", (".gitmodules",), list[Submodule], or_unreadable(_read), _link),)
