"""The addresses in a configuration file of any format, each with the keys that it stands under."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from graphcore.facts.secrets import is_secret_name
from graphcore.facts.text import Text, literal, shown
from graphcore.identity.deployment import is_named_as_an_address
from repomesh_scanner.formats.node import Node
from repomesh_scanner.frameworks.leads.addresses import addresses_in
from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.leads.purposes import is_for_calling, spaced
from repomesh_scanner.readers.deploy.documents import flattened
from repomesh_scanner.readers.deploy.interpolation import placeholders


class Entry(NamedTuple):
    key: str
    value: Text
    line: int
    # Whether its keys say that requests are passed on to it, with no code of the component's.
    is_forwarded_to: bool


class Unread(NamedTuple):
    """Where a limit keeps the search from what may be an address."""

    line: int


_MAX_SCALARS = 5000
_MAX_VALUE_LENGTH = 400
_MAX_DEPTH = 10
_POSITION = re.compile(r"\[\d+\]")
_HOST_KEY = re.compile(r"""(?i)(host|address|service_?id|upstream|target|backend)["']?\s*[:=>]""")
_ENDINGS = (b"host", b"name", b"address", b"service", b"id", b"upstream", b"target", b"backend")
_KEY = re.compile(r"""[\s<"'\[{-]*+(?:(?:export|ENV|ARG|set)\s+)?([A-Za-z_][\w.\[\]-]{0,120}+)""")
_HOST = re.compile(
    r"""(?i:host(?:name)?|address|service(?:[_-]?(?:id|name))?|upstream|target|backend)"""
    r"""["']?\s*+[:=>\s]\s*+["']?(?!true|false|null)([A-Za-z][\w.-]{1,80}+)["']?\s*+(?:[,;<}]|\Z)"""
)
_PORT = re.compile(r"""(?i:\bport(?:_value)?)["']?\s*+[:=>]\s*+["']?(\d{2,5})\b""")
_REFERENCE = re.compile(r"""(?:\w++://)?\$\{?[A-Za-z_][^\s"',;]*+""")
_GROUP = re.compile(r"(?m)^[ \t]*+(?:upstream|backend)[ \t]++([\w.-]++)[ \t]*+\{?[ \t\r]*+$")
_GROUP_NAME = re.compile(r"(?:upstreams|backends)\[\d+\]\.(?:name|id)\Z")
_FORWARDING = re.compile(
    r"\b(routes?|routing|upstreams?|downstream|backends?|prox(y|ies)|\w* pass|clusters?"
    r"|destinations?|load ?balancer|forward\w*|rewrites?|subgraphs?|rest ?client|feign"
    r"|http services|remotes?)\b"
)
_ITS_OWN = re.compile(
    r"\b(predicates?|match\w*|headers?|filters?|server name|admin|set|plugins?)\b"
)


def may_have_entries(source: str) -> bool:
    """Whether it has an address, or else forwards to something that may be one."""
    lowered = source.lower()
    is_routing = any(map(lowered.__contains__, ("route", "stream", "backend", "prox", "cluster")))
    return any(addresses_in(source)) or (
        is_routing and bool(_HOST_KEY.search(source) or "$" in source)
    )


def entries_of(documents: list[Node]) -> Iterator[Entry | Unread]:
    """In a format that is parsed, however its lines are laid out."""
    for document in documents:
        rest = flattened(document)
        scalars = dict(islice(rest, _MAX_SCALARS))
        ports = {
            name.rpartition(".")[0]: node.text or ""
            for name, node in scalars.items()
            if _PORT.match(f"{name.rpartition('.')[2]}: {node.text}")
        }
        routed = {name.partition(".routes[")[0] for name in scalars if ".routes[" in name}
        groups = {node.text or "" for name, node in scalars.items() if _GROUP_NAME.search(name)}
        for name, node in scalars.items():
            outer, _, last = name.rpartition(".")
            key = _POSITION.sub("", name)
            whole = f"{_POSITION.sub('', last)}: {node.text}"
            line, cut_off = whole[:_MAX_VALUE_LENGTH], whole[_MAX_VALUE_LENGTH:]
            if cut_off and any(addresses_in(cut_off)) and is_for_calling(line, [key]):
                yield Unread(node.line)
            values = _other_than(groups, _values(line, ports.get(outer)))
            if values and is_for_calling(line, [key]):
                yield from _entries(key, values, node.line, has_routes=outer in routed)
        yield from (Unread(node.line) for _, node in islice(rest, 1))


def entries_in(source: str) -> Iterator[Entry | Unread]:
    """In any other format. The keys are those of the lines that an address is indented under."""
    lines = Lines(source)
    groups = set(_GROUP.findall(source))
    for number in lines.holding((b":", b"$"), _ENDINGS):
        if any(addresses_in(lines.too_long(number))):
            yield Unread(number)
        line = lines[number]
        beside = (_PORT.search(lines[near]) for near in (number, number + 1, number - 1))
        port = next((each[1] for each in beside if each), None)
        if values := _other_than(groups, _values(line, port)):
            openers = lines.openers(number, _MAX_DEPTH)
            keys = [named[1] for each in (line, *openers) if (named := _KEY.match(each))]
            key = ".".join(reversed([each for each in keys if f"{each}://" not in line]))
            yield from _entries(key, values, number) if is_for_calling(line, openers) else ()


def _other_than(groups: set[str], values: Iterator[Text]) -> list[Text]:
    """The name that a file gives a group of servers is no host. The group lists the hosts."""
    return [x for x in values if shown(x).split("://")[-1].partition("/")[0] not in groups]


def _entries(key: str, values: list[Text], line: int, *, has_routes: bool = False) -> list[Entry]:
    if not key or is_secret_name(re.sub(r"(?i)(proxy|grpc)_?pass", "", key)):
        return []
    words = spaced(key)
    is_passed_on = (has_routes or _FORWARDING.search(words)) and not _ITS_OWN.search(words)
    # Under any other key, `admin:12345` may be a user and a password.
    takes_a_host = is_passed_on or is_named_as_an_address(key)
    return [
        Entry(key, value, line, bool(is_passed_on))
        for value in values
        if takes_a_host or "://" in shown(value) or literal(value) is None
    ]


def _values(line: str, port: str | None) -> Iterator[Text]:
    if "$" in line and (reference := _REFERENCE.search(line)):
        written = [address for at, address in addresses_in(line) if at <= reference.start()]
        yield from written or [placeholders(reference[0])]
    elif written := [address for _, address in addresses_in(line)]:
        yield from written
    elif host := _HOST.search(line):
        yield (f"{host[1]}:{port}" if port else host[1],)
