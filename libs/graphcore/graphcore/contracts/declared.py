"""The shape of a declared type, from its symbols."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from graphcore.code.model import Symbol, SymbolKind
from graphcore.contracts import dialects
from graphcore.contracts.brackets import Tokens, inside, split, tokenised, words
from graphcore.contracts.members import Declaration, marks_of, with_getters
from graphcore.contracts.spelled import Spelling
from graphcore.contracts.styles import recased, styled
from graphcore.contracts.validators import validated
from graphcore.facts.shapes import (
    ANY,
    Field,
    Is,
    Outside,
    Presence,
    Shape,
    Style,
    merged,
    object_of,
)

_MAX_DEPTH = 8
_MAX_TYPES = 60
_POLICIES = r"(?i)camel|pascal|snake|kebab|lower|upper"
_TYPE_PARAMETERS = re.compile(r"(?:\A[\w ]+|\bGeneric)([<\[][^<>\[\]]*[>\]])")


class Names(Protocol):
    def find(self, path: str, inside: str, name: str) -> Declaration | Outside | None:
        """What the name of a type means inside a symbol of a file."""


@dataclass
class Shapes:
    """Makes the shapes of one payload, as its writer or as its reader has it."""

    names: Names
    is_reader: bool

    def __post_init__(self) -> None:
        self._open: list[tuple[str, int]] = []
        self._made = 0

    def of_text(
        self, language: str, path: str, within: str, text: str, styles: Collection[Style] = ()
    ) -> Shape:
        """The shape of a type as it is written in a file."""
        if language not in dialects.DIALECTS:
            return ANY
        return self._spelling(language, path, within, {}, styles).shape(tokenised(text))

    def of(
        self, declared: Declaration, arguments: list[Shape], styles: Collection[Style] = ()
    ) -> Shape:
        key = (declared.path, declared.position)
        is_too_much = len(self._open) >= _MAX_DEPTH or self._made >= _MAX_TYPES
        if key in self._open or is_too_much or declared.language not in dialects.DIALECTS:
            return ANY
        self._made += bool(self._open)
        self._open.append(key)
        try:
            return styled(self._declared(declared, arguments, styles), styles)
        finally:
            self._open.pop()

    def _spelling(
        self,
        language: str,
        path: str,
        within: str,
        bound: dict[str, Shape],
        styles: Collection[Style] = (),
    ) -> Spelling:
        def named(name: str, arguments: list[Shape]) -> Shape | None:
            found = bound.get(name) or self.names.find(path, within, name)
            if isinstance(found, Outside):
                return styled(Shape(name=found.name, outside=(found,)), styles)
            return self.of(found, arguments, styles) if isinstance(found, Declaration) else found

        return Spelling(dialects.DIALECTS[language], named, path)

    def _declared(
        self, declared: Declaration, arguments: list[Shape], styles: Collection[Style]
    ) -> Shape:
        symbol, header = declared.symbol, declared.symbol.signature
        bound: dict[str, Shape] = {}
        if generic := _TYPE_PARAMETERS.search(header):
            header = header[: generic.start(1)] + header[generic.end(1) :]
            listed = split(tokenised(generic[1][1:-1]), ",")
            given = [*arguments, *[ANY] * len(listed)]
            bound = {"".join(words(p)[:1]): s for p, s in zip(listed, given, strict=False)}
        spelling = self._spelling(declared.language, declared.path, symbol.name, bound)
        spelling.line = symbol.line
        if body := marks_of(symbol).get("is"):
            read = validated if symbol.kind is SymbolKind.VARIABLE else Spelling.shape
            return replace(read(spelling, tokenised(body)), name=symbol.name)
        if symbol.kind is SymbolKind.TYPE and not any(declared.members()):
            # Go's `type Cents int`, and Rust's aliases.
            return spelling.shape(tokenised(header.partition(symbol.name)[2].lstrip(" =")))
        if symbol.kind not in (SymbolKind.CLASS, SymbolKind.INTERFACE, SymbolKind.TYPE):
            return ANY
        return self._class(declared, spelling, header, styles)

    def _class(
        self, declared: Declaration, spelling: Spelling, header: str, styles: Collection[Style]
    ) -> Shape:
        bases = _bases(spelling.dialect, header)
        marks = self._marks(declared, 0)
        if "custom" in marks or "enum" in marks:
            return ANY
        parts = [spelling.shape(base) for base in bases if _name(base) not in dialects.PLAIN_BASES]
        parts = [_inherited(part, marks) for part in parts]
        for member in with_getters(declared, is_reader=self.is_reader):
            parts += self._member(member, spelling, marks)
        if not any(part.is_structured for part in parts):
            parts += _from_constructor(declared, spelling) if self.is_reader else []
        shape = merged(parts)
        if not shape.is_structured:
            return ANY
        is_closed = "closed" in marks or (Style.KEYWORDS in styles and "lenient" not in marks)
        if not self.is_reader and "open" in marks:
            shape = replace(shape, partial=True)
        name = declared.symbol.name.rpartition(".")[2]
        return replace(shape, name=name, closed=self.is_reader and is_closed)

    def _marks(self, declared: Declaration, depth: int) -> dict[str, str]:
        """A type's own, those of the members that configure it, and those that it inherits."""
        marks: dict[str, str] = {}
        symbol = declared.symbol
        for name in map(_name, _bases(dialects.DIALECTS[declared.language], symbol.signature)):
            if name in dialects.LENIENT_BASES or name.endswith("Enum"):
                marks["enum" if name.endswith("Enum") else "lenient"] = ""
            base = self.names.find(declared.path, symbol.name, name) if name else None
            if isinstance(base, Declaration) and depth < _MAX_DEPTH:
                marks |= self._marks(base, depth + 1)
        marks.pop("partial", None)
        for member in declared.members():
            if member.name.endswith((".model_config", ".Config")):
                marks |= marks_of(member)
        return marks | marks_of(symbol)

    def _member(self, member: Symbol, spelling: Spelling, owner: dict[str, str]) -> list[Shape]:
        """An object of the one field, or the fields of a type that is flattened into its owner."""
        dialect, marks = spelling.dialect, marks_of(member)
        name = member.name.rpartition(".")[2]
        is_skipped = {"skip", "skip-in" if self.is_reader else "skip-out"} & marks.keys()
        if is_skipped:
            return []
        if re.search(dialect.skipped, member.signature) and "name" not in marks:
            return []
        found = re.search(dialect.member.replace("NAME", re.escape(name)), member.signature)
        # Go names an embedded type and no field.
        is_embedded = not found and dialect.embeds
        text = found["type"] if found else member.signature.partition(" ")[0] * is_embedded
        spelling.line = member.line
        tokens = next(iter(split(tokenised(text), "=")), [])
        shape = ANY if "custom" in marks or "//" in text else spelling.shape(tokens)
        if "flatten" in marks or (is_embedded and "name" not in marks):
            return [shape]
        is_optional = bool(found and found.groupdict().get("optional")) or (
            spelling.is_optional(tokens) or ("partial" in owner and "Required" not in tokens)
        )
        if "nullable" in marks:
            shape = replace(shape, nullable=True)
        presence = self._presence(dialect, shape, marks, owner, is_optional=is_optional)
        field = Field(name, shape, presence, path=spelling.path, line=member.line)
        return [object_of([self._named(field, dialect, marks, owner)])]

    def _presence(
        self,
        dialect: dialects.Dialect,
        shape: Shape,
        marks: dict[str, str],
        owner: dict[str, str],
        *,
        is_optional: bool,
    ) -> Presence:
        if not self.is_reader:
            omits = "omit" in marks or ("omit" in owner and shape.nullable)
            may_omit = is_optional or "optional" in marks or omits
            return Presence.OPTIONAL if may_omit else Presence.REQUIRED
        if "required" in marks:
            return Presence.REQUIRED
        has_default = "default" in marks or "defaults" in owner or "defaults" in marks
        takes_none = (shape.nullable or "omit" in marks) and dialect.null_is_optional
        is_optional = is_optional or has_default or takes_none or "optional" in marks
        return Presence.OPTIONAL if is_optional else dialect.presence

    def _named(
        self, field: Field, dialect: dialects.Dialect, marks: dict[str, str], owner: dict[str, str]
    ) -> Field:
        own = marks.get("in" if self.is_reader else "out") or marks.get("name")
        wire = own or (recased(field.name, owner["case"]) if "case" in owner else "")
        aliases = marks.get("also", "").split() + [field.name] * ("by-name" in owner)
        return replace(
            field,
            name=wire or field.name,
            attribute=field.name if wire else "",
            aliases=tuple(aliases) if self.is_reader else (),
            # Go writes names as they are. C#'s serialisers differ, unless a name is given.
            any_case=dialect.any_case and (self.is_reader or (not wire and not dialect.embeds)),
            # A policy that is a function of the project's own is not known.
            loose="case" in owner and not own and not re.search(_POLICIES, owner["case"]),
        )


