"""The leads in source code of any language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from graphcore.facts.secrets import is_secret_name, without_secrets
from graphcore.facts.services import Lead, LeadKind
from graphcore.facts.text import Hole, Text, text
from graphcore.identity.deployment import telling_words, words_of
from repomesh_scanner.frameworks.leads.addresses import addresses_in
from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.leads.purposes import (
    is_for_calling,
    is_handed_on,
    is_of_no_service,
    is_shown,
    spaced,
)
from repomesh_scanner.frameworks.leads.settings import fields_in, settings_in


class Sighting(NamedTuple):
    lead: Lead
    line: int
    # The constant that it is given to, if the rest of its file does not use that.
    unused_as: str = ""


_MAX_LEADS = 300
_MAX_USES = 8
_MAX_METHODS = 80
_PIECES = (
    b"://", b"url", b"uri", b"host", b"addr", b"endpoint", b"env", b"conf", b"cfg", b"setting",
    b"prop", b"${", b"service", b"svc", b"client", b"stub", b"rpc", b"upstream", b"target",
    b'"/', b"'/", b"`/", b"}/", b"api", b"127.0", b"dial", b"discover", b"lookup",
)  # fmt: skip
_IMPORT = re.compile(r"\s*(import|from|using|use|package|namespace|require|#include)\s|\s*<[a-z]")
_GIVEN_TO = re.compile(r"""([\w.]++)["']?\s*+(?::\s*+[\w&' ]++(?==))?(?:=>?|:=|:)(?![=/])""")
_WORD_IN_QUOTES = re.compile(r"""["']([a-z][a-z._-]{2,50}+)["']""")

_NAME = re.compile(r"""(["'`])([A-Za-z]{2,24}+(?>[.-][A-Za-z]{1,20}+){0,5}+(?:_service)?)/?\1""")
_DECLARED_CLIENT = re.compile(r"@\w*Client\(")
_TAKER = re.compile(r"""([\w.$]{2,60}+)["']?\s*+(?:[(=:,]|=>|:=)\s*+(?:\w++\s*+[=:]\s*+)?\Z""")
_TAKES_A_HOST = re.compile(
    r"\b(host|hostname|upstream|target|base ur[il]|service id|app id|discover\w*|dial|lookup"
    r"|client|proxy|forward|resolve|invoke|instances?)\b"
)
_NAMES_A_SERVICE = re.compile(r"\w (service|svc|ms)\b")
_MAY_CALL = re.compile(r"\b(services?|svc|https?|ur[il]|client|request|call|fetch|get|post)\b")
_NAMES_NO_TARGET = re.compile(
    r"\b(group|source|topic|queue|exchange|trac(e|er|ing)|span|meter|metrics?|labels?"
    r"|register\w*|event|channel|consumer|producer|subscri\w+|publish\w*|emit|role|scope|sender"
    r"|qualifier|circuit|retry|table|collection|header|case|if|password|secret|token|key|status)\b"
)

_PATH = re.compile(r"""(?:["'`}]/|["'`](?=api/|v\d/))((?>[\w.:/-]|[$#]?\{[^{}"'`]*+\}|%\w)++)""")
_PARAMETER = re.compile(r"(?<![^/])[^/{%]*+(?:\{[^{}]*\}|%\w)[^/]*")
_ASKS = re.compile(
    r"\b(fetch\w*|https?|request|client|api|axios|ajax|call|send|invoke|proxy|forward|ur[il]"
    r"|endpoints?|get|post|put|patch|delete|query|mutation|swr|exchange)\b"
)
_ANNOTATION = re.compile(r"\s*(@|#?\[[A-Za-z])")
_DECLARES = re.compile(
    r"\b(routes?|router|routing|app|server|mux|\w*mapping|map|handle\w*|controller|matchers?"
    r"|permit|ignor\w+|exclude\w*|skip|public|navigate\w*|push|link|to|src|pathname|starts with"
    r"|includes?|contains|equals|match\w*|case|if|req res|ctx next|file|dir|group|prefix|use"
    r"|revalidate|created|location|goto|visit|host|hook|secret|as view|views|resource|path)\b"
)

_CLIENT = re.compile(r"\b\w{0,60}?(?:[cC]lient|[sS]tub|[sS]vc|[sS]ervice|[rR]pc|RPC)\b")
_METHOD = re.compile(r"(?:\.|->|::)([A-Za-z]\w{2,60}+)\s*[(<]")
_CALLED = re.compile(rf"({_CLIENT.pattern})(?:\(\))?[!?]?{_METHOD.pattern}")
_STUB = re.compile(
    r"(?<!func )(?<!class )\b([A-Z]\w{1,60}?(?:Client|Stub))(?:\(|::(?:new|connect)|\.new)"
)
_GENERATED = re.compile(r"[gG]rpc|GRPC|[pP]roto\b|pb2?\b|tonic")


