"""A call links when its host leads to a component, or its path to exactly one."""

import pytest
from msgspec.structs import replace

from graphcore.facts import service_facts
from graphcore.facts.services import GrpcServer, HttpCall, Lead, LeadKind, Route
from graphcore.facts.text import Hole, HoleKind
from graphcore.vocabulary import Certainty, Outcome, Role, Via
from repomesh_scanner.readers.deploy.interpolation import placeholders
from tests.support.services import repo, resolve_facts

CERTAIN, PROPOSED, POSSIBLE = Certainty.CERTAIN, Certainty.PROPOSED, Certainty.POSSIBLE


def calls(url, method="GET", **traits):
    return service_facts.http_call(HttpCall(placeholders(url), method, **traits), 1)


def serves(path, method="GET", **traits):
    return service_facts.route(Route(placeholders(path), method, **traits), 1)


def servers():
    shared = (serves("/health"), serves("/users/:id"))
    return {
        "order-service": repo(
            serves("/orders/{id}"),
            serves("/orders/latest"),
            serves("/orders", "POST"),
            *shared,
            files={".env": "PORT=8081", "repomesh.toml": 'hosts = ["sales.acme.com"]'},
        ),
        "carts": repo(serves("/carts/<int:id>/"), *shared, files={"Dockerfile": "EXPOSE 8080"}),
    }


async def links_of(*facts, files=None, **others):
    found = await resolve_facts({"web": repo(*facts, files=files)} | servers() | others)
    return {
        (link.target, link.key.removeprefix("__route__"), link.certainty)
        for link in found.links
        if link.source == "web"
    }


ORDER = ("order-service", "GET__/orders/{}")
CASES = {
    "a repository's name": ("http://order-service/orders/7", {(*ORDER, CERTAIN)}),
    "a similar name": ("http://orders:80/orders/7?a=b", {(*ORDER, CERTAIN)}),
    "a cluster's name": ("http://orders.shop.svc.cluster.local/orders/7", {(*ORDER, CERTAIN)}),
    "a chosen host": ("https://sales.acme.com/orders/7", {(*ORDER, CERTAIN)}),
    "a port": ("http://localhost:8081/users/7", {("order-service", "GET__/users/{}", CERTAIN)}),
    "a port that many use": ("http://localhost:8080/realms/a", set()),
    "a fixed segment first": (
        "http://orders/orders/latest",
        {("order-service", "GET__/orders/latest", CERTAIN)},
    ),
    "an unseen prefix": ("http://orders/api/v1/orders/7", {(*ORDER, CERTAIN)}),
    "an unknown path": ("http://carts${PATH}", {("carts", "GET__/**", CERTAIN)}),
    "a distinctive path": ("${API_URL}/orders/7", {(*ORDER, CERTAIN)}),
    "a relative path": ("orders/7", {(*ORDER, CERTAIN)}),
    "a name that settles it": ("${CARTS_URL}/users/7", {("carts", "GET__/users/{}", CERTAIN)}),
    "a name of something else": ("${SHOPIFY_URL}/orders/7", {(*ORDER, PROPOSED)}),
    "a public look-alike": ("https://orders.partner.com/orders/7", set()),
    "a public host with its name": (
        "https://carts.acme.com/carts/7",
        {("carts", "GET__/carts/{}", PROPOSED)},
    ),
    "an outside host": ("https://api.stripe.com/orders/7", set()),
    "an undeclared host": ("http://legacy/orders/7", {(*ORDER, CERTAIN)}),
    "health alone": ("${API_URL}/health", set()),
    "another method": ("${API_URL}/orders", set()),
    "another scheme": ("postgres://orders/orders/7", set()),
    "one path in two services": (
        "/users/7",
        {("carts", "GET__/users/{}", POSSIBLE), ("order-service", "GET__/users/{}", POSSIBLE)},
    ),
}


@pytest.mark.parametrize(("url", "expected"), CASES.values(), ids=CASES)
async def test_where_a_call_leads(url, expected):
    assert await links_of(calls(url)) == expected


async def test_a_call_in_a_test_is_no_dependency():
    call = replace(calls("http://orders/orders/7"), role=Role.TEST)

    assert await links_of(call) == {(*ORDER, Certainty.INERT)}


