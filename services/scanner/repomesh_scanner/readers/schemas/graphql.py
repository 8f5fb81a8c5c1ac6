"""GraphQL schemas and operations in files of their own."""

import re

from graphcore.facts import FileFacts
from graphcore.facts.service_facts import described, graphql_call, graphql_field
from graphcore.identity.keys import Ecosystem
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.graphql import Document, parse_graphql
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.packages.lookup import package_of

_SERVER_LIBRARIES = {
    Ecosystem.NPM: r"apollo-server.*|@apollo/(server|subgraph|federation)|graphql-(yoga|http|helix)"
    r"|@graphql-yoga/.*|(express|koa)-graphql|mercurius|@nestjs/graphql|@hono/graphql-server",
    Ecosystem.PYPI: r"ariadne|tartiflette.*|strawberry-graphql|graphene.*",
    Ecosystem.GO: r"github\.com/(99designs/gqlgen|graph-gophers/graphql-go)",
    Ecosystem.MAVEN: r".*:(spring-boot-starter-graphql|spring-graphql|graphql-java.*"
    r"|graphql-(dgs-)?spring-.*starter|micronaut-graphql|vertx-web-graphql)",
    Ecosystem.NUGET: r"hotchocolate\.aspnetcore|graphql\.server.*",
    Ecosystem.COMPOSER: r"nuwave/lighthouse|webonyx/graphql-php",
    Ecosystem.GEM: r"graphql",
}


def serves_graphql(tree: Tree, path: str) -> bool:
    """Clients keep copies of a schema to generate code from, so a schema alone proves nothing."""
    return any(
        re.fullmatch(libraries, requirement.name, re.IGNORECASE)
        for ecosystem, libraries in _SERVER_LIBRARIES.items()
        if (package := package_of(tree, ecosystem, path))
        for requirement in package.requires
    )


def _read(content: bytes) -> Document:
    return parse_graphql(decode_text(content))


def _link(tree: Tree, path: str, document: Document) -> FileFacts:
    fields = [graphql_field(each.operation, each.name, each.line) for each in document.declared]
    if fields and not serves_graphql(tree, path):
        fields = [described(field.key, field.line) for field in fields]
    return FileFacts(
        provides=tuple(fields),
        uses=tuple(
            graphql_call(each.operation, each.name, None, each.line) for each in document.selected
        ),
    )


READERS = (
    Reader("graphql", ("*.graphql", "*.graphqls", "*.gql"), Document, or_unreadable(_read), _link),
)
