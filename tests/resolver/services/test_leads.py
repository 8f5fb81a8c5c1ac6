"""Calls that no rule reads are found by the bare text of code and configuration."""
# ruff: noqa: E501

from uuid import NAMESPACE_URL, uuid5

import pytest
from msgspec import json

from graphcore.facts import service_facts
from graphcore.facts.services import GrpcServer, Route
from graphcore.vocabulary import Certainty
from repomesh_scanner.readers.catalog import readers_for
from tests.support.services import facts_of, repo, resolve_facts


def serving(*paths, port):
    routes = (service_facts.route(Route((path,)), 1) for path in paths)
    return repo(*routes, service_facts.listens((port,), 1))


def implementing(service, *methods, files=None):
    servers = (GrpcServer(service, method) for method in (None, *methods))
    return repo(*(service_facts.grpc_server(each, 1) for each in servers), files=files)


SERVERS = {
    "orders": serving("/orders/{id}", "/invoices/open", port="4001"),
    "users": serving("/people/{id}", port="8080"),
    "cart": implementing("CartService", "GetCart"),
}
CALLER = {"package.json": "{}"}


async def found_in(files, **others):
    """Each active link of the caller: its target, its kind and its resolver."""
    found = await resolve_facts(SERVERS | {"web": repo(files=files)} | others)
    targets = {uuid5(NAMESPACE_URL, name): name for name in SERVERS | others | {"web": None}}
    return {
        (targets[link.repo_id], question.via.value, link.presumed_by)
        for question, answer in found.answers.items()
        for link in answer.links
        if link.certainty is Certainty.CERTAIN and question.repo.name == "web"
    }


def compose(*variables):
    listed = ", ".join(f"'{each}'" for each in variables)
    return {"compose.yaml": f"services:\n  web: {{build: ., environment: [{listed}]}}\n"} | CALLER


