"""CODEOWNERS, in GitHub's dialect and in GitLab's."""

import re

from msgspec import Struct

from graphcore.facts import ROOT, Detail, FileFacts, Provide, Use
from graphcore.facts.infra import OwnerRule
from graphcore.identity.infra import CODEOWNERS, team_key
from graphcore.vocabulary import Scope, Via
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.regexes import regex

# A host reads only the first file that it finds.
_ON_GITHUB = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_ON_GITLAB = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS", ".github/CODEOWNERS")

_SECTION = regex(r"\^?\[([^\]]++)\](?:\[\s*+\d*+\s*+\])?(?=\s|$)")
_PATTERN = regex(r"(?>\\.|\S)++")
_OWNER = regex(r"@@?[\w.-]++(?>/[\w.-]++)*+|[\w.+-]++@[\w.-]++")


class Entry(Struct, frozen=True, omit_defaults=True):
    line: int
    pattern: str
    owners: tuple[str, ...]
    section: str = ""


def _read(content: bytes) -> list[Entry]:
    entries = []
    section, defaults = "", tuple[str, ...]()
    for line, text in enumerate(map(str.strip, re.split("[\r\n]", decode_text(content))), 1):
        if header := _SECTION.match(text):
            section, defaults = header[1].strip().lower(), _owners(text[header.end() :])
        elif (pattern := _PATTERN.match(text)) and not text.startswith("#"):
            owners = _owners(text[pattern.end() :]) or defaults
            entries.append(Entry(line, pattern[0], owners, section))
    return entries


def _owners(text: str) -> tuple[str, ...]:
    return tuple(filter(_OWNER.fullmatch, text.partition("#")[0].replace(",", " ").split()))


def _link(tree: Tree, path: str, entries: list[Entry]) -> FileFacts:
    host = tree.url.partition("/")[0]
    if path != next(filter(tree.exists, _ON_GITLAB if "gitlab" in host else _ON_GITHUB), None):
        return FileFacts()
    is_gitlab = host != "github.com" and (
        "gitlab" in host or path.startswith(".gitlab/") or any(e.section for e in entries)
    )
    rules = [rule for e in entries for rule in (_gitlab if is_gitlab else _github)(e)]
    first_lines = {team_key(o): e.line for e in reversed(entries) for o in e.owners if o[0] == "@"}
    return FileFacts(
        (Provide(Via.DECLARATION, CODEOWNERS, 1, ROOT, detail=Detail(owners=tuple(rules))),),
        tuple(Use(Via.CODEOWNERS, k, line, scope=Scope.DEV) for k, line in first_lines.items()),
    )


def _github(entry: Entry) -> list[OwnerRule]:
    """As in .gitignore, but with no negation or ranges, and `folder/*` stops at the folder."""
    if entry.pattern.startswith("!"):
        return []
    pattern = _unescaped(entry.pattern).replace("[", "[[]")
    glob = ("" if "/" in pattern.rstrip("/") else "**/") + pattern.strip("/")
    globs = [] if pattern.endswith("/") else [glob]
    if not pattern.endswith("/*"):
        globs.append(f"{glob.rstrip('/')}/**")
    return [OwnerRule(glob, entry.owners, entry.section) for glob in globs]


def _gitlab(entry: Entry) -> list[OwnerRule]:
    """A pattern matches at any depth unless it starts with `/`, and a folder only with its `/`."""
    excludes = entry.pattern.startswith("!")
    pattern = _unescaped(entry.pattern.removeprefix("!"))
    glob = pattern[1:] if pattern.startswith("/") else f"**/{pattern}"
    if pattern.endswith("/"):
        glob += "**"
    elif pattern.endswith("/**"):
        glob = glob[:-1]
    return [OwnerRule(glob, entry.owners, entry.section, excludes)]


def _unescaped(pattern: str) -> str:
    return re.sub(r"\\([ #])", r"\1", pattern)


READERS = (Reader("codeowners", ("CODEOWNERS",), list[Entry], _read, _link),)
