"""gRPC servers in C++, Elixir, Scala, Dart and Swift, whose code is otherwise not read.

Only the line that implements a generated service is found, so that calls to it have a provider.
"""

from graphcore.facts import FileFacts
from graphcore.facts.service_facts import grpc_server
from graphcore.facts.services import GrpcServer
from repomesh_scanner.formats.script import QUOTED, SLASH_COMMENTS
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.regexes import regex

_IMPLEMENTATION = regex(
    rf"{SLASH_COMMENTS}|#[^\n]*+|{QUOTED}"
    r"|\bpublic\s++(?:\w*+::){0,9}?(\w++)::(?:Callback)?Service\b(?!::)"
    r"|\b(\w++)::AsyncService\s++\w"
    r"|\buse\s++GRPC\.Server,\s*+service:\s*+(?:\w++\.){0,9}?(\w++)\.Service\b"
    r"|\bextends\s++(?:\w++\.){0,9}?(\w+)Grpc\.\w"
    r"|\bextends\s++(\w+Service)Base\b"
    r"|:\s*+\w+_(\w+?)(?:AsyncProvider|\.(?:Simple)?ServiceProtocol)\b"
)
_GENERATED = regex(r"\.(pb|grpc|pbgrpc)\.")


def _read(content: bytes) -> list[tuple[str, int]]:
    source = decode_text(content)
    if "grpc" not in source.lower():
        return []
    return [
        (found[found.lastindex], source.count("\n", 0, found.start()) + 1)
        for found in _IMPLEMENTATION.finditer(source)
        if found.lastindex
    ]


def _link(tree: Tree, path: str, services: list[tuple[str, int]]) -> FileFacts:
    if _GENERATED.search(path):
        return FileFacts()
    return FileFacts(tuple(grpc_server(GrpcServer(name), line) for name, line in services))


_PATTERNS = ("*.cc", "*.cpp", "*.cxx", "*.h", "*.hpp", "*.ex", "*.scala", "*.dart", "*.swift")
READERS = (Reader("grpc-servers", _PATTERNS, list[tuple[str, int]], _read, _link),)
