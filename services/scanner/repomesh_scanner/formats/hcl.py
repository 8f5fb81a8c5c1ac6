"""HCL, the language of Terraform, Terragrunt and Bake."""

from functools import cache

import tree_sitter

from repomesh_scanner.formats import MAX_DEPTH, Malformed, too_deep
from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import decode_text


def parse_hcl(content: bytes) -> Node:
    """A mapping of attributes, and of each type of block to the list of those blocks.

    A block's tag is its first label. A string keeps its interpolations, and any other expression
    that is not a literal becomes one: `${local.name}`.
    """
    root = _parser().parse(decode_text(content).encode() + b"\n").root_node
    if root.has_error:
        while inner := next((child for child in root.children if child.has_error), None):
            root = inner
        raise Malformed("invalid HCL", _line(root))
    return Node(_body(root, 0), 1)


@cache
def _parser() -> tree_sitter.Parser:
    import tree_sitter_hcl  # few repositories need it

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_hcl.language()))


def _body(parent: tree_sitter.Node, depth: int) -> dict[str, Node]:
    if depth > MAX_DEPTH:
        raise too_deep(_line(parent))
    entries: dict[str, Node] = {}
    bodies = [child for child in parent.named_children if child.type == "body"]
    for item in _parts(bodies[0]) if bodies else ():
        name, second, *_ = _parts(item)
        if item.type == "attribute":
            entries[_text(name)] = _value(second, depth + 1)
            continue
        label = None if second.type == "block_start" else _text(second).strip('"')
        blocks = entries.setdefault(_text(name), Node([], _line(item))).value
        if isinstance(blocks, list):
            blocks.append(Node(_body(item, depth + 1), _line(item), label))
    return entries


def _value(expression: tree_sitter.Node, depth: int) -> Node:
    line = _line(expression)
    if depth > MAX_DEPTH:
        raise too_deep(line)
    inner = expression
    while inner.named_child_count == 1:
        inner = inner.named_children[0]
    if inner.type in ("string_lit", "quoted_template"):
        return Node(_text(inner)[1:-1], line)
    if inner.type in ("bool_lit", "numeric_lit", "null_lit"):
        return Node(None if inner.type == "null_lit" else _text(inner), line)
    if inner.type == "tuple":
        return Node([_value(item, depth + 1) for item in _parts(inner)[1:-1]], line)
    if inner.type == "object":
        pairs = [_parts(item) for item in _parts(inner)[1:-1]]
        return Node({_text(p[0]).strip('"'): _value(p[-1], depth + 1) for p in pairs}, line)
    return Node("${" + _text(expression) + "}", line)


def _parts(node: tree_sitter.Node) -> list[tree_sitter.Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: tree_sitter.Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _line(node: tree_sitter.Node) -> int:
    return node.start_point[0] + 1
