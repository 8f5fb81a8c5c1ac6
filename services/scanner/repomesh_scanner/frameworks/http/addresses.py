"""Addresses that production code reads, for the clients that no rule knows."""

import re
from collections.abc import Iterator

from graphcore.facts.text import HoleKind, Text, holes, literal, marked
from repomesh_scanner.code.languages import FAMILIES
from repomesh_scanner.evaluator import members
from repomesh_scanner.evaluator.expressions import (
    Kind,
    Literal,
    Module,
    Scope,
)
from repomesh_scanner.evaluator.values import (
    Instance,
    Place,
    String,
    Value,
)
from repomesh_scanner.frameworks.http.facts import (
    reads_address,
)
from repomesh_scanner.frameworks.rules import (
    files_with,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    Match,
    Selector,
)

_WORDS = r"ur[il]s?|host(name)?|addr(ess)?|endpoints?|service|svc|upstream|backend|api|server"
_ADDRESS = re.compile(rf"(?i)(?:{_WORDS})(\Z|[_.:-])")
# Settings that name something else than a service which this code calls.
_OTHER = re.compile(
    r"(?i)cors|origin|redirect|callback|issuer|allow|listen|bind|public_?url|front_?end|client_?url"
    r"|(web|site|app|ui)[_.-]?(base[_.-]?)?url|swagger|port\Z|name\Z(?<!hostname)|key"
    r"|token|secret|timeout|version"
    r"|d(ata)?b|database|datasource|sql|postgres|mongo|redis|valkey|kafka|rabbit|amqp|nats"
    r"|broker|smtp"
    r"|otel|otlp|zipkin|jaeger|grpc|\A(host(name)?|(server|http|app)[_.]?(host|addr(ess)?)"
    r"|addr(ess)?)\Z"
)
_INNER_URL = re.compile(r"(https?|wss?)://([\w-]+(\.[\w-]+\.svc[\w.]*)?|127\.0\.0\.1)(:\d+)?(/|\Z)")
_READS = (
    r"""(?i:env|@Value|config|viper)[^\n]{0,50}?(?i:ur[il]|host|addr|endpoint|service|api)"""
    r"""|ConfigurationProperties|BaseSettings|["'`]https?://[\w-]+[:/"'`]"""
)
_READING_WORDS = (
    "getenv Getenv LookupEnv environ env ENV __ENV GetEnvironmentVariable Value Configuration "
    "IConfiguration ConfigurationProperties BaseSettings ConfigService viper envconfig http"
)


def _addresses(match: Match) -> Iterator[Value]:
    evaluator, module = match.evaluator, match.scope.module
    with evaluator.within_hops(0):
        for values, place in _candidates(match, module):
            for value in values:
                if isinstance(value, String) and _is_address(value.text):
                    yield String(value.text, place=place)


def _candidates(match: Match, module: Module) -> Iterator[tuple[list[Value], Place]]:
    evaluator = match.evaluator
    for member, line in (read for reads in module.reads.values() for read in reads):
        if _ADDRESS.search(member.name):
            yield _settings(evaluator.values(member)), Place(member.scope, line)
    for call in (each for listed in module.calls.values() for each in listed):
        key = next(iter(call.arguments), None)
        if isinstance(key, Literal) and _ADDRESS.search(key.text) and " " not in key.text:
            yield _settings(evaluator.values(call)), Place(call.scope, call.line)
    for owner in (scope for scope in module.scopes if scope.kind is Kind.CLASS):
        for name, (field, *_) in owner.bindings.items():
            if not isinstance(field.value, Scope) and (
                field.annotations or owner.annotations or owner.bases
            ):
                found = members.of(evaluator, Instance(owner, is_exact=True), name, None, None)
                yield _settings(found), Place(owner, field.line)
    for expr, scope, line in module.urls:
        yield evaluator.values(expr), Place(scope, line)


def _settings(values: list[Value]) -> list[Value]:
    return [each for each in values if isinstance(each, String) and literal(each.text) is None]


def _is_address(value: Text) -> bool:
    named = [hole.name for hole in holes(value) if hole.kind in (HoleKind.ENV, HoleKind.CONFIG)]
    if named:
        return bool(_ADDRESS.search(named[0])) and not _OTHER.search(named[0])
    # A port on this machine, written out, is more often a default or an allowed origin.
    found = _INNER_URL.match(marked(value)[0])
    return bool(found and found[2] not in ("localhost", "127.0.0.1"))


RULES = (
    rule(
        " ".join(FAMILIES),
        files_with(_READING_WORDS, in_text=_READS),
        reads_address,
        url=Selector(lambda match: [*_addresses(match)]),
    ),
)
