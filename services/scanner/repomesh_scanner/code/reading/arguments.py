"""How many arguments a call passes, and under which names."""

import re
from typing import TYPE_CHECKING

from graphcore.facts.symbols import Call
from repomesh_scanner.code.language import text_of
from repomesh_scanner.code.model import NO_CALL
from repomesh_scanner.code.reading.captures import Match

if TYPE_CHECKING:
    from tree_sitter import Node

# Most calls are just their number of arguments. The rest are like `2,timeout,*`.
Shape = int | str

_SPREAD = "*"
_LISTS = frozenset({"argument_list", "arguments", "value_arguments"})
_SPREADS = frozenset(
    {"list_splat", "dictionary_splat", "spread_element", "variadic_argument", "splat_argument"}
    | {"hash_splat_argument", "forward_argument", "variadic_unpacking", "spread_expression"}
)
_WRAPPERS = frozenset({"argument", "value_argument"})
_NOT_PLAIN = _SPREADS | _WRAPPERS | {"keyword_argument", "pair", "block_argument"}
_NOT_PLAIN |= {"comment", "line_comment", "block_comment"}
# Without one of these in its text, a list has only plain arguments. That is quicker to tell.
_MAY_BE_SPECIAL = re.compile(rb"[=*:#&]|\.\.\.|//")


def shape_of(call: "Node", match: Match, source: bytes) -> Shape:
    listed = call.child_by_field_name("arguments")
    if listed is None:
        if call.type.startswith(("jsx", "macro")):
            return NO_CALL
        listed = next((child for child in call.named_children if child.type in _LISTS), None)
    # Kotlin's last argument may follow the list.
    count = len(match.get("argument", ()))
    if listed is None:
        return count
    if listed.type not in _LISTS:
        return 1 if listed.type == "generator_expression" else NO_CALL
    if not _MAY_BE_SPECIAL.search(source, listed.start_byte, listed.end_byte):
        return count + listed.named_child_count
    names = []
    for argument in listed.named_children:
        if argument.type not in _NOT_PLAIN:
            count += 1
        elif not argument.is_extra and argument.type != "block_argument":
            if name := _name_of(argument):
                names.append(name)
            else:
                count += 1
    return ",".join((str(count), *names)) if names else count


def call_of(shape: Shape, line: int) -> Call:
    if isinstance(shape, int):
        return Call(line, shape)
    count, *names = shape.split(",")
    return Call(line, int(count), tuple(n for n in names if n != _SPREAD), _SPREAD in names)


def _name_of(argument: "Node") -> str:
    parts = argument.children
    if argument.type in _SPREADS or (parts and parts[-1].type in _SPREADS):
        return _SPREAD
    if len(parts) < 2 or parts[1].type not in ("=", ":", "=>"):
        return ""
    # Any other key of a Ruby hash is a value, which may be a secret.
    name = text_of(parts[0]).strip(":")
    return name if name.isidentifier() else _SPREAD
