import pytest

from graphcore.facts.text import shown
from repomesh_scanner.reader import Unreadable
from repomesh_scanner.readers.catalog import BY_NAME
from tests.support.linking import link_repo

SCHEMA = """
schema { query: Root }
type Root { order(id: ID!): Order }
extend type Mutation {
  placeOrder: Order
}
type Order { id: ID }
"""


def keys(facts):
    return [(fact.key, fact.line) for fact in facts]


def test_a_servers_schema_provides_its_root_fields():
    files = {"package.json": '{"dependencies": {"graphql-yoga": "5"}}', "api.graphql": SCHEMA}

    assert keys(link_repo(files)["api.graphql"].provides) == [
        ("__graphql__Query.order", 3),
        ("__graphql__Mutation.placeOrder", 5),
    ]


def test_a_clients_copy_of_a_schema_serves_nothing():
    files = {"package.json": '{"dependencies": {"@apollo/client": "3"}}', "api.graphql": SCHEMA}

    assert {fact.via for fact in link_repo(files)["api.graphql"].provides} == {"declaration"}


def test_operations_use_root_fields_through_aliases_and_fragments():
    operations = """query A { mine: order(id: 1) { id } __typename draft @client ...More }
    fragment More on Query { stock ...More }
    mutation { ... on Mutation { placeOrder { id } } }"""

    assert keys(link_repo({"a.gql": operations})["a.gql"].uses) == [
        ("__graphql__Query.order", 1),
        ("__graphql__Query.stock", 2),
        ("__graphql__Mutation.placeOrder", 3),
    ]


def test_broken_graphql_is_unreadable_and_comments_alone_are_not():
    read = BY_NAME["graphql"].read

    assert read(b"query {\n a(") == Unreadable("invalid GraphQL at line 2")
    assert read(b"# to do\n").selected == ()


def test_prisma_models_take_the_database_of_their_component():
    files = {
        "prisma/schema.prisma": 'datasource db {\n url = env("SHOP_DB")\n}\n',
        "prisma/order.prisma": """model Order {
          id Int @id @map("order_id")
          @@map("orders")
        }
        // model Draft { id Int }
        enum Status { OPEN }
        model Line { id Int }""",
    }

    stored = [fact.traits for fact in link_repo(files)["prisma/order.prisma"].provides]

    assert [(each.table, shown(each.database)) for each in stored] == [
        ("orders", "${SHOP_DB}"),
        ("Line", "${SHOP_DB}"),
    ]


def test_a_password_in_a_prisma_url_is_not_kept():
    schema = BY_NAME["prisma"].read(b'datasource db { url = "postgres://me:hunter2@db/shop" }')

    assert "hunter2" not in repr(schema)
    assert shown(schema.database).endswith("db/shop")


@pytest.mark.parametrize(
    ("path", "implementation"),
    [
        ("server.cpp", "class Impl final : public shop::v1::Rates::Service {};"),
        ("server.cc", "Rates::AsyncService service_;"),
        ("server.ex", "use GRPC.Server, service: Shop.Rates.Service"),
        ("Server.scala", "class Impl extends RatesGrpc.Rates {}"),
        ("Server.swift", "struct Impl: Shop_Rates.SimpleServiceProtocol {}"),
    ],
)
def test_grpc_servers_are_found_in_languages_that_are_not_parsed(path, implementation):
    files = {
        path: f'// grpc: {implementation}\nlog("{implementation}")\n{implementation}',
        f"rates.grpc.pb.{path}": f"// grpc\n{implementation}",
    }

    linked = link_repo(files)

    assert keys(linked[path].provides) == [("__grpc__Rates/**", 3)]
    assert linked[f"rates.grpc.pb.{path}"].provides == ()
