"""The proxy tables of development servers: Vite, webpack, Vue, Angular, Nuxt and Next.js."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy.documents import texts
from repomesh_scanner.readers.deploy.gateways.forwards import (
    Forward,
    below,
    paths_of_regex,
    rewritten,
    split_url,
    swapped,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    import tree_sitter

_ENV = regex(r"(?:\w+\.)*env(?:\.|\[[\"'])([A-Za-z_]\w*)(?:[\"']\])?!?|([A-Z][A-Z0-9_]+)")
_REPLACE = regex(r"""replace\(\s*[/"'](.+?)[/"']\w*\s*,\s*["'`](.*?)["'`]""")
_NEXT_WILDCARD = regex(r"/:\w+[*+]$")
_MAX_DEPTH = 12


def proxy_forwards(table: Node) -> Iterator[Forward]:
    """Every entry, at any depth, that has the shape of a proxy rule or of a rewrite."""
    for node in table.walk():
        for key, rule in node.items():
            if key.startswith(("/", "^/")):
                yield from _rule(key, rule)
        for context in texts(node["context"]):
            yield from _rule(context, node)
        source, destination = node["source"].text, node["destination"].text
        is_redirect = node["permanent"] or node["statusCode"]
        if source and destination and not destination.startswith("/") and not is_redirect:
            origin, path = split_url(destination)
            path, source = (_NEXT_WILDCARD.sub("/**", p) for p in (path or "/", source))
            yield Forward(source, origin, path, node.line)


def _rule(key: str, rule: Node) -> Iterator[Forward]:
    origin, base = split_url((rule["target"] or rule["proxy"] or rule).text or "")
    rewrites = [(old, new.text or "") for old, new in rule["pathRewrite"].items()]
    rewrites += _REPLACE.findall((rule["rewrite"] or rule["pathRewrite"]).text or "")
    for path in paths_of_regex(key) if key.startswith("^") else [below(key)]:
        target = rewritten(path, *rewrites[0]) if rewrites else path
        # Nuxt's route rules spell the whole target.
        target = base if base and base.endswith("**") else swapped(target, "", base or "")
        if "://" in origin or origin.startswith("$"):
            yield Forward(path, origin, target, (rule["target"] or rule).line)


def objects_of(root: "tree_sitter.Node") -> Node:
    """A script's object literals, with `${NAME:-default}` where they read a variable."""
    constants: dict[bytes | None, tree_sitter.Node] = {}
    objects = []
    pending = [root]
    while pending:
        node = pending.pop()
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if node.type == "variable_declarator" and name and value and name.type == "identifier":
            constants[name.text] = value
        if node.type == "object":
            objects.append(node)
        pending += reversed(node.named_children)
    # Each is listed, since one inside a function is no member of the object around it.
    values = _Values(constants)
    return Node([values.of(node, 0) for node in objects[:2000]], 1)


class _Values:
    def __init__(self, constants: dict[bytes | None, "tree_sitter.Node"]) -> None:
        self._constants = constants
        self._steps = 0

    def of(self, node: "tree_sitter.Node", depth: int) -> Node:
        line = node.start_point[0] + 1
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > 100_000:
            return Node(None, line)
        if node.type == "identifier" and node.text in self._constants:
            return Node(self.of(self._constants[node.text], depth + 1).value, line)
        if node.type == "array":
            return Node([self.of(child, depth + 1) for child in node.named_children], line)
        if node.type == "object":
            return Node(dict(self._entries(node, depth + 1)), line)
        return Node(self._text(node, depth + 1), line)

    def _entries(self, node: "tree_sitter.Node", depth: int) -> Iterator[tuple[str, Node]]:
        for child in node.named_children:
            key, value = child.child_by_field_name("key"), child.child_by_field_name("value")
            if key and value:
                yield _source(key).strip("\"'`[]"), self.of(value, depth)
            elif child.text in self._constants:
                yield _source(child), self.of(self._constants[child.text], depth)

    def _text(self, node: "tree_sitter.Node", depth: int) -> str:
        source = _source(node)
        if node.type == "string":
            return source[1:-1]
        if node.type in ("number", "true", "false", "string_fragment", "arrow_function"):
            return source
        if variable := _ENV.fullmatch(source):
            return f"${{{variable[1] or variable[2]}}}"
        parts = [self.of(child, depth).text or "" for child in node.named_children]
        if (
            node.type == "binary_expression"
            and len(parts) == 2
            and _source(node.children[1]) != "+"
        ):
            is_variable = re.fullmatch(r"\$\{\w+\}", parts[0])
            return (
                f"{parts[0][:-1]}:-{parts[1]}}}"
                if is_variable
                else parts[1]
                if parts[0] == "${}"
                else parts[0]
            )
        if node.type in (
            "binary_expression",
            "template_string",
            "template_substitution",
            "parenthesized_expression",
        ):
            return "".join(parts)[:2000]
        return parts[-1] if node.type == "ternary_expression" else "${}"


def _source(node: "tree_sitter.Node") -> str:
    return (node.text or b"")[:2000].decode(errors="replace")
