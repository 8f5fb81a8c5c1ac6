"""The import rules of JavaScript and TypeScript, for ES modules and CommonJS."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphcore.identity.keys import Ecosystem
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.languages import node_layout
from repomesh_scanner.code.model import STAR, Import, Is, Target
from repomesh_scanner.linking.tree import Tree, folder_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GLOBALS = re.compile(
    r"console|process|window|document|navigator|globalThis|fetch|require|JSON|Math|Object|Array"
    r"|String|Number|Boolean|Symbol|BigInt|Date|RegExp|Promise|Reflect|Proxy|Intl|Buffer|URL"
    r"|URLSearchParams|XMLHttpRequest|WebSocket|EventSource|Request|Response|Headers|FormData"
    r"|AbortController|(Weak)?(Map|Set)|(Type|Range|Syntax)?Error|(set|clear)(Timeout|Interval"
    r"|Immediate)|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?"
)


_SCRIPT = re.compile(
    rb"""(?is)<!--.*?(?:-->|\Z)|<script\b(?>[^<>"]|"[^"]*+")*+>(.*?)(?:</script>|\Z)"""
)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

_VARIANCE = re.compile(rb"([<,]\s*+)(in out|in|out)(?= [A-Z]\w*+(?:\s*+[,>]| extends | = ))")
_BEFORE_A_SIGNATURE = re.compile(
    rb"([\w>)\]}](?<!=>)[ \t]*+\n\s*)[ \t](?=<(?:[ \t]*+\n|[^\n]{1,300}?>\())"
)


class JavaScript(Language):
    name = family = "javascript"
    ecosystem = Ecosystem.NPM
    patterns: tuple[str, ...] = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.JS")
    grammar_source = "tree_sitter_javascript:language"
    query_files: tuple[str, ...] = ("ecmascript.scm", "javascript.scm", "jsx.scm")
    hoists = lists_exports = separates_types = True
    shares_namespaces = False
    standard_library = re.compile(
        r"globalThis#|(assert|async_hooks|buffer|child_process|cluster|console|crypto|dgram|dns"
        r"|diagnostics_channel|events|fs|https?|http2|module|net|os|path|perf_hooks|process"
        r"|querystring|readline|stream|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads"
        r"|zlib|(node|bun):\w+)[/#]"
    )

    def imports(self, node: "Node") -> Iterator[Import]:
        if node.type == "call_expression":
            if module := _required(node):
                yield Import(module)
        elif node.type == "variable_declarator":
            yield from _destructured(node)
        elif node.type == "export_statement":
            yield from _passed_on(node, _string(node.child_by_field_name("source")))
        else:
            yield from _imported(node, _string(node.child_by_field_name("source")))

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        return not name.startswith("#") and "private" not in modifiers.split()

    def locate(self, tree: Tree, path: str, scope: str, module: str) -> Target | None:
        bare = module.removeprefix("node:")
        if self.is_standard(f"{module}#") and self.is_standard(f"{bare}#"):
            return self.outside(f"{bare}#", Is.PACKAGE)
        file, package = node_layout.locate(tree, folder_of(path), module)
        if package:
            return self.outside(f"{package}#", Is.PACKAGE)
        return self.file(file) if file else None

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        # A package's default export and the package itself are one: CommonJS has only the latter.
        return module if name == "default" else None

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        return self.outside(f"globalThis#{name}") if _GLOBALS.fullmatch(name) else None

    def module_paths(self, tree: Tree, path: str, namespace: str) -> list[str]:
        return [f"{specifier}#" for specifier in node_layout.specifiers_of(tree, path)]


class TypeScript(JavaScript):
    name = "typescript"
    patterns: tuple[str, ...] = ("*.ts", "*.mts", "*.cts")
    grammar_source = "tree_sitter_typescript:language_typescript"
    query_files: tuple[str, ...] = ("ecmascript.scm", "typescript.scm")
    declares_fields = True
    names_interfaces = True

    def repair(self, source: bytes) -> bytes:
        """The grammar knows no `in` or `out`, and wants a semicolon before a generic signature."""
        plain = _VARIANCE.sub(lambda found: found[1] + b" " * len(found[2]), source)
        return _BEFORE_A_SIGNATURE.sub(rb"\1;", plain)


class Tsx(TypeScript):
    name = "tsx"
    patterns = ("*.tsx",)
    grammar_source = "tree_sitter_typescript:language_tsx"
    query_files = ("ecmascript.scm", "typescript.scm", "jsx.scm")


class Component(TypeScript):
    """A single-file component, of which only the scripts are read."""

    name = "component"
    patterns = ("*.vue", "*.svelte")
    declares_fields = False

    def prepare(self, source: bytes) -> bytes:
        # Everything else turns blank, so that lines and bytes stay where they are.
        pieces, done = [], 0
        for script in (found for found in _SCRIPT.finditer(source) if found[1] is not None):
            pieces += [source[done : script.start(1)].translate(_BLANKS), script[1]]
            done = script.end(1)
        return b"".join((*pieces, source[done:].translate(_BLANKS)))


def _string(node: "Node | None") -> str:
    return text_of(node).strip("\"'")


def _required(call: "Node") -> str:
    arguments = call.child_by_field_name("arguments")
    given = [child for child in arguments.named_children if not child.is_extra] if arguments else []
    return _string(given[0]) if given and given[0].type == "string" else ""


def _specifiers(clause: "Node") -> Iterator[tuple[str, str, int]]:
    for specifier in clause.named_children:
        if name := _string(specifier.child_by_field_name("name")):
            alias = _string(specifier.child_by_field_name("alias"))
            yield name, alias or name, specifier.start_point[0] + 1


def _imported(statement: "Node", module: str) -> Iterator[Import]:
    clause = statement.named_children[0]
    if clause.type == "import_require_clause":
        module = _string(clause.child_by_field_name("source"))
        yield Import(module, alias=text_of(clause.named_children[0]))
    elif clause.type != "import_clause":
        yield Import(module)
    else:
        for part in clause.named_children:
            if part.type == "identifier":
                yield Import(module, "default", text_of(part))
            elif part.type == "namespace_import":
                yield Import(module, alias=text_of(part.named_children[-1]))
            else:
                yield from (Import(module, n, alias, "", at) for n, alias, at in _specifiers(part))


def _passed_on(statement: "Node", module: str) -> Iterator[Import]:
    clause = statement.named_children[0]
    if clause.type == "export_clause":
        yield from (Import(module, name, "", alias, at) for name, alias, at in _specifiers(clause))
    elif clause.type == "namespace_export":
        yield Import(module, export=_string(clause.children[-1]))
    else:
        yield Import(module, export=STAR)


def _destructured(declarator: "Node") -> Iterator[Import]:
    """`x = require("m")`, `x = require("m").y` or `{x, y: z} = require("m")`."""
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    if not target or not value:
        return
    member = text_of(value.child_by_field_name("property"))
    if not (module := _required(value.child_by_field_name("object") or value)):
        return
    if target.type == "identifier":
        yield Import(module, member, text_of(target))
    for item in target.named_children if target.type == "object_pattern" else ():
        name = item.child_by_field_name("key") or item.child_by_field_name("left") or item
        alias = item.child_by_field_name("value") or name
        if not item.is_extra and item.type != "rest_pattern":
            taken = f"{member}.{_string(name)}".lstrip(".")
            yield Import(module, taken, text_of(alias), line=item.start_point[0] + 1)
