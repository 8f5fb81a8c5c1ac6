"""pre-commit: the hooks that a repository runs, and those that it offers."""

from msgspec.structs import replace

from graphcore.facts import ROOT, FileFacts
from graphcore.facts.infra import Input
from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Scope, Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.stated import Reference, Stated, facts_of, offer

_HOOKS = ".pre-commit-hooks.yaml"


def _read_config(content: bytes) -> Stated:
    stated = Stated()
    for entry in parse_yaml_document(content)["repos"].sequence():
        if url := canonical_url(entry["repo"].text or ""):
            hooks = tuple(filter(None, (hook["id"].text for hook in entry["hooks"])))
            line, version = entry["repo"].line, entry["rev"].text
            stated.references.append(Reference(Via.CI, line, url, _HOOKS, version, hooks))
    return stated


def _link_config(tree: Tree, path: str, stated: Stated) -> FileFacts:
    return facts_of(tree, path, stated, scope=Scope.DEV)


def _read_hooks(content: bytes) -> list[Input]:
    hooks = parse_yaml_document(content).sequence()
    return [Input(name) for hook in hooks if (name := hook["id"].text)]


def _link_hooks(tree: Tree, path: str, hooks: list[Input]) -> FileFacts:
    """Hooks stand as the file's inputs. They run the repository's own code."""
    return FileFacts((replace(offer(tree, Via.CI, path, hooks), component=ROOT),))


_CONFIGS = (".pre-commit-config.yaml", ".pre-commit-config.yml")

READERS = (
    Reader("pre-commit", _CONFIGS, Stated, or_unreadable(_read_config), _link_config),
    Reader("pre-commit-hooks", (_HOOKS,), list[Input], or_unreadable(_read_hooks), _link_hooks),
)