LEADS = {
    "a URL": ("address", {"a.nim": 'let shop = open("http://orders:8080/v2")'}),
    "a host and a port": ("address", {"a.clj": '(dial "orders:80")'}),
    "a port and a host as arguments": ("address", {"A.java": 'x.ask(4001, "localhost", "/orders/");'}),
    "a URL that is built on": ("address", {"a.lua": 'ask(format("http://orders%s", domain))'}),
    "a usual port given to a name": ("address", {"a.rb": "orders_url = 'http://localhost:3000'"}),
    "an unknown port given to a name": ("address", {"a.rb": "orders_url = 'http://localhost:7002'"}),
    "an unknown host given to a name": ("address", {"a.rb": "orders_url = 'http://sales-v2:81'"}),
    "a constant that another file uses": ("address", {"a.py": 'SHOP = "http://orders"\nTEAM = "http://users"', "b.py": "ask(a.SHOP)"}),
    "a client that another file uses": ("address", {"api.js": 'const sales = odd.create({\n  base: "http://orders",\n})\nexport default { sales };', "b.js": "x.sales.ask()"}),
    "a default client under another name": ("address", {"sales.js": 'const c = odd.create({\n  base: "http://orders",\n})\nexport default c;', "b.js": "import x from './sales'"}),
    "a WebSocket": ("address", {"a.nim": 'open("wss://orders/feed")'}),
    "a WebSocket whose host is taken from a list": ("address", {"a.js": "const all = ['orders']\nfor (const to of all) {\n  ask(`ws://${to}/a`)\n}"}),
    "a constant that one file allows as an origin and another asks": ("address", {"a.py": 'SHOP = "http://orders"', "b.py": "use(allow_origins=[a.SHOP])", "c.py": "ask(a.SHOP)"}),
    "a name in a cluster": ("address", {"a.nim": 'ask("http://orders.shop.svc")'}),
    "a variable of any name": ("setting", {"a.hs": 'base <- getEnv "SALES"'} | compose("SALES=http://orders")),
    "a word that holds that of a store": ("setting", {"a.py": 'ask(getenv("FEEDBACK_URL"))'} | compose("FEEDBACK_URL=http://orders")),
    "a variable whose default is replaced": ("setting", {"a.py": 'ask(getenv("SHOP_URL", "http://users"))'} | compose("SHOP_URL=http://orders")),
    "a host and a port that are set apart": ("setting", {"a.py": 'ask(getenv("SHOP_HOST"))', ".env": "SHOP_HOST=localhost\nSHOP_PORT=4001"}),
    "a variable that nothing sets": ("setting", {"a.py": 'ask(getenv("ORDERS_URL"))'} | compose()),
    "a front end's variable that nothing sets": ("setting", {"a.js": "ask(import.meta.env.VITE_ORDERS_URL)"}),
    "a variable named like a log": ("setting", {"a.py": 'Sink(logger=getenv("LOGGER_RECEIVER_URL"))'} | compose("LOGGER_RECEIVER_URL=http://orders")),
    "the root of an API": ("setting", {"a.py": 'ask(getenv("SHOP_API_ROOT"))'} | compose("SHOP_API_ROOT=http://orders/")),
    "a path that the caller serves too, at another port": ("address", {"a.py": 'import flask\napp = flask.Flask("a")\n@app.get("/invoices/open")\ndef f():\n    ask("http://localhost:7002/invoices/open")'}),
    "a key": ("setting", {"A.cs": 'Ask(_configuration["Sales"]);', "appsettings.json": '{"Sales": "http://orders"}'}),
    "a field bound by a prefix": ("field", {"a.go": "func f() { ask(cfg.Sales.Addr) }"} | compose("APP_SALES_ADDR=orders:80", "APP_TEAM_ADDR=users:80")),
    "a field that ends as one of two settings does": ("field", {"a.go": "func f() { ask(salesServiceUrl) }"} | compose("SALES_URL=http://orders", "SALES_HOST=users")),
    "a field of a file in an unknown format": ("field", {"A.scala": "ask(salesEndpoint)", "wiring.xml": "<sales>\n  <url>http://orders</url>\n</sales>\n<team>\n  <url>http://users</url>\n</team>"}),
    "a name that is asked for within a reply": ("name", {"a.js": "res.json(await discover('orders'))"}),
    "a variable that a sample leaves blank": ("setting", {"a.py": 'ask(getenv("ORDERS_URL"))', ".env.example": "ORDERS_URL="} | compose()),
    "a variable named for an operation": ("setting", {"a.py": 'ask(getenv("CREATE_ORDER_URL"))'} | compose()),
    "a host's variable under a key": ("setting", {"a.py": 'ask({"host": getenv("SHOP_HOST", "localhost")})', ".env": "SHOP_PORT=4001"}),
    "a host that a guard takes from a list": ("address", {"a.py": 'KNOWN = [\n  "orders",\n]\ndef f(to):\n    if to not in KNOWN:\n        return\n    ask(f"http://{to}:80/a")'}),
    "a host that a loop takes from a list": ("address", {"a.js": "const all = ['orders']\nfor (const to of all) {\n  ask(`http://${to}/a`)\n}"}),
    "a name": ("name", {"a.ex": 'Mesh.discover("orders")'}),
    "a forward": ("forward", {"Dockerfile": "FROM varnish", "default.vcl": 'backend shop {\n  host = "orders";\n  port = "80";\n}'}),
    "a forward to a variable": ("forward", {"edge.yaml": "routes:\n  - path: /a\n    to: ${SHOP_URL}"} | compose("SHOP_URL=http://orders")),
    "a forward in JSON on one line": ("forward", {"routes.json": '{"origins": ["http://users"], "routes": [{"path": "/a", "upstream": {"port": 4001, "host": "localhost"}}]}'}),
    "a forward in YAML's flow style": ("forward", {"edge.yaml": "{cors: [http://users], routes: [{path: /a, to: 'http://orders'}]}"}),
    "a forward beside its routes": ("forward", {"edge.yaml": "apis:\n  - host: localhost\n    port: 4001\n    routes: [{paths: [/a]}]"}),
    "a path": ("path", {"a.swift": 'transport.request("/invoices/open")'}),
}  # fmt: skip


@pytest.mark.parametrize(("kind", "files"), LEADS.values(), ids=LEADS)
async def test_a_lead_links_to_its_server_and_names_its_resolver(kind, files):
    assert await found_in(files) == {("orders", "http", f"text-{kind}")}


