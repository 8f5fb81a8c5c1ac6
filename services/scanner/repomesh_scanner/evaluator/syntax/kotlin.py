"""Kotlin's syntax."""

import re
from itertools import groupby
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    NULL,
    OPAQUE,
    Call,
    Element,
    Expr,
    Kind,
    Literal,
    This,
)
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, after, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


_TYPES = "@user_type|@nullable_type"
# The grammar leaves `$name` in a string as text.
_SIMPLE_TEMPLATE = re.compile(r"(?<!\\)\$([A-Za-z_]\w*)")


def _string(lowering: Lowering, node: "Node") -> Expr:
    parts: list[Expr] = []
    for is_code, run in groupby(children(node), lambda part: part.type == "interpolation"):
        if is_code:
            parts += [lowering.get(part, 0) for part in run]
            continue
        for position, piece in enumerate(_SIMPLE_TEMPLATE.split("".join(map(text_of, run)))):
            text = piece.replace("\\$", "$")
            parts.append(lowering.name(piece, node) if position % 2 else Literal(text))
    return forms.joined(parts)


def _name(lowering: Lowering, node: "Node") -> Expr:
    return NULL if text_of(node) == "null" else forms.name(lowering, node)


def _call(lowering: Lowering, node: "Node") -> Expr:
    callee, given = lowering.get(node, 0), pick(node, "@value_arguments")
    # A lambda after the parentheses is parsed as a call of the call.
    is_trailing = isinstance(callee, Call) and not given
    call = (
        callee if isinstance(callee, Call) and is_trailing else lowering.call(callee, given or node)
    )
    lowering.give(call, [*children(given), *filter(None, [pick(node, "@annotated_lambda")])])
    call.types += forms.types_in(lowering, pick(node, "@type_arguments"))
    return call


def _binary(lowering: Lowering, node: "Node") -> Expr:
    """The grammar may take `f<T>(x)` and `f<T> { }` for two comparisons."""
    left, right = pick(node, "left"), pick(node, "@parenthesized_expression|@lambda_literal")
    if right and pick(node, "@>") and pick(left, "@<"):
        given = [right] if right.type == "lambda_literal" else children(right)
        call = lowering.call(lowering.get(left, "left"), right, given)
        call.types = forms.types_in(lowering, left)[1:]
        return call
    return forms.binary()(lowering, node)


def _infix(lowering: Lowering, node: "Node") -> Expr:
    left, right = lowering.get(node, 0), lowering.get(node, -1)
    return lowering.pair(left, right, node) if text_of(pick(node, 1)) == "to" else OPAQUE


def _property(lowering: Lowering, node: "Node") -> Expr:
    annotations, declared = lowering.annotations(node), pick(node, "@variable_declaration")
    getter = pick(pick(node, "@getter"), "@function_body")
    value = lowering.maybe(after(node, "=") or pick(node, "@property_delegate") or getter)
    written = lowering.type(pick(declared, _TYPES))
    lowering.declare(text_of(pick(declared, 0)), node, value, written, annotations)
    return OPAQUE


def _parameter(lowering: Lowering, node: "Node") -> None:
    if node.type in ("parameter", "class_parameter", "variable_declaration"):
        default = lowering.maybe(after(node, "="))
        lowering.parameter(text_of(pick(node, "@identifier")), node, default, pick(node, _TYPES))
    elif (value := lowering.lower(node)) and node.type != "parameter_modifiers":
        for before in lowering.scope.parameters[-1:]:
            before.value = value


def _function(lowering: Lowering, node: "Node") -> Expr:
    scope = _plain_function(lowering, node)
    label = pick(node, "name") or node
    for each in children(node):
        if each.type in ("user_type", "nullable_type", "function_type"):
            if each.start_byte < label.start_byte:
                scope.extends = lowering.type(each)
            else:
                scope.result_type = lowering.type(each)
    return scope


def _lambda(lowering: Lowering, node: "Node") -> Expr:
    with lowering.inside(Kind.FUNCTION, "", node) as scope:
        listed = pick(node, "@lambda_parameters")
        for each in children(listed):
            _parameter(lowering, each)
        if not listed:
            lowering.parameter("it", node).start = node.start_byte
        scope.returns += [lowering.lower(each) for each in children(node) if each != listed][-1:]
    return scope


def _header(lowering: Lowering, node: "Node") -> None:
    with lowering.inside(Kind.FUNCTION, lowering.scope.name, node) as constructor:
        for each in children(pick(pick(node, "@primary_constructor"), "@class_parameters")):
            _parameter(lowering, each)
            lowering.promote(constructor.parameters[-1])
        for base in children(pick(node, "@delegation_specifiers")):
            if given := pick(pick(base, "@constructor_invocation"), "@value_arguments"):
                lowering.call(This(constructor, is_super=True), base, children(given))
    lowering.define(constructor, node, [])


def _loop(lowering: Lowering, node: "Node") -> Expr:
    items = after(node, "in") or node
    label = text_of(pick(pick(node, "@variable_declaration"), 0))
    lowering.declare(label, items, Element(lowering.lower(after(node, "in"))))
    return lowering.get(node, -1)


def _annotation(lowering: Lowering, node: "Node") -> Expr:
    invocation = pick(node, "@constructor_invocation") or node
    return forms.construction("@user_type", "@value_arguments")(lowering, invocation)


def _enum_entry(lowering: Lowering, node: "Node") -> Expr:
    label, arguments = pick(node, "@identifier"), pick(node, "@value_arguments")
    return forms.enum_entry(lowering, node, label, arguments)


_plain_function = forms.function(
    _parameter, "@function_value_parameters", None, "@function_body", "@constructor_delegation_call"
)
_class = forms.definition(
    "@delegation_specifiers", header=_header, body="@class_body|@enum_class_body"
)

DIALECT = Dialect(
    forms.table(
        identifier=_name,
        this_expression__super_expression=forms.this,
        string_literal__multiline_string_literal=_string,
        number_literal=forms.literal,
        navigation_expression=forms.member(0, -1),
        index_expression=forms.index(0, 1),
        call_expression=_call,
        value_argument=forms.pair(0, -1),
        infix_expression=_infix,
        collection_literal=forms.collection,
        binary_expression=_binary,
        if_expression=forms.conditional("condition"),
        when_expression=forms.conditional("@when_subject"),
        as_expression=forms.cast(0, -1),
        assignment=forms.assignment,
        property_declaration=_property,
        for_statement=_loop,
        return_expression=forms.returned,
        annotation=forms.annotation(_annotation),
        function_declaration__anonymous_function=_function,
        lambda_literal=_lambda,
        class_declaration__object_declaration=_class,
        enum_entry=_enum_entry,
        package_header=forms.skip,
    )
    | {"import": forms.skip},
    returns_last=True,
)
