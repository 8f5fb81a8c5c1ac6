"""The addresses in a configuration file of any format, each with the keys that it stands under."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphcore.facts.secrets import is_secret_name
from graphcore.facts.text import Text
from repomesh_scanner.frameworks.leads.addresses import addresses_in
from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.leads.purposes import is_for_calling, spaced
from repomesh_scanner.readers.deploy.interpolation import placeholders


class Entry(NamedTuple):
    key: str
    value: Text
    line: int
    # Whether its keys say that requests are passed on to it, with no code of the component's.
    is_forwarded_to: bool


_MAX_ENTRIES = 300
_MAX_DEPTH = 10
_ENDINGS = (b"host", b"name", b"address", b"service", b"id", b"upstream", b"target", b"backend")
_KEY = re.compile(r"""[\s<"'\[{-]*+(?:(?:export|ENV|ARG|set)\s+)?([A-Za-z_][\w.\[\]-]{0,120}+)""")
_HOST = re.compile(
    r"""(?i:host(?:name)?|address|service(?:[_-]?(?:id|name))?|upstream|target|backend)"""
    r"""["']?\s*+[:=>\s]\s*+["']?([A-Za-z][\w.-]{1,80}+)["']?\s*+(?:[,;<}]|\Z)"""
)
_PORT = re.compile(r"""(?i:\bport(?:_value)?)["']?\s*+[:=>]\s*+["']?(\d{2,5})\b""")
_REFERENCE = re.compile(r"""(?:\w++://)?\$\{?[A-Za-z_][^\s"',;]*+""")
_FORWARDING = re.compile(
    r"\b(routes?|routing|upstreams?|downstream|backends?|prox(y|ies)|\w* pass|clusters?"
    r"|destinations?|load ?balancer|forward\w*|rewrites?|subgraphs?|rest ?client|feign"
    r"|http services|remotes?)\b"
)
_ITS_OWN = re.compile(r"\b(predicates?|match\w*|headers?|filters?|server name|admin|set)\b")


def entries_in(source: str) -> list[Entry]:
    lines = Lines(source)
    found: list[Entry] = []
    for number in lines.holding((b":", b"$"), _ENDINGS):
        line = lines[number]
        if (values := list(_values(lines, number))) and len(found) < _MAX_ENTRIES:
            openers = lines.openers(number, _MAX_DEPTH)
            keys = [named[1] for each in (line, *openers) if (named := _KEY.match(each))]
            key = ".".join(reversed([each for each in keys if f"{each}://" not in line]))
            if (
                key
                and is_for_calling(line, openers)
                and not is_secret_name(re.sub(r"(?i)(proxy|grpc)_?pass", "", key))
            ):
                is_passed = _FORWARDING.search(spaced(key)) and not _ITS_OWN.search(spaced(key))
                found += (Entry(key, value, number, bool(is_passed)) for value in values)
    return found


def _values(lines: Lines, number: int) -> Iterator[Text]:
    line = lines[number]
    if "$" in line and (reference := _REFERENCE.search(line)):
        written = [address for at, address in addresses_in(line) if at <= reference.start()]
        yield from written or [placeholders(reference[0])]
    elif written := [address for _, address in addresses_in(line)]:
        yield from written
    elif host := _HOST.search(line):
        beside = (lines[near] for near in (number, number + 1, number - 1))
        port = next(filter(None, map(_PORT.search, beside)), None)
        yield (f"{host[1]}:{port[1]}" if port else host[1],)
