"""gRPC servers: the registration or implementation of a service, and its handlers."""

import re
from collections.abc import Iterator
from itertools import islice

from graphcore.facts import service_facts
from graphcore.facts.services import GrpcServer
from graphcore.facts.text import text
from repomesh_scanner.evaluator import records, types
from repomesh_scanner.evaluator.expressions import Kind, Member, Scope, name_of
from repomesh_scanner.evaluator.values import (
    OWN,
    Class,
    Function,
    Instance,
    Outside,
    Place,
    Record,
    String,
    Value,
    string,
)
from repomesh_scanner.frameworks.rpc.grpc_sites import GRPC
from repomesh_scanner.frameworks.rules import (
    Finding,
    Found,
    Rule,
    Site,
    annotations,
    bases,
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    SITE,
    SUBJECT,
    SUBJECT_NAME,
    TARGET_NAME,
    Match,
    Selector,
    arg,
)
from repomesh_scanner.regexes import regex

# In a handler's parameters, what tells it from the other methods of its class.
_HANDLER_PARAMETER = regex(r"\A(ServerCall)?Context\Z|Server\Z|Request\Z")


def serves_service(found: Found) -> Iterator[Finding]:
    """Fields: `service`, and perhaps `method`."""
    if service := found.literal("service"):
        server = GrpcServer(service, found.literal("method"))
        yield service_facts.grpc_server(server, found.line, found.symbol)


def _handlers(match: Match, implementation: Value) -> list[Value]:
    """The names of its handlers, each placed where it is defined."""
    evaluator, found = match.evaluator, []
    if isinstance(implementation, Record):
        for name, values in records.entries(evaluator, implementation):
            own = [v.scope for v in values if isinstance(v, Function) and v.scope.name]
            found.append((name, own[0] if own else None))
    elif isinstance(implementation, Instance | Class):
        found += [
            (each.name, each) for each in _methods(match, implementation.scope) if _is_handler(each)
        ]
    component = evaluator.tree.component_of
    return [
        String(text(name), place=Place(scope, scope.line) if scope else None)
        for name, scope in found
        if not scope or component(scope.module.path) == component(match.scope.module.path)
    ]


def _methods(match: Match, owner: Scope) -> Iterator[Scope]:
    """Go and Rust declare methods apart from their type."""
    blocks = [owner]
    if owner.module.family in ("go", "rust"):
        modules = match.evaluator.modules_beside(owner.module, owner.name)
        apart = (
            s for module in modules for s in module.scopes if s.extends and s.name == owner.name
        )
        blocks += [s for s in apart if types.class_of(match.evaluator, s) is owner]
    for block in blocks:
        yield from (s for s in block.module.scopes if s.parent is block and s.kind is Kind.FUNCTION)


def _is_handler(method: Scope) -> bool:
    written = [each.type.short_name for each in method.parameters if each.type]
    match method.module.family:
        case "python":
            return method.name[:1].isupper()
        case "go" | "csharp":
            return method.name[:1].isupper() and any(map(_HANDLER_PARAMETER.search, written))
        case "jvm" if not method.module.path.endswith(".kt"):
            return any(each.name == "Override" for each in method.annotations)
        case "jvm" | "rust":
            return len(written) in (1, 2) and method.name not in (
                "new",
                method.parent and method.parent.name,
            )
    return 0 < len(method.parameters) < 3 and method.name not in (
        "initialize",
        "constructor",
        "__construct",
    )


def _server(
    families: str,
    site: Site,
    service: Selector,
    implementation: Selector,
    when: Selector | None = None,
) -> tuple[Rule, Rule]:
    method = implementation.then(_handlers)
    return (
        rule(families, site, serves_service, when=when, service=service),
        rule(
            families,
            site,
            serves_service,
            when=when,
            method=method,
            service=service,
            unless=service.matching(r"\AHealth\Z"),
        ),
    )


def _in_path(pattern: str) -> Selector:
    """The first group of a pattern in the name of the site, as written or as imported."""

    def select(match: Match) -> list[Value]:
        site = match.site
        written = [site.type.name] if isinstance(site, Outside) and site.type else []
        paths = (*written, *types.paths_of(match.evaluator, site))
        found = (re.search(pattern, path) for path in paths if not path.startswith(OWN))
        return [string(each[1]) for each in islice(filter(None, found), 1)]

    return Selector(select)


