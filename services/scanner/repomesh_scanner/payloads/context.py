"""What finding one payload needs of its repository: types, bindings and naming policies."""

import re
from collections.abc import Collection, Iterable
from copy import copy
from itertools import takewhile

from msgspec.structs import replace

from graphcore.code.model import plain_name
from graphcore.contracts.declared import Shapes
from graphcore.contracts.members import Declaration
from graphcore.facts.shapes import ANY, Field, Outside, Presence, Shape, Style
from graphcore.identity.symbols import ANYWHERE, dotted, symbol_key
from repomesh_scanner.code import lookup as code
from repomesh_scanner.code.languages import language_of, reading_of
from repomesh_scanner.code.model import Is
from repomesh_scanner.evaluator import members, names
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    Binding,
    Call,
    Expr,
    Index,
    Kind,
    Member,
    Name,
    Scope,
    This,
    TypeName,
)
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.values import Frame, Function, Value
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.payloads import idioms
from repomesh_scanner.reader import decode_text

# Settings that hold for every type of a component: a word to find its files by, and the setting.
_POLICIES = {
    "jvm": (
        (Style.SNAKE_CASE, "SNAKE_CASE", r"(?i)naming.?strateg[\w.:=( ]*SNAKE_CASE"),
        (Style.SNAKE_CASE, "LOWER_CASE_WITH_UNDERSCORES", r"FieldNamingPolicy\."),
    ),
    "csharp": (
        (Style.SNAKE_CASE, "SnakeCaseLower", r"PropertyNamingPolicy ?= ?\w+\.SnakeCaseLower"),
    ),
    "javascript": ((Style.REJECTS_UNKNOWN, "forbidNonWhitelisted", r"Whitelisted: ?true"),),
}
_SPRING_FILES = ("application.properties", "application.yml", "application.yaml")


class Sourced(Evaluator):
    """Tells, of each value that a selector asks for, which expression it came from."""

    def values(self, expr: Expr | None, frame: Frame | None = None) -> list[Value]:
        found = super().values(expr, frame)
        if self._depth or expr is None:
            return found
        tagged = [*map(copy, found)]
        for value in tagged:
            value.source = (expr, frame)
        return tagged


class RepoNames:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def find(self, path: str, inside: str, name: str) -> Declaration | Outside | None:
        target = code.resolve_name(self._tree, path, name, inside)
        short, language = name.rpartition(".")[2], language_of(path)
        if target and target.kind == Is.SYMBOL:
            reading = reading_of(self._tree, target.place)
            own = language_of(target.place).name
            found = (
                Declaration(own, target.place, reading.symbols, position)
                for position in reading.positions.get(plain_name(target.name), ())
            )
            # A schema and the type inferred from it may share a name.
            return min(found, key=lambda each: each.symbol.kind != "variable", default=None)
        if not short[:1].isupper() or idioms.MACHINERY.fullmatch(short):
            return None
        paths = [p for p in target.import_paths if not language.is_standard(p)] if target else []
        if target and target.is_outside and not paths:
            return None
        if target and len(target.import_paths) > 1:
            paths.append(dotted(ANYWHERE, target.name))
        # With no path, it may be generated from a schema.
        return Outside(short, tuple(symbol_key(language.ecosystem, each) for each in paths))