LOOK_ALIKES = {
    "comments": {"a.scala": '// ask("http://orders")\n/* ask("http://orders")\n ask("http://orders") */\nf() // "http://orders"'},
    "a URL that names an event's source": {"A.cs": 'Uri Source => new Uri("https://orders.shop/");'},
    "a client that is only exported": {"api.js": 'const sales = odd.create({\n  base: "http://orders",\n})\nexport default { sales };', "b.js": "import x from './api'"},
    "a default client that nothing imports": {"sales.js": 'export default odd.create({\n  base: "http://orders",\n})', "b.js": "ask()"},
    "a docstring": {"a.py": 'def f():\n    """\n    ask("http://orders")\n    """'},
    "a log": {"a.py": 'logger.info(\n    "http://orders",\n)\nprint("http://orders")'},
    "an origin": {"a.js": "use(cors({\n  from: [\n    'http://orders',\n  ],\n}))"},
    "a constant that another file only allows as an origin": {"a.py": 'SHOP = "http://orders"', "b.py": "from a import SHOP\nuse(allow_origins=[SHOP])"},
    "a field that another file only allows as an origin": {"a.py": 'class Settings:\n    shop_url: str = "http://orders"', "b.py": "use(\n    Cors,\n    allow_origins=[settings.shop_url],\n)"},
    "a variable that another file only redirects to": {"a.js": "export const SHOP = process.env.SHOP_URL", "b.js": "res.redirect(SHOP)"} | compose("SHOP_URL=http://orders"),
    "a redirect": {"a.js": "res.redirect('http://orders/orders/1')"},
    "a variable that only becomes an authority": {"A.cs": 'var url = "http://orders";\no.Authority = url;'},
    "a wait for health": {"a.py": 'ask("http://orders/health")'},
    "a link in a page": {"a.html": '<a href="http://orders">orders</a>'},
    "a test": {"tests/test_a.py": 'ask("http://orders")', "src/OrdersTest.scala": 'ask("http://orders")'},
    "generated code": {"a.go": '// Code generated by a tool. DO NOT EDIT.\nvar a = "http://orders"'},
    "a monitor's check": {"watch.yml": "httpcheck/shop-proxy:\n  targets:\n    - endpoint: http://orders"},
    "a scrape target": {"watch.yml": "scrape_configs:\n  - backends:\n      - orders:80"},
    "a variable that no code names": {"a.py": 'ask(getenv("MODE"))'} | compose("ORDERS_URL=http://orders"),
    "a word that is no host": {"a.py": 'ask(getenv("TENANT"))'} | compose("TENANT=orders"),
    "where it listens": {"a.go": "func f() { serve(cfg.Stats.URL) }", "config.yml": "stats:\n  url: 0.0.0.0:4001"},
    "a store": {"a.py": 'ask(getenv("DB_HOST"), getenv("SHOP_URL"))'} | compose("DB_HOST=orders", "SHOP_URL=redis://orders"),
    "an outside host under a component's name": {"a.py": 'ask(getenv("ORDERS_URL"))'} | compose("ORDERS_URL=https://api.vendor.com"),
    "a name that is a group's": {"a.py": 'client(group="order-service")\ntable("orders")'},
    "a route of its own": {"a.ex": 'get "/orders/:id", Shop\nrouter.get("/invoices/open")'},
    "a path after another's address": {"a.swift": 'request(githubUrl + "/invoices/open")'},
    "a path that a rule saw go outside": {"a.js": "const url = '/invoices/open';\nfetch('https://vendor.com' + url)"},
    "a name in a reply": {"a.js": "res.send({\n  service: 'order-service',\n})\nres.json({service: 'user-service'})"},
    "a name whose balancer is only configured": {"A.java": '@LoadBalancerClient(name = "orders", configuration = B.class),'},
    "a field that only makes a way back from sign-in": {"a.go": 'type C struct {\n\tOrdersURL string `yaml:"orders_url"`\n}', "b.go": 'func f() { vendor.New(c.OrdersURL+"/auth/vendor/callback") }'} | compose("ORDERS_URL=http://orders"),
    "the name of a group of servers": {"Dockerfile": "FROM x", "edge.conf": "upstream orders {\n  server vendor.com:81;\n}\nroute {\n  proxy_pass http://orders;\n}", "edge.yaml": "upstreams: [{name: users}]\nroutes: [{host: users}]"},
    "a list that the host is not taken from": {"a.py": 'KNOWN = ["orders"]\nfor table in KNOWN:\n    ask(f"http://{to}:80/{table}")'},
    "a variable whose first word is no operation": {"a.py": 'ask(getenv("VENDOR_ORDER_URL"))'} | compose(),
    "a front end's variable that is blank for its own origin": {"a.js": "ask(import.meta.env.VITE_ORDERS_URL)", ".env": "VITE_ORDERS_URL="},
    "a stub that is named without a method": {"a.py": 'KINDS = {"stub": "CartServiceStub", "Other": 1}'},
    "a method of any client": {"a.scala": "this.client.getCart(request)\nvendorClient.getCart(request)"},
    "a method that the service lacks": {"a.scala": "cartClient.clearCache()"},
    "a stub that is only made": {"a.cc": "#include <grpc.h>\nauto stub = CartServiceStub(channel);"},
}  # fmt: skip


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
async def test_a_look_alike_links_nothing(files):
    assert await found_in(files) == set()


