"""The root fields that a GraphQL document selects or declares."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from repomesh_scanner.formats import Malformed, too_deep

if TYPE_CHECKING:
    from graphql import DocumentNode, FragmentDefinitionNode, NameNode, SelectionSetNode

_USUAL_ROOTS = {"Query": "query", "Mutation": "mutation", "Subscription": "subscription"}


class RootField(Struct, frozen=True):
    # `query`, `mutation` or `subscription`.
    operation: str
    name: str
    line: int


class Document(Struct, frozen=True, omit_defaults=True):
    selected: tuple[RootField, ...] = ()
    declared: tuple[RootField, ...] = ()


def parse_graphql(source: str) -> Document:
    import graphql

    # The grammar has no empty document, but a file of comments is not a broken one.
    if all(line.lstrip()[:1] in ("", "#") for line in source.splitlines()):
        return Document()
    try:
        document = graphql.parse(source)
        return Document(tuple(_selected(document)), tuple(_declared(document)))
    except graphql.GraphQLError as error:
        line = error.locations[0].line if error.locations else None
        raise Malformed("invalid GraphQL", line) from None
    except RecursionError:
        raise too_deep() from None


def _selected(document: "DocumentNode") -> Iterator[RootField]:
    from graphql import FragmentDefinitionNode, OperationDefinitionNode

    definitions = document.definitions
    fragments = {d.name.value: d for d in definitions if isinstance(d, FragmentDefinitionNode)}
    for definition in definitions:
        if isinstance(definition, OperationDefinitionNode):
            for name in _names(definition.selection_set, fragments, set()):
                if not name.value.startswith("__"):
                    yield _field(definition.operation.value, name)


def _names(
    selections: "SelectionSetNode",
    fragments: Mapping[str, "FragmentDefinitionNode"],
    followed: set[str],
) -> Iterator["NameNode"]:
    from graphql import FieldNode, FragmentSpreadNode, InlineFragmentNode

    for selection in selections.selections:
        match selection:
            # Apollo Client answers a field marked `@client` from its own cache.
            case FieldNode() if all(d.name.value != "client" for d in selection.directives or ()):
                yield selection.name
            case InlineFragmentNode():
                yield from _names(selection.selection_set, fragments, followed)
            case FragmentSpreadNode(name=name) if name.value in fragments.keys() - followed:
                followed.add(name.value)
                yield from _names(fragments[name.value].selection_set, fragments, followed)


def _declared(document: "DocumentNode") -> Iterator[RootField]:
    import graphql

    roots = dict(_USUAL_ROOTS)
    for definition in document.definitions:
        if isinstance(definition, graphql.SchemaDefinitionNode | graphql.SchemaExtensionNode):
            for root in definition.operation_types or ():
                roots[root.type.name.value] = root.operation.value
    for definition in document.definitions:
        if isinstance(
            definition, graphql.ObjectTypeDefinitionNode | graphql.ObjectTypeExtensionNode
        ) and (operation := roots.get(definition.name.value)):
            yield from (_field(operation, field.name) for field in definition.fields or ())


def _field(operation: str, name: "NameNode") -> RootField:
    return RootField(operation, name.value, name.loc.start_token.line if name.loc else 1)
