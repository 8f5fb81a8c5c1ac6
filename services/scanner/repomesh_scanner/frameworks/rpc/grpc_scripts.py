"""The gRPC stubs that a JavaScript or TypeScript repository generates for itself.

Their files are mostly not read, and an import of one need not say gRPC.
"""

from msgspec import Struct

from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import sources_of
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.values import Instance, Outside, Value
from repomesh_scanner.linking.tree import ContentLostError, Tree, kept_query
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

# What the stubs of grpc-js, grpc-web, protobuf-ts and ts-proto are built on.
_MARKS = ("makeGenericClientConstructor", "GrpcWebClientBase", "stackIntercept", "protobufPackage")
_SUFFIX = r"(?:Promise)?Client(?:Impl)?"
_DEFINED = regex(
    rf"(?:class |export const |\.)([A-Z]\w*?){_SUFFIX}(?: \{{| implements | extends | =\s|: )"
)
_STUB = regex(rf"([A-Z]\w*?){_SUFFIX}")
_DECLARED = regex(r"(?m)^\s*service\s+(\w+)")


class OwnStubs(Struct):
    services: list[str] = []
    # The generated files that are at hand.
    paths: list[str] = []


@kept_query(OwnStubs)
def own_stubs(tree: Tree) -> OwnStubs:
    """Where generated files are left out of the repository, its protos tell what they hold."""
    protos = (path for path in tree.glob("*.proto") if role_of(path) is Role.PRODUCTION)
    declared = {name for path in protos for name in tree.parsed(path, _declared) or ()}
    words = (*_MARKS, *(f"{name}Client" for name in sorted(declared)))
    likely = {path for word in words for path in files_mentioning(tree, "javascript", word)}
    generated = {path for path in sources_of(tree, "javascript") if "generated" in path}
    services, paths = set[str](), []
    for path in sorted(likely | generated):
        found = tree.parsed(path, _clients_defined)
        if found is None and path in likely:
            raise ContentLostError(path)
        defined, is_of_grpc = found or ([], False)
        declared.difference_update(defined)
        if defined and is_of_grpc:
            services.update(defined)
            paths.append(path)
    return OwnStubs(sorted(services | declared), paths)


def _clients_defined(content: bytes) -> tuple[list[str], bool]:
    source = decode_text(content)
    return _DEFINED.findall(source), any(mark in source for mark in _MARKS)


def _declared(content: bytes) -> list[str]:
    return _DECLARED.findall(decode_text(content))


def service_of_own(tree: Tree, path: str, stub: Value) -> str | None:
    """A class of that name from a library, or from a file that is written by hand, is no stub."""
    own = own_stubs(tree)
    if not own.services:
        return None
    if isinstance(stub, Instance):
        # A stub's own code binds each of its methods, and calls none.
        home = stub.scope.module.path
        names = [stub.scope.name] if home in own.paths and home != path else []
    elif isinstance(stub, Outside) and stub.invocation:
        is_built = any(link.name == _MARKS[0] for link in stub.chain())
        names = [stub.invocation.call.name] if is_built or stub.is_untraced else []
    elif isinstance(stub, Outside) and stub.type:
        is_a_librarys = any("#" in each for each in stub.paths)
        names = [] if is_a_librarys else [stub.type.short_name]
    else:
        names = []
    found = (named[1] for named in map(_STUB.fullmatch, names) if named)
    return next((each for each in found if each in own.services), None)
