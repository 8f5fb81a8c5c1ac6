"""Files of `name = value` lines, each as one flat mapping."""

import io
import re

from dotenv.parser import parse_stream

from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.formats.node import Node
from repomesh_scanner.regexes import regex

_PROPERTY = regex(r"([^\s=:#!;]++)\s*+[=:]?\s*+(.*)")
_SECTION = regex(r"\[([^\]]*)\]")
_HOCON = regex(r"([\w.\"-]++)\s*+[=:]?\s*+(\{|.*)")


def parse_dotenv(content: bytes) -> Node:
    entries = {}
    for binding in parse_stream(io.StringIO(decode_lines(content))):
        if binding.key and binding.value is not None:
            source, line = binding.original
            blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
            entries[binding.key] = Node(binding.value, line + blank_lines)
    return Node(entries, 1)


def parse_properties(content: bytes) -> list[Node]:
    """Java properties, with `#---` between documents, and INI files, as `section.name`."""
    documents: list[dict[str, Node]] = [{}]
    section = pending = ""
    for number, line in enumerate(map(str.strip, [*decode_lines(content).split("\n"), ""]), 1):
        line, pending = pending + line, ""
        if (len(line) - len(line.rstrip("\\"))) % 2 and not line.startswith(("#", "!")):
            pending = line[:-1]
        elif line in ("#---", "!---"):
            documents.append({})
        elif heading := _SECTION.fullmatch(line):
            section = f"{heading[1]}."
        elif found := _PROPERTY.fullmatch(line):
            documents[-1][section + found[1]] = Node(
                re.sub(r"\\(?=[:=#])", "", found[2]).strip("\"'"), number
            )
    return [Node(entries, 1) for entries in documents]


def parse_hocon(content: bytes) -> Node:
    """The scalars, one to a line. `a = ${?A}` keeps the earlier `a` as its default."""
    entries: dict[str, Node] = {}
    within: list[str] = []
    for number, line in enumerate(map(str.strip, decode_lines(content).split("\n")), 1):
        if line.startswith("}"):
            within = within[:-1]
        elif (found := _HOCON.fullmatch(line)) and found[2] == "{":
            within.append(found[1])
        elif found:
            name = ".".join((*within, found[1])).replace('"', "")
            value = re.sub(r'(?<!\s)\s++(#|//).*|"|,$', "", found[2])
            if name in entries and re.fullmatch(r"\$\{\?\w+\}", value):
                value = f"{value[:-1]}:{entries[name].value}}}"
            entries[name] = Node(value, number)
    return Node(entries, 1)
