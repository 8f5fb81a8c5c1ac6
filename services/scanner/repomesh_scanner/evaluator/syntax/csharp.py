"""The syntax of C#."""

import re
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    OPAQUE,
    Call,
    Collection,
    Either,
    Expr,
    Kind,
    Literal,
    Output,
    Pair,
    This,
    TypeName,
)
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, after, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


def _generic(lowering: Lowering, node: "Node | None") -> tuple[str, list[TypeName]]:
    if node and node.type == "generic_name":
        return text_of(pick(node, 0)), forms.types_in(lowering, pick(node, 1))
    return text_of(node), []


def _access(lowering: Lowering, node: "Node") -> Expr:
    label = pick(node, "name") or node
    target = lowering.maybe(pick(node, "expression")) or lowering.subject
    return lowering.member(target, _generic(lowering, label)[0], label)


def _conditional_access(lowering: Lowering, node: "Node") -> Expr:
    lowering.subject = lowering.get(node, 0)
    return lowering.get(node, -1)


def _invocation(lowering: Lowering, node: "Node") -> Expr:
    callee, given = pick(node, "function"), pick(node, "arguments")
    if callee and callee.type == "identifier" and text_of(callee) == "nameof":
        return Literal(text_of(given).strip("()").rpartition(".")[2])
    arguments = children(given)
    call = lowering.call(lowering.lower(callee), given or node, arguments)
    inner = pick(callee, -1) if callee and callee.type.startswith("conditional") else callee
    call.types = _generic(lowering, pick(inner, "name") or inner)[1]
    for position, argument in enumerate(arguments):
        if (declared := pick(argument, -1)) and declared.type == "declaration_expression":
            lowering.declare(text_of(pick(declared, "name")), node, Output(call, position))
    return call


def _initializer(lowering: Lowering, node: "Node") -> Expr:
    return Collection([_entry(lowering, each) for each in children(node)])


def _entry(lowering: Lowering, node: "Node") -> Expr:
    if node.type == "assignment_expression":
        return forms.pair("left", "right")(lowering, node)
    if node.type == "initializer_expression" and len(children(node)) == 2:
        return lowering.pair(lowering.get(node, 0), lowering.get(node, 1), node)
    return lowering.lower(node)


def _anonymous(lowering: Lowering, node: "Node") -> Expr:
    """`new { Name = value, order.Id }`, whose members have no nodes of their own."""
    entries: list[Expr] = []
    for each in children(node):
        before, following = each.prev_sibling, each.next_sibling
        if not (following and following.type == "="):
            label = each.prev_named_sibling if before and before.type == "=" else each
            key = Literal(text_of(label).rpartition(".")[2])
            entries.append(lowering.pair(key, lowering.lower(each), each))
    return Collection(entries)


def _creation(lowering: Lowering, node: "Node") -> Expr:
    call = _construction(lowering, node)
    entries = [_entry(lowering, each) for each in children(pick(node, "@initializer_expression"))]
    if not isinstance(call, Call) or (entries and re.search("List|Dictionary|Set", call.name)):
        return Collection(entries)
    for entry in entries:
        if isinstance(entry, Pair) and isinstance(entry.key, Literal):
            call.named[entry.key.text] = entry.value
    return call


def _declaration(lowering: Lowering, node: "Node") -> Expr:
    annotations = lowering.annotations(node)
    listed = pick(node, "@variable_declaration") or node
    kind = pick(listed, "type")
    written = lowering.type(kind) if text_of(kind) != "var" else None
    for each in children(listed):
        if each.type == "variable_declarator":
            value = _typed(lowering, lowering.maybe(after(each, "=")), written)
            lowering.declare(text_of(pick(each, 0)), each, value, written, annotations)
    return OPAQUE


def _typed(lowering: Lowering, value: Expr | None, written: TypeName | None) -> Expr | None:
    """Give `new(...)` the type that it is assigned to."""
    if isinstance(value, Call) and value.callee is OPAQUE and written:
        value.callee = written
        lowering.module.calls.setdefault(written.short_name, []).append(value)
    return value


