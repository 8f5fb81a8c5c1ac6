"""A file's nested scopes, and the symbols, variables and imports that each declares."""

from bisect import bisect_right
from operator import itemgetter
from typing import TYPE_CHECKING

from msgspec import Struct

from graphcore.code.model import FILE, Symbol, SymbolKind
from graphcore.identity.symbols import dotted, spoken
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import TYPE_KINDS, UNKNOWN, Reading
from repomesh_scanner.code.reading import describe, wire
from repomesh_scanner.code.reading.captures import DEFINITIONS, Captures, Match

if TYPE_CHECKING:
    from tree_sitter import Node

# Looking a member up on its enum is slow enough to show here.
_VARIABLE, _FUNCTION, _EXTENSION = SymbolKind.VARIABLE, SymbolKind.FUNCTION, SymbolKind.EXTENSION
_OPEN_KINDS = (SymbolKind.INTERFACE, SymbolKind.ENUM)
_ANY_NUMBER = 99
DOT = ord(".")
# Among nodes of one span, the order from outside in.
_RANKS = {
    "namespace": 0,
    "import": 1,
    "decorator.before": 1,
    "scope": 3,
    "scope.detached": 3,
    "type_parameter": 4,
}


class Scope(Struct, gc=False):
    parent: "Scope | None"
    end: int
    # The symbol that edges from here start at, and the one that definitions here belong to.
    owner: int = FILE
    container: int = FILE
    # The type that `this` is: a symbol's position, a name to look up, or nothing.
    receiver: int | str | None = None
    namespace: str = ""
    is_local: bool = False
    is_muted: bool = False
    # The step of each local variable's value, filled in as the expressions are followed.
    locals: dict[bytes, int] = {}
    # Until this byte, as in a list of bases, names are those of the scope around.
    header_end: int = 0
    # The name being defined, which keeps its earlier meaning in the header.
    shadows: bytes = b""
    # For the body of a class without a name, the id of its base's node.
    base: int = 0

    def holder_of(self, name: bytes) -> "Scope | None":
        """The nearest scope that has a local of this name."""
        scope: Scope | None = self
        while scope and name not in scope.locals:
            scope = scope.parent
        return scope


