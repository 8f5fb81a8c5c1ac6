"""Calls on gRPC stubs. A stub is known by the names that its language's generator gives it.

Generated code is seldom at hand, and a stub that is only built depends on nothing.
"""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.services import GrpcCall
from graphcore.facts.text import HoleKind, Text, literal
from graphcore.identity.deployment import is_named_as_an_address, words_of
from repomesh_scanner.evaluator import calls as evaluation
from repomesh_scanner.evaluator.core import MAX_STEPS
from repomesh_scanner.evaluator.expressions import Call, Expr, Member, Name, name_of
from repomesh_scanner.evaluator.values import (
    UNTRACED,
    Outside,
    String,
    Value,
    is_untraced,
)
from repomesh_scanner.frameworks.conditions import (
    is_of_another_component,
    is_own_call,
)
from repomesh_scanner.frameworks.leads.purposes import is_of_no_service
from repomesh_scanner.frameworks.rpc.grpc_scripts import service_of_own
from repomesh_scanner.frameworks.rpc.grpc_sites import (
    GENERATED,
    GRPC,
    GRPC_OR_OWN,
    NAMED_CLIENT,
    SETTING_UP,
    can_name_a_stub,
    may_give_a_stub,
    may_have_stubs,
    method_in,
)
from repomesh_scanner.frameworks.rules import Finding, Found, calls, files_with, rule, symbol_at
from repomesh_scanner.frameworks.selectors import NAME, Match, arg, args, at
from repomesh_scanner.regexes import regex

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
_GENERATED = regex(GENERATED)
# Or one of the repository's own, which seems to lack the type as its generated files are not read.
_GENERATED_PACKAGE = regex(r"(rpc|proto|pb)[^#]*#\w+\Z|\A\W?[a-z]\w*\.[A-Z]\w*\Z")
_UNREAD = regex(r"[a-z]\w*\.[A-Z]\w*Client\Z")
_OTHERS = regex(
    r"System\.|Microsoft\.|@?(google-cloud|aws|azure)|cloud\.google|go\.opentelemetry"
    r"|github\.com/(aws|Azure|dapr)/"
)
_CHANNEL_ARGUMENT = regex(r"(?i)grpc|credentials\.create|ChannelCredentials|zrpc")
_HOLDS_A_STUB = regex(r"(?i)client|stub|service|svc|rpc")
_NO_SERVICE = regex(r"(?i)http|rest|web|redis|kafka|mongo|sql|db\Z|cache|s3|\A(g?rpc|api|new)\Z")
_MADE_FROM_A_DEFINITION = ("createClient", "createPromiseClient", "createCallbackClient")
_OF_A_STUB = "*Client *client *Stub *stub *Grpc *grpc"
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
    can_be_typed = can_name_a_stub(match)
    for listed in match.scope.module.calls.values():
        for call in listed:
            match.evaluator.steps_left, match.evaluator.line = MAX_STEPS, call.line
            if method := method_in(call):
                name = re.sub(r"(?<=.)Async\Z", "", method.name)
                stubs = _stubs(match, call, method.target) if can_be_typed else ()
                made = [GrpcCall(service, name, to) for service, to in stubs]
                for each in made or _presumed(match, method.target, name):
                    symbol = symbol_at(match, call.scope, call.line)
                    yield service_facts.grpc_call(each, call.line, symbol)
    match.evaluator.steps_left = MAX_STEPS


def _presumed(match: Match, target: Expr, method: str) -> list[GrpcCall]:
    """`cartClient.getCart(...)`, where the client is a wrapper from another package."""
    named = NAMED_CLIENT.fullmatch(name_of(target))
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


def _stubs(match: Match, call: Call, target: Expr) -> Iterator[tuple[str, Text | None]]:
    evaluator = match.evaluator
    if service := _injected_service(match, target):
        yield service, None
        return
    if not may_give_a_stub(target) or is_own_call(evaluator, call):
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
        if service := _service_of(match, value):
            given = _addresses(match, value) if isinstance(value, Outside) else ()
            addresses.setdefault(service, set()).update(given)
    # A shared dialling function may seem to give a stub every address that it is ever given.
    for service, found in addresses.items():
        yield service, found.pop() if len(found) == 1 else None


def _may_be_generated(value: Value) -> bool:
    """A field whose type is named for its service alone, in a package such as `cartclient`."""
    return isinstance(value, Outside) and bool(_GENERATED_PACKAGE.search(value.paths[0]))


def _service_of(match: Match, stub: Value) -> str | None:
    tree, module = match.evaluator.tree, match.scope.module
    family = module.family
    if family == "javascript" and (service := service_of_own(tree, module.path, stub)):
        return service
    if not isinstance(stub, Outside):
        return None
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
    found = family in spellings and re.search(rf"\b{spellings[family]}{SETTING_UP}", path)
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
        "python jvm csharp rust ruby php",
        files_with(_OF_A_STUB, needs=GRPC, only_if=may_have_stubs),
        calls_in_file,
    ),
    rule(
        "javascript",
        files_with(f"{_OF_A_STUB} *ClientImpl", needs=GRPC_OR_OWN, only_if=may_have_stubs),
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