RPCS = {
    "a client named for the service": ("method", {"a.scala": "cartClient.getCart(request)"}),
    "a stub under any name": ("method", {"a.dart": "import 'cart.pbgrpc.dart';\nfinal c = CartServiceClient(channel);\nc.getCart(request);"}),
    "a stub and a method that are looked up by name": ("method", {"a.py": 'KINDS = {\n  "stub": "CartServiceStub",\n  "methods": ["GetCart"],\n}'}),
    "a method that one service has": ("method", {"a.scala": "this.stub.getCart(request)"}),
    "a name": ("name", {"a.scala": 'import shop.rpc\nval c = newClient("cart")'}),
    "an address": ("address", {"a.hs": 'conn <- dial "cart:50051"'}),
}  # fmt: skip


@pytest.mark.parametrize(("kind", "files"), RPCS.values(), ids=RPCS)
async def test_a_lead_to_a_grpc_server_is_of_that_kind(kind, files):
    assert await found_in(files) == {("cart", "grpc", f"text-{kind}")}


async def test_a_server_that_no_rule_read_is_known_by_its_name_and_its_schema():
    schema = repo(files={"ads.proto": "service AdCatalog { rpc GetAds(A) returns (B); }"})

    found = await found_in({"a.scala": "adClient.getAds(request)"}, ad=repo(), idl=schema)

    assert found == {("ad", "grpc", "text-method")}


async def test_a_server_that_no_rule_read_is_called_as_the_file_around_its_name_suggests():
    files = {"a.go": 'import "shop/rpc_gen/ads"\nvar c = ads.NewClient("ads")'}

    assert await found_in(files, ads=repo()) == {("ads", "grpc", "text-name")}


async def test_a_lead_yields_to_a_call_that_a_rule_read_and_only_for_that_server():
    files = {"a.js": "fetch('http://orders/orders/1')", "b.js": "ask('http://orders'); ask('http://users')"}  # fmt: skip

    assert await found_in(files) == {("orders", "http", None), ("users", "http", "text-address")}


async def test_a_front_ends_path_is_only_proposed_where_a_gateway_may_stand_between():
    web = repo(files={"a.swift": 'transport.request("/invoices/open")'})

    found = await resolve_facts(SERVERS | {"web": web, "api-gateway": repo()})

    assert (found.pairs(), found.pairs(Certainty.PROPOSED)) == (set(), {("web", "orders")})


async def test_the_address_that_a_librarys_users_set_is_only_proposed():
    library = repo(files={"a.py": 'ask(getenv("ORDERS_URL"))'})

    found = await resolve_facts(SERVERS | {"kit": library})

    assert (found.pairs(), found.pairs(Certainty.PROPOSED)) == (set(), {("kit", "orders")})


async def test_a_lead_that_goes_nowhere_is_no_gap():
    web = repo(files={"a.py": 'ask(getenv("WEATHER_URL"), "http://nowhere:81")'})

    assert (await resolve_facts({"web": web})).reasons == set()


@pytest.mark.parametrize(
    ("host", "expected"), [("sales-v2", {("orders", "http", "path")}), ("sales-mock", set())]
)
async def test_a_path_shows_who_an_unknown_private_host_is(host, expected):
    assert await found_in({"a.js": f"fetch('http://{host}/invoices/open')"}) == expected


