"""Calls on gRPC stubs. A stub is known by the names that its language's generator gives it.

Generated code is seldom at hand, and a stub that is only built depends on nothing.
"""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.services import GrpcCall
from graphcore.facts.text import HoleKind, Text, literal
from graphcore.identity.deployment import is_named_as_an_address, words_of
from repomesh_scanner.code.languages import language_of, production_sources
from repomesh_scanner.evaluator import calls as evaluation
from repomesh_scanner.evaluator.core import MAX_STEPS
from repomesh_scanner.evaluator.expressions import NULL, Call, Expr, Literal, Member, Name, name_of
from repomesh_scanner.evaluator.mentions import mentions_of
from repomesh_scanner.evaluator.values import (
    UNTRACED,
    Outside,
    String,
    Value,
    is_untraced,
)
from repomesh_scanner.frameworks.conditions import is_of_another_component, is_own_call
from repomesh_scanner.frameworks.leads.purposes import is_of_no_service
from repomesh_scanner.frameworks.rules import Finding, Found, calls, files_with, rule, symbol_at
from repomesh_scanner.frameworks.selectors import NAME, Match, arg, args, at
from repomesh_scanner.linking.tree import Tree, query

GRPC = (
    r".*(?i:grpc|connectrpc|\wconnect$|bufbuild|twirp|proto(?!col|type)|pb\b|go-micro|zrpc)|tonic"
    r"|@nestjs/microservices"
)

# What may come between a stub and its method, and after the method.
_SETTING_UP = r"(?:\.(?:with[A-Z_]\w*|await|unwrap|expect|clone|map_err|lock|max_\w+))*\Z"
_AFTER_METHOD = frozenset({"future", "with_call", "bind", "call"})
_NOT_A_METHOD = re.compile(
    r"with[A-Z_]\w*|With(Host|Interceptor)\w*|[cC]lose|Dispose|getChannel|getCallOptions"
    r"|waitForReady"
    r"|new|connect|clone|unwrap|expect|map_err|lock|max_\w+|toString|ToString|then|catch|_\w*"
)
# Spellings that nothing but a generator gives.
_SURE = {
    "python": r"(\w+)Stub",
    "jvm": (
        r"(?:Mutiny|Reactor|Rx)?(\w+?)(?:Grpc(?:Kt)?\.new\w*|Blocking(?:V2)?|Future|Coroutine"
        r"|)Stub"
    ),
    "csharp": r"(\w+)\.\1Client",
    "rust": r"\w+_client\.(\w+)Client(?:\.\w+)?",
    "ruby": r"(\w+)\.Stub(?:\.new)?",
}
# Spellings that other clients have too.
_LIKELY = {
    "go": r"(?:New)?([A-Z]\w*?)(?:Protobuf|JSON)?Client",
    "javascript": r"([A-Z]\w*?)(?:Promise)?Client(?:Impl)?",
    "csharp": r"([A-Z]\w*)Client",
    "rust": r"([A-Z]\w*)Client(?:\.(?:new|connect|with_interceptor))?",
    "php": r"([A-Z]\w*)Client",
}
_GENERATED = re.compile(r"(?i)grpc|proto|pb\d?\b|rpc\b|\bgen(erated)?\b|connect\b|twirp")
# Or one of the repository's own, which seems to lack the type as its generated files are not read.
_GENERATED_PACKAGE = re.compile(r"(rpc|proto|pb)[^#]*#\w+\Z|\A\W?[a-z]\w*\.[A-Z]\w*\Z")
_UNREAD = re.compile(r"[a-z]\w*\.[A-Z]\w*Client\Z")
_OTHERS = re.compile(
    r"System\.|Microsoft\.|@?(google-cloud|aws|azure)|cloud\.google|go\.opentelemetry"
    r"|github\.com/(aws|Azure|dapr)/"
)
_CHANNEL_ARGUMENT = re.compile(r"(?i)grpc|credentials\.create|ChannelCredentials|zrpc")
_HOLDS_A_STUB = re.compile(r"(?i)client|stub|service|svc|rpc")
_GIVES_A_STUB = re.compile(r"(?i)client|stub|service|svc|rpc|new|create|connect|dial|get")
_CONTEXT = re.compile(r"(?i)ctx|cxt|context|\Ac\Z")
_NAMED_CLIENT = re.compile(
    r"(?i)_?([a-z]\w+?)_?(?:service|svc)?_?(?:g?rpc_?client|client|g?rpc|stub)"
)
_NO_SERVICE = re.compile(
    r"(?i)http|rest|web|redis|kafka|mongo|sql|db\Z|cache|s3|\A(g?rpc|api|new)\Z"
)
_STUB_WORD = re.compile(r"(\wStub|GrpcClient)\Z")
_MADE_FROM_A_DEFINITION = ("createClient", "createPromiseClient", "createCallbackClient")
_DIALS = [
    "insecure_channel",
    "secure_channel",
    "Dial",
    "DialContext",
    "NewClient",
    "forAddress",
    "forTarget",
    "ForAddress",
]


