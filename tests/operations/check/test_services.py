from tests.support.checks import checked, found, publish, python
from tests.support.repos import npm

COMPOSE = """services:
  orders: {image: acme/orders}
  web:
    image: acme/web
    environment: {ORDERS_URL: "http://orders:8000"}
"""
CALLER = 'import os, requests\nrequests.get(os.environ["ORDERS_URL"] + "%s")\n'


def server(*routes):
    head = "from fastapi import FastAPI\napp = FastAPI()\n"
    spelled = (route.split() for route in routes)
    handlers = (f'@app.{m}("{path}")\ndef h{n}(): pass\n' for n, (m, path) in enumerate(spelled))
    return {"main.py": head + "".join(handlers)}


async def shop(mesh, called, *routes, **more):
    await publish(
        mesh,
        orders=python("orders") | server(*routes),
        web=python("web") | {"web.py": CALLER % called},
        deploy={"compose.yaml": COMPOSE},
        **more,
    )


async def test_a_called_route_must_stay_where_it_is(mesh):
    await shop(mesh, "/api/orders/7", "get /api/orders/{id}", "get /spare")
    broken = [("breaking", "GET /api/orders/{}", "web/web.py:2")]
    moved = {"main.py": None, "routes.py": server("get /api/orders/{id}")["main.py"]}

    assert await found(mesh, orders=server("get /spare")) == broken
    assert await found(mesh, orders=server("post /api/orders/{id}")) == broken
    assert await found(mesh, orders=server("get /api/v2/orders/{id}")) == broken
    assert await found(mesh, orders=server("get /api/orders/{order_id}", "get /new")) == []
    assert await found(mesh, orders=server("get /api/{kind}/{id}")) == []
    assert await found(mesh, orders=moved) == []


async def test_falling_through_to_another_handler_is_a_break(mesh):
    await shop(mesh, "/orders/count", "get /orders/count", "get /orders/{id}")

    assert await found(mesh, orders=server("get /orders/{id}")) == [
        ("breaking", "GET /orders/count", "web/web.py:2")
    ]


async def test_a_route_and_its_caller_can_be_renamed_together(mesh):
    await shop(mesh, "/orders", "get /orders")

    assert await found(mesh, orders=server("get /sales"), web={"web.py": CALLER % "/sales"}) == []


async def test_a_route_behind_a_wildcard_is_possibly_used(mesh):
    nginx = "server {\n  location /orders/ {\n    proxy_pass http://orders:8000;\n  }\n}\n"
    routes = ("get /orders/count", "get /orders/{id}", "get /admin")
    await shop(mesh, "/orders/7", *routes, edge={"nginx.conf": nginx})

    (finding,) = await found(mesh, orders=server(*routes[1:]))
    assert finding[:2] == ("unknown", "GET /orders/count")
    assert finding[2].startswith("edge/nginx.conf")
    assert await found(mesh, orders=server(*routes[:2])) == []


async def test_a_route_that_an_ambiguous_call_may_mean_is_unknown(mesh):
    caller = python("web") | {"web.py": CALLER.replace("ORDERS_URL", "URL") % "/invoices"}
    routes = server("get /invoices")
    await publish(mesh, one=python("one") | routes, two=python("two") | routes, web=caller)

    assert await found(mesh, one=server()) == [
        ("unknown", "GET /invoices", "web/web.py:2"),
        ("info", "web -> two", "web/web.py:2"),
    ]


async def test_a_service_name_or_a_setting_can_strand_a_call(mesh):
    compose = COMPOSE.replace("orders:", "sales-api:").replace("acme/sales-api", "acme/orders")
    await shop(mesh, "/orders", "get /orders")
    await publish(mesh, deploy={"compose.yaml": compose})

    async def after(old, new):
        return await found(mesh, deploy={"compose.yaml": compose.replace(old, new)})

    assert await after("  sales-api:", "  shop:") == [
        ("breaking", "service sales-api", "web/web.py:2")
    ]
    assert await after("//sales-api", "//sale") == [
        ("breaking", "setting ORDERS_URL", "web/web.py:2")
    ]
    assert await after("//sales-api", "//api.vendor.com") == [
        ("unknown", "setting ORDERS_URL", "web/web.py:2")
    ]
    assert await after("sales-api", "shop") == []


WORKFLOW = "on:\n  workflow_call:\n    inputs: %s\njobs: {}\n"
LINT = ".github/workflows/lint.yml"


def calling(ref):
    job = f"    uses: acme/meta/{LINT}@{ref}\n    with: {{level: 1}}\n"
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  lint:\n{job}"}


