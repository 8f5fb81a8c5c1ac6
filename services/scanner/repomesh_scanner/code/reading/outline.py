"""A file's nested scopes, and the symbols, variables and imports that each declares."""

import re
from bisect import bisect_right
from operator import itemgetter
from typing import TYPE_CHECKING

from graphcore.code.model import FILE, Symbol, SymbolKind
from graphcore.identity.symbols import dotted, spoken
from repomesh_scanner.code import capture
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import TYPE_KINDS, UNKNOWN, Reading
from repomesh_scanner.code.reading import describe, wire
from repomesh_scanner.code.reading.captures import DEFINITIONS, Captures, Match
from repomesh_scanner.code.reading.scope import Scope

if TYPE_CHECKING:
    from tree_sitter import Node

# Looking a member up on its enum is slow enough to show here.
_VARIABLE, _FUNCTION, _EXTENSION = SymbolKind.VARIABLE, SymbolKind.FUNCTION, SymbolKind.EXTENSION
_OPEN_KINDS = (SymbolKind.INTERFACE, SymbolKind.ENUM)
_ANY_NUMBER = 99
DOT = ord(".")
_BLANK = re.compile(rb"\s*+")
_BEFORE_THE_FIRST_PARAMETER = re.compile(rb"[^(]*+\((?>\s|#.*)*+")
# Among nodes of one span, the order from outside in.
_RANKS = {
    capture.NAMESPACE: 0,
    capture.IMPORT: 1,
    capture.DECORATOR_BEFORE: 1,
    capture.SCOPE: 3,
    capture.SCOPE_DETACHED: 3,
    capture.TYPE_PARAMETER: 4,
}


