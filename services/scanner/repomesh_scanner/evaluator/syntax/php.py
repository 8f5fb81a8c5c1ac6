"""PHP's syntax."""

from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import OPAQUE, Either, Expr, Literal, This
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, after, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


def _variable(lowering: Lowering, node: "Node") -> Expr:
    return This(lowering.scope) if text_of(node) == "$this" else forms.name(lowering, node)


def _property(lowering: Lowering, node: "Node") -> Expr:
    annotations, written = lowering.annotations(node), lowering.type(pick(node, "type"))
    for each in children(node):
        if each.type in ("property_element", "const_element"):
            value = lowering.maybe(after(each, "="))
            lowering.declare(text_of(pick(each, 0)).lstrip("$"), each, value, written, annotations)
    return OPAQUE


def _conditional(lowering: Lowering, node: "Node") -> Expr:
    if pick(node, "body"):
        return forms.conditional("condition")(lowering, node)
    return Either([lowering.get(node, 0), lowering.get(node, -1)], is_fallback=True)


def _traits(lowering: Lowering, node: "Node") -> Expr:
    lowering.scope.bases += forms.types_in(lowering, node)
    return OPAQUE


def _enum_case(lowering: Lowering, node: "Node") -> Expr:
    label = text_of(pick(node, "name"))
    lowering.declare(label, node, lowering.maybe(pick(node, "value")) or Literal(label))
    return OPAQUE


_function = forms.function(forms.plain_parameter)
_class = forms.definition("@base_clause", "@class_interface_clause")

DIALECT = Dialect(
    forms.table(
        name=forms.name,
        variable_name=_variable,
        qualified_name=forms.type_name,
        relative_scope=forms.this,
        string__encapsed_string=forms.string,
        integer=forms.literal,
        null=forms.null,
        member_access_expression__nullsafe_member_access_expression=forms.member("object", "name"),
        class_constant_access_expression__scoped_property_access_expression=forms.member(0, -1),
        subscript_expression=forms.index(0, 1),
        function_call_expression=forms.call("function"),
        member_call_expression__nullsafe_member_call_expression=forms.method_call("object", "name"),
        scoped_call_expression=forms.method_call("scope", "name"),
        object_creation_expression=forms.construction(0, "@arguments"),
        argument=forms.pair("name", -1),
        array_element_initializer=forms.pair(0, -1, bare_keys=False),
        variadic_unpacking=forms.spread,
        array_creation_expression=forms.collection,
        binary_expression=forms.binary("."),
        conditional_expression=_conditional,
        assignment_expression__augmented_assignment_expression=forms.assignment,
        property_declaration__const_declaration=_property,
        foreach_statement=forms.loop(1, 0),
        return_statement=forms.returned,
        attribute=forms.annotation(forms.construction(0, "parameters")),
        function_definition__method_declaration__anonymous_function__arrow_function=_function,
        class_declaration__interface_declaration__trait_declaration__enum_declaration=_class,
        enum_case=_enum_case,
        use_declaration=_traits,
        namespace_use_declaration=forms.skip,
    ),
    assignments_declare=True,
    constructors=("__construct",),
)