def calls_in_file(found: Found) -> Iterator[Finding]:
    """Any method of a stub is a call, so there is no name to choose the sites by."""
    match = found.match
    for listed in match.scope.module.calls.values():
        for call in listed:
            match.evaluator.steps_left, match.evaluator.line = MAX_STEPS, call.line
            if (method := _method_in(call)) and not _NOT_A_METHOD.fullmatch(method.name):
                name = re.sub(r"(?<=.)Async\Z", "", method.name)
                made = [GrpcCall(s, name, to) for s, to in _stubs(match, call, method.target)]
                for each in made or _presumed(match, method.target, name):
                    symbol = symbol_at(match, call.scope, call.line)
                    yield service_facts.grpc_call(each, call.line, symbol)
    match.evaluator.steps_left = MAX_STEPS


def _presumed(match: Match, target: Expr, method: str) -> list[GrpcCall]:
    """`cartClient.getCart(...)`, where the client is a wrapper from another package."""
    named = _NAMED_CLIENT.fullmatch(name_of(target))
    if not named or _NO_SERVICE.search(named[1]) or len(words_of(method)) < 2:
        return []
    values = match.evaluator.at_a_glance(target)
    if not values or not all(_is_from_elsewhere(match, each) for each in values):
        return []
    return [GrpcCall("".join(map(str.title, words_of(named[1]))), method, presumed=True)]


def _is_from_elsewhere(match: Match, client: Value) -> bool:
    if isinstance(client, Outside):
        return not client.imported and not _OTHERS.match(client.paths[0])
    return is_of_another_component(match, client)


def _may_have_stubs(tree: Tree, path: str) -> bool:
    """Many use protocol buffers and no gRPC. Where every stub is called one, that is soon seen."""
    family = language_of(path).family
    return family not in ("python", "jvm") or _names_a_stub(tree, family)


@query
def _names_a_stub(tree: Tree, family: str) -> bool:
    readings = (mentions_of(tree, path) for path in production_sources(tree, family))
    return any(_STUB_WORD.search(word) for each in readings for word in each.triggers)


def _method_in(call: Call) -> Member | None:
    """Node's callbacks are often wrapped: `promisify(client.getCart)`."""
    callee = call.arguments[0] if call.name == "promisify" and call.arguments else call.callee
    match call.arguments:
        case [stub, Literal(text=name), *_] if call.scope.module.family == "javascript":
            # `ask(cartClient, "getCart", request)`
            if _NAMED_CLIENT.fullmatch(name_of(stub)) and name.isidentifier():
                return Member(stub, name, call.scope)
    if isinstance(callee, Member) and callee.name in _AFTER_METHOD:
        callee = callee.target
    has_request = call.scope.module.family != "go" or _starts_with_a_context(call)
    return callee if isinstance(callee, Member) and has_request else None


def _starts_with_a_context(call: Call, depth: int = 3) -> bool:
    """In Go every generated method takes one first."""
    return bool(call.arguments) and _may_be_context(call.arguments[0], depth)


def _may_be_context(expr: Expr | None, depth: int) -> bool:
    if expr is NULL or _CONTEXT.search(name_of(expr)):
        return True
    if isinstance(expr, Call) and depth:
        holder = getattr(expr.callee, "target", None)
        return name_of(holder) == "context" or _starts_with_a_context(expr, depth - 1)
    if isinstance(expr, Name) and depth:
        return any(
            _may_be_context(each.type or each.value, depth - 1)
            for scope in expr.scope.outwards()
            for each in scope.bindings.get(expr.name, ())
        )
    return False