def _property(lowering: Lowering, node: "Node") -> Expr:
    annotations, written = lowering.annotations(node), lowering.type(pick(node, "type"))
    value = _typed(lowering, lowering.maybe(pick(node, "value")), written)
    for accessor in children(pick(node, "accessors")):
        if body := pick(accessor, "body"):
            with lowering.inside(Kind.FUNCTION, "", accessor) as scope:
                last = lowering.lower(body)
            if pick(accessor, "@get"):
                value = Either([*scope.returns, last])
    lowering.declare(text_of(pick(node, "name")), node, value, written, annotations)
    return OPAQUE


def _parameter(lowering: Lowering, node: "Node") -> None:
    if node.type in ("parameter", "implicit_parameter", "identifier"):
        label, default = text_of(pick(node, "name") or node), lowering.maybe(after(node, "="))
        binding = lowering.parameter(label, node, default, pick(node, "type"))
        # The grammar gives a `params` parameter no node of its own.
        binding.takes_rest = node.type == "identifier"
        lowering.scope.is_extension |= text_of(pick(node, "@modifier")) == "this"


def _base_call(lowering: Lowering, node: "Node") -> Expr:
    callee = This(lowering.scope, is_super=pick(node, "@this") is None)
    return lowering.call(callee, node, children(pick(node, "@argument_list")))


def _header(lowering: Lowering, node: "Node") -> None:
    if listed := pick(node, "@parameter_list"):
        with lowering.inside(Kind.FUNCTION, lowering.scope.name, node) as constructor:
            for each in children(listed):
                _parameter(lowering, each)
            for parameter in constructor.parameters:
                lowering.promote(parameter)
            if bases := pick(node, "@base_list"):
                _base_call(lowering, pick(bases, "@primary_constructor_base_type") or bases)
        lowering.define(constructor, node, [])


_construction = forms.construction("type", "@argument_list")
_function = forms.function(_parameter, result="returns|type", delegation="@constructor_initializer")
_class = forms.definition("@base_list", header=_header)

DIALECT = Dialect(
    forms.table(
        identifier__predefined_type=forms.name,
        generic_name=forms.type_name,
        typeof_expression=lambda lowering, node: lowering.type(pick(node, "type")) or OPAQUE,
        this__base=forms.this,
        string_literal__raw_string_literal__interpolated_string_expression=forms.string,
        verbatim_string_literal=lambda _, node: Literal(text_of(node)[2:-1]),
        character_literal=lambda _, node: Literal(text_of(node)[1:-1]),
        integer_literal__real_literal=forms.literal,
        null_literal__throw_expression=forms.null,
        member_access_expression__member_binding_expression=_access,
        conditional_access_expression=_conditional_access,
        element_access_expression=forms.index("expression", "subscript"),
        element_binding_expression=lambda low, node: low.index(low.subject, low.get(node, 0), node),
        invocation_expression=_invocation,
        object_creation_expression__implicit_object_creation_expression=_creation,
        anonymous_object_creation_expression=_anonymous,
        constructor_initializer=_base_call,
        argument__attribute_argument=forms.pair("name", -1),
        initializer_expression=_initializer,
        collection_expression=forms.collection,
        binary_expression=forms.binary(),
        conditional_expression=forms.conditional("condition"),
        switch_expression=forms.conditional(0),
        cast_expression=forms.cast("value", "type"),
        as_expression=forms.cast(0, -1),
        assignment_expression=forms.assignment,
        field_declaration__variable_declaration=_declaration,
        property_declaration=_property,
        foreach_statement=forms.loop("left", "right"),
        return_statement=forms.returned,
        attribute=forms.annotation(forms.construction("name", "@attribute_argument_list")),
        method_declaration__constructor_declaration=_function,
        local_function_statement__lambda_expression=_function,
        class_declaration__interface_declaration__struct_declaration=_class,
        record_declaration__enum_declaration=_class,
        enum_member_declaration=lambda low, node: forms.enum_entry(low, node, pick(node, 0), None),
        using_directive=forms.skip,
    )
)
