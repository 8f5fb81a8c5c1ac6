"""Dubbo and Thrift, whose services are found by name just as those of gRPC are."""

from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.services import GrpcCall
from repomesh_scanner.evaluator.expressions import Member, TypeName, name_of
from repomesh_scanner.evaluator.values import Value, string
from repomesh_scanner.frameworks.rpc.grpc_clients import calls_service
from repomesh_scanner.frameworks.rpc.grpc_servers import serves_service
from repomesh_scanner.frameworks.rules import Finding, Found, annotations, calls, rule, symbol_at
from repomesh_scanner.frameworks.selectors import NAME, SUBJECT, Match, Selector, arg

_DUBBO = r"(org\.apache|com\.alibaba)\.dubbo\.config\.annotation"
_THRIFT = r"thrift\b|org\.apache\.thrift|Thrift\b|(github\.com/apache|git\.apache\.org)/thrift"


def _interfaces(_: Match, implementation: Value) -> list[Value]:
    """Dubbo exports the first interface, and a base class is written before those."""
    scope = getattr(implementation, "scope", None)
    names = [each.short_name for each in scope.bases] if scope else []
    named_alike = [name for name in names if scope and name.removeprefix("I") in scope.name]
    return [string(name) for name in (named_alike or names[-1:])[:1]]


def _calls_on_reference(found: Found) -> Iterator[Finding]:
    match, field = found.match, found.match.subject
    if not field or not field.type:
        return
    for call in (each for listed in match.scope.module.calls.values() for each in listed):
        if isinstance(call.callee, Member) and name_of(call.callee.target) == field.name:
            symbol = symbol_at(match, call.scope, call.line)
            made = GrpcCall(field.type.short_name, call.name)
            yield service_facts.grpc_call(made, call.line, symbol)


def _written_owner(match: Match) -> list[Value]:
    """The `Cart` of `Cart.Client(...)`. Generated code may be at hand or not, so none is asked."""
    callee = match.call and match.call.callee
    if isinstance(callee, TypeName):
        return [string(name) for name in callee.name.split(".")[-2:-1]]
    return [string(name_of(callee.target))] if isinstance(callee, Member) else []


def _written_first(match: Match) -> list[Value]:
    return [string(name_of(each)) for each in (match.call.arguments[:1] if match.call else ())]


_SERVICE = r"\A[A-Z]\w*\Z"
_ON_THRIFT = {"needs": _THRIFT, "in_importers": True}
_THRIFT_ENDS = (
    (calls_service, "Client AsyncClient", "New*ClientFactory New*ClientProtocol", "createClient"),
    (serves_service, "Processor AsyncProcessor", "New*Processor", "createServer"),
)

RULES = (
    rule(
        "jvm",
        annotations("DubboService Service", f"^{_DUBBO}", needs=_DUBBO, in_importers=True),
        serves_service,
        service=SUBJECT.then(_interfaces),
    ),
    rule(
        "jvm",
        annotations("DubboReference Reference", f"^{_DUBBO}", needs=_DUBBO, in_importers=True),
        _calls_on_reference,
    ),
    *(
        rule(families, site, states, service=service, when=arg(0))
        for states, nested, in_go, in_node in _THRIFT_ENDS
        for families, site, service in (
            (
                "python jvm csharp",
                calls(nested, in_files_with="thrift Thrift", **_ON_THRIFT),
                Selector(_written_owner).matching(_SERVICE),
            ),
            (
                "go",
                calls(in_go, in_files_with="thrift", **_ON_THRIFT),
                NAME.matching(r"\ANew(?!T[A-Z])(\w+?)(?:Client[A-Z]\w+|Processor)\Z"),
            ),
            (
                "javascript",
                calls(in_node, "^thrift", in_files_with="thrift", **_ON_THRIFT),
                Selector(_written_first).matching(_SERVICE),
            ),
        )
    ),
    rule(
        "go",
        calls("New*Client", in_files_with="NewTStandardClient", **_ON_THRIFT),
        calls_service,
        service=NAME.matching(r"\ANew(?!T[A-Z])(\w+)Client\Z"),
        when=arg(0).made_by("NewTStandardClient"),
    ),
)