def _may_give_a_stub(target: Expr) -> bool:
    """Running every function whose result has a method called on it would cost the most."""
    while isinstance(target, Call) and isinstance(target.callee, Member):
        if not re.match(_SETTING_UP, f".{target.name}"):
            break
        target = target.callee.target
    is_computed = isinstance(target, Call) and (target.arguments or target.named) and target.name
    return not is_computed or bool(_GIVES_A_STUB.search(name_of(target)))


def _stubs(match: Match, call: Call, target: Expr) -> Iterator[tuple[str, Text | None]]:
    evaluator = match.evaluator
    if service := _injected_service(match, target):
        yield service, None
        return
    if not _may_give_a_stub(target) or is_own_call(evaluator, call):
        return
    values = evaluator.at_a_glance(target)
    is_worth_tracing = _HOLDS_A_STUB.search(name_of(target)) and all(
        is_untraced(each) or (call.scope.module.family == "go" and _may_be_generated(each))
        for each in values
    )
    if is_worth_tracing or any(_service_of(match, value) for value in values):
        values = evaluator.traced(target)
    addresses: dict[str, set[Text]] = {}
    for value in values:
        if isinstance(value, Outside) and (service := _service_of(match, value)):
            addresses.setdefault(service, set()).update(_addresses(match, value))
    # A shared dialling function may seem to give a stub every address that it is ever given.
    for service, found in addresses.items():
        yield service, found.pop() if len(found) == 1 else None


def _may_be_generated(value: Value) -> bool:
    """A field whose type is named for its service alone, in a package such as `cartclient`."""
    return isinstance(value, Outside) and bool(_GENERATED_PACKAGE.search(value.paths[0]))


def _service_of(match: Match, stub: Value) -> str | None:
    if not isinstance(stub, Outside):
        return None
    family = match.scope.module.family
    if family == "javascript" and (service := _made_at_run_time(match, stub)):
        return service
    if family == "go" and (service := _made_by_a_go_framework(stub)):
        return service
    # An untraced path that no call made is only the name of a variable.
    is_made = any(link.invocation for link in stub.chain())
    for path in stub.paths:
        if (path.startswith(UNTRACED) and not is_made) or _OTHERS.match(path):
            continue
        if found := _spelled(_SURE, family, path):
            return found[1]
        if found := _spelled(_LIKELY, family, path):
            # In C#, any name may seem to be in a namespace that the file uses.
            is_generated = _GENERATED.search(path[: found.start()]) or found[1].endswith("Service")
            # A name that a Go package of the repository seems to lack is in its generated files.
            is_generated = is_generated or (family == "go" and _UNREAD.match(path))
            if (is_generated and family != "csharp") or _is_given_a_channel(match, stub):
                return found[1]
    return None


def _spelled(spellings: dict[str, str], family: str, path: str) -> re.Match[str] | None:
    if "Stub" not in path and "Client" not in path:
        return None
    found = family in spellings and re.search(rf"\b{spellings[family]}{_SETTING_UP}", path)
    return found if found and found[1][0].isupper() and found[1] != "New" else None


def _is_given_a_channel(match: Match, stub: Outside) -> bool:
    made = next((link.invocation for link in stub.chain() if link.invocation), None)
    if made is None:
        return False
    if match.scope.module.family == "csharp" and len(made.call.arguments) != 1:
        return False
    given = at(made.call).args()
    if match.scope.module.family == "php":
        return bool(given.option("credentials")(match))
    return any(_CHANNEL_ARGUMENT.search(v.paths[0]) for v in given(match) if isinstance(v, Outside))


def _made_by_a_go_framework(stub: Outside) -> str | None:
    """go-zero generates `NewCart(client)`, and go-micro `NewCartService(name, client)`."""
    if not stub.invocation or not (made := re.fullmatch(r"New([A-Z]\w+)", stub.name)):
        return None
    given = [name_of(each) for each in stub.invocation.call.arguments]
    if given == ["MustNewClient"]:
        return made[1]
    if made[1].endswith("Service") and len(given) == 2 and re.search("(?i)client", given[1]):
        is_generated = _GENERATED.search(stub.paths[0].partition("#")[0])
        return made[1].removesuffix("Service") if is_generated else None
    return None


