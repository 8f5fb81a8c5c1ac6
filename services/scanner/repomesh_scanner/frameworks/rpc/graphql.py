"""GraphQL in source code: documents in strings, and the resolvers of code-first servers."""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.text import Text, literal, text
from repomesh_scanner.evaluator.expressions import (
    CONSTRUCTOR,
    Binding,
    Call,
    Expr,
    Kind,
    Literal,
    Module,
    Scope,
    Template,
)
from repomesh_scanner.evaluator.values import Class, Place, String, Value
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.graphql import parse_graphql
from repomesh_scanner.frameworks.rules import (
    Finding,
    Found,
    annotations,
    calls,
    definitions,
    files_with,
    rule,
    symbol_at,
)
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    SUBJECT,
    SUBJECT_NAME,
    Match,
    arg,
    args,
)
from repomesh_scanner.readers.schemas.graphql import serves_graphql
from repomesh_scanner.regexes import regex

_ROOT = r"(Query|Mutation|Subscription)"
_DOCUMENT = regex(
    r"(?m)^[ \t]*+(?:(?:query|mutation|subscription)\b[^{]{0,2000}+\{|(?:extend\s++)?type\s++"
    + _ROOT
    + ")"
)
_TAKES_A_DOCUMENT = ("gql", "graphql", "query")


def _strings(module: Module) -> Iterator[tuple[str, Expr | None, Scope, int]]:
    """Each expression that may be a document, with the name that it is given to."""
    for call in (each for listed in module.calls.values() for each in listed):
        yield from ((call.name, each, call.scope, call.line) for each in call.arguments)
        yield from ((name, each, call.scope, call.line) for name, each in call.named.items())
    for key, pairs in module.maps.items():
        yield from ((key, pair.value, scope, line) for pair, scope, line in pairs)
    for scope in module.scopes:
        bindings = (each for listed in scope.bindings.values() for each in listed)
        yield from ((each.name, each.value, each.scope, each.line) for each in bindings)


def _source(expr: Expr | None) -> str:
    """A template puts in fragments, which stand alone, and values, which any name can stand for."""
    parts = (
        expr.parts if isinstance(expr, Template) else [expr] if isinstance(expr, Literal) else []
    )
    source = ""
    for part in parts:
        is_inside = source.count("{") > source.count("}")
        source += part.text if isinstance(part, Literal) else "__x" if is_inside else ""
    return source


def _documents(found: Found) -> Iterator[Finding]:
    match, module = found.match, found.match.scope.module
    for name, expr, scope, start in _strings(module):
        source = _source(expr)
        is_bare = name.lower() in _TAKES_A_DOCUMENT and source.lstrip().startswith("{")
        if name == "css" or not (is_bare or _DOCUMENT.search(source)):
            continue
        try:
            document = parse_graphql(source)
        except Malformed:
            continue
        symbol = symbol_at(match, scope, start)
        for field in document.selected:
            yield service_facts.graphql_call(field.operation, field.name, None, start, symbol)
        if document.declared and serves_graphql(match.evaluator.tree, module.path):
            for field in document.declared:
                yield service_facts.graphql_field(field.operation, field.name, start)


def _resolves(found: Found) -> Iterator[Finding]:
    """Fields: `field` and `root`."""
    field, root = found.literal("field"), found.literal("root")
    if field and root:
        yield service_facts.graphql_field(root, field, found.line, found.symbol)


def _camel_case(name: Text) -> Text:
    return text(re.sub(r"(?<=[^_])_(\w)", lambda found: found[1].upper(), literal(name) or ""))


def _dotnet_name(name: Text) -> Text:
    bare = re.sub(r"\AGet(?=[A-Z])|Async\Z", "", literal(name) or "")
    return text(bare[:1].lower() + bare[1:])


def _members(_: Match, owner: Value) -> list[Value]:
    """The names of a class's members that are fields, each placed where it is defined."""
    if not isinstance(owner, Class):
        return []
    found: list[Value] = []
    for name, (binding, *_others) in owner.scope.bindings.items():
        if _is_field(binding) and not name.startswith("_"):
            home = binding.value if isinstance(binding.value, Scope) else None
            place = Place(home, home.line) if home else Place(owner.scope, binding.line)
            found.append(String(text(name), place=place))
    return found


