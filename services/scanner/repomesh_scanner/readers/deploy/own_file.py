"""repomesh.toml: the hosts that a component answers to, and the paths to leave out."""

from msgspec import Struct

from graphcore.addresses import parse_address
from graphcore.facts import FileFacts
from graphcore.facts.deployment_facts import chosen_host
from graphcore.facts.secrets import without_secrets
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.reader import Reader

FILE_NAME = "repomesh.toml"


class OwnFile(Struct, frozen=True):
    # Each host with the folder that answers there, and its line.
    hosts: tuple[tuple[str, str, int], ...] = ()
    # Patterns as in .gitignore.
    skip: tuple[str, ...] = ()


@or_unreadable
def read(content: bytes) -> OwnFile:
    root = parse_toml(content)
    by_folder = root["hosts"].items() or [(".", root["hosts"])]
    hosts = (
        (_host(node), folder, node.line) for folder, nodes in by_folder for node in nodes.sequence()
    )
    return OwnFile(tuple(hosts), tuple(node.string() or "" for node in root["skip"].sequence()))


def _host(node: Node) -> str:
    host = parse_address(without_secrets((node.string() or "",))).host
    if not host:
        raise Malformed("expected a host name", node.line)
    return host


def _link(tree: Tree, path: str, own: OwnFile) -> FileFacts:
    home = folder_of(path)
    return FileFacts(tuple(chosen_host(host, line, join(home, f)) for host, f, line in own.hosts))


READER = Reader("deploy.own-file", (FILE_NAME,), OwnFile, read, _link)