async def test_an_unresolved_call_names_its_hole():
    found = await resolve_facts({"web": repo(calls("${LEDGER_URL}/entries"))})

    [answer] = found.answers.values()
    assert (answer.outcome, answer.reason) == (
        Outcome.UNRESOLVED,
        "nothing sets the variable LEDGER_URL",
    )


async def test_a_page_calls_its_own_server_first():
    assert await links_of(calls("/orders/7"), serves("/orders/:id")) == {("web", ORDER[1], CERTAIN)}


async def test_versions_stay_apart():
    versions = repo(serves("/items", version="1"), serves("/items", version="2"))

    found = await links_of(calls("http://catalog/items?api-version=2.0"), catalog=versions)

    assert found == {("catalog", "GET__/items@2", CERTAIN)}


async def test_a_context_path_and_a_prefix_from_settings_are_part_of_a_route():
    config = "spring.application.name: a\nserver.servlet.context-path: /uaa\napi.prefix: /v9"
    auth = repo(
        serves("${api.prefix}/tokens"), files={"src/main/resources/application.yml": config}
    )

    assert await links_of(calls("${API}/uaa/v9/tokens"), auth=auth) == {
        ("auth", "GET__/{}/tokens", CERTAIN)
    }


async def test_a_copied_api_document_yields_to_the_code():
    document = "openapi: 3.0.0\npaths: {'/orders/{id}': {get: {}}, /quotes: {get: {}}}"
    copy = repo(files={"openapi.yaml": document})

    assert await links_of(calls("/orders/7"), calls("/quotes"), copy=copy) == {
        (*ORDER, CERTAIN),
        ("copy", "GET__/quotes", CERTAIN),
    }


@pytest.mark.parametrize(
    ("name", "value", "targets"),
    [
        ("SALES_URL", "http://orders", {"order-service"}),
        ("SALES_ADDR", "orders:80", {"order-service"}),
        ("CORS_ORIGIN", "http://orders", set()),
        ("ADS_ADDR", "http://ads:9555", set()),
        ("SALES_URL", "redis://orders", set()),
    ],
)
async def test_an_address_that_is_only_read_links_to_an_http_server(name, value, targets):
    ads = repo(service_facts.grpc_server(GrpcServer("Ads"), 1))
    read = service_facts.lead(Via.HTTP, Lead(LeadKind.SETTING, (Hole(HoleKind.ENV, name),)), 1)

    found = await links_of(read, files={".env": f"{name}={value}"}, ads=ads)

    assert {target for target, *_ in found} == targets


NGINX = "server { location /shop/ { proxy_pass http://orders/; } }"


async def test_a_caller_depends_on_a_gateway_and_reaches_the_handler_through_it():
    gateway = repo(files={"nginx.conf": NGINX, "Dockerfile": "FROM nginx"})

    assert await links_of(calls("http://gateway/shop/orders/7"), gateway=gateway) == {
        ("gateway", "ANY__/shop/**", CERTAIN),
        (*ORDER, Certainty.INDIRECT),
    }


async def test_an_ingress_is_seen_through():
    ingress = """kind: Ingress
spec:
  rules: [{host: shop.acme.com, http: {paths: [{path: /, backend: {serviceName: orders}}]}}]"""

    found = await links_of(
        calls("https://shop.acme.com/orders/7"), deploy=repo(files={"a.yaml": ingress})
    )

    assert found == {(*ORDER, CERTAIN), ("deploy", "ANY__/**", Certainty.INDIRECT)}


async def test_gateways_that_forward_to_each_other_end():
    a, b = (
        {"nginx.conf": f"server {{ location / {{ proxy_pass http://{to}; }} }}"}
        for to in ("pong", "ping")
    )

    found = await links_of(calls("http://ping/x"), ping=repo(files=a), pong=repo(files=b))

    assert {target for target, _, certainty in found if certainty is CERTAIN} == {"ping"}


async def test_services_of_one_repository_link_to_each_other():
    compose = """services:
  a: {build: {context: ., dockerfile: src/web/Dockerfile}, environment: [TARGET=http://b]}
  b: {build: src/sales}"""
    files = {
        f"src/{n}/{f}": "{}"
        for n in ("web", "sales", "carts")
        for f in ("package.json", "Dockerfile")
    }
    call = replace(calls("${TARGET}/x"), component="src/web")

    found = await resolve_facts({"shop": repo(call, files=files | {"compose.yaml": compose})})

    assert found.pairs() == {("shop/src/web", "shop/src/sales")}


