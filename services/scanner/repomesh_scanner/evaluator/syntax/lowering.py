"""Walk a syntax tree by a dialect's table, and note its scopes, bindings and calls."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from sys import intern
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.evaluator.expressions import (
    CONSTRUCTOR,
    OPAQUE,
    Binding,
    Call,
    Changed,
    Collection,
    Either,
    Expr,
    Index,
    Kind,
    Literal,
    Member,
    Module,
    Name,
    Pair,
    Scope,
    This,
    TypeName,
    name_of,
)
from repomesh_scanner.evaluator.syntax.type_names import parse_type

if TYPE_CHECKING:
    from tree_sitter import Node

Form = Callable[["Lowering", "Node"], Expr]
# Which child: `field`, `@node_type` or a position among the named ones. `|` parts alternatives.
Pick = str | int

_MAX_DEPTH = 120
_BUILDING = frozenset({"append", "Append", "path", "pathSegment", "addPathSegment"})
_URL_PATHS = frozenset({"Path", "pathname"})
_ANNOTATION_HOLDERS = frozenset({"modifiers", "attribute_list", "decorator"})
_is_branch = cache(
    re.compile(r"block|body|compound|case|clause|^(if|then|else|when|unless)").search
)


@dataclass(frozen=True)
class Dialect:
    """A node whose type has no form is worth its last child, which suits most wrappers."""

    forms: Mapping[str, Form]
    # Whether assigning to a name makes a local variable.
    assignments_declare: bool = False
    # Whether a function gives the value of its last expression.
    returns_last: bool = False
    constructors: tuple[str, ...] = ()


def children(node: "Node | None") -> list["Node"]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def pick(node: "Node | None", which: Pick | None) -> "Node | None":
    if node is None or which is None:
        return None
    if isinstance(which, int):
        return _child_at(node, which)
    if which.isidentifier():
        return node.child_by_field_name(which)
    for is_a_type, name in _options(which):
        if is_a_type:
            for child in node.children:
                if child.type == name:
                    return child
        elif found := node.child_by_field_name(name):
            return found
    return None


@cache
def _options(which: str) -> list[tuple[bool, str]]:
    return [(each[0] == "@", each.removeprefix("@")) for each in which.split("|")]


def _child_at(node: "Node", position: int) -> "Node | None":
    # Listing the children makes a node of each, and of each bracket and comma.
    if position in (0, -1) and (count := node.named_child_count):
        outermost = node.named_child(position % count)
        if outermost and not outermost.is_extra:
            return outermost
    named = children(node)
    return named[position] if -len(named) <= position < len(named) else None


def after(node: "Node", token: str) -> "Node | None":
    """The named child that follows a token, where the grammar gives it no field."""
    if not (mark := pick(node, f"@{token}")):
        return None
    return next((each for each in children(node) if each.start_byte >= mark.end_byte), None)


class Lowering:
    def __init__(self, dialect: Dialect, language: Language, path: str, root: "Node") -> None:
        self.dialect, self.language = dialect, language
        # The commonest node, which has nothing below it.
        self._identifier = dialect.forms.get("identifier")
        self.module = Module(path, language.family)
        self.scope = Scope(Kind.MODULE, self.module)
        self.module.scopes.append(self.scope)
        # Annotations that wait for the definition after them.
        self.pending: list[Call] = []
        # While text is parsed a second time, the node that it stands in.
        self.pinned: Node | None = None
        # The `a` of `a?.b`, where the node of `.b` does not hold it.
        self.subject = OPAQUE
        self.shared_names: set[tuple[Scope, str]] = set()
        self._call: Call | None = None
        self._branch_end = root.end_byte
        self._depth = self._serial = 0
        self._assignments: list[Binding] = []
        self.lower(root)
        self._place_assignments()

    def lower(self, node: "Node | None") -> Expr:
        if node is None or self._depth > _MAX_DEPTH:
            return OPAQUE
        kind = node.type
        if kind == "identifier" and self._identifier:
            return self._identifier(self, node)
        branch_end = self._branch_end
        self._depth += 1
        if _is_branch(kind) and not self.pinned:
            self._branch_end = node.end_byte
        if form := self.dialect.forms.get(kind):
            result = form(self, node)
        else:
            result = OPAQUE
            for child in node.named_children:
                if not child.is_extra or child.is_error:
                    result = self.lower(child)
            if kind == "expression_statement" and isinstance(result, Call):
                self._note_change(result, node)
        self._depth -= 1
        self._branch_end = branch_end
        return result

    def _note_change(self, last: Call, node: "Node") -> None:
        """`builder.append(x);` gives the builder a new value."""
        first = last
        while isinstance(first.callee, Member) and isinstance(first.callee.target, Call):
            first = first.callee.target
        builder = first.callee.target if isinstance(first.callee, Member) else None
        if (
            first.name in _BUILDING
            and isinstance(builder, Name)
            and builder.name in self.scope.bindings
        ):
            self.assign(builder, Changed(builder, last), node)

    def get(self, node: "Node | None", which: Pick | None) -> Expr:
        return self.lower(pick(node, which))

    def maybe(self, node: "Node | None") -> Expr | None:
        return self.lower(node) if node else None

    def line(self, node: "Node") -> int:
        return (self.pinned or node).start_point[0] + 1

    def name(self, name: str, node: "Node") -> Name:
        return Name(intern(name), self.scope, (self.pinned or node).start_byte)

    def type(self, node: "Node | None") -> TypeName | None:
        return parse_type(text_of(node), self.scope) if node else None

    def member(self, target: Expr, name: str, node: "Node") -> Member:
        member = Member(target, intern(name), self.scope)
        self.module.reads.setdefault(name_of(target), []).append((member, self.line(node)))
        return member

    def index(self, target: Expr, key: Expr, node: "Node") -> Expr:
        if isinstance(key, Literal):
            return self.member(target, key.text, node)
        return Index(target, key, self.scope)

    def pair(self, key: Expr, value: Expr, node: "Node") -> Pair:
        pair = Pair(key, value, (self.module.path, self.line(node)))
        if isinstance(key, Literal):
            self.module.maps.setdefault(key.text, []).append((pair, self.scope, self.line(node)))
            if isinstance(value, Scope) and not value.name:
                value.name = key.text
        return pair

    def call(self, callee: Expr, place: "Node", arguments: Iterable["Node"] = ()) -> Call:
        self._serial += 1
        call = Call(callee, self.scope, self.line(place), self._serial, within=self._call)
        self.module.calls.setdefault(call.name, []).append(call)
        if isinstance(callee, Member) and isinstance(callee.target, Call):
            callee.target.then = call
        if isinstance(callee, This) and callee.is_super:
            self.scope.super_call = call
        elif isinstance(callee, Member) and callee.name in self.dialect.constructors:
            self.scope.super_call = call if callee.name != "new" else self.scope.super_call
        self.give(call, arguments)
        return call

    def give(self, call: Call, arguments: Iterable["Node"]) -> None:
        outer, self._call = self._call, call
        for node in arguments:
            argument = self.lower(node)
            if isinstance(argument, Pair) and (key := _key_of(argument)):
                call.named[key] = argument = argument.value
            else:
                call.arguments.append(argument)
            if isinstance(argument, Scope):
                argument.passed_to = call
        self._call = outer

    def annotations(self, node: "Node") -> list[Call]:
        """Those that stand in a definition's node, and those that came before it."""
        for child in node.named_children:
            if child.type in _ANNOTATION_HOLDERS:
                self.lower(child)
        found, self.pending = self.pending, []
        return found

    @contextmanager
    def inside(self, kind: Kind, name: str, node: "Node") -> Iterator[Scope]:
        place = pick(node, "name") or node
        start = (self.pinned or node).start_byte
        scope = Scope(kind, self.module, self.scope, name, self.line(place), start)
        self.module.scopes.append(scope)
        outer = self.scope, self._branch_end, self._call
        self.scope, self._branch_end, self._call = scope, (self.pinned or node).end_byte, None
        yield scope
        self.scope, self._branch_end, self._call = outer
        self.pending = []

    def declare(
        self,
        name: str,
        node: "Node",
        value: Expr | None = None,
        type_name: TypeName | None = None,
        annotations: list[Call] | None = None,
    ) -> Binding:
        binding = self._binding(name, node, value)
        binding.type, binding.annotations = type_name, annotations or []
        for annotation in binding.annotations:
            annotation.annotates = binding
        self.scope.bindings.setdefault(name, []).append(binding)
        if isinstance(value, Scope) and not value.name:
            value.name = name
        if self.scope.kind is not Kind.FUNCTION or isinstance(value, Scope):
            own = value.qualified_name if isinstance(value, Scope) else ""
            qualified = own or f"{self.scope.qualified_name}.{name}".lstrip(".")
            self.module.definitions.setdefault(qualified, []).append(binding)
        return binding

    def parameter(
        self, name: str, node: "Node", default: Expr | None = None, type_node: "Node | None" = None
    ) -> Binding:
        binding = self.declare(name, node, default, self.type(type_node), self.annotations(node))
        binding.position = len(self.scope.parameters)
        self.scope.parameters.append(binding)
        return binding

    def promote(self, parameter: Binding) -> None:
        """Make a constructor's parameter a field as well."""
        if owner := self.scope.parent:
            value = Name(parameter.name, self.scope, parameter.start)
            name = parameter.name.lstrip("$")
            field = Binding(name, self.scope, parameter.line, value, parameter.type)
            owner.bindings.setdefault(name, []).append(field)

    def assign(
        self,
        target: Expr,
        value: Expr | None,
        node: "Node",
        type_name: TypeName | None = None,
        *,
        may_not: bool = False,
    ) -> None:
        """With `may_not`, the target may keep the value that it had."""
        if isinstance(target, Collection):
            for position, item in enumerate(target.items):
                part = Member(value or OPAQUE, str(position), self.scope)
                self.assign(item, part, node)
            return
        if isinstance(target, Index):
            self.module.keyed.setdefault(name_of(target.target), []).append(target.key)
        if not isinstance(target, Name | Member):
            return
        if isinstance(target, Member) and target.name in _URL_PATHS and value:
            change = Call(
                Member(target.target, "replacePath", self.scope), self.scope, 0, 0, [value]
            )
            if isinstance(target.target, Name) and target.target.name in self.scope.bindings:
                self.assign(target.target, Changed(target.target, change), node)
        is_local = self.dialect.assignments_declare
        if (
            isinstance(target, Name)
            and is_local
            and (self.scope, target.name) not in self.shared_names
        ):
            self.declare(target.name, node, value, type_name).declares = False
            return
        binding = self._binding(target.name, node, value)
        binding.type, binding.declares = type_name, False
        binding.end = binding.start - 1 if may_not else binding.end
        binding.target = target.target if isinstance(target, Member) else None
        if isinstance(value, Scope) and not value.name:
            value.name = target.name
        self._assignments.append(binding)

    def _binding(self, name: str, node: "Node", value: Expr | None) -> Binding:
        start = (self.pinned or node).end_byte
        return Binding(name, self.scope, self.line(node), value, start=start, end=self._branch_end)

    def _place_assignments(self) -> None:
        """Only now is it known which scope declares each name."""
        for binding in self._assignments:
            home = None
            if binding.target is None:
                homes = (s for s in binding.scope.outwards() if binding.name in s.bindings)
                home = next(homes, None)
            elif isinstance(binding.target, This):
                home = binding.scope.enclosing_class
            if home and not home.extends:
                home.bindings.setdefault(binding.name, []).append(binding)
            else:
                self.module.stores.setdefault(binding.name, []).append(binding)

    def define(self, scope: Scope, node: "Node", annotations: list[Call]) -> Scope:
        """Bind a finished function or class to its name."""
        scope.annotations = annotations
        if scope.name:
            is_method = self.scope.kind is Kind.CLASS and scope.kind is Kind.FUNCTION
            if is_method and scope.name in (*self.dialect.constructors, self.scope.name):
                self.scope.bindings.setdefault(CONSTRUCTOR, []).append(
                    self._binding("", node, scope)
                )
            else:
                # A definition holds throughout its scope, before it as well.
                self.declare(scope.name, node, scope, annotations=annotations).start = 0
        return scope

    def either(self, nodes: Iterable["Node | None"]) -> Either:
        return Either([self.lower(node) for node in nodes if node])


def _key_of(pair: Pair) -> str:
    return pair.key.text if isinstance(pair.key, Literal) else ""