class Context:
    """One side of one payload."""

    def __init__(self, evaluator: Evaluator, near: Scope, *, is_reader: bool) -> None:
        self.evaluator, self.tree = evaluator, evaluator.tree
        self._shapes = Shapes(RepoNames(self.tree), is_reader)
        self._family, self._component = near.module.family, self.tree.component_of(near.module.path)
        styles = _policies(self.tree, self._family, self._component)
        self.rejects_unknown = Style.REJECTS_UNKNOWN in styles
        self._styles = [Style(each) for each in styles if each != Style.REJECTS_UNKNOWN]

    def type(self, written: Expr | None, styles: Collection[Style] = ()) -> Shape:
        """The shape of a written type, or of an expression that names one."""
        while isinstance(written, Member) and written.name in ("java", "class"):
            written = written.target
        if not isinstance(written, TypeName | Name | Member | Index) or not (
            text := _spelled(written)
        ):
            return ANY
        path = written.scope.module.path
        known = reading_of(self.tree, path)
        around = (s.qualified_name for s in written.scope.outwards())
        found = next((known.positions[name][0] for name in around if name in known.positions), None)
        inside = "" if found is None else known.symbols[found].unique_name
        language = language_of(path).name
        return self._shapes.of_text(language, path, inside, text, [*styles, *self._styles])

    def of_class(self, scope: Scope) -> Shape:
        return self.type(TypeName(scope.qualified_name, [], scope.module.top))

    def is_validated(self, shape: Shape) -> bool:
        """Whether it is a class that class-validator checks."""
        paths = {field.path for field in shape.fields}
        imported = (name for path in paths for name in code.imported_paths(self.tree, path))
        return any(name.startswith("class-validator") for name in imported)

    def as_used(self, shape: Shape) -> Shape:
        """A field that is only expected is not needed if the code names others and never it."""
        unused = [f for f in shape.fields if f.presence is Presence.EXPECTED and not self._uses(f)]
        spared = unused if unused and any(map(self._uses, shape.fields)) else []
        fields = (
            replace(f, presence=Presence.OPTIONAL)
            if f in spared
            else replace(f, shape=self.as_used(f.shape))
            for f in shape.fields
        )
        return replace(shape, fields=tuple(fields), item=shape.item and self.as_used(shape.item))

    def _uses(self, field: Field) -> bool:
        name = field.attribute or field.name
        spellings = (name, *(f"{verb}{name[:1].upper()}{name[1:]}" for verb in ("get", "is")))
        return field.is_read or any(
            path != field.path and self.tree.component_of(path) == self._component
            for word in spellings
            for path in files_mentioning(self.tree, self._family, word)
        )

    def bindings(self, expr: Expr) -> list[Binding]:
        """Where a variable, or a field of the object at hand, gets its value."""
        if not isinstance(expr, Name) and not (
            isinstance(expr, Member) and isinstance(expr.target, This)
        ):
            return []
        at = expr.at if isinstance(expr, Name) else -1
        for scope in expr.scope.outwards():
            if scope.kind is Kind.CLASS:
                is_seen = isinstance(expr, Member) or scope.module.family in ("jvm", "csharp")
                found = members.declared(self.evaluator, scope, expr.name) if is_seen else []
            else:
                found = names.reaching(scope, expr.name, at) if isinstance(expr, Name) else []
            if found:
                return list(found)
            at = scope.start if scope.passed_to and at >= 0 else -1
        return []

    def functions(self, expr: Expr, frame: Frame | None = None) -> list[Function]:
        """The repository's own functions that an expression may be."""
        with self.evaluator.within_hops(0):
            return [v for v in self.evaluator.values(expr, frame) if isinstance(v, Function)][:3]

    def source_lines(self, scope: Scope) -> list[str]:
        return self.tree.parsed(scope.module.path, _lines) or []


def calls_within(scope: Scope, wanted: Iterable[str] | None = None) -> list[Call]:
    listed = scope.module.calls
    groups = listed.values() if wanted is None else (listed.get(name, ()) for name in wanted)
    # Each scope is followed by those in it.
    later = scope.module.scopes[scope.module.scopes.index(scope) :]
    nested = takewhile(lambda each: scope in each.outwards(), later)
    inside = {each for each in nested if is_within(each, scope)}
    found = (c for group in groups for c in group if c.scope in inside and not c.annotates)
    return sorted(found, key=lambda call: call.serial)


def is_within(inner: Scope, outer: Scope) -> bool:
    """Inside it or a function written in it. A module's named functions stand apart."""
    for scope in inner.outwards():
        if scope is outer:
            return True
        if scope.name and outer.kind is not Kind.FUNCTION:
            return False
    return False


def receiver_of(call: Call) -> Expr | None:
    return call.callee.target if isinstance(call.callee, Member) else None


def _spelled(expr: Expr) -> str:
    if isinstance(expr, TypeName):
        return expr.spelled
    if isinstance(expr, Member):
        return (start := _spelled(expr.target)) and f"{start}.{expr.name}"
    if isinstance(expr, Index):
        return f"{_spelled(expr.target)}[{_spelled(expr.key)}]"
    return expr.name if isinstance(expr, Name) else ""


def _lines(content: bytes) -> list[str]:
    return decode_text(content).split("\n")


@query
def _policies(tree: Tree, family: str, component: str) -> list[str]:
    found = []
    for style, word, setting in _POLICIES.get(family, ()):
        settings = tree.glob(*_SPRING_FILES) if family == "jvm" else ()
        for path in (*files_mentioning(tree, family, word), *settings):
            is_here = tree.component_of(path) == component
            lines = tree.parsed(path, _lines) if is_here else None
            if any(re.search(setting, line) and "@JsonNaming" not in line for line in lines or ()):
                found.append(str(style))
    return sorted(set(found))