def _made_at_run_time(match: Match, stub: Outside) -> str | None:
    """Node builds clients from a loaded proto file, or from a service's description."""
    if not stub.invocation:
        return None
    call = stub.invocation.call
    if stub.name in _MADE_FROM_A_DEFINITION and re.search("connect|grpc", stub.paths[0]):
        return name_of(next(iter(call.arguments), None)).removesuffix("Definition") or None
    is_loaded = re.search(r"grpc.*\b(loadPackageDefinition|load)\.", stub.paths[0])
    if stub.name[:1].isupper() and len(call.arguments) > 1 and not stub.name.endswith("Client"):
        return stub.name if is_loaded or _is_given_a_channel(match, stub) else None
    return None


def _injected_service(match: Match, target: Expr) -> str | None:
    """Nest and Quarkus fill a field whose type is a plain interface."""
    module, name = match.scope.module, name_of(target)
    if not isinstance(target, Member | Name):
        return _service_given(match, target)
    if module.calls.keys().isdisjoint(("getService", "GrpcClient")):
        return None
    fields = (b for scope in module.scopes for b in scope.bindings.get(name, ()))
    for binding in (*module.stores.get(name, ()), *fields):
        if service := _service_given(match, binding.value):
            return service
        if binding.type and any(each.name == "GrpcClient" for each in binding.annotations):
            return (
                None if binding.type.name.endswith(("Stub", "Channel")) else binding.type.short_name
            )
    return None


def _service_given(match: Match, made: Expr | None) -> str | None:
    if (
        not isinstance(made, Call)
        or made.name != "getService"
        or match.scope.module.family != "javascript"
    ):
        return None
    names = (literal(each.text) for each in at(made).arg(0).text(match) if isinstance(each, String))
    typed = (each.short_name.removesuffix("Client") for each in made.types)
    return next(filter(None, (*names, *typed)), None)


def _addresses(match: Match, stub: Outside) -> Iterator[Text]:
    made = [
        link.invocation
        for link in stub.chain()
        if link.invocation and re.search("Stub|Client|new|connect|^[A-Z]", link.name)
    ]
    for value in evaluation.argument(match.evaluator, made[-1], 0) if made else ():
        given = [value]
        for link in value.chain() if isinstance(value, Outside) else ():
            if link.invocation and link.name in _DIALS:
                position = int(link.name == "DialContext")
                given = evaluation.argument(match.evaluator, link.invocation, position)
        yield from (each.text for each in given if isinstance(each, String))


def _is_an_address(_: Match, value: Value) -> bool:
    first = next(iter(value.text), "") if isinstance(value, String) else ""
    name = "" if isinstance(first, str) or first.kind is HoleKind.UNKNOWN else first.name
    return is_named_as_an_address(name) and not is_of_no_service(name)


def calls_service(found: Found) -> Iterator[Finding]:
    """Fields: any of `service`, `method` and `address`."""
    service, method = found.literal("service") or "", found.literal("method") or ""
    if service or "service" not in found.values:
        call = GrpcCall(service, method, found.text("address"))
        yield service_facts.grpc_call(call, found.line, found.symbol)


RULES = (
    # A client from the server's own package hides its stub, so only the address is known.
    rule(
        "go",
        calls("NewClient NewGRPCClient NewGrpcClient", r"\A(?!google\.golang\.org/)[^~]*#\w+\Z"),
        calls_service,
        address=args(0, 2).where(_is_an_address),
    ),
    rule("go", files_with("ctx Context Background", needs=GRPC), calls_in_file),
    rule(
        "python javascript jvm csharp rust ruby php",
        files_with("*Client *client *Stub *stub *Grpc *grpc", needs=GRPC, only_if=_may_have_stubs),
        calls_in_file,
    ),
    rule(
        "go",
        calls("NewClient", r"/kit/transport/grpc#", needs=r"github\.com/go-kit/kit"),
        calls_service,
        service=arg(1),
        method=arg(2),
    ),
    # grpc-gateway forwards every method of a service.
    rule(
        "go",
        calls("Register*HandlerFromEndpoint", needs=GRPC),
        calls_service,
        service=NAME.matching(r"Register(\w+)HandlerFromEndpoint"),
        address=arg(2),
    ),
    rule(
        "go",
        calls("Register*Handler Register*HandlerClient", needs=r".*grpc-gateway"),
        calls_service,
        service=NAME.matching(r"Register(\w+?)Handler(?:Client)?\Z"),
        when=arg(1).of(r"grpc-gateway.*ServeMux"),
    ),
)
