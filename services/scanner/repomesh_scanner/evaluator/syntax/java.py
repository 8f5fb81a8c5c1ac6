"""Java's syntax."""

from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import OPAQUE, Expr, Kind, Literal
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


def _declaration(lowering: Lowering, node: "Node") -> Expr:
    annotations, written = lowering.annotations(node), lowering.type(pick(node, "type"))
    for each in node.children_by_field_name("declarator"):
        value = lowering.maybe(pick(each, "value"))
        lowering.declare(text_of(pick(each, "name")), each, value, written, annotations)
    return OPAQUE


def _parameter(lowering: Lowering, node: "Node") -> None:
    if rest := pick(node, "@variable_declarator"):
        lowering.parameter(text_of(rest), node).takes_rest = True
    else:
        forms.plain_parameter(lowering, node)


def _record_header(lowering: Lowering, node: "Node") -> None:
    with lowering.inside(Kind.FUNCTION, lowering.scope.name, node) as constructor:
        for each in children(pick(node, "parameters")):
            _parameter(lowering, each)
            lowering.promote(constructor.parameters[-1])
    lowering.define(constructor, node, [])


def _enum_constant(lowering: Lowering, node: "Node") -> Expr:
    return forms.enum_entry(lowering, node, pick(node, "name"), pick(node, "arguments"))


def _creation(lowering: Lowering, node: "Node") -> Expr:
    made = _construction(lowering, node)
    if body := pick(node, "@class_body"):
        with lowering.inside(Kind.CLASS, "", body) as scope:
            scope.bases = forms.types_in(lowering, node)[:1]
            lowering.lower(body)
    return made


_construction = forms.construction("type", "arguments")
_function = forms.function(_parameter, result="type")
_class = forms.definition("superclass", "interfaces", "@extends_interfaces")

DIALECT = Dialect(
    forms.table(
        identifier=forms.name,
        this__super=forms.this,
        string_literal=forms.string,
        character_literal=lambda _, node: Literal(text_of(node)[1:-1]),
        decimal_integer_literal=forms.literal,
        null_literal=forms.null,
        class_literal=lambda lowering, node: lowering.type(pick(node, 0)) or OPAQUE,
        field_access=forms.member("object", "field"),
        method_reference=forms.member(0, -1),
        array_access=forms.index("array", "index"),
        method_invocation=forms.method_call("object", "name"),
        object_creation_expression=_creation,
        explicit_constructor_invocation=forms.call("constructor"),
        element_value_pair=forms.pair("key", "value"),
        array_initializer__element_value_array_initializer=forms.collection,
        binary_expression=forms.binary(),
        ternary_expression=forms.conditional("condition"),
        switch_block=lambda lowering, node: lowering.either(children(node)),
        cast_expression=forms.cast("value", "type"),
        assignment_expression=forms.assignment,
        field_declaration__local_variable_declaration__constant_declaration=_declaration,
        resource=forms.variable("name", "value"),
        enhanced_for_statement=forms.loop("name", "value", "type"),
        return_statement=forms.returned,
        annotation__marker_annotation=forms.annotation(forms.construction("name", "arguments")),
        method_declaration__constructor_declaration__lambda_expression=_function,
        class_declaration__interface_declaration__enum_declaration=_class,
        record_declaration=forms.definition("interfaces", header=_record_header),
        enum_constant=_enum_constant,
        import_declaration__package_declaration=forms.skip,
    )
)
