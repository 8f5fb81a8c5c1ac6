"""Addresses that production code reads, for the clients that no rule knows."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from graphcore.facts.text import MARK, Hole, HoleKind, Text, holes, literal, marked
from repomesh_scanner.code.languages import FAMILIES
from repomesh_scanner.evaluator import members, records, settings
from repomesh_scanner.evaluator.core import MAX_STEPS, Evaluator
from repomesh_scanner.evaluator.expressions import (
    Call,
    Either,
    Expr,
    Kind,
    Literal,
    Module,
    Scope,
    Template,
    name_of,
)
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.values import (
    Instance,
    Place,
    String,
    Value,
)
from repomesh_scanner.frameworks.http.contexts import Contexts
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
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import decode_text

_WORDS = (
    r"ur[il]s?|host(name)?|addr(ess)?|endpoints?|service|svc|upstream|backend|api|server"
    r"|gateway|[_.-]ms"
)
_ADDRESS = re.compile(
    rf"(?i)(?<!open)({_WORDS})([_.:-]?(base|root|prefix|path))?\Z"
    r"|(endpoints?|urls|services|hosts|apis|upstreams)[_.:][\w-]+\Z"
)
# Settings that name something else than a service which this code calls.
_OTHER = re.compile(
    r"(?i)cors|success|cancel|password|proxy\.|origin|redirect|callback|issuer|allow"
    r"|authority|jwk|oidc|openid"
    r"|listen|bind|public[_.]?(url|endpoint|host)|front_?end(?!_?addr)|client_?url"
    r"|(web|site|app|ui)[_.-]?(base[_.-]?)?url|swagger|port\Z|name\Z(?<!hostname)|key"
    r"|token|secret|timeout|version|interval|delay|ttl|expir"
    r"|d(ata)?b|database|datasource|sql|postgres|mongo|redis|valkey|kafka|rabbit|amqp|nats"
    r"|broker|smtp|mq|stomp|jms|memcache|cassandra|ldap|ftp|minio|elastic|opensearch"
    r"|playwright|cypress|e2e|test|otel|otlp|zipkin|jaeger|grpc|\A(host(name)?|(server"
    r"|http|app)[_.]?(host|addr(ess)?)"
    r"|addr(ess)?)\Z"
)
_INNER_URL = re.compile(
    rf"(https?|wss?)://([\w-]+(\.[\w-]+\.svc[\w.]*)?|127\.0\.0\.1)((:\d+)?(/|\Z)|:\d+{MARK})"
)
_LOCAL_URL = re.compile(r"\w+://(localhost|127\.0\.0\.1)\b")
_TARGET = re.compile(r"(?i)(client|target|proxy)\Z|\A(/.*|address|forward|do)\Z")
_TABLE = re.compile(r"(?i)(services|routes|upstreams|urls|endpoints|apis|targets)\Z")
_ABOUT_ITSELF = re.compile(r"(?i)swagger|openapi|cors|security|(^|/)[\w-]+\.(config|conf)\.\w+\Z")
_SETTINGS = (HoleKind.ENV, HoleKind.CONFIG)
_STEPS = 200
_HOLDER = re.compile(r"(?i)env|config|settings")
_READS = (
    r"""(?i:env|@Value|config|viper)[^\n]{0,50}?(?i:ur[il]|host|addr|endpoint|service|api"""
    r"|backend|svc|upstream|gateway|_ms\b)"
    r"""|ConfigurationProperties|BaseSettings|["'`]https?://[\w-]+[:/"'`]"""
)
_READING_WORDS = (
    "getenv Getenv LookupEnv environ env ENV __ENV GetEnvironmentVariable Value Configuration "
    "IConfiguration ConfigurationProperties BaseSettings ConfigService viper envconfig http "
    "config configService configuration _configuration"
)


def only_addresses(selector: Selector) -> Selector:
    return selector.where(lambda _, value: isinstance(value, String) and is_address(value.text))


def _addresses(match: Match) -> list[Value]:
    """Each setting once, where it is first read, and each address that is written out."""
    evaluator, module = match.evaluator, match.scope.module
    found: dict[object, String] = {}
    with evaluator.within_hops(0):
        names = {b.value: b.name for listed in module.definitions.values() for b in listed}
        contexts = cache(partial(Contexts, module))
        written = [
            (_quickly(evaluator, expr), Place(scope, line))
            for expr, scope, line in module.urls
            if not _is_on_this_machine(expr) or _is_a_target(module, contexts(), expr)
            if scope.kind is Kind.FUNCTION or _is_used(evaluator.tree, module, names.get(expr))
        ]
        for values, place in (*written, *_candidates(match, module, contexts)):
            for value in (each for each in values if isinstance(each, String)):
                if is_address(value.text, may_be_local=True):
                    found.setdefault(_source_of(value.text), String(value.text, place=place))
        for expr in contexts().handed_on() if found else ():
            for handed in records.flattened(evaluator, _quickly(evaluator, expr)):
                found.pop(_source_of(getattr(handed, "text", ())), None)
        for expr, _, _ in module.urls if found else ():
            for default, setting in _with_this_default(evaluator, contexts(), expr):
                if written_out := found.pop(default, None):
                    found.setdefault(_source_of(setting), String(setting, place=written_out.place))
    evaluator.steps_left = MAX_STEPS
    # The default of a setting is no address of its own.
    defaults = {hole.default for each in found.values() for hole in holes(each.text)}
    return [each for each in found.values() if each.text not in defaults]


def _with_this_default(
    evaluator: Evaluator, contexts: Contexts, written: Expr
) -> Iterator[tuple[Text, Text]]:
    """A setting of any name is an address if its default is one, and may be set to another."""
    outer = contexts.around(written)
    is_read = isinstance(outer, Call) and _HOLDER.search(
        f"{name_of(outer.callee)} {name_of(getattr(outer.callee, 'target', None))}"
    )
    for value in (
        _quickly(evaluator, outer) if outer and (is_read or isinstance(outer, Either)) else ()
    ):
        if isinstance(value, String) and len(value.text) == 1:
            yield from ((hole.default, value.text) for hole in holes(value.text) if hole.default)


def _source_of(address: Text) -> object:
    return next((hole.name for hole in holes(address) if hole.kind in _SETTINGS), address)


def _is_on_this_machine(written: Expr) -> bool:
    start = written.parts[0] if isinstance(written, Template) else written
    return isinstance(start, Literal) and bool(_LOCAL_URL.match(start.text))


def _is_a_target(module: Module, contexts: Contexts, written: Expr) -> bool:
    """A port of this machine, written out, is as often an allowed origin or a line of a log."""
    name, *outer = [*contexts.names_around(written)] or [""]
    # OpenAPI's `servers` say where the application itself is reached.
    if _ABOUT_ITSELF.search(module.path) or {"servers", "Server", "addServersItem"} & {*outer}:
        return False
    is_listed = bool(outer and _TABLE.search(outer[0])) and not _OTHER.search(outer[0])
    is_named_so = is_listed or _ADDRESS.search(name)
    return bool(_TARGET.search(name) or (is_named_so and not _OTHER.search(name)))


def _is_used(tree: Tree, module: Module, constant: str | None) -> bool:
    """A list of every service's address is often copied into each, which then uses a few."""
    if constant is None or not constant.isupper():
        return True
    own = tree.parsed(module.path, decode_text) or ""
    uses = re.findall(rf"(?m)^(?!\s*(?://|#|\*)).*\b{re.escape(constant)}\b", own)
    return len(uses) > 1 or len(files_mentioning(tree, module.family, constant)) > 1


def _candidates(
    match: Match, module: Module, contexts: Callable[[], Contexts]
) -> Iterator[tuple[list[Value], Place]]:
    evaluator = match.evaluator
    for member, line in (read for reads in module.reads.values() for read in reads):
        is_named_so = _ADDRESS.search(member.name) and _HOLDER.search(name_of(member.target))
        if is_named_so and not contexts().is_logged(member):
            yield _settings(_quickly(evaluator, member)), Place(member.scope, line)
    for call in (each for listed in module.calls.values() for each in listed):
        key = next(iter(call.arguments), None)
        if (
            isinstance(key, Literal)
            and _ADDRESS.search(key.text)
            and " " not in key.text
            and not call.annotates
            and not contexts().is_logged(call)
        ):
            yield _settings(_quickly(evaluator, call)), Place(call.scope, call.line)
    # A table of variables' names, which a loop reads.
    is_read_by_name = any(
        call.arguments and not isinstance(call.arguments[0], Literal)
        for name, listed in module.calls.items()
        for call in (listed if re.search("(?i)env", name) else ())
    )
    for name, scope, line in module.variable_names if is_read_by_name else ():
        yield [String((Hole(HoleKind.ENV, name),))], Place(scope, line)
    for owner in (scope for scope in module.scopes if scope.kind is Kind.CLASS):
        is_bound = settings.section_of(evaluator, Instance(owner)) is not None
        for name, (field, *_) in owner.bindings.items():
            if (
                not isinstance(field.value, Scope)
                and (field.annotations or is_bound)
                and (not is_bound or _is_read(match, module, name))
            ):
                evaluator.steps_left = MAX_STEPS
                with evaluator.within_steps(_STEPS):
                    found = members.of(evaluator, Instance(owner, is_exact=True), name, None, None)
                yield _settings(found), Place(owner, field.line)


def _is_read(match: Match, module: Module, field: str) -> bool:
    """Whether any code asks a settings object for a field."""
    match.evaluator.steps_left = MAX_STEPS
    for name in (field, f"get{field[:1].upper()}{field[1:]}"):
        for other in match.evaluator.modules_mentioning(module, name):
            reads = (member for listed in other.reads.values() for member, _ in listed)
            if name in other.calls or any(member.name == name for member in reads):
                return True
    return False


def _quickly(evaluator: Evaluator, expr: Expr) -> list[Value]:
    evaluator.steps_left = MAX_STEPS
    with evaluator.within_steps(_STEPS):
        return evaluator.values(expr)


def _settings(values: list[Value]) -> list[Value]:
    return [each for each in values if isinstance(each, String) and literal(each.text) is None]


def is_address(value: Text, *, may_be_local: bool = False) -> bool:
    named = [hole.name for hole in holes(value) if hole.kind in _SETTINGS]
    if named:
        return bool(_ADDRESS.search(named[0])) and not _OTHER.search(named[0])
    written = marked(value)[0]
    return bool(_INNER_URL.match(written)) and (may_be_local or not _LOCAL_URL.match(written))


RULES = (
    rule(
        " ".join(FAMILIES),
        files_with(_READING_WORDS, in_text=_READS),
        reads_address,
        url=Selector(_addresses),
    ),
)