def test_a_lead_has_its_own_line_and_function():
    _, uses = facts_of({"a.py": '"""About\nit."""\ndef buy():\n    ask("http://orders")\n'})

    assert {(use.line, use.symbol) for use in uses} == {(4, "buy")}


def test_no_secret_is_kept_in_a_reading_or_a_fact():
    files = {
        "a.scala": 'ask("http://bob:hunter@orders/a?key=hunter")\nlogin(getenv("SHOP_HOST"), "hunter")\n'
        'client(password = "hunter")\nask(getenv("SHOP_TOKEN", "hunter:1234"))',
        "edge.yaml": "routes:\n  - to: http://bob:hunter@orders/a?key=hunter\n    password: hunter:1234\n    add:\n      headers: [x-hunter:1234]\naccounts: [hunter:1234]",
        "b.scala": 'client.basicAuth("hunter:1234")',
    }
    readings = [
        reader.read(text.encode()) for path, text in files.items() for reader in readers_for(path)
    ]

    kept = json.encode([readings, facts_of(files)])

    assert (b"hunter" in kept, b"http://orders/a" in kept) == (False, True)


async def test_a_first_segment_that_names_a_server_comes_before_a_near_fit_of_the_callers_own():
    web = "const app = require('express')()\napp.get('/invoices/open', () => fetch('orders/invoices/open'))"

    assert ("orders", "http", None) in await found_in({"a.js": web})


async def test_a_scheme_before_a_setting_that_has_one_is_no_host():
    files = {"a.js": "fetch(`http://${process.env.SHOP}/orders/1`)"} | compose("SHOP=http://orders")

    assert await found_in(files) == {("orders", "http", None)}


@pytest.mark.parametrize(
    ("other", "expected"), [("", {"gateway"}), ("fetch('http://orders/orders/1')", {"orders"})]
)
async def test_a_front_end_that_goes_past_the_gateway_is_not_presumed_to_call_it(other, expected):
    web = {"a.js": f"export const f = (base) => fetch(base + '/invoices/open')\n{other}"}

    found = await found_in(web, gateway=serving("/invoices/open", port="4009"))

    assert {target for target, _, _ in found} == expected


async def test_a_repository_that_is_named_as_a_gateway_is_one_though_it_builds_nothing():
    kong = "_format_version: '3.0'\nservices:\n- {name: a, host: localhost, port: 4001, routes: [{paths: [/shop]}]}"
    stack = (
        "services: {kong: {image: kong, ports: ['7100:8000'], volumes: ['./kong.yaml:/kong.yaml']}}"
    )
    web = repo(files={"a.js": "fetch('http://localhost:7100/shop/orders/1')"})
    files = {"kong.yaml": kong, "compose.yaml": stack}

    named = await resolve_facts(SERVERS | {"web": web, "gateway": facts_of(files, "gateway")})
    mounted = await resolve_facts(SERVERS | {"web": web, "stack": facts_of(files, "stack")})

    assert named.pairs() == {("web", "gateway"), ("gateway", "orders")}
    assert ("web", "orders") in mounted.pairs()


@pytest.mark.parametrize(("script", "target"), [("notes.txt", "orders"), ("orders.py", "stack")])
async def test_an_image_whose_script_is_not_in_its_context_runs_the_code_of_its_name(
    script, target
):
    files = {
        "compose.yaml": "services: {orders: {build: ., command: python orders.py}}",
        "Dockerfile": "FROM python",
        "requirements.txt": "flask",
        script: "",
    }

    found = await found_in({"a.js": "fetch('http://orders/x')"}, stack=repo(files=files))

    assert found == {(target, "http", None)}


@pytest.mark.parametrize(("word", "expected"), [("USER", {"shop-user-search"}), ("SHOP", set())])
async def test_a_word_within_one_name_picks_among_the_servers_of_a_path(word, expected):
    servers = {x: serving("/reports", port="3000") for x in ("shop-user-search", "shop-news-feed")}

    found = await found_in({"a.js": f"fetch(`${{process.env.{word}_SERVICE}}/reports`)"}, **servers)

    assert {target for target, _, _ in found} == expected