def sightings_in(source: str) -> list[Sighting]:
    lines = Lines(source)
    found: dict[Lead, Sighting] = {}
    for number in lines.holding(_PIECES):
        for line in () if len(found) > _MAX_LEADS else lines.statements(number):
            given = _GIVEN_TO.search(line.partition("://")[0])
            holder = given[1] if given else ""
            leads = (
                () if _IMPORT.match(line) else (*_leads_in(line, holder), *_methods(line, source))
            )
            new = [lead for lead in leads if lead not in found]
            if not new or not is_for_calling(line, lines.openers(number)):
                continue
            is_placed = any(lead.kind in (LeadKind.ADDRESS, LeadKind.SETTING) for lead in new)
            uses = _uses_of(lines, holder, line) if is_placed and len(holder) > 2 else [True]
            if not uses or any(uses):
                unused_as = holder if holder.isupper() and not uses else ""
                found |= {lead: Sighting(lead, number, unused_as) for lead in new}
    if found and _GENERATED.search(source):
        return [each._replace(lead=replace(each.lead, near_grpc=True)) for each in found.values()]
    return list(found.values())


def _uses_of(lines: Lines, variable: str, definition: str) -> list[bool]:
    """For each other statement with a variable, whether it may call it. Showing it is no use."""
    word = re.compile(rf"(?<!\w){re.escape(variable)}(?!\w)")
    return [
        not is_handed_on(line, lines.openers(number))
        for number in lines.holding([variable.lower().encode()])[:_MAX_USES]
        for line in lines.statements(number)
        if line != definition and word.search(line) and not is_shown(line)
    ]


def _leads_in(line: str, holder: str) -> Iterator[Lead]:
    has_text = '"' in line or "'" in line or "`" in line
    addresses = [address for _, address in addresses_in(line)] if has_text else []
    settings = settings_in(line)
    if addresses and any(map(is_secret_name, (holder, *re.findall(r"\b[A-Z][A-Z_]+", line)))):
        return
    if len(settings) == 1 and len(addresses) < 2:
        yield Lead(LeadKind.SETTING, _with_default(settings[0], addresses, line))
    else:
        yield from (Lead(LeadKind.SETTING, (hole,)) for hole in settings)
        names = (holder,) if telling_words(holder) else ()
        for address in () if is_of_no_service(holder) else addresses:
            yield Lead(LeadKind.ADDRESS, address, names)
    fields = [] if settings or addresses else [x for x in fields_in(line) if x.name != holder]
    if not settings and not addresses:
        yield from (Lead(LeadKind.FIELD, (field,)) for field in fields)
        yield from _names(line) if has_text else ()
    if has_text and not addresses:
        yield from _paths(line, settings or fields)


def _with_default(setting: Hole, addresses: list[Text], line: str) -> Text:
    """What stands beside a setting is its default, which a deployment may replace."""
    if setting.name.lower().endswith("port"):
        return text("http://localhost:", setting) if "localhost:" in line else (setting,)
    words = (found[1] for found in _WORD_IN_QUOTES.finditer(line) if found[1] != setting.name)
    # Any other word beside it could be a password.
    related = (word for word in words if {*words_of(word)} & {*words_of(setting.name), "localhost"})
    host = next(related, None) if "host" in setting.name.lower() else None
    default = addresses[0] if addresses else (host,) if host else None
    scheme = "http://" if not addresses and "http://" in line else ""
    return without_secrets(text(scheme, Hole(setting.kind, setting.name, default)))


def _names(line: str) -> Iterator[Lead]:
    # A declared client counts once it has methods, which takes a rule to see.
    for found in () if _DECLARED_CLIENT.search(line) else _NAME.finditer(line):
        name, before = found[2], line[: found.start()]
        around = spaced(f"{before} {line[found.end() :]}")
        taker = (
            spaced(given[1].rpartition(".")[2]) if (given := _TAKER.search(before[-90:])) else ""
        )
        is_taken = _TAKES_A_HOST.search(taker) and "client id" not in taker
        is_named_so = _NAMES_A_SERVICE.search(spaced(name)) and _MAY_CALL.search(around)
        is_for_else = _NAMES_NO_TARGET.search(around) or is_of_no_service(f"{name} {taker}")
        if (is_taken or is_named_so) and telling_words(name) and not is_for_else:
            yield Lead(LeadKind.NAME, without_secrets((name,)))


def _paths(line: str, bases: list[Hole]) -> Iterator[Lead]:
    for found in () if _ANNOTATION.match(line) else _PATH.finditer(line):
        around = spaced(f"{line[: found.start()]} {line[found.end() :]}")
        is_api = words_of(found[1])[:1] in (["api"], ["v1"], ["v2"])
        is_a_pattern = "/:" in found[1] or _DECLARES.search(around)
        if (is_api or _ASKS.search(around)) and not is_a_pattern:
            path = without_secrets((f"/{_PARAMETER.sub('{}', found[1])}",))
            yield Lead(LeadKind.PATH, path, tuple(base.name for base in bases[:1]))


def _methods(line: str, source: str) -> Iterator[Lead]:
    """A stub that is made here may be called anywhere in its file."""
    for client, method in _CALLED.findall(line):
        if (telling_words(client) or len(words_of(method)) > 1) and not _is_own(
            client, line, source
        ):
            yield Lead(LeadKind.METHOD, (client,), (method,))
    for stub in _STUB.findall(line):
        if _GENERATED.search(source):
            methods = tuple(dict.fromkeys(_METHOD.findall(source)))[:_MAX_METHODS]
            yield Lead(LeadKind.METHOD, (stub,), methods)


def _is_own(client: str, line: str, source: str) -> bool:
    """Whether a line gives a variable a type that its file defines."""
    typed = re.search(rf"\b{client}(?: \*?|: )([A-Z]\w+)", line) if line.count(client) > 1 else None
    return bool(typed and re.search(rf"\b(type|class|struct) {typed[1]}\b", source))