def _bases(dialect: dialects.Dialect, header: str) -> list[Tokens]:
    found = re.search(dialect.bases, header)
    return (
        [base for base in split(tokenised(found["bases"]), ",") if "=" not in base] if found else []
    )


def _name(base: Tokens) -> str:
    return "".join(words(base)[:1]).rpartition(".")[2]


def _inherited(base: Shape, marks: dict[str, str]) -> Shape:
    """A naming policy holds for inherited fields too."""
    if "case" not in marks:
        return base
    fields = (
        f if f.attribute else replace(f, name=recased(f.name, marks["case"]), attribute=f.name)
        for f in base.fields
    )
    return replace(base, fields=tuple(fields))


def _from_constructor(declared: Declaration, spelling: Spelling) -> list[Shape]:
    """The keywords of a Python class that declares no fields."""
    for member in declared.members():
        if member.name.endswith(".__init__"):
            listed = next(filter(None, (inside(t, "(") for t in tokenised(member.signature))), [])
            given = [each for each in split(listed, ",")[1:] if each not in (["*"], ["/"])]
            fields = (
                Field(
                    str(each[0]),
                    spelling.shape(split(each, "=")[0][2:]),
                    Presence.OPTIONAL if "=" in each else Presence.REQUIRED,
                    path=declared.path,
                    line=member.line,
                )
                for each in given
                if each[0] != "*"
            )
            return [object_of(fields, partial=any(each[0] == "*" for each in given))]
    return [Shape(Is.OBJECT)]
