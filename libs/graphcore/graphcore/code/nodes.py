"""A file's stored value as typed nodes and edges, with ids that hold no line."""

from collections.abc import Iterator
from enum import StrEnum

from graphcore.code.model import EdgeKind, FileCode, Symbol, SymbolKind
from graphcore.identity import hashes


class NodeKind(StrEnum):
    REPO = "repo"
    FILE = "file"
    MODULE = "module"
    CLASS = "class"
    TYPE = "type"
    FUNCTION = "function"
    VARIABLE = "variable"
    IMPORT = "import"
    DECORATOR = "decorator"
    # The virtual node on which a use meets its definition in another repository.
    SHARED_SYMBOL = "shared_symbol"
    # Those on which running services meet. A service is a gRPC method or a GraphQL field.
    ROUTE = "route"
    TOPIC = "topic"
    QUEUE = "queue"
    SUBJECT = "subject"
    STREAM = "stream"
    EVENT = "event"
    SERVICE = "service"
    ENTITY = "entity"
    # What one place writes to, or reads from, a topic, queue or route.
    PAYLOAD_CONTRACT = "payload_contract"
    # From history.
    COMMIT = "commit"
    AUTHOR = "author"
    BOT = "bot"
    PR = "pr"
    REVIEW = "review"
    COMMENT = "comment"
    TICKET = "ticket"
    CONVENTION = "convention"
    # Something of the standard library or of a third party.
    EXTERNAL = "external"


_NODE_KINDS = {
    SymbolKind.CLASS: NodeKind.CLASS,
    SymbolKind.ENUM: NodeKind.CLASS,
    SymbolKind.MODULE: NodeKind.MODULE,
    SymbolKind.FUNCTION: NodeKind.FUNCTION,
    SymbolKind.VARIABLE: NodeKind.VARIABLE,
}
# The edges whose every application is a node too.
APPLIED = {
    EdgeKind.IMPORTS: NodeKind.IMPORT,
    EdgeKind.EXPORTS: NodeKind.IMPORT,
    EdgeKind.USES_DECORATOR: NodeKind.DECORATOR,
}


def node_kind(symbol: Symbol) -> NodeKind:
    return _NODE_KINDS.get(symbol.kind, NodeKind.TYPE)


def node_id(repo_url: str, path: str, symbol: Symbol | None = None) -> str:
    """The id of a symbol, or with none of its file."""
    if symbol is None:
        return hashes.node_id(repo_url, path, "", NodeKind.FILE)
    return hashes.node_id(repo_url, path, symbol.unique_name, node_kind(symbol))


def repo_node_id(repo_url: str) -> str:
    return hashes.node_id(repo_url, "", "", NodeKind.REPO)


def symbol_ids(repo_url: str, path: str, code: FileCode) -> Iterator[str]:
    """The id at each position, and last that of the file, which is so at position `FILE`."""
    return (node_id(repo_url, path, symbol) for symbol in (*code.symbols, None))
