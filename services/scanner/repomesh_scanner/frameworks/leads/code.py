"""The leads in source code of any language."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial

from msgspec.structs import replace

from graphcore.facts.secrets import is_secret_name, without_secrets
from graphcore.facts.services import Lead, LeadKind
from graphcore.facts.text import Hole, Text, text
from graphcore.identity.deployment import is_named_as_an_address, telling_words, words_of
from repomesh_scanner.frameworks.leads.addresses import addresses_in
from repomesh_scanner.frameworks.leads.holders import IMPORT, holder_in, unused_client, uses_of
from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.leads.listed import listed_in
from repomesh_scanner.frameworks.leads.purposes import (
    is_for_calling,
    is_in_a_reply,
    is_of_no_service,
    spaced,
)
from repomesh_scanner.frameworks.leads.settings import fields_in, settings_in
from repomesh_scanner.frameworks.readers import Sighting
from repomesh_scanner.reader import decode_text

_MAX_LEADS = 300
_MAX_LINES = 2000
_MAX_METHODS = 80
_MAX_BYTES = 200_000
_NOT_ITS_OWN = re.compile(rb"do not edit|auto-?generated|@generated|\A\s*/\*!")
# A line is looked at only if it has one of these pieces, or a word with one of these endings.
_SLASHED = (b"://", b'"/', b"'/", b"`/", b"}/", b"api/")
_ANY_SLASHED = re.compile(rb"""/(?:(?<=[:"'`}]/)|(?<=api/))""")
_ENDINGS = (
    b"url urls uri host hosts hostname addr address endpoint endpoints upstream env environ "
    b"variable conf config configuration cfg settings properties props getproperty viper service "
    b"services svc api apis _ms client stub rpc proxy dial discover instances 127"
).split()
# A field with a type and no value. Its uses say what it is for.
_DECLARED_FIELD = re.compile(
    r"\s*+(?:\w++\s++string\s*+(?:`.*)?|(?:pub )?\w++\??: (?:[sS]tring|str)[,;]?"
    r"|(?:private|protected|public) (?:final |readonly )?[sS]tring\?? \w++(?:;| \{ get;.*\}))\s*\Z"
)
_SCHEME = re.compile(r"(?:http|wss?)://")
_WORD_IN_QUOTES = re.compile(r"""["']([a-z][a-z._-]{2,50}+)["'](?!\s*+(?::|=>))""")

_NAME = re.compile(r"""(["'`])([A-Za-z]{2,24}+(?>[.-][A-Za-z]{1,20}+){0,5}+(?:_service)?)/?\1""")
_DECLARED_CLIENT = re.compile(r"@\w*Client\([^()]*\)\s*\w")
_TAKER = re.compile(
    r"""(?<![\w.$])([\w.$]{2,60}+)["']?\s*+(?:[(=:,]|=>|:=)\s*+(?:\w++\s*+[=:]\s*+)?\Z"""
)
_TAKES_A_HOST = re.compile(
    r"\b(host|hostname|upstream|target|base ur[il]|service id|app id|discover\w*|dial|lookup\Z"
    r"|client|proxy|forward|resolve|invoke|instances?)\b"
)
_NAMES_A_SERVICE = re.compile(r"\w (service|svc|ms)\b")
_MAY_CALL = re.compile(r"\b(services?|svc|https?|ur[il]|client|request|call|fetch|get|post)\b")
_NAMES_NO_TARGET = re.compile(
    r"\b(group|source|topic|queue|exchange|trac(e|er|ing)|span|meter|metrics?|labels?"
    r"|register\w*|event|channel|consumer|producer|subscri\w+|publish\w*|emit|role|scope|sender"
    r"|qualifier|circuit|retry|table|collection|header|case|if|password|secret|token|key|status"
    r"|(load balancer|ribbon) clients?)\b"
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

_CLIENT_WORD = re.compile(r"(?:[cC]lient|[sS]tub|[sS]vc|[sS]ervice|[rR]pc|RPC)\b")
_METHOD = re.compile(r"(?:\.|->|::)([A-Za-z]\w{2,60}+)\s*[(<]")
_CALLED = re.compile(rf"\b(\w{{0,60}}?{_CLIENT_WORD.pattern})(?:\(\))?[!?]?{_METHOD.pattern}")
_STUB = re.compile(
    r"(?<!func )(?<!class )\b([A-Z]\w{1,60}?(?:Client|Stub))(?:\(|::(?:new|connect)|\.new)"
)
# For code that looks a stub and its methods up by their names.
_NAMED_STUB = re.compile(r"""["']([A-Z]\w{1,60}?Stub)["']""")
_NAMED_METHOD = re.compile(r"""["']((?>[A-Z][a-z]{1,15}+){1,6})["']\s*+[:,\]]""")
_RPC_PIECES = (b"pc", b"RPC", b"roto", b"pb", b"tonic")
_RPC = re.compile(r"(?<!json)(?<!xml)rpc|[gG]Rpc|GRPC|[pP]rotos?\b|pb2?\b|\btonic")
_OF_A_SECRET = re.compile(r"(?i)pass|pwd|secret|token|key|cred|auth\W")
_TELEMETRY = re.compile(r"(?i)otlp|telemetry|jaeger|trace|forwarded")


def sightings_in(content: bytes, words: Iterable[bytes]) -> list[Sighting]:
    """`words` are those of the file, in any order."""
    if _NOT_ITS_OWN.search(content[:2000].lower()):
        return []
    vocabulary = b" ".join((*words, b"")).lower()
    endings = [ending for ending in _ENDINGS if ending + b" " in vocabulary]
    pieces = (
        *(_SLASHED if _ANY_SLASHED.search(content) else ()),
        *([b"${"] if b"$" in content else ()),
    )
    if not endings and not pieces:
        return []
    if len(content) > _MAX_BYTES:
        return [Sighting(None, 1)]
    source = decode_text(content)
    lines = Lines(source)
    called = cache(partial(_methods_of_stubs, lines, source))
    found: dict[Lead, Sighting] = {}
    cut: list[Sighting] = []
    for searched, number in enumerate(lines.holding(pieces, endings)):
        if searched == _MAX_LINES or len(found) > _MAX_LEADS:
            cut.append(Sighting(None, number))
            break
        for line in lines.statements(number):
            if line and not IMPORT.match(line):
                seen = (*_leads_in(line), *_methods(line, source, called), *listed_in(line, lines))
                leads = [x for x in seen if x not in found]
                found |= _sighted(leads, lines, number, line) if leads else {}
    is_near_grpc = bool(found) and _names_rpc(lines)
    return [
        replace(each, lead=replace(lead, near_grpc=True))
        if is_near_grpc and "http" not in lines[each.line]
        else each
        for lead, each in found.items()
    ] + cut


def _names_rpc(lines: Lines) -> bool:
    """Exporters of telemetry speak gRPC too."""
    holding = (lines[number] for number in lines.holding(_RPC_PIECES))
    return any(_RPC.search(line) and not _TELEMETRY.search(line) for line in holding)


def _sighted(leads: list[Lead], lines: Lines, number: int, line: str) -> dict[Lead, Sighting]:
    """None of a statement's leads counts if it, or each use of its variable, is for no call."""
    openers = lines.openers(number)
    if not is_for_calling(line, openers) or is_in_a_reply(line, openers):
        return {}
    is_placed = any(lead.kind in (LeadKind.ADDRESS, LeadKind.SETTING) for lead in leads)
    holder = holder_in(line) if is_placed else ""
    uses = uses_of(lines, holder, line) if holder else []
    unused_as = holder if holder.isupper() and not uses else unused_client(lines, number)
    name = "" if uses else holder.rpartition(".")[2]
    is_telling = name.isupper() or (is_named_as_an_address(name) and telling_words(name))
    place = number, unused_as, name if is_telling else ""
    return {x: Sighting(x, *place) for x in leads if any(uses) or not uses}


def _leads_in(line: str) -> Iterator[Lead]:
    has_text = '"' in line or "'" in line or "`" in line
    settings = settings_in(line)
    if has_text and (addresses := [address for _, address in addresses_in(line)]):
        yield from _written_out(line, addresses, settings)
        return
    fields = [] if settings or _DECLARED_FIELD.match(line) else fields_in(line)
    yield from (Lead(LeadKind.SETTING, _with_default(each, [], line)) for each in settings)
    yield from (Lead(LeadKind.FIELD, (each,)) for each in fields if each.name != holder_in(line))
    if has_text:
        yield from () if settings else _names(line)
        yield from _paths(line, settings or fields) if "/" in line else ()


def _written_out(line: str, addresses: list[Text], settings: list[Hole]) -> list[Lead]:
    holder = holder_in(line)
    if any(map(is_secret_name, (holder, *re.findall(r"\b[A-Z][A-Z_]+", line)))):
        return []
    if len(settings) == len(addresses) == 1:
        return [Lead(LeadKind.SETTING, _with_default(settings[0], addresses, line))]
    names = (holder,) if telling_words(holder) else ()
    written = [] if is_of_no_service(holder) else addresses
    return [Lead(LeadKind.SETTING, (hole,)) for hole in settings] + [
        Lead(LeadKind.ADDRESS, address, names) for address in written
    ]


def _with_default(setting: Hole, addresses: list[Text], line: str) -> Text:
    """What stands beside a setting is its default, which a deployment may replace."""
    written = _SCHEME.search(line)
    if setting.name.lower().endswith("port"):
        local = f"{written[0] if written else 'http://'}localhost:"
        return text(local, setting) if "localhost:" in line else (setting,)
    words = (found[1] for found in _WORD_IN_QUOTES.finditer(line) if found[1] != setting.name)
    # Any other word beside it could be a password.
    related = (word for word in words if {*words_of(word)} & {*words_of(setting.name), "localhost"})
    host = next(related, None) if "host" in setting.name.lower() else None
    default = addresses[0] if addresses else (host,) if host else None
    scheme = written[0] if written and not addresses else ""
    return without_secrets(text(scheme, Hole(setting.kind, setting.name, default)))


def _names(line: str) -> Iterator[Lead]:
    # A client that is declared within one line has no methods, or is of a type that a rule judged.
    for found in () if _DECLARED_CLIENT.search(line) else _NAME.finditer(line):
        name, before = found[2], line[: found.start()]
        given = _TAKER.search(before[-90:])
        taker = spaced(given[1].rpartition(".")[2]) if given else ""
        is_taken = _TAKES_A_HOST.search(taker) and "client id" not in taker
        if not is_taken and not _NAMES_A_SERVICE.search(spaced(name)):
            continue
        around = spaced(f"{before} {line[found.end() :]}")
        is_for_else = _NAMES_NO_TARGET.search(around) or is_of_no_service(f"{name} {taker}")
        if (is_taken or _MAY_CALL.search(around)) and telling_words(name) and not is_for_else:
            yield Lead(LeadKind.NAME, without_secrets((name,)))


def _paths(line: str, bases: list[Hole]) -> Iterator[Lead]:
    for found in () if _ANNOTATION.match(line) else _PATH.finditer(line):
        around = spaced(f"{line[: found.start()]} {line[found.end() :]}")
        is_api = words_of(found[1])[:1] in (["api"], ["v1"], ["v2"])
        is_a_pattern = "/:" in found[1] or _DECLARES.search(around)
        if (is_api or _ASKS.search(around)) and not is_a_pattern:
            path = without_secrets((f"/{_PARAMETER.sub('{}', found[1])}",))
            yield Lead(LeadKind.PATH, path, tuple(base.name for base in bases[:1]))


def _methods(line: str, source: str, called: Callable[[], tuple[str, ...]]) -> Iterator[Lead]:
    """A stub that is made here may be called anywhere in its file."""
    if not _CLIENT_WORD.search(line):
        return
    for client, method in _CALLED.findall(line):
        if (telling_words(client) or len(words_of(method)) > 1) and not _is_own(
            client, line, source
        ):
            yield Lead(LeadKind.METHOD, (client,), (method,))
    for stub in _STUB.findall(line):
        if methods := called():
            yield Lead(LeadKind.METHOD, (stub,), methods)
    for stub in _NAMED_STUB.findall(line):
        yield Lead(LeadKind.METHOD, (stub,), _named_methods(source))


@lru_cache(maxsize=1)
def _named_methods(source: str) -> tuple[str, ...]:
    """Those in tables, less the values that may be secrets."""
    lines = (line for line in source.split("\n") if not _OF_A_SECRET.search(line))
    names = (name for line in lines for name in _NAMED_METHOD.findall(line))
    return tuple(dict.fromkeys(names))[:_MAX_METHODS]


def _methods_of_stubs(lines: Lines, source: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_METHOD.findall(source)))[:_MAX_METHODS] if _names_rpc(lines) else ()


def _is_own(client: str, line: str, source: str) -> bool:
    """Whether a line gives a variable a type that its file defines."""
    typed = re.search(rf"\b{client}(?: \*?|: )([A-Z]\w+)", line) if line.count(client) > 1 else None
    return bool(typed and re.search(rf"\b(type|class|struct) {typed[1]}\b", source))
