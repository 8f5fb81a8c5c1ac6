"""Each gateway's rules become routes that forward, with the rewrite applied."""

import pytest

from graphcore.facts.services import Route
from graphcore.facts.text import shown, with_defaults
from tests.scanner.readers.deploy.samples import GATEWAYS
from tests.support.frameworks import ruled
from tests.support.services import facts_of

ORDERS = "/api/orders/**"

EXPECTED = {
    "nginx.conf": {
        (ORDERS, "http://orders:8080/v1/**"),
        ("/carts/**", "http://carts/carts/**"),
        ("/pay/**", "http://${PAY_HOST}/**"),
        ("/api/users/**", "http://accounts/users/**"),
        ("/api/teams/**", "http://accounts/teams/**"),
        ("/login", "http://auth/session"),
    },
    "sites/shop.conf": {(ORDERS, "http://orders:8080/v1/**"), ("/img/**", "http://images/**")},
    "Caddyfile": {(ORDERS, "http://orders:8080/**"), ("/carts/**", "http://carts:80/carts/**")},
    "haproxy.cfg": {(ORDERS, "http://orders:8080/api/orders/**"), ("/**", "http://web:80/**")},
    "envoy.yaml": {(ORDERS, "http://${ORDERS_HOST}:8080/v1/**")},
    "traefik/routes.yml": {(ORDERS, "http://orders:8080/orders/**")},
    "edge/compose.yaml": {(ORDERS, "http://orders/orders/**")},
    "kong.yml": {(ORDERS, "http://orders:8080/v1/**")},
    "krakend.json": {("/api/orders/{id}", "http://orders:8080/v1/{id}")},
    "appsettings.json": {(ORDERS, "http://orders:8080/orders/**")},
    "ocelot.json": {(ORDERS, "http://orders:8080/v1/**")},
    "src/main/resources/application.yml": {
        (ORDERS, "lb://orders/orders/**"),
        ("/carts/**", "http://carts:80/v2/**"),
    },
    "src/main/resources/application.properties": {
        (ORDERS, "http://order-service/**"),
        ("/api/carts/**", "http://carts/carts/**"),
    },
    "k8s/routes.yaml": {
        (ORDERS, "http://orders/**"),
        ("/api/carts/**", "http://carts.shop/v1/**"),
        ("/api/pay/**", "http://pay.shop.svc.cluster.local/**"),
        ("/api/users/**", "http://users/users/**"),
    },
    "vite.config.ts": {
        ("/api/**", "http://localhost:8081/**"),
        ("/auth/**", "http://auth/auth/**"),
    },
    "next.config.js": {(ORDERS, "${ORDERS_URL}/v1/**")},
    "proxy.conf.json": {("/api/**", "http://localhost:8081/v1/**")},
}


def forwards(files):
    routes = (fact.traits for fact in facts_of(files)[0] if isinstance(fact.traits, Route))
    return {(shown(r.path), shown(with_defaults(r.forwards_to))) for r in routes if r.forwards_to}


@pytest.mark.parametrize("path", GATEWAYS)
def test_rules_are_read_with_their_rewrites(path):
    assert forwards({path: GATEWAYS[path]}) == EXPECTED[path]


def test_a_rule_is_a_call_at_its_own_line():
    _, uses = facts_of({"nginx.conf": "server {\n location /a/ {\n  proxy_pass http://a;\n }\n}"})

    assert [(use.key, use.line) for use in ruled(uses)] == [("__route__ANY__/a/**", 3)]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("nginx.conf", "server { location /a { # proxy_pass http://a;\n root /www; } }"),
        ("site.conf", "ProxyPassReverse /a http://a/\nRewriteRule ^/b http://b/ [R=301]"),
        (
            "next.config.js",
            "x = {rewrites, a: [{source: '/a', destination: 'http://a', permanent: true}]}",
        ),
    ],
)
def test_comments_and_redirects_forward_nothing(path, content):
    assert forwards({path: content}) == set()


