"""The syntax of JavaScript and TypeScript."""

from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    DEFAULT_EXPORT,
    OPAQUE,
    Collection,
    Either,
    Element,
    Expr,
    Literal,
    Member,
    Name,
    Pair,
)
from repomesh_scanner.evaluator.syntax import forms
from repomesh_scanner.evaluator.syntax.lowering import Dialect, Lowering, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node


def _bind(lowering: Lowering, pattern: "Node | None", value: Expr, node: "Node") -> None:
    """Declare each name of a pattern as its part of a value."""
    if pattern is None:
        return
    if pattern.type.endswith("assignment_pattern"):
        value = Either([value, lowering.get(pattern, "right")], is_fallback=True)
        _bind(lowering, pick(pattern, "left"), value, node)
    elif pattern.type in ("object_pattern", "array_pattern"):
        for position, item in enumerate(children(pattern)):
            key = text_of(pick(item, "key|left") or item).strip("\"'")
            part = lowering.member(value, key if pattern.type[0] == "o" else str(position), item)
            if item.type == "rest_pattern":
                _bind(lowering, pick(item, 0), value, node)
            else:
                _bind(lowering, pick(item, "value") or item, part, node)
    else:
        lowering.declare(text_of(pattern), node, value)


def _declarator(lowering: Lowering, node: "Node") -> Expr:
    pattern = pick(node, "name")
    if pattern and pattern.type == "identifier":
        return _variable(lowering, node)
    _bind(lowering, pattern, lowering.get(node, "value"), node)
    return OPAQUE


def _parameter(lowering: Lowering, node: "Node") -> None:
    pattern = pick(node, "pattern|left") or node
    label, default = text_of(pattern), lowering.maybe(pick(node, "value|right"))
    binding = lowering.parameter(label.lstrip("."), node, default, pick(node, "type"))
    binding.takes_rest = label.startswith("...")
    if pattern.type in ("object_pattern", "array_pattern"):
        _bind(lowering, pattern, Name(label, lowering.scope, node.end_byte), node)
    if pick(node, "@accessibility_modifier|@readonly"):
        lowering.promote(binding)


def _method(lowering: Lowering, node: "Node") -> Expr:
    scope = _function(lowering, node)
    scope.is_getter = pick(node, "@get") is not None
    if node.parent and node.parent.type == "object":
        # The method of an object is no name in the scope around it.
        if not (bindings := lowering.scope.bindings.get(scope.name, []))[:-1]:
            lowering.scope.bindings.pop(scope.name, None)
        del bindings[-1:]
        return lowering.pair(Literal(scope.name.strip("'\"")), scope, node)
    return scope


def _export(lowering: Lowering, node: "Node") -> Expr:
    value = OPAQUE
    for each in children(node):
        value = lowering.lower(each)
    if pick(node, "@default|@="):
        lowering.declare(DEFAULT_EXPORT, node, value)
    return OPAQUE


def _export_alias(lowering: Lowering, node: "Node") -> Expr:
    statement = node.parent and node.parent.parent
    if (alias := pick(node, "alias")) and not pick(statement, "source"):
        value = lowering.name(text_of(pick(node, "name")), node)
        lowering.declare(text_of(alias), node, value)
    return OPAQUE


def _enum(lowering: Lowering, node: "Node") -> Expr:
    entries: list[Expr] = []
    for entry in children(pick(node, "body")):
        key = Literal(text_of(pick(entry, "name") or entry).strip("'\""))
        entries.append(Pair(key, lowering.maybe(pick(entry, "value")) or key))
    lowering.declare(text_of(pick(node, "name")), node, Collection(entries))
    return OPAQUE


def _regex(_: Lowering, node: "Node") -> Expr:
    return Literal(text_of(pick(node, "pattern")).replace("\\/", "/"))


def _meta(lowering: Lowering, node: "Node") -> Expr:
    return lowering.name("process", node)


_variable = forms.variable("name|property", "value")
_function = forms.function(_parameter, "parameters|parameter")
_class = forms.definition("@class_heritage", "@extends_type_clause")


def _loop(lowering: Lowering, node: "Node") -> Expr:
    items = lowering.get(node, "right")
    if pick(node, "@in"):
        items = Member(items, "keys", lowering.scope)
    _bind(lowering, pick(node, "left"), Element(items), pick(node, "right") or node)
    return lowering.get(node, "body")


DIALECT = Dialect(
    forms.table(
        identifier=forms.name,
        this__super=forms.this,
        meta_property=_meta,
        string__template_string=forms.string,
        number=forms.literal,
        regex=_regex,
        null__undefined=forms.null,
        member_expression=forms.member("object", "property"),
        subscript_expression=forms.index("object", "index"),
        call_expression=forms.call("function"),
        new_expression=forms.call("constructor"),
        pair=forms.pair("key", "value"),
        shorthand_property_identifier=forms.shorthand,
        spread_element=forms.spread,
        object__array=forms.collection,
        binary_expression=forms.binary(),
        ternary_expression=forms.conditional("condition"),
        as_expression__satisfies_expression=forms.cast(0, 1),
        assignment_expression__augmented_assignment_expression=forms.assignment,
        variable_declarator=_declarator,
        public_field_definition__field_definition__property_signature=_variable,
        for_in_statement=_loop,
        return_statement=forms.returned,
        decorator=forms.annotation(forms.child(0)),
        function_declaration__function_expression__arrow_function=_function,
        generator_function_declaration__method_signature__abstract_method_signature=_function,
        method_definition=_method,
        class__class_declaration__abstract_class_declaration__interface_declaration=_class,
        enum_declaration=_enum,
        export_statement=_export,
        export_specifier=_export_alias,
        import_statement__type_alias_declaration__type_annotation=forms.skip,
    )
    | {"import": lambda lowering, node: lowering.name("require", node)},
    constructors=("constructor",),
)
