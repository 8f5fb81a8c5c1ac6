"""Which files and calls are worth searching for gRPC stubs, by what is written there."""

import re

from graphcore.identity.symbols import dotted
from repomesh_scanner.code.languages import language_of, production_sources, reading_of
from repomesh_scanner.code.model import Import, Is
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.evaluator.expressions import NULL, Call, Expr, Literal, Member, Name, name_of
from repomesh_scanner.evaluator.mentions import code_of, mentions_of
from repomesh_scanner.frameworks.clues import imports_of
from repomesh_scanner.frameworks.conditions import component_imports
from repomesh_scanner.frameworks.rpc.grpc_scripts import own_stubs
from repomesh_scanner.frameworks.selectors import Match
from repomesh_scanner.linking.tree import Tree, kept_query, query
from repomesh_scanner.regexes import regex

GRPC = (
    r".*(?i:grpc|connectrpc|\wconnect$|bufbuild|twirp|proto(?!col|type)|pb\b|go-micro|zrpc)|tonic"
    r"|@nestjs/microservices"
)
# What may come between a stub and its method, and after the method.
SETTING_UP = r"(?:\.(?:with[A-Z_]\w*|await|unwrap|expect|clone|map_err|lock|max_\w+))*\Z"
_AFTER_METHOD = frozenset({"future", "with_call", "bind", "call"})
_NOT_A_METHOD = regex(
    r"with[A-Z_]\w*|With(Host|Interceptor)\w*|[cC]lose|Dispose|getChannel|getCallOptions"
    r"|waitForReady"
    r"|new|connect|clone|unwrap|expect|map_err|lock|max_\w+|toString|ToString|then|catch|_\w*"
)
_NESTED_CLIENT = regex(rb"\b(\w+)\.\1Client\b|(?i:grpc)")
_GIVES_A_STUB = regex(r"(?i)client|stub|service|svc|rpc|new|create|connect|dial|get")
_CONTEXT = regex(r"(?i)ctx|cxt|context|\Ac\Z")
NAMED_CLIENT = regex(r"(?i)_?([a-z]\w+?)_?(?:service|svc)?_?(?:g?rpc_?client|client|g?rpc|stub)")
GENERATED = r"(?i:grpc|proto|pb\d?\b|rpc\b|\bgen(erated)?\b|connect\b|twirp)"
# In a script, any import of the repository's own may be that of a stub which is generated there.
GRPC_OR_OWN = rf"{GRPC}|(?:\.|[@~#]/).*(?:{GENERATED}|Client(?:Impl)?$)"
_OF_A_SERVICE = regex("Service(Promise)?Client")
_STUB_WORD = regex(r"(\wStub|GrpcClient)\Z")


def can_name_a_stub(match: Match) -> bool:
    """A large .NET solution has clients everywhere, and gRPC in few of its projects."""
    module = match.scope.module
    if module.family == "javascript":
        return _scripts_may_make_a_stub(match.evaluator.tree)
    if module.family != "csharp" or component_imports(GRPC)(match):
        return True
    return bool(_NESTED_CLIENT.search(match.evaluator.tree.parsed(module.path, code_of) or b""))


@query
def _scripts_may_make_a_stub(tree: Tree) -> bool:
    paths = production_sources(tree, "javascript")
    return any(_may_make_a_stub(tree, path) for path in paths) or bool(own_stubs(tree).services)


@query
def _may_make_a_stub(tree: Tree, path: str) -> bool:
    """A stub comes from code that is not read. A file that is read may be named for protobuf."""
    names = FileNames(tree, path)

    def may_give_one(imported: Import) -> bool:
        written = dotted(imported.module, imported.name)
        if not re.match(GRPC, written) and not re.search(rf"(?:{GENERATED}).*Client", written):
            return False
        target = names.module(imported)
        return not (target and target.kind == Is.FILE and reading_of(tree, target.place).line_count)

    imports = names.reading.imports
    words = (*mentions_of(tree, path).triggers, *(each.name for each in imports))
    return any(map(_OF_A_SERVICE.search, words)) or any(map(may_give_one, imports))


def may_have_stubs(tree: Tree, path: str) -> bool:
    """Many use protocol buffers and no gRPC. Where every stub is called one, that is soon seen."""
    family = language_of(path).family
    if family == "javascript":
        return _scripts_use_grpc(tree)
    return family not in ("python", "jvm") or _names_a_stub(tree, family)


@kept_query(bool)
def _scripts_use_grpc(tree: Tree) -> bool:
    imported = {
        x for path in production_sources(tree, "javascript") for x in imports_of(tree, path)
    }
    return any(map(re.compile(GRPC).match, imported)) or bool(own_stubs(tree).services)


@query
def _names_a_stub(tree: Tree, family: str) -> bool:
    readings = (mentions_of(tree, path) for path in production_sources(tree, family))
    return any(_STUB_WORD.search(word) for each in readings for word in each.triggers)


def method_in(call: Call) -> Member | None:
    """Node's callbacks are often wrapped: `promisify(client.getCart)`."""
    callee = call.arguments[0] if call.name == "promisify" and call.arguments else call.callee
    match call.arguments:
        case [stub, Literal(text=name), *_] if call.scope.module.family == "javascript":
            # `ask(cartClient, "getCart", request)`
            if NAMED_CLIENT.fullmatch(name_of(stub)) and name.isidentifier():
                return Member(stub, name, call.scope)
    if isinstance(callee, Member) and callee.name in _AFTER_METHOD:
        callee = callee.target
    has_request = call.scope.module.family != "go" or _starts_with_a_context(call)
    if isinstance(callee, Member) and has_request and not _NOT_A_METHOD.fullmatch(callee.name):
        return callee
    return None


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


def may_give_a_stub(target: Expr) -> bool:
    """Running every function whose result has a method called on it would cost the most."""
    while isinstance(target, Call) and isinstance(target.callee, Member):
        if not re.match(SETTING_UP, f".{target.name}"):
            break
        target = target.callee.target
    is_computed = isinstance(target, Call) and (target.arguments or target.named) and target.name
    return not is_computed or bool(_GIVES_A_STUB.search(name_of(target)))