def test_an_upstream_may_be_defined_in_another_file():
    files = {
        "nginx.conf": "upstream pool { server orders:80; }",
        "conf.d/site.conf": "server { location / { proxy_pass http://pool; } }",
    }

    assert forwards(files) == {("/**", "http://orders:80/**")}


def test_evidence_in_a_file_with_bare_carriage_returns_is_on_the_one_line_that_git_sees():
    _, uses = facts_of({"nginx.conf": "server {\r location /a/ {\r  proxy_pass http://a;\r }\r}"})

    assert {use.line for use in uses} == {1}


def test_the_scheme_of_a_target_may_be_a_variable():
    source = "server { location /a/ { proxy_pass ${SCHEME}://${A_HOST}; } }"

    assert forwards({"nginx.conf.template": source}) == {("/a/**", "${SCHEME}://${A_HOST}/a/**")}


def test_dotnet_gateways_ignore_the_case_of_keys():
    source = """{"Yarp": {"routes": {"a": {"clusterId": "A", "match": {"path": "/a/{**rest}"}}},
        "clusters": {"a": {"destinations": {"d": {"address": "http://a"}}}}}}"""

    assert forwards({"appsettings.json": source}) == {("/a/**", "http://a/a/**")}


def test_a_variable_of_the_request_may_choose_the_upstream():
    source = """upstream a_GET { server reads; } upstream a_POST { server writes; }
    upstream b { server other; } server { location / { proxy_pass http://a_$request_method; } }"""

    assert {target for _, target in forwards({"nginx.conf": source})} == {
        "http://reads/**",
        "http://writes/**",
    }


def test_express_gateway_forwards_the_endpoints_that_a_pipeline_joins():
    source = """apiEndpoints: {a: {paths: ["/a/*"]}, idle: {paths: /no}}
serviceEndpoints: {orders: {url: "http://orders"}, idle: {url: "http://no"}}
pipelines:
  one: {apiEndpoints: [a], policies: [{proxy: [{action: {serviceEndpoint: orders}}]}]}"""

    assert forwards({"config/gateway.config.yml": source}) == {("/a/**", "http://orders/a/**")}


DECLARED = {
    "apisix.yaml": (
        """routes:
  - uri: /a/*
    plugins: {proxy-rewrite: {regex_uri: ["^/a/(.*)", "/$1"]}}
    upstream_id: 1
upstreams: [{id: 1, nodes: {"orders:80": 1}}, {id: 2, nodes: {"idle:80": 1}}]""",
        ("/a/**", "http://orders:80/**"),
    ),
    "supergraph.yaml": (
        "subgraphs:\n  a: {routing_url: 'http://orders/graph', schema: {subgraph_url: 'http://no'}}",
        ("/graphql", "http://orders/graph"),
    ),
    "ntrada.yml": (
        """modules:
  a:
    path: a
    routes:
      - upstream: /all
        downstream: shop/orders
      - {upstream: /, use: return_value}
    services: {shop: {url: orders}}""",
        ("/a/all", "http://orders/orders"),
    ),
    "apps/orders.json": (
        """{"proxy": {"listen_path": "/a/", "target_url": "http://orders/v1",
        "strip_listen_path": true}, "uptime_tests": {"url": "http://no"}}""",
        ("/a/**", "http://orders/v1/**"),
    ),
    "krakend.yaml": (
        "endpoints:\n- endpoint: /a\n  backend:\n  - url_pattern: /b\n    host: [orders]",
        ("/a", "http://orders/b"),
    ),
    "traefik.toml": (
        """http.routers.a = {rule = "PathPrefix(`/a`)", service = "a"}
http.services.a.loadBalancer.servers = [{url = "http://orders"}]
http.services.idle.loadBalancer.servers = [{url = "http://no"}]""",
        ("/a/**", "http://orders/a/**"),
    ),
}


@pytest.mark.parametrize("path", DECLARED)
def test_a_gateway_forwards_to_the_targets_that_its_routes_name(path):
    source, expected = DECLARED[path]

    assert forwards({path: source}) == {expected}