async def test_a_reusable_workflow_and_its_inputs(mesh):
    meta = {LINT: WORKFLOW % "{level: {}, spare: {}}"}
    await publish(mesh, meta=meta, app=calling("main"), old=calling("v1.2.3"))

    async def after(content):
        findings = (await checked(mesh, meta={LINT: content})).findings
        return [
            (f.severity, f.subject, f.consumers[0].repo, f.consumers[0].version) for f in findings
        ]

    def both(subject):
        return [("breaking", subject, "app", "main"), ("upgrade-needed", subject, "old", "v1.2.3")]

    assert await after(None) == both(LINT)
    assert await after("on: push\njobs: {}\n") == both(LINT)
    assert await after(WORKFLOW % "{spare: {}}") == both(f"{LINT}#level")
    assert await after(WORKFLOW % "{level: {}, spare: {required: true}}") == both(f"{LINT}#spare")
    assert await after(WORKFLOW % "{level: {required: true}, more: {}}") == []


async def test_a_new_dependency_its_cycle_and_the_rule_that_it_breaks(mesh):
    rules = {"repomesh-rules.yaml": "forbidden: [{from: kit, to: [app, old]}]\n"}
    await publish(
        mesh,
        kit=npm("kit", "old") | rules,
        app=npm("app", "mid"),
        mid=npm("mid", "kit"),
        old=npm("old"),
    )

    findings = (await checked(mesh, kit=npm("kit", "old", "app"))).findings

    assert [(f.severity, f.change, f.path) for f in findings] == [
        ("violation", "forbidden[0]: kit must not depend on app", "package.json"),
        ("warning", "a new cycle: kit -> app -> mid -> kit", "package.json"),
        ("info", "kit now depends on app", "package.json"),
    ]
    await mesh.scan()
    assert (await checked(mesh, kit={})).findings == findings
    assert await found(mesh, kit=npm("kit", "old"), mid=npm("mid")) == []


def kafka(call):
    return {"app.py": f"from kafka import KafkaConsumer, KafkaProducer\n{call}\n"}


async def test_a_topic_needs_a_sender(mesh):
    sender = kafka('KafkaProducer().send("paid", b"")')
    renamed = kafka('KafkaProducer().send("settled", b"")')
    await publish(mesh, shop=sender, till=sender, books=kafka('KafkaConsumer("paid")'))

    assert await found(mesh, shop=renamed) == [("unknown", "paid", "books/app.py:2")]
    assert {finding[0] for finding in await found(mesh, shop={}, till=renamed)} == {"breaking"}


async def test_a_presumed_link_warns_and_breaks_nothing(mesh):
    def sender(topic):
        return {"app.py": f'import acme_mq\ndef announce():\n    acme_mq.broker.fire("{topic}", 1)'}

    await publish(mesh, shop=sender("order.paid"), books=kafka('KafkaConsumer("order.paid")'))

    findings = await found(mesh, shop=sender("order.settled"))
    assert findings == [("unknown", "order.paid", "books/app.py:2")]


async def test_a_schema_binds_callers_unless_it_is_a_clients_copy(mesh):
    schema = {"shop.graphql": "type Query {\n  cart: Int\n  spare: Int\n}\n"}
    caller = schema | {"cart.graphql": "query { cart }\n"}
    await publish(mesh, schemas=schema, web=caller, other=caller | {"cart.graphql": "{ me }\n"})

    def without(field):
        return {"shop.graphql": schema["shop.graphql"].replace(field, "other")}

    assert await found(mesh, schemas=without("spare")) == []
    assert await found(mesh, other=without("cart")) == []
    assert await found(mesh, schemas=without("cart")) == [
        ("breaking", "Query.cart", "web/cart.graphql:1")
    ]


async def test_a_repository_of_the_hosts_name_does_not_stand_in_for_its_service(mesh):
    await shop(mesh, "/orders", "get /orders")

    async def after(compose):
        return [finding[:2] for finding in await found(mesh, deploy={"compose.yaml": compose})]

    assert await after(COMPOSE.replace("  orders:", "  sales:")) == [("breaking", "service orders")]
    assert await after(COMPOSE.replace("ORDERS_URL", "URL")) == [("breaking", "setting ORDERS_URL")]
    assert await after(COMPOSE.replace("web\n", "web:2\n")) == []
    assert [severity for severity, _ in await after(None)] == ["unknown"]


async def test_a_link_can_be_lost_in_one_environment_alone(mesh):
    await shop(mesh, "/orders", "get /orders")
    await publish(mesh, deploy={"staging/compose.yaml": COMPOSE})
    misspelt = {"staging/compose.yaml": COMPOSE.replace("//orders", "//odrers")}

    (finding,) = (await checked(mesh, deploy=misspelt)).findings

    assert (finding.severity, finding.path) == ("breaking", "staging/compose.yaml")
    assert await found(mesh, deploy={"staging/compose.yaml": None}) == []


async def test_a_rust_client_needs_no_use_declaration_to_be_a_caller(mesh):
    manifest = '[package]\nname = "cli"\n[dependencies]\nreqwest = "0.12"\n'
    source = """fn main() {
    let target = "http://orders:8000/count";
    reqwest::Client::new()
        .get(target);
}
"""
    await shop(
        mesh, "/all", "get /all", "get /count", cli={"Cargo.toml": manifest, "src/main.rs": source}
    )

    (finding,) = await found(mesh, orders=server("get /all"))
    assert finding[:2] == ("breaking", "GET /count") and finding[2].startswith("cli/src/main.rs")
