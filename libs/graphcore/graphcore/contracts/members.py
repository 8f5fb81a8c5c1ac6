"""A declared type, and which of its members are fields of a payload."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from graphcore.code.model import Symbol, SymbolKind

_SETTER = re.compile(r"\Apublic void set([A-Z])(\w*)\((?:final )?(.*) \w+\)")
_GETTER = re.compile(r"\Apublic (?!static)(.*) (?:get|is)([A-Z])(\w*)\(\)")


class Declaration(NamedTuple):
    language: str
    path: str
    symbols: list[Symbol]
    position: int

    @property
    def symbol(self) -> Symbol:
        return self.symbols[self.position]

    def members(self) -> Iterator[Symbol]:
        """Without the fields of Go's unnamed structs, which count as their owner's."""
        nested_until = 0
        for symbol in self.symbols[self.position + 1 :]:
            if symbol.parent == self.position and symbol.line > nested_until:
                yield symbol
                nested_until = symbol.end_line if "struct {" in symbol.signature else 0


def marks_of(symbol: Symbol) -> dict[str, str]:
    return dict(mark.partition("=")[::2] for mark in symbol.wire.splitlines())


def with_getters(declared: Declaration, *, is_reader: bool) -> list[Symbol]:
    """The members as fields. A getter's marks are its field's, and one with no field is sent."""
    fields: dict[str, Symbol] = {}
    for member in declared.members():
        if member.kind is SymbolKind.VARIABLE:
            fields[member.name.rpartition(".")[2]] = member
    for member in (each for each in declared.members() if each.kind is SymbolKind.FUNCTION):
        name, signature = member.name.rpartition(".")[2], ""
        if declared.language == "java" and (getter := _GETTER.search(member.signature)):
            name = getter[2].lower() + getter[3]
            signature = f"{getter[1]} {name}"
        elif "computed" in marks_of(member):
            signature = f"{name}: {member.signature.rpartition('->')[2]}"
        elif is_reader and (setter := _SETTER.search(member.signature)):
            fields |= _set_by(setter[1].lower() + setter[2], setter[3], fields)
        if signature and name in fields:
            fields[name] = replace(fields[name], wire=f"{fields[name].wire}\n{member.wire}")
        elif signature and not is_reader:
            fields[name] = replace(member, name=name, kind=SymbolKind.VARIABLE, signature=signature)
    return list(fields.values())


def _set_by(name: str, written: str, fields: dict[str, Symbol]) -> dict[str, Symbol]:
    """A setter that is named after no field is taken to fill those of its type."""
    alike = (each for each in fields.items() if f" {written} " in f" {each[1].signature}")
    return {
        own: replace(field, wire=f"also={name}\n{field.wire}")
        for own, field in (() if name in fields else alike)
    }
