"""Go's syntax."""

import re
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    NULL,
    OPAQUE,
    Call,
    Cast,
    Collection,
    Element,
    Expr,
    Kind,
    Literal,
    Member,
    Name,
    Output,
    Scope,
    This,
    TypeName,
)
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


_OF_STRUCTS = re.compile(r"[\].*][A-Z]\w*\Z")
_ADDRESS = re.compile(r"&[\w.]+")
_TAG = re.compile(r'(?<![\w-])([\w-]++):"([^"]*)"')


def _spread_over(lowering: Lowering, count: int, values: "Node | None") -> list[Expr | None]:
    """The value of each of several names. A call's first result stands for the call."""
    given: list[Expr | None] = [lowering.lower(each) for each in children(values)]
    return given + [None] * (count - len(given))


def _declaration(lowering: Lowering, node: "Node") -> Expr:
    names = children(pick(node, "left")) or node.children_by_field_name("name")
    names = [each for each in names if each.is_named]
    values = _spread_over(lowering, len(names), pick(node, "right|value"))
    for label, value in zip(names, values, strict=False):
        lowering.declare(text_of(label), node, value, lowering.type(pick(node, "type")))
    return OPAQUE


def _range(lowering: Lowering, node: "Node") -> Expr:
    items = lowering.get(node, "right")
    keys = Member(items, "keys", lowering.scope)
    for label, source in zip(children(pick(node, "left")), (keys, items), strict=False):
        lowering.declare(text_of(label), node, Element(source))
    return OPAQUE


def _parameter(lowering: Lowering, node: "Node") -> None:
    for label in node.children_by_field_name("name") or [node]:
        binding = lowering.parameter(text_of(label), node, None, pick(node, "type"))
        binding.takes_rest = node.type.startswith("variadic")


def _method(lowering: Lowering, node: "Node") -> Expr:
    receiver = pick(pick(node, "receiver"), 0)
    written = lowering.type(pick(receiver, "type"))
    with lowering.inside(Kind.CLASS, written.name if written else "", node) as block:
        block.extends = written
        function = _function(lowering, node)
    own = text_of(pick(receiver, "name"))
    lowering.scope, outer = function, lowering.scope
    lowering.declare(own, node, This(function)).start = 0
    lowering.scope = outer
    return OPAQUE


def _function(lowering: Lowering, node: "Node") -> Scope:
    scope = _plain_function(lowering, node)
    result = pick(node, "result")
    if result and result.type == "parameter_list":
        first = pick(result, 0)
        scope.result_type = lowering.type(pick(first, "type"))
        if named := pick(first, "name"):
            value = Name(text_of(named), scope, node.end_byte - 1)
            scope.bindings.setdefault(value.name, [])
            scope.returns.append(value)
    return scope


def _field(lowering: Lowering, node: "Node") -> Expr:
    kind, names = pick(node, "type"), node.children_by_field_name("name")
    tags = []
    for key, value in _TAG.findall(text_of(pick(node, "tag"))):
        tags.append(lowering.call(lowering.name(key, node), node))
        tags[-1].arguments = [Literal(value)]
    written = lowering.type(kind)
    if not names and written:
        lowering.scope.bases.append(written)
    for label in map(text_of, names):
        if kind and kind.type == "struct_type":
            with lowering.inside(Kind.CLASS, f"{label}Struct", kind) as inner:
                lowering.lower(kind)
            lowering.define(inner, kind, [])
            written = TypeName(inner.name, [], lowering.scope)
        lowering.declare(label, node, None, written, tags)
    return OPAQUE


def _composite(lowering: Lowering, node: "Node") -> Expr:
    kind, body = pick(node, "type"), pick(node, "body")
    if kind and kind.type in ("type_identifier", "qualified_type", "generic_type"):
        return _construction(lowering, node)
    if kind and kind.type == "map_type":
        items: Expr = Collection([_map_entry(lowering, each) for each in children(body)])
    else:
        items = lowering.lower(body)
    # The items of a collection of structs need not repeat their type.
    written = lowering.type(kind) if _OF_STRUCTS.search(text_of(kind)) else None
    return Cast(items, written) if written else items


def _call(lowering: Lowering, node: "Node") -> Expr:
    call, given = _plain_call(lowering, node), pick(node, "arguments")
    for position, argument in enumerate(children(given) if "&" in text_of(given) else ()):
        if isinstance(call, Call) and _ADDRESS.fullmatch(text_of(argument)):
            lowering.assign(lowering.lower(argument), Output(call, position), node, may_not=True)
    return call


_plain_call = forms.call("function")
_plain_function = forms.function(_parameter, result="result")
_construction = forms.construction("type", "body")
_map_entry = forms.pair(0, 1, bare_keys=False)


def _returned(lowering: Lowering, node: "Node") -> Expr:
    """The empty struct of `return Config{}, err` is never used."""
    given = [text_of(each) for each in children(pick(node, "@expression_list"))]
    if len(given) > 1 and given[0].endswith("{}") and given[-1] != "nil":
        lowering.get(node, -1)
        return NULL
    return forms.returned(lowering, node)


DIALECT = Dialect(
    forms.table(
        return_statement=_returned,
        type_identifier__qualified_type=forms.type_name,
        identifier=forms.name,
        interpreted_string_literal__raw_string_literal=forms.string,
        int_literal=forms.literal,
        nil=forms.null,
        selector_expression=forms.member("operand", "field"),
        index_expression=forms.index("operand", "index"),
        call_expression=_call,
        variadic_argument=forms.spread,
        composite_literal=_composite,
        literal_value=forms.collection,
        keyed_element=forms.pair(0, 1),
        expression_list=lambda lowering, node: lowering.either(children(node)).options[0],
        binary_expression=forms.binary(),
        type_assertion_expression=forms.cast("operand", "type"),
        assignment_statement=forms.assignment,
        short_var_declaration__var_spec__const_spec=_declaration,
        range_clause=_range,
        function_declaration__func_literal__method_elem=_function,
        method_declaration=_method,
        type_spec=forms.definition(body="type"),
        field_declaration=_field,
        import_declaration=forms.skip,
    )
)
