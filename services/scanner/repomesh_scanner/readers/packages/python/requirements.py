"""pip's requirements files."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.facts import Blind
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.readers.packages.model import Manifest, Requirement
from repomesh_scanner.readers.packages.python.specifiers import (
    Include,
    PythonFile,
    parse_requirement,
)
from repomesh_scanner.regexes import regex

_INCLUDE = regex(r"(?:-r|--requirement|(?P<constraints>-c|--constraint))[\s=]*(?P<path>.+)")
_OPTION = regex(r"-(?!e|-editable)")
_COMPILED = regex(r"^#.*\b(pip-compile|uv pip compile|uv export)\b", re.MULTILINE)
# pip-compile notes why each entry is there: another package, or an input file or project.
_VIA_AN_INPUT = regex(r"-r \S|\(\S+\.(toml|py|cfg)\)")


def read_requirements(content: bytes) -> PythonFile:
    text = decode_lines(content)
    requires: list[Requirement] = []
    includes, blind = [], []
    is_compiled = _COMPILED.search(text)
    for line, entry, comment in _entries(text):
        if include := _INCLUDE.fullmatch(entry):
            scope = Scope.MANAGED if include["constraints"] else Scope.RUNTIME
            if "://" not in entry:
                includes.append(Include(include["path"].strip("'\""), line, scope))
            elif scope is Scope.RUNTIME:
                blind.append(Blind("it includes a file from a URL", line))
        elif not _OPTION.match(entry):
            requirement = parse_requirement(re.split(r"\s--\w", entry)[0], line)
            if is_compiled and re.search(r"\bvia\b", comment) and not _VIA_AN_INPUT.search(comment):
                requirement = replace(requirement, scope=Scope.INDIRECT)
            requires.append(requirement)
    return PythonFile(Manifest(requires=tuple(requires), blind=tuple(blind)), tuple(includes))


def _entries(text: str) -> Iterator[tuple[int, str, str]]:
    """Each entry's first line, its text with continuations joined, and the comments after it."""
    start, continues = 0, False
    parts: list[str] = []
    comments: list[str] = []
    for line, source in enumerate(text.split("\n"), 1):
        code, *comment = re.split(r"(?:^|\s)#", source, maxsplit=1)
        if code.strip() and not continues:
            if start:
                yield start, "".join(parts).strip(), " ".join(comments)
            start, parts, comments = line, [], []
        continues = code.rstrip().endswith("\\")
        parts.append(code.rstrip().removesuffix("\\"))
        comments += comment
    if start:
        yield start, "".join(parts).strip(), " ".join(comments)