def _is_field(member: Binding) -> bool:
    value, is_python = member.value, member.scope.module.family == "python"
    if not isinstance(value, Scope) or value.kind is not Kind.FUNCTION:
        return is_python and isinstance(value, Call)
    if is_python:
        return any(each.name in ("field", "mutation", "subscription") for each in value.annotations)
    return member.name not in (member.scope.name, CONSTRUCTOR)


_IN_NAME = NAME.matching(f"(?i){_ROOT}")
_OF_CLASS = NAME.matching(f"{_ROOT[:-1]}|Querie(?=s))").changed(
    lambda name: text((literal(name) or "").replace("Querie", "Query"))
)
_ROOT_CLASSES = "*Query *Queries *Mutation *Mutations *Subscription"
_ROOT_OF_OWNER = OWNER.type_name.matching(rf"{_ROOT}(?:Type|Root)?\Z")
_MEMBERS = SUBJECT.then(_members)
_NODE_SERVERS = r"@nestjs/graphql|type-graphql"
_FIELDS = arg(0).option("fields").result.member("keys").each

RULES = (
    rule(
        "python javascript go jvm csharp rust ruby php",
        files_with(
            "gql graphql GraphQL Graphql GraphQLClient GraphQLRequest GRAPHQL_URL typeDefs "
            "type_defs mutation"
        ),
        _documents,
    ),
    rule(
        "javascript",
        annotations("Query Mutation Subscription", rf"^({_NODE_SERVERS})", needs=_NODE_SERVERS),
        _resolves,
        field=args().option("name") | arg(0).not_objects | SUBJECT_NAME,
        root=NAME,
    ),
    rule(
        "javascript",
        calls("GraphQLObjectType", needs="graphql"),
        _resolves,
        field=_FIELDS,
        root=arg(0).option("name").matching(_ROOT),
    ),
    rule(
        "javascript",
        calls("queryField mutationField subscriptionField", needs="nexus|@pothos"),
        _resolves,
        field=arg(0).not_objects,
        root=_IN_NAME,
    ),
    rule(
        "python",
        definitions(_ROOT_CLASSES, needs="strawberry|graphene"),
        _resolves,
        when=SUBJECT.annotation("type") | SUBJECT.of(r"graphene.*\.ObjectType\Z"),
        field=_MEMBERS.changed(_camel_case),
        root=_OF_CLASS,
    ),
    rule(
        "jvm",
        annotations(
            "QueryMapping MutationMapping SubscriptionMapping DgsQuery DgsMutation DgsSubscription"
        ),
        _resolves,
        field=arg(0, "name", "value", "field") | SUBJECT_NAME,
        root=_IN_NAME,
    ),
    rule(
        "jvm",
        annotations("SchemaMapping DgsData"),
        _resolves,
        field=arg("field", "value") | SUBJECT_NAME,
        root=arg("typeName", "parentType").matching(rf"\A{_ROOT}\Z"),
    ),
    rule(
        "jvm",
        annotations(
            "Query Mutation", r"microprofile\.graphql", needs=r"org\.eclipse\.microprofile\.graphql"
        ),
        _resolves,
        when=OWNER.annotation("GraphQLApi"),
        field=arg(0, "value")
        | SUBJECT_NAME.changed(
            lambda name: _dotnet_name(text((literal(name) or "").removeprefix("get")))
        ),
        root=NAME,
    ),
    rule(
        "csharp",
        definitions("Query *Queries Mutation *Mutations Subscription", needs="HotChocolate"),
        _resolves,
        field=_MEMBERS.changed(_dotnet_name),
        root=_OF_CLASS,
    ),
    rule(
        "ruby",
        calls("field", needs="graphql"),
        _resolves,
        field=arg(0).changed(_camel_case),
        root=_ROOT_OF_OWNER,
    ),
)
