"""Rust's syntax."""

import re
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    NULL,
    OPAQUE,
    Call,
    Collection,
    Either,
    Expr,
    Kind,
    name_of,
)
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


# The macros whose tokens are expressions that bear on a value.
_MACROS = frozenset({"format", "concat", "env", "option_env", "vec", "routes", "include_proto"})


def _reparsed(lowering: Lowering, label: str, tokens: "Node | None", node: "Node") -> Expr:
    """A macro or attribute as a call. The grammar leaves its arguments as bare tokens."""
    call = lowering.call(lowering.name(label, node), node)
    if tokens and not lowering.pinned:
        source = f"const _: () = [{text_of(tokens)[1:-1]}];".encode()
        listed = pick(pick(lowering.language.parse(source).root_node, 0), "value")
        lowering.pinned = node
        for each in children(listed):
            if each.type == "assignment_expression":
                call.named[text_of(pick(each, "left"))] = lowering.get(each, "right")
            else:
                lowering.give(call, [each])
        lowering.pinned = None
    return call


def _macro(lowering: Lowering, node: "Node") -> Expr:
    label, tokens = text_of(pick(node, "macro")).rpartition(":")[2], pick(node, "@token_tree")
    if label not in _MACROS:
        return NULL if label in ("panic", "unreachable", "todo") else OPAQUE
    call = _reparsed(lowering, f"{label}!", tokens, node)
    if isinstance(call, Call) and label == "format":
        for captured in re.findall(r"{([A-Za-z_]\w*)[:}]", text_of(pick(tokens, 0))):
            call.named.setdefault(captured, lowering.name(captured, node))
    return Collection(call.arguments) if isinstance(call, Call) and label == "vec" else call


def _attribute(lowering: Lowering, node: "Node") -> Expr:
    label = text_of(pick(node, 0)).rpartition(":")[2]
    return _reparsed(lowering, label, pick(node, "arguments"), node)


def _path(lowering: Lowering, node: "Node") -> Expr:
    start = pick(node, "path")
    # The start of a path is a crate, a module or a type, and never a variable.
    owner = (
        forms.type_name(lowering, start)
        if start and start.type == "identifier"
        else lowering.lower(start)
    )
    return lowering.member(owner, text_of(pick(node, "name")), node)


def _call(lowering: Lowering, node: "Node") -> Expr:
    call = _plain_call(lowering, node)
    if isinstance(call, Call):
        call.types = forms.types_in(lowering, pick(pick(node, "function"), "type_arguments"))
    return call


def _let(lowering: Lowering, node: "Node") -> Expr:
    pattern = pick(node, "pattern")
    if pattern and pattern.type == "tuple_struct_pattern":
        pattern = pick(pattern, -1)
    value, written = lowering.maybe(pick(node, "value")), lowering.type(pick(node, "type"))
    lowering.declare(text_of(pattern), node, value, written)
    return OPAQUE


def _match(lowering: Lowering, node: "Node") -> Expr:
    subject, options = lowering.get(node, "value"), []
    for arm in children(pick(node, "body")):
        pattern = pick(arm, "pattern")
        if pattern and (inner := re.fullmatch(r"(?:Ok|Some)\((\w+)\)", text_of(pattern))):
            lowering.declare(inner[1], pattern, subject).end = arm.end_byte
        options.append(lowering.get(arm, "value"))
    return Either(options)


def _parameter(lowering: Lowering, node: "Node") -> None:
    # `State(client): State<Client>` binds the inner name to the inner type.
    if inner := pick(node, "@tuple_struct_pattern"):
        lowering.parameter(text_of(pick(inner, -1)), node, None, pick(node, "type"))
    elif node.type not in ("self_parameter", "attribute_item"):
        forms.plain_parameter(lowering, node)


def _impl(lowering: Lowering, node: "Node") -> Expr:
    written, trait = lowering.type(pick(node, "type")), lowering.type(pick(node, "trait"))
    with lowering.inside(Kind.CLASS, written.short_name if written else "", node) as block:
        block.extends, block.bases = written, [trait] if trait else []
        lowering.pending = []
        lowering.get(node, "body")
    return OPAQUE


def _needs_test(condition: Expr) -> bool:
    if isinstance(condition, Call):
        return condition.name != "not" and any(map(_needs_test, condition.arguments))
    return name_of(condition) == "test"


def _module(lowering: Lowering, node: "Node") -> Expr:
    conditions = (c for each in lowering.pending if each.name == "cfg" for c in each.arguments)
    is_test = any(map(_needs_test, conditions))
    if is_test or not pick(node, "body"):
        lowering.pending = []
        return OPAQUE
    with lowering.inside(Kind.MODULE, text_of(pick(node, "name")), node):
        return lowering.get(node, "body")


_plain_call = forms.call("function")
_function = forms.function(_parameter)

DIALECT = Dialect(
    forms.table(
        identifier__crate__super=forms.name,
        self=forms.this,
        generic_type=forms.type_name,
        scoped_identifier=_path,
        string_literal__raw_string_literal=forms.string,
        integer_literal=forms.literal,
        field_expression=forms.member("value", "field"),
        index_expression=forms.index(0, 1),
        call_expression=_call,
        generic_function=forms.child("function"),
        macro_invocation=_macro,
        struct_expression=forms.construction("name", "body"),
        field_initializer=forms.pair("field", "value"),
        shorthand_field_initializer=forms.shorthand,
        base_field_initializer=forms.spread,
        array_expression__tuple_expression=forms.collection,
        binary_expression=forms.binary(),
        if_expression=forms.conditional("condition"),
        match_expression=_match,
        type_cast_expression=forms.child("value"),
        assignment_expression__compound_assignment_expr=forms.assignment,
        let_declaration__let_condition=_let,
        const_item__static_item__field_declaration=forms.variable("name", "value"),
        for_expression=forms.loop("pattern", "value"),
        return_expression=forms.returned,
        attribute=forms.annotation(_attribute),
        function_item__function_signature_item__closure_expression=_function,
        struct_item__enum_item__trait_item=forms.definition(),
        enum_variant=lambda low, node: forms.enum_entry(low, node, pick(node, "name"), None),
        impl_item=_impl,
        mod_item=_module,
        use_declaration=forms.skip,
    ),
    returns_last=True,
)
