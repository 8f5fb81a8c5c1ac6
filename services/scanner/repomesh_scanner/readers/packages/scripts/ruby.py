"""Gemfile and gemspec."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace
from tree_sitter import Language, Node, Parser

from graphcore.facts import Blind
from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Scope
from repomesh_scanner.formats import MAX_DEPTH, Malformed, too_deep
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.locks import with_locked
from repomesh_scanner.readers.packages.manifests import manifest_reader, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url
from repomesh_scanner.readers.packages.properties import constant_in
from repomesh_scanner.readers.packages.scripts.literals import computed

_DECLARATIONS = {
    "gem": Scope.RUNTIME,
    "add_dependency": Scope.RUNTIME,
    "add_runtime_dependency": Scope.RUNTIME,
    "add_development_dependency": Scope.DEV,
}
# Blocks that give each gem inside them the option of the same name.
_OPTION_BLOCKS = ("group", "git", "github", "path")
_MAX_TEXT = 1000

Options = dict[str, list[str]]


@cache
def _parser() -> Parser:
    import tree_sitter_ruby  # few repositories need it

    return Parser(Language(tree_sitter_ruby.language()))


def _read(content: bytes) -> Manifest:
    root = _parser().parse(decode_text(content).encode()).root_node
    if root.has_error:
        while broken := next((child for child in root.children if child.has_error), None):
            root = broken
        raise Malformed("invalid Ruby", root.start_point.row + 1)
    script = _Script()
    found = list(script.visit(root, {}, 0))
    return Manifest(
        name=script.fields.get("name"),
        line=script.name_line,
        version=script.fields.get("version"),
        source_url=first_url(script.fields.get("homepage")),
        requires=tuple(each for each in found if isinstance(each, Requirement)),
        blind=tuple(each for each in found if isinstance(each, Blind)),
    )


class _Script:
    def __init__(self) -> None:
        self.fields: dict[str, str] = {}
        self.name_line = 1
        self._variables: Options = {}
        # The URL before the name, for each shorthand such as `github:` or a `git_source`.
        self._hosts = {"git": "", "github": "https://github.com/", "gitlab": "https://gitlab.com/"}
        self._hosts["bitbucket"] = "https://bitbucket.org/"

    def visit(self, node: Node, options: Options, depth: int) -> Iterator[Requirement | Blind]:
        if depth > MAX_DEPTH:
            raise too_deep(node.start_point.row + 1)
        if node.type == "assignment":
            self._assign(node.named_children[0], node.named_children[-1])
        elif node.type == "call":
            method = _source(node.child_by_field_name("method"))
            values, own = self._arguments(node.child_by_field_name("arguments"))
            if method in _DECLARATIONS:
                yield from self._gems(node, _DECLARATIONS[method], values, options | own)
            elif method in _OPTION_BLOCKS:
                options = options | own | {method: [text for value in values for text in value]}
            else:
                self._note(node, method, values)
        for child in node.named_children:
            yield from self.visit(child, options, depth + 1)

    def _assign(self, target: Node, value: Node) -> None:
        texts = self._texts(value)
        if target.type != "call":
            self._variables[_source(target)] = texts
        elif len(texts) == 1:
            field = _source(target.child_by_field_name("method"))
            self.fields[field] = texts[0]
            self.name_line = target.start_point.row + 1 if field == "name" else self.name_line

    def _note(self, call: Node, method: str, values: list[list[str]]) -> None:
        block, receiver = call.child_by_field_name("block"), call.child_by_field_name("receiver")
        first = [value[0] for value in values if value]
        if method == "new" and _source(receiver).endswith("Specification") and first:
            self.fields |= dict(zip(("name", "version"), first, strict=False))
        elif method == "git_source" and first:
            if prefix := re.findall(r'"([^"#:]*+:[^"#]*+)#\{\w+\}(?:\.git)?"', _source(block)):
                self._hosts[first[0]] = prefix[-1]
        elif method == "each" and block and receiver:
            parameters = block.child_by_field_name("parameters")
            self._variables[_source(parameters).strip("| ")] = self._texts(receiver)

    def _gems(
        self, call: Node, scope: Scope, values: list[list[str]], options: Options
    ) -> Iterator[Requirement | Blind]:
        line = call.start_point.row + 1
        if not values or not values[0]:
            yield computed(line)
            return
        groups = {*options.get("group", ()), *options.get("groups", ())}
        if groups and not groups & {"default", "production"}:
            scope = Scope.TEST if groups == {"test"} else Scope.DEV
        one = {key: texts[0] for key, texts in options.items() if texts}
        url = first_url(*(host + one[key] for key, host in self._hosts.items() if key in one))
        if not url and options.keys() & self._hosts.keys():
            yield computed(line)
        ref = one.get("tag") or one.get("ref") or one.get("branch")
        version = ref or ", ".join(text for value in values[1:] for text in value) or None
        for name in values[0]:
            yield Requirement(name, line, version, scope, url=url, path=one.get("path"))

    def _arguments(self, arguments: Node | None) -> tuple[list[list[str]], Options]:
        values, options = [], {}
        for argument in arguments.named_children if arguments else ():
            if argument.type == "pair":
                key, value = argument.named_children[0], argument.named_children[-1]
                options[_source(key).strip(":'\"")] = self._texts(value)
            elif argument.type != "comment":
                values.append(self._texts(argument))
        return values, options

    def _texts(self, node: Node, depth: int = 0) -> list[str]:
        """Each string that an expression stands for; none if it is computed."""
        if depth > MAX_DEPTH:
            raise too_deep(node.start_point.row + 1)
        if node.type in ("string_content", "simple_symbol"):
            return [_source(node).removeprefix(":" if node.type == "simple_symbol" else "")]
        if node.type in ("identifier", "constant"):
            return self._variables.get(_source(node), [])
        if node.type == "call" and _source(node.child_by_field_name("method")) == "freeze":
            return self._texts(node.named_children[0], depth + 1)
        if node.type in ("array", "string_array", "symbol_array", "interpolation"):
            parts = (self._texts(child, depth + 1) for child in node.named_children)
            return [text for part in parts for text in part][:_MAX_TEXT]
        if node.type in ("string", "bare_string", "bare_symbol"):
            texts = [""]
            for child in node.named_children:
                ends = self._texts(child, depth + 1)
                texts = [(start + end)[:_MAX_TEXT] for start in texts[:30] for end in ends]
            return texts
        return []


def _source(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _resolve(tree: Tree, path: str, manifest: Manifest) -> Manifest:
    if not path.endswith(".gemspec"):
        manifest = replace(manifest, name=None)
    elif manifest.name is None:
        # RubyGems expects a gemspec to be named after its gem.
        manifest = replace(manifest, name=path.rpartition("/")[2].removesuffix(".gemspec"))
    if manifest.name and not manifest.version:
        source = join(folder_of(path), "lib") + "/"
        modules = (module for module in tree.glob("version.rb") if module.startswith(source))
        manifest = replace(manifest, version=constant_in(tree, modules, "VERSION"))
    return with_locked(tree, Ecosystem.GEM, path, standalone(tree, path, manifest))


_FILES = ("Gemfile", "gems.rb", "*.gemspec")
READERS = (
    manifest_reader("ruby", Ecosystem.GEM, _FILES, Manifest, _read, _resolve, isolated=True),
)