class Outline:
    def __init__(self, language: Language, source: bytes, root: "Node") -> None:
        self._language, self.source = language, source
        self.reading = Reading(line_count=root.end_point[0] + 1 - source.endswith(b"\n"))
        # Parallel to the symbols.
        self.nodes: list[Node] = []
        # These four are of the latest stretch.
        # What gets a value: its end, its captures, and a symbol's position or a local's scope.
        self.assignments: list[tuple[int, Match, int | Scope]] = []
        self.import_nodes: list[tuple[Node, int]] = []
        # The ids of the nodes that name a definition, and so refer to nothing.
        self.name_ids: set[int] = set()
        # Joined names that stand where a variable would be defined, as `a.b` in `for a.b in c`.
        self.assigned_members: list[Node] = []
        # The symbols in which a name may mean something else than it does around them.
        self.declaring: set[int] = set()
        self.has_unnamed = False
        self.own_type_names = {name.encode() for name in language.own_type_names}
        self._scope = Scope(None, len(source) + 1)
        # The scope that holds from each byte on.
        self.starts, self.scopes = [0], [self._scope]
        # Decorators that stand before a definition that has not been reached yet.
        self._decorators: list[Scope] = []
        self._known: dict[tuple[str, str], int] = {}

    def scope_at(self, byte: int) -> Scope:
        return self.scopes[bisect_right(self.starts, byte) - 1]

    def add(self, captures: Captures) -> None:
        """Take in the next stretch of the file."""
        self.assignments, self.import_nodes, self.name_ids = [], [], set()
        self.assigned_members = []
        found = captures.definitions()
        found += [(subject, match) for subject in _RANKS for match in captures.by_subject[subject]]
        events = []
        for subject, match in found:
            node = match[subject][0]
            # By start, then the longest first, then by rank.
            start, end = node.start_byte, node.end_byte
            events.append(
                ((start << 32) - (end << 3) + _RANKS.get(subject, 2), start, subject, node, match)
            )
        events.sort(key=itemgetter(0))
        for _, start, subject, node, match in events:
            if self._scope.end <= start:
                self._close_until(start)
            if self._scope.is_muted:
                continue
            if subject in DEFINITIONS:
                self._define(subject, node, match)
            elif subject == capture.IMPORT:
                self._import(node)
            elif subject == capture.NAMESPACE:
                self._enter_namespace(node, match)
            elif subject == capture.DECORATOR_BEFORE:
                self._decorators.append(self._open(node))
            elif subject == capture.TYPE_PARAMETER:
                self._hide_type(node.text or b"")
            else:
                self._enter_block(subject, node, match)
        self._close_until(captures.end)

    def _hide_type(self, name: bytes) -> None:
        self._scope.locals[b"<" + name] = UNKNOWN
        if not self._language.separates_types:
            self._scope.locals[name] = UNKNOWN
        self.reading.generic.append(self._scope.container)

    def _enter_block(self, subject: str, node: "Node", match: Match) -> None:
        scope = self._open(node)
        scope.is_local = True
        if subject == capture.SCOPE_DETACHED and not self._is_symbols_own(node):
            scope.receiver, scope.is_detached, self.has_unnamed = None, True, True
            if capture.DECLARED in match:
                scope.base = match[capture.DECLARED][0].id

    def _is_symbols_own(self, node: "Node") -> bool:
        """Whether a function expression is the one that the enclosing symbol is defined by."""
        owner = self._scope.owner
        return (
            owner != FILE
            and self.reading.symbols[owner].kind is _FUNCTION
            and self.nodes[owner].end_byte == node.end_byte
        )

    def _open(self, node: "Node") -> Scope:
        outer = self._scope
        end, owner, container = node.end_byte, outer.owner, outer.container
        scope = Scope(outer, end, owner, container, outer.receiver, outer.namespace, outer.is_local)
        self._scope = scope
        self.starts.append(node.start_byte)
        self.scopes.append(scope)
        return scope

    def _close_until(self, byte: int) -> None:
        scope = self._scope
        while scope.end <= byte and scope.parent:
            self.starts.append(scope.end)
            scope = scope.parent
            self.scopes.append(scope)
        self._scope = scope

    def _enter_namespace(self, node: "Node", match: Match) -> None:
        name = spoken("".join(text_of(match[capture.NAME][0]).split()))
        self.name_ids.add(match[capture.NAME][0].id)
        if capture.BODY in match:
            scope = self._open(node)
            scope.namespace = dotted(scope.namespace, name)
        else:
            scope = self._scope
            scope.namespace = name
        self.reading.namespace = self.reading.namespace or scope.namespace
        self._open(match[capture.NAME][0]).is_muted = True

    def _import(self, node: "Node") -> None:
        imports, scope = self.reading.imports, self._scope
        first = len(imports)
        for imported in self._language.imports(node):
            imported.scope = scope.container
            imported.line = imported.line or node.start_point[0] + 1
            imports.append(imported)
            if imported.alias:
                self.declaring.add(scope.container)
        if len(imports) > first:
            self.import_nodes.append((node, first))
            self._open(node).is_muted = True

    def _define(self, subject: str, node: "Node", match: Match) -> None:
        kind, scope, name_node = DEFINITIONS[subject], self._scope, match[capture.NAME][0]
        name = self.source[name_node.start_byte : name_node.end_byte]
        if DOT in name and self._language.joining_dots:
            self.assigned_members.append(name_node)
            return
        if kind is _EXTENSION:
            name = self._language.block_name(node).encode()
        elif capture.SHORTHAND not in match:
            self.name_ids.add(name_node.id)
        if subject == capture.DEFINITION_FIELD:
            if isinstance(scope.receiver, int) and self._is_own(scope.receiver, name, match):
                position = self._add(kind, node, match, name.decode(), scope.receiver)
                self.assignments.append((node.end_byte, match, position))
        elif kind is _VARIABLE and scope.is_local:
            self._define_local(name, node, match)
        elif scope.is_local and (
            capture.OWNER in match or (scope.is_detached and capture.PARAMETERS in match)
        ):
            self._enter_unnamed_member(name, node, match)
        elif name:
            plain = name.decode().strip("\"'`:").replace("::", ".")
            position = self._add(kind, node, match, plain, scope.container)
            if capture.DECLARED in match or capture.VALUE in match:
                self.assignments.append((node.end_byte, match, position))
            is_in_class = scope.receiver == scope.container and self._language.runs_class_bodies
            if is_in_class and (capture.VALUE in match or kind in TYPE_KINDS):
                scope.locals.setdefault(b"=" + name, node.end_byte)
            self._enter(position, name, node, match)

    def _define_local(self, name: bytes, node: "Node", match: Match) -> None:
        if name in self.own_type_names and self._means_own_type(node, match):
            return
        scope, hoists = self._scope, self._language.hoists
        if (
            not hoists
            or capture.VALUE in match
            or capture.DECLARED in match
            or name in scope.locals
        ):
            self.assignments.append((node.end_byte, match, scope))
        if hoists:
            scope.locals[name] = UNKNOWN

    def _means_own_type(self, node: "Node", match: Match) -> bool:
        """Whether a local such as `cls` is a method's first parameter, or as good as that."""
        scope, start = self._scope, node.start_byte
        if scope.parent is None or scope.receiver is None:
            return False
        if start < scope.locals_start:
            is_first = _BEFORE_THE_FIRST_PARAMETER.fullmatch(self.source, self.starts[-1], start)
            return bool(is_first) and scope.parent.container == scope.receiver
        value = match.get(capture.VALUE)
        return bool(value and text_of(value[0]) in self._language.own_type_values)

    def _enter_unnamed_member(self, name: bytes, node: "Node", match: Match) -> None:
        """A method of an object without a name is no symbol, but takes the calls that fit it."""
        if self._language.overloads:
            fewest, most = self._overload(match)[1]
            fitting = (b"%s/%d" % (name, count) for count in range(fewest, most + 1))
            self._scope.locals.update(dict.fromkeys(fitting, UNKNOWN))
        self._open(node).receiver = None

    def _is_own(self, owner: int, field: bytes, match: Match) -> bool:
        """Where fields are declared, one that is only assigned is a base's."""
        if not self._language.declares_fields or capture.VALUE not in match:
            return True
        return (f"{self.reading.symbols[owner].name}.{field.decode()}", _VARIABLE) in self._known

    def _enter(self, position: int, name: bytes, node: "Node", match: Match) -> None:
        kind = self.reading.symbols[position].kind
        self.declaring.add(self._scope.container)
        scope = self._open(node)
        scope.owner = position
        if kind is not _VARIABLE:
            scope.container, scope.is_local = position, kind is _FUNCTION
        if kind is _EXTENSION:
            scope.receiver = None if name.startswith(b"<") else name.decode()
        elif kind in TYPE_KINDS:
            scope.receiver = position
        elif capture.OWNER in match:
            scope.receiver = text_of(match[capture.OWNER][0])
        if kind is not _FUNCTION:
            scope.header_end = (
                match[capture.BODY][0].start_byte if capture.BODY in match else scope.end
            )
            scope.shadows = name if self._language.runs_class_bodies else b""
        elif self._language.runs_class_bodies:
            scope.locals_start = match[capture.BODY][0].start_byte
        if self._decorators:
            self._decorate(position, node)

    def _decorate(self, position: int, node: "Node") -> None:
        """Those of a statement, or of anything else that is no symbol, stay with what holds it."""
        start = self._decorators[0].end
        # The text mostly tells, and much sooner than the tree.
        if not _BLANK.fullmatch(self.source, start, node.start_byte):
            start = describe.start_with_decorators(node)
        for scope in self._decorators:
            if scope.end >= start:
                scope.owner = position
        self._decorators.clear()

    def _add(self, kind: SymbolKind, node: "Node", match: Match, name: str, parent: int) -> int:
        """Add a symbol, or return the earlier one if this only declares or assigns it again."""
        symbols = self.reading.symbols
        qualified = f"{text_of(match[capture.OWNER][0])}.{name}" if capture.OWNER in match else name
        if parent != FILE:
            qualified = f"{symbols[parent].name}.{qualified}"
        overload, arity, position = "", None, len(symbols)
        if kind is _FUNCTION and self._language.overloads:
            overload, arity = self._overload(match)
        elif kind is _FUNCTION and self._language.separates_functions and parent != FILE:
            overload = "()"
        elif kind is _EXTENSION:
            overload = (
                f"(impl {text_of(match[capture.TRAIT][0])})" if capture.TRAIT in match else "(impl)"
            )
        earlier = self._known.setdefault((qualified + overload, kind), position)
        if earlier != position:
            if kind is not _VARIABLE:
                symbols[earlier].end_line = node.end_point[0] + 1
            if kind in TYPE_KINDS:
                self.reading.redeclared.append(earlier)
            if kind is _FUNCTION and self._is_stub(self.nodes[earlier]):
                # What follows a function's typed overloads takes all their calls.
                self._sign(symbols[earlier], node, match)
            return earlier
        line, end_line = match[capture.NAME][0].start_point[0] + 1, node.end_point[0] + 1
        symbol = Symbol(qualified, kind, line, end_line, parent, overload=overload, arity=arity)
        symbols.append(symbol)
        self._describe(symbol, name, node, match)
        self.nodes.append(node)
        if parent == FILE:
            is_a_scripts = self._language.shares_only_types and kind not in TYPE_KINDS
            if self._scope.is_local or is_a_scripts:
                symbol.exported = False
                self.reading.hidden.append(position)
            if self._scope.namespace != self.reading.namespace:
                self.reading.namespaces[position] = self._scope.namespace
        return position

    @staticmethod
    def _is_stub(function: "Node") -> bool:
        body = function.child_by_field_name("body")
        return body is None or body.text == b"..."

    def _sign(self, symbol: Symbol, node: "Node", match: Match) -> bytes:
        """Set a symbol's signature, and return the modifiers before its name."""
        whole = match[capture.DECLARATION][0] if capture.DECLARATION in match else node
        name, kind = match[capture.NAME][0], symbol.kind
        start = name.start_byte
        rest = match.get(capture.BODY) or (kind is _VARIABLE and match.get(capture.VALUE))
        end = max(rest[0].start_byte if rest else node.end_byte, name.end_byte)
        modifiers = describe.without_attributes(self.source[whole.start_byte : start])
        limit = describe.MAX_FUNCTION_SIGNATURE if kind is _FUNCTION else describe.MAX_SIGNATURE
        symbol.signature = describe.signature(modifiers + self.source[start:end], limit)
        return modifiers

    def _describe(self, symbol: Symbol, name: str, node: "Node", match: Match) -> None:
        whole = match[capture.DECLARATION][0] if capture.DECLARATION in match else node
        modifiers = self._sign(symbol, node, match)
        parent = self.reading.symbols[symbol.parent] if symbol.parent != FILE else None
        if capture.DOC in match:
            symbol.doc = describe.doc_string(match[capture.DOC][0].text or b"")
        elif parent is None or parent.line != symbol.line:
            symbol.doc = describe.comment_above(self.source, whole.start_byte)
        is_member = parent is not None and parent.kind in TYPE_KINDS
        family = self._language.family
        if capture.BODY not in match and symbol.kind is _FUNCTION and parent:
            is_optional = self.source.startswith(b"?", match[capture.NAME][0].end_byte)
            is_left = parent.kind is SymbolKind.INTERFACE or b"abstract" in modifiers.split()
            if is_left and not is_optional and self._language.names_interfaces:
                self.reading.abstract.append(len(self.reading.symbols) - 1)
        marked = node if family == "javascript" else whole
        symbol.wire = wire.marks(
            family, symbol, marked, self.source, is_member, bool(self._decorators)
        )
        is_open = parent is not None and (parent.kind in _OPEN_KINDS or " " in parent.overload)
        symbol.exported = symbol.kind is _EXTENSION or (
            (parent is None or (parent.exported and parent.kind is not _FUNCTION))
            and self._language.is_exported(name, modifiers.decode(), is_open)
        )

    def _overload(self, match: Match) -> tuple[str, tuple[int, int]]:
        parameters = (
            self._language.parameters(match[capture.PARAMETERS][0])
            if capture.PARAMETERS in match
            else []
        )
        required = sum(not optional for _, optional in parameters)
        is_variadic = any(written.endswith("...") for written, _ in parameters)
        types = ",".join("".join(written.split()) for written, _ in parameters)
        return f"({types})", (required, _ANY_NUMBER if is_variadic else len(parameters))