async def test_a_folder_with_a_dockerfile_and_code_is_a_component_without_a_manifest():
    call = 'import requests\nrequests.get("http://rates/x")'
    files = {"load/run.py": call, "rates/src/main.cpp": "", "docker/db/seed.py": call}
    files |= {f"{folder}/Dockerfile": "FROM a" for folder in ("load", "rates", "docker/db")}

    found = await resolve_facts({"shop": repo(files=files)})

    assert found.pairs() == {("shop/load", "shop/rates"), ("shop", "shop/rates")}


async def test_a_services_own_ingress_does_not_stand_for_its_routes():
    ingress = "kind: Ingress\nspec: {defaultBackend: {service: {name: ledger}}}"

    found = await links_of(calls("http://ledger/entries"), ledger=repo(files={"a.yaml": ingress}))

    assert found == {("ledger", "GET__/entries", CERTAIN)}


@pytest.mark.parametrize(
    "url", ["stork://orders/orders/7", "http://localhost:3500/v1.0/invoke/orders/method/orders/7"]
)
async def test_discovery_schemes_and_sidecars_name_a_service(url):
    assert await links_of(calls(url)) == {(*ORDER, CERTAIN)}


async def test_of_two_that_declare_one_name_its_namesake_answers():
    named = {"application.properties": "spring.application.name=ledger", "pom.xml": "<project/>"}

    found = await links_of(
        calls("http://ledger/**"), ledger=repo(files=named), copy=repo(files=named)
    )

    assert found == {("ledger", "GET__/**", CERTAIN)}


@pytest.mark.parametrize(("caller", "expected"), [("web", {"order-service"}), ("other", set())])
async def test_a_usual_port_is_the_one_published_in_the_callers_own_stack(caller, expected):
    compose = f"""services:
      {caller}: {{build: ./{caller}}}
      order-service: {{build: ./order-service, ports: ["8080:80"]}}"""

    found = await links_of(
        calls("http://localhost:8080/**"), deploy=repo(files={"compose.yaml": compose})
    )

    assert {target for target, _, _ in found} == expected


async def test_the_ports_of_iis_express_are_the_applications():
    launch = {
        "Properties/launchSettings.json": '{"iisSettings": {"iisExpress": {"sslPort": 44390}}}'
    }

    found = await links_of(
        calls("https://localhost:44390/**"), stock=repo(serves("/s"), files=launch)
    )

    assert found == {("stock", "GET__/**", CERTAIN)}


async def test_a_feign_client_of_a_shared_package_is_a_call_of_the_service_that_uses_it():
    declared = """import org.springframework.web.bind.annotation.GetMapping;
    @FeignClient("order-service") interface OrderClient {
      @GetMapping("/orders/{id}") Order one(int id); }"""
    used = """import org.springframework.cloud.openfeign.EnableFeignClients;
    import shop.clients.OrderClient; import other.StorageClient;
    class Web { OrderClient orders; StorageClient storage;
      void f() { orders.one(1); storage.one(1); } }"""

    found = await links_of(
        files={"Web.java": used}, clients=repo(files={"OrderClient.java": declared})
    )

    assert found == {("order-service", "GET__/orders/{}", CERTAIN)}


@pytest.mark.parametrize(("path", "expected"), [("/", set()), ("/carts", {"carts"})])
async def test_an_application_does_not_call_what_its_ingress_gives_a_whole_host(path, expected):
    ingress = f"""kind: Ingress
spec:
  rules:
  - http:
      paths: [{{path: {path}, pathType: Prefix, backend: {{service: {{name: carts}}}}}}]"""

    found = await links_of(files={"package.json": "{}", "k8s/ingress.yaml": ingress})

    assert {target for target, _, _ in found} == expected


async def test_a_published_port_hides_the_same_port_inside_the_stacks_other_containers():
    compose = 'services: {carts: {build: ./carts}, edge: {build: ./edge, ports: ["8080:80"]}}'

    found = await links_of(
        calls("http://localhost:8080/carts/1"),
        deploy=repo(files={"compose.yaml": compose}),
        edge=repo(serves("/carts/{id}")),
    )

    assert found == {("edge", "GET__/carts/{}", CERTAIN)}
