"""Ruby's syntax."""

from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    Call,
    Either,
    Expr,
    Kind,
    Literal,
    Member,
    Scope,
    This,
)
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, pick

if TYPE_CHECKING:
    from tree_sitter import Node


def _field(lowering: Lowering, node: "Node") -> Expr:
    return Member(This(lowering.scope), text_of(node).lstrip("@"), lowering.scope)


def _call(lowering: Lowering, node: "Node") -> Expr:
    if text_of(pick(node, "method")) == "super":
        return forms.call("method")(lowering, node)
    call = _method_call(lowering, node)
    if isinstance(call, Call):
        lowering.give(call, filter(None, [pick(node, "block")]))
        if call.name in ("include", "extend") and lowering.scope.kind is Kind.CLASS:
            lowering.scope.bases += forms.types_in(lowering, pick(node, "arguments"))
        elif call.name in ("option", "param") and lowering.scope.kind is Kind.CLASS:
            _initialised(lowering, call, node)
    return call


def _initialised(lowering: Lowering, call: Call, node: "Node") -> None:
    """dry-initializer's `option :url, default: proc { ... }` declares a field."""
    name, default = next(iter(call.arguments), None), call.named.get("default")
    block = default.arguments[-1] if isinstance(default, Call) and default.arguments else default
    # The body of `-> { ... }` is a block of its own.
    while isinstance(block, Scope) and block.returns and isinstance(block.returns[-1], Scope):
        block = block.returns[-1]
    if isinstance(name, Literal) and isinstance(block, Scope):
        lowering.declare(name.text, node, Either(block.returns))


def _method(lowering: Lowering, node: "Node") -> Expr:
    scope = _function(lowering, node)
    scope.is_getter = not scope.parameters
    return scope


_method_call = forms.method_call("receiver", "method")
_function = forms.function(forms.plain_parameter)

DIALECT = Dialect(
    forms.table(
        identifier__constant__global_variable=forms.name,
        instance_variable__class_variable=_field,
        self__super=forms.this,
        scope_resolution=forms.type_name,
        string__bare_string__bare_symbol__delimited_symbol__chained_string=forms.string,
        integer__simple_symbol__hash_key_symbol=forms.literal,
        nil=forms.null,
        element_reference=forms.index("object", 1),
        call=_call,
        pair=forms.pair("key", "value", bare_keys=False),
        splat_argument__hash_splat_argument=forms.spread,
        array__hash__string_array__symbol_array=forms.collection,
        binary=forms.binary(),
        conditional__if__unless__elsif=forms.conditional("condition"),
        if_modifier__unless_modifier=forms.conditional("condition"),
        case=forms.conditional("value"),
        assignment__operator_assignment=forms.assignment,
        method__singleton_method=_method,
        block__do_block__lambda=_function,
        class__module=forms.definition("superclass"),
    )
    | {"return": forms.returned},
    assignments_declare=True,
    returns_last=True,
    constructors=("initialize",),
)
