"""gRPC and GraphQL find their server by name. A table links only within one database."""

import pytest

from graphcore.facts import service_facts
from graphcore.facts.services import Entity, GrpcCall, GrpcServer
from graphcore.vocabulary import Certainty
from repomesh_scanner.readers.deploy.interpolation import placeholders
from tests.support.services import repo, resolve_facts


def server(service):
    return repo(service_facts.grpc_server(GrpcServer(service), 1))


@pytest.mark.parametrize(
    ("service", "address", "certain", "possible"),
    [
        ("Ads", "", {"ads"}, set()),
        ("Ads", "ads.partner.com:443", set(), set()),
        ("other.Ads", "", set(), set()),
        ("Store", "", set(), {"red", "blue"}),
        ("Store", "dns:///red:50051", {"red"}, set()),
        ("Store", "${BLUE_ADDR}", {"blue"}, set()),
        ("Health", "", set(), set()),
    ],
)
async def test_where_a_grpc_call_leads(service, address, certain, possible):
    call = service_facts.grpc_call(GrpcCall(service, "get_it", placeholders(address)), 1)
    servers = {"ads": "shop.Ads", "red": "Store", "blue": "Store", "probe": "Health"}

    found = await resolve_facts({"web": repo(call)} | {n: server(s) for n, s in servers.items()})

    assert {target for _, target in found.pairs()} == certain
    assert {target for _, target in found.pairs(Certainty.POSSIBLE)} == possible


async def test_a_services_own_client_calls_itself():
    call = service_facts.grpc_call(GrpcCall("Ads", "Get", ("localhost:9555",)), 1)
    own = repo(call, service_facts.grpc_server(GrpcServer("Ads"), 1))

    assert (await resolve_facts({"ads": own, "copy": server("Ads")})).pairs() == set()


@pytest.mark.parametrize(
    ("url", "links"), [(None, True), (("https://api.github.com/graphql",), False)]
)
async def test_a_graphql_operation_links_to_its_root_field(url, links):
    found = await resolve_facts(
        {
            "web": repo(service_facts.graphql_call("query", "viewer", url, 1)),
            "users": repo(service_facts.graphql_field("query", "viewer", 1)),
            "admin": repo(service_facts.graphql_field("mutation", "viewer", 1)),
        }
    )

    assert found.pairs() == ({("web", "users")} if links else set())


def owner(url):
    return repo(*service_facts.entity(Entity("Orders"), 1), files={".env": f"DATABASE_URL={url}"})


@pytest.mark.parametrize(
    ("one", "other", "links"),
    [
        ("postgres://a:b@pg.acme.net/shop", "jdbc:postgresql://pg.acme.net:5432/shop", True),
        ("postgres://pg.acme.net/shop", "postgres://pg.acme.net/bank", False),
        ("postgres://localhost/shop", "postgres://localhost/shop", False),
        ("postgres://db/shop", "postgres://db/shop", False),
        ("sqlite:///shop.db", "sqlite:///shop.db", False),
    ],
)
async def test_a_data_link_needs_the_same_database(one, other, links):
    found = await resolve_facts({"a": owner(one), "b": owner(other)})

    assert found.pairs() == ({("a", "b"), ("b", "a")} if links else set())


async def test_a_short_host_is_one_database_within_one_compose_project():
    compose = "services: {a: {image: x/a}, b: {image: x/b}, db: {image: postgres}}"
    repos = {"a": owner("pg://db/shop"), "b": owner("pg://db/shop")}

    found = await resolve_facts(repos | {"deploy": repo(files={"compose.yaml": compose})})

    assert found.pairs() == {("a", "b"), ("b", "a")}


@pytest.mark.parametrize(
    ("address", "expected"), [("ads:9000", {"ads"}), ("http://ads", set()), ("shop:80", set())]
)
async def test_a_client_from_the_servers_own_package_uses_what_its_address_serves(
    address, expected
):
    source = """package main
    import ("os"; "example.com/acme/ads")
    func main() { ads.NewClient(os.Getenv("ADS_ADDR")) }"""
    caller = repo(files={"main.go": source, ".env": f"ADS_ADDR={address}"})

    found = await resolve_facts({"web": caller, "ads": server("Ads"), "shop": repo()})

    assert {link.target for link in found.links if "grpc" in link.key} == expected