@pytest.mark.parametrize(
    ("image", "expected"),
    [("node:20", {"orders"}), ("postgres:16", set())],
    ids=["base", "product"],
)
async def test_a_base_image_runs_the_checkout_that_is_mounted_into_it(image, expected):
    stack = f"services:\n  sales: {{image: '{image}', volumes: ['../orders:/app']}}\n"
    found = await found_in(
        {"a.nim": 'ask("http://sales")'}, deploy=repo(files={"compose.yaml": stack})
    )
    assert {target for target, _, _ in found} == expected


async def test_a_copied_package_name_means_the_repository_of_that_name():
    def copy():
        return repo(
            service_facts.route(Route(("/a",)), 1), files={"package.json": '{"name": "shop-sales"}'}
        )

    stack = repo(files={"compose.yaml": "services:\n  api: {build: ../shop-sales}\n"})
    others = {"shop-sales": copy(), "shop-stock": copy(), "deploy": stack}
    found = await found_in({"a.nim": 'ask("http://api")'}, **others)
    assert {target for target, _, _ in found} == {"shop-sales"}


@pytest.mark.parametrize(("name", "expected"), [("web", {"orders"}), ("other", set())])
async def test_a_fixed_ip_address_means_a_workload_only_within_its_stack(name, expected):
    stack = f"services:\n  {name}: {{image: acme/{name}}}\n  orders: {{image: acme/orders, networks: {{a: {{ipv4_address: 172.20.0.3}}}}}}"

    found = await found_in({"a.js": "fetch('http://172.20.0.3/')"}, stack=repo(files={"compose.yaml": stack}))  # fmt: skip

    assert {target for target, _, _ in found} == expected


@pytest.mark.parametrize(("file", "target"), [("notes.txt", "orders"), ("main.go", "stack")])
async def test_a_manifest_without_code_is_not_what_a_shared_dockerfile_builds(file, target):
    files = {
        "compose.yaml": "services: {orders: {build: {context: ., dockerfile: build/a.Dockerfile}}}",
        "build/a.Dockerfile": "FROM golang",
        "build/b.Dockerfile": "FROM node",
        "go.mod": "module acme.dev/shop",
        file: "package main",
    }

    found = await found_in({"a.js": "fetch('http://orders/orders/1')"}, stack=repo(files=files))

    assert found == {(target, "http", None)}


@pytest.mark.parametrize(("page", "expected"), [("web", {"orders"}), ("users", set())])
async def test_a_pages_call_goes_through_the_proxy_that_serves_that_page(page, expected):
    files = {
        "compose.yaml": "services: {edge: {image: nginx, volumes: ['./nginx.conf:/etc/nginx/nginx.conf']}}",
        "nginx.conf": f"server {{\n location / {{ proxy_pass http://{page}; }}\n location /api/ {{ proxy_pass http://orders/; }}\n}}",
    }

    found = await found_in({"a.js": "fetch('/api/invoices/open')"}, stack=repo(files=files))

    assert {target for target, _, _ in found} == expected


SOCKETS = {
    "read by a rule": {"a.js": "new WebSocket('ws://both:81')"},
    "written out": {"a.nim": 'open("ws://both:81")'},
    "whose host is a setting": {"a.nim": 'open("ws://" & getenv("LIVE_HOST"))', ".env": "LIVE_HOST=both"},
}  # fmt: skip


@pytest.mark.parametrize("files", SOCKETS.values(), ids=SOCKETS)
async def test_a_websocket_is_an_http_link_though_its_server_speaks_grpc(files):
    found = await found_in(files, both=implementing("LiveService", "Watch"))

    assert {(target, via) for target, via, _ in found} == {("both", "http")}


@pytest.mark.parametrize(("serves", "expected"), [(False, {"orders"}), (True, set())])
async def test_an_ingress_beside_a_server_is_no_call_of_that_server(serves, expected):
    rule = "{path: /orders, backend: {service: {name: orders}}}"
    ingress = f"apiVersion: networking.k8s.io/v1\nkind: Ingress\nspec: {{rules: [{{http: {{paths: [{rule}]}}}}]}}"
    server = {"a.py": 'import flask\napp = flask.Flask("a")\n@app.get("/own")\ndef f(): ...'}

    found = await found_in({"k8s/ingress.yaml": ingress} | (server if serves else {}))

    assert {target for target, _, _ in found} == expected
