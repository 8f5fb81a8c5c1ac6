"""How many arguments a call passes, and under which names."""

from functools import cache
from typing import TYPE_CHECKING

from graphcore.facts.symbols import Call
from repomesh_scanner.code import capture
from repomesh_scanner.code.language import Language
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
_NAMED = frozenset({"keyword_argument"})
_MAY_BE_NAMED = _SPREADS | _NAMED | {"argument", "value_argument", "pair"}
_NO_ARGUMENTS = frozenset({"block_argument"})


def written_count(match: Match) -> bytes:
    """What a call that names its function adds to that name: the number of its arguments."""
    count = len(match.get(capture.ARGUMENT, ()))
    for listed in match.get(capture.ARGUMENTS, ()):
        for child in listed.named_children:
            count += not child.is_extra
    return b"/%d" % count


class Shapes:
    """Knows a grammar's nodes by number, which is quicker than by name."""

    def __init__(self, language: Language) -> None:
        grammar = language.grammar
        kinds = [(at, grammar.node_kind_for_id(at)) for at in range(grammar.node_kind_count)]
        self._field = grammar.field_id_for_name("arguments") or 0
        self._lists, self._spreads, self._named, self._no_arguments, self._not_plain = (
            frozenset(at for at, kind in kinds if kind in names)
            for names in (_LISTS, _SPREADS, _NAMED, _NO_ARGUMENTS, _MAY_BE_NAMED | _NO_ARGUMENTS)
        )

    def of(self, match: Match, source: bytes) -> Shape:
        call = match[capture.CALL][0]
        listed = call.child_by_field_id(self._field)
        # Kotlin's last argument may follow the list.
        count = len(match[capture.ARGUMENT]) if capture.ARGUMENT in match else 0
        if listed is None:
            if call.type.startswith(("jsx", "macro")):
                return NO_CALL
            listed = next((c for c in call.named_children if c.kind_id in self._lists), None)
            if listed is None:
                return count
        elif listed.kind_id not in self._lists:
            return 1 if listed.type == "generator_expression" else NO_CALL
        names, not_plain = "", self._not_plain
        for argument in listed.named_children if listed.named_child_count else ():
            if (kind := argument.kind_id) not in not_plain:
                # A comment is extra, and so is a backslash that ends a line.
                count += not argument.is_extra
            elif kind in self._named and (word := argument.child(0)):
                names += "," + source[word.start_byte : word.end_byte].decode()
            elif kind not in self._no_arguments:
                if name := self._name_of(argument, source):
                    names += f",{name}"
                else:
                    count += 1
        return f"{count}{names}" if names else count

    def _name_of(self, argument: "Node", source: bytes) -> str:
        parts = argument.children
        if argument.kind_id in self._spreads or (parts and parts[-1].kind_id in self._spreads):
            return _SPREAD
        if len(parts) < 2 or parts[1].type not in ("=", ":", "=>"):
            return ""
        # Any other key of a Ruby hash is a value, which may be a secret.
        name = source[argument.start_byte : parts[0].end_byte].decode().strip(":")
        return name if name.isidentifier() else _SPREAD


shapes_in = cache(Shapes)


def call_of(shape: Shape, line: int) -> Call:
    if isinstance(shape, int):
        return Call(line, shape)
    count, *names = shape.split(",")
    return Call(line, int(count), tuple(n for n in names if n != _SPREAD), _SPREAD in names)
