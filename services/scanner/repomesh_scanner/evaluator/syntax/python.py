"""Python's syntax."""

from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import OPAQUE, Call, Collection, Expr, Kind, This
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node

_DEFERRING = ("add_task", "to_thread", "submit", "partial", "start_background_task")


def _name(lowering: Lowering, node: "Node") -> Expr:
    text = text_of(node)
    if text in ("self", "cls") and lowering.scope.enclosing_class:
        return This(lowering.scope)
    return lowering.name(text, node)


def _call(lowering: Lowering, node: "Node") -> Expr:
    if text_of(pick(node, "function")) == "super":
        return This(lowering.scope, is_super=True)
    call = _plain_call(lowering, node)
    if isinstance(call, Call):
        _note_deferred(lowering, call, node)
    return call


def _note_deferred(lowering: Lowering, call: Call, node: "Node") -> None:
    """A function that is handed to a thread or a pool with its arguments is called with them."""
    listed = call.named.get("args")
    if "target" in call.named and isinstance(listed, Collection):
        function, *arguments = call.named["target"], *listed.items
    elif call.name in _DEFERRING and len(call.arguments) > 1:
        function, *arguments = call.arguments
    elif call.name == "run_in_executor" and len(call.arguments) > 2:
        _, function, *arguments = call.arguments
    else:
        return
    lowering.call(function, node).arguments = arguments


def _parameter(lowering: Lowering, node: "Node") -> None:
    label = text_of(pick(node, "name") or (pick(node, 0) if pick(node, "type") else node))
    if label not in ("self", "cls", "*", "/"):
        default = lowering.maybe(pick(node, "value"))
        binding = lowering.parameter(label.lstrip("*"), node, default, pick(node, "type"))
        binding.takes_rest = label.startswith("*")


def _function(lowering: Lowering, node: "Node") -> Expr:
    scope = _plain_function(lowering, node)
    scope.is_getter = any(each.name.endswith("property") for each in scope.annotations)
    scope.has_body = not any(each.name == "abstractmethod" for each in scope.annotations)
    return scope


def _alias(lowering: Lowering, node: "Node") -> Expr:
    lowering.assign(lowering.get(node, "alias"), lowering.get(node, 0), node)
    return OPAQUE


def _global(lowering: Lowering, node: "Node") -> Expr:
    lowering.shared_names.update((lowering.scope, text_of(each)) for each in children(node))
    return OPAQUE


def _comprehension(lowering: Lowering, node: "Node") -> Expr:
    # The loops are written after the expression that uses their variables.
    with lowering.inside(Kind.FUNCTION, "", node) as scope:
        for clause in children(node)[1:]:
            lowering.lower(clause)
        for bindings in scope.bindings.values():
            bindings[0].start, bindings[0].end = node.start_byte, node.end_byte
        return Collection([lowering.get(node, 0)])


_plain_call = forms.call("function")
_plain_function = forms.function(_parameter)

DIALECT = Dialect(
    forms.table(
        identifier=_name,
        string__concatenated_string=forms.string,
        integer__true__false=forms.literal,
        none=forms.null,
        attribute=forms.member("object", "attribute"),
        subscript=forms.index("value", "subscript"),
        call=_call,
        keyword_argument=forms.pair("name", "value"),
        pair=forms.pair("key", "value", bare_keys=False),
        list_splat__dictionary_splat=forms.spread,
        list__tuple__set__dictionary__expression_list__pattern_list__tuple_pattern=forms.collection,
        list_comprehension__set_comprehension__generator_expression=_comprehension,
        binary_operator__boolean_operator__comparison_operator=forms.binary(),
        conditional_expression=forms.conditional(1),
        assignment__augmented_assignment=forms.assignment,
        named_expression=forms.variable("name", "value"),
        as_pattern=_alias,
        global_statement__nonlocal_statement=_global,
        for_statement__for_in_clause=forms.loop("left", "right"),
        return_statement=forms.returned,
        decorator=forms.annotation(forms.child(0)),
        function_definition=_function,
        class_definition=forms.definition("superclasses"),
        import_statement__import_from_statement=forms.skip,
    )
    | {"lambda": _function, "yield": forms.returned},
    assignments_declare=True,
    constructors=("__init__",),
)