def _described_service(match: Match) -> list[Value]:
    """Node's `Cart.service` is loaded from a proto file, and its `CartService` is generated."""
    given = match.call.arguments[0] if match.call and match.call.arguments else None
    for value in arg(0)(match):
        if (
            isinstance(value, Outside)
            and value.name == "service"
            and isinstance(value.parent, Outside)
        ):
            return [string(value.parent.name)]
    if isinstance(given, Member) and given.name == "service":
        return [string(name_of(given.target))]
    return [string(re.sub(r"(?<=.)(Service|Definition)\Z", "", name_of(given)))]


def _first_argument(match: Match) -> list[Value]:
    given = match.call.arguments[0] if match.call and match.call.arguments else None
    return [
        string(
            name_of(given.target if isinstance(given, Member) and given.name == "class" else given)
        )
    ]


_NOT_OWN = SITE.where(lambda _, site: not isinstance(getattr(site, "parent", None), Function))
_WRITTEN_NAME = Selector(_first_argument)
_DESCRIBED = Selector(_described_service)
_CLASS_NAME = OWNER.type_name

RULES = (
    *_server(
        "python",
        calls("add_*Servicer_to_server"),
        NAME.matching(r"add_(\w+)Servicer_to"),
        arg(0, "servicer"),
    ),
    *_server(
        "python",
        bases("*Base", needs="grpclib|betterproto"),
        _in_path(r"(?:_grpc\.|\A\??)(\w+)Base\Z"),
        OWNER,
        when=OWNER.of(r"(?i:grpc|proto|pb)|\bServiceBase\Z"),
    ),
    *_server(
        "go",
        calls("Register*Server", needs=GRPC),
        NAME.matching(r"\ARegister(?!\w*(?:Handler|HTTP|GRPC|Grpc)Server)(\w+)Server"),
        arg(1),
        when=_NOT_OWN,
    ),
    *_server(
        "go",
        calls("New*Handler", needs=r".*connect"),
        _in_path(r"(?:connect#|\A\?)New(\w+)Handler\Z"),
        arg(0),
        when=arg(0),
    ),
    *_server(
        "go",
        calls("New*Server", needs=r".*twirp"),
        NAME.matching(r"New(\w+)Server"),
        arg(0),
        when=_NOT_OWN,
    ),
    *_server(
        "go",
        calls("Register*Handler", needs=r".*go-micro"),
        NAME.matching(r"Register(\w+?)(?:Service)?Handler"),
        arg(1),
        when=_NOT_OWN,
    ),
    *_server(
        "javascript",
        calls("addService addProtoService", needs=GRPC),
        _DESCRIBED,
        arg(1),
        when=arg(1),
    ),
    *_server("javascript", calls("add", r"^nice-grpc", needs="nice-grpc"), _DESCRIBED, arg(1)),
    *_server(
        "javascript",
        calls("service", needs=r"@(connectrpc|bufbuild)/connect"),
        _WRITTEN_NAME,
        arg(1),
        when=arg(1),
    ),
    rule(
        "javascript",
        annotations("GrpcMethod GrpcStreamMethod GrpcStreamCall", needs="@nestjs/microservices"),
        serves_service,
        method=arg(1).matching(".+") | SUBJECT_NAME,
        service=arg(0) | _CLASS_NAME,
    ),
    *_server(
        "javascript",
        annotations("*ControllerMethods", needs=GRPC),
        NAME.matching(r"(\w+)ControllerMethods"),
        SUBJECT,
    ),
    *_server(
        "jvm", bases("*ImplBase", needs=GRPC), NAME.matching(r"(\w+?)(?:Coroutine)?ImplBase"), OWNER
    ),
    *_server(
        "jvm",
        bases("*", needs=r"io\.quarkus\.grpc", in_files_with="GrpcService"),
        NAME.matching(r"\A(?!\w*ImplBase)\w+"),
        OWNER,
        when=OWNER.annotation("GrpcService"),
    ),
    *_server("csharp", bases("*Base", needs=GRPC), _in_path(r"\b(\w+)\.\1Base\Z"), OWNER),
    *_server(
        "rust",
        calls("new with_interceptor from_arc", needs="tonic", in_files_with="add_service"),
        _in_path(r"(?:_server\.|\A\?)(\w+)Server\.\w+\Z")
        | TARGET_NAME.matching(r"\A(\w+Service)Server\Z"),
        arg(0),
    ),
    *_server("ruby", bases("Service", needs=GRPC), _in_path(r"(\w+)\.Service\Z"), OWNER),
    *_server(
        "php",
        calls("registerService", needs=GRPC),
        _WRITTEN_NAME.matching(r"(\w+)Interface"),
        arg(1),
    ),
)