class Outline:
    def __init__(self, language: Language, source: bytes) -> None:
        self._language, self.source, self._lines = language, source, source.split(b"\n")
        self.reading = Reading(line_count=len(self._lines) - source.endswith(b"\n"))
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
        self._decorators.clear()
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
            elif subject == "import":
                self._import(node)
            elif subject == "namespace":
                self._enter_namespace(node, match)
            elif subject == "decorator.before":
                self._decorators.append(self._open(node))
            elif subject == "type_parameter":
                self._scope.locals[b"<" + (node.text or b"")] = UNKNOWN
                self.reading.generic.append(self._scope.container)
            else:
                self._enter_block(subject, node, match)
        self._close_until(captures.end)

    def _enter_block(self, subject: str, node: "Node", match: Match) -> None:
        scope = self._open(node)
        scope.is_local = True
        if subject == "scope.detached" and not self._is_symbols_own(node):
            scope.receiver = None
            if "declared" in match:
                scope.base, self.has_unnamed = match["declared"][0].id, True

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
        name = spoken("".join(text_of(match["name"][0]).split()))
        self.name_ids.add(match["name"][0].id)
        if "body" in match:
            scope = self._open(node)
            scope.namespace = dotted(scope.namespace, name)
        else:
            scope = self._scope
            scope.namespace = name
        self.reading.namespace = self.reading.namespace or scope.namespace
        self._open(match["name"][0]).is_muted = True

    def _import(self, node: "Node") -> None:
        imports, scope = self.reading.imports, self._scope
        first = len(imports)
        # Those before an import are its own.
        self._decorators.clear()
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
        kind, scope, name_node = DEFINITIONS[subject], self._scope, match["name"][0]
        name = self.source[name_node.start_byte : name_node.end_byte]
        if DOT in name and self._language.joining_dots:
            self.assigned_members.append(name_node)
            return
        if kind is not _EXTENSION and "shorthand" not in match:
            self.name_ids.add(name_node.id)
        if subject == "definition.field":
            if isinstance(scope.receiver, int) and self._is_own(scope.receiver, name, match):
                position = self._add(kind, node, match, name.decode(), scope.receiver)
                self.assignments.append((node.end_byte, match, position))
        elif kind is _VARIABLE and scope.is_local:
            repeated = name in scope.locals
            if self._language.hoists:
                scope.locals[name] = UNKNOWN
            if not self._language.hoists or "value" in match or "declared" in match or repeated:
                self.assignments.append((node.end_byte, match, scope))
        elif scope.is_local and (
            "owner" in match or (scope.receiver is None and "parameters" in match)
        ):
            # A member of an anonymous object.
            self._open(node).receiver = None
        elif name:
            plain = name.decode().strip("\"'`:").replace("::", ".")
            position = self._add(kind, node, match, plain, scope.container)
            if "declared" in match or "value" in match:
                self.assignments.append((node.end_byte, match, position))
            self._enter(position, name, node, match)

    def _is_own(self, owner: int, field: bytes, match: Match) -> bool:
        """Where fields are declared, one that is only assigned is a base's."""
        if not self._language.declares_fields or "value" not in match:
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
            scope.receiver = name.decode()
        elif kind in TYPE_KINDS:
            scope.receiver = position
        elif "owner" in match:
            scope.receiver = text_of(match["owner"][0])
        if kind is not _FUNCTION:
            scope.header_end = match["body"][0].start_byte if "body" in match else scope.end
            scope.shadows = name if self._language.runs_class_bodies else b""
        while self._decorators:
            self._decorators.pop().owner = position

    def _add(self, kind: SymbolKind, node: "Node", match: Match, name: str, parent: int) -> int:
        """Add a symbol, or return the earlier one if this only declares or assigns it again."""
        symbols = self.reading.symbols
        qualified = f"{text_of(match['owner'][0])}.{name}" if "owner" in match else name
        if parent != FILE:
            qualified = f"{symbols[parent].name}.{qualified}"
        overload, arity, position = "", None, len(symbols)
        if kind is _FUNCTION and self._language.overloads:
            overload, arity = self._overload(match)
        elif kind is _FUNCTION and self._language.separates_functions and parent != FILE:
            overload = "()"
        elif kind is _EXTENSION:
            overload = f"(impl {text_of(match['trait'][0])})" if "trait" in match else "(impl)"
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
        line, end_line = match["name"][0].start_point[0] + 1, node.end_point[0] + 1
        symbols.append(
            Symbol(qualified, kind, line, end_line, parent, overload=overload, arity=arity)
        )
        self._describe(symbols[-1], name, node, match)
        self.nodes.append(node)
        is_a_scripts = self._language.shares_only_types and kind not in TYPE_KINDS
        if parent == FILE and (self._scope.is_local or is_a_scripts):
            symbols[-1].exported = False
            self.reading.hidden.append(position)
        if parent == FILE and self._scope.namespace != self.reading.namespace:
            self.reading.namespaces[position] = self._scope.namespace
        return position

    @staticmethod
    def _is_stub(function: "Node") -> bool:
        body = function.child_by_field_name("body")
        return body is None or body.text == b"..."

    def _sign(self, symbol: Symbol, node: "Node", match: Match) -> bytes:
        """Set a symbol's signature, and return the modifiers before its name."""
        whole = match["declaration"][0] if "declaration" in match else node
        name_start = match["name"][0].start_byte
        start = min(whole.start_byte, name_start)
        rest = match.get("body") or (symbol.kind is _VARIABLE and match.get("value"))
        end = max(rest[0].start_byte if rest else node.end_byte, match["name"][0].end_byte)
        modifiers = describe.without_attributes(self.source[start:name_start])
        is_function = symbol.kind is _FUNCTION
        limit = describe.MAX_FUNCTION_SIGNATURE if is_function else describe.MAX_SIGNATURE
        symbol.signature = describe.signature(modifiers + self.source[name_start:end], limit)
        return modifiers

    def _describe(self, symbol: Symbol, name: str, node: "Node", match: Match) -> None:
        whole = match["declaration"][0] if "declaration" in match else node
        modifiers = self._sign(symbol, node, match)
        if "doc" in match:
            symbol.doc = describe.doc_string(match["doc"][0].text or b"")
        else:
            symbol.doc = describe.comment_above(self._lines, whole.start_point[0])
        parent = self.reading.symbols[symbol.parent] if symbol.parent != FILE else None
        is_member = parent is not None and parent.kind in TYPE_KINDS
        family = self._language.family
        if parent and symbol.kind is _FUNCTION and "body" not in match:
            is_optional = self.source.startswith(b"?", match["name"][0].end_byte)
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
            self._language.parameters(match["parameters"][0]) if "parameters" in match else []
        )
        required = sum(not optional for _, optional in parameters)
        is_variadic = any(written.endswith("...") for written, _ in parameters)
        types = ",".join("".join(written.split()) for written, _ in parameters)
        return f"({types})", (required, _ANY_NUMBER if is_variadic else len(parameters))
