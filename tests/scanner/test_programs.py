"""Several services under one manifest."""

import pytest

from graphcore.vocabulary import Via
from repomesh_operations.questions.impact.operation import impact
from tests.support.frameworks import ruled
from tests.support.services import VIAS, facts_of, resolve_repos

GO_MODULE = {"go.mod": "module example.com/shop\n"}
PYTHON_PROJECT = {"pyproject.toml": '[project]\nname = "shop"\n'}
NODE_PACKAGE = {"package.json": '{"name": "shop"}'}


def go(package, body, *imports):
    own = (
        name if "." in name or name in ("os", "net/http") else f"example.com/shop/{name}"
        for name in imports
    )
    return f"package {package}\n" + "".join(f'import "{name}"\n' for name in own) + f"{body}\n"


def go_main(statement, *imports):
    return go("main", f"func main() {{ {statement} }}", *imports)


SERVING = 'http.HandleFunc("/invoices", nil)'
CALLING = 'http.Get("http://billing/invoices")'
FLASK = 'from flask import Flask\napp = Flask("a")\n@app.get("/invoices")\ndef invoices(): ...\n'
REQUESTS = 'import requests\nrequests.get("http://billing/invoices")\n'
AS_SCRIPT = 'if __name__ == "__main__": ...\n'
EXPRESS = 'const app = require("express")()\napp.get("/invoices", () => {})\napp.listen(80)\n'
FETCH = 'fetch("http://billing/invoices")\n'
GO_SERVICES = GO_MODULE | {
    "cmd/billing/main.go": go_main("invoices.Serve()", "internal/invoices"),
    "cmd/web/main.go": go_main("pages.Show()", "internal/pages"),
    "internal/invoices/routes.go": go("invoices", f"func Serve() {{ {SERVING} }}", "net/http"),
    "internal/pages/home.go": go("pages", f"func Show() {{ {CALLING} }}", "net/http"),
}

LAYOUTS = {
    "main packages": (GO_SERVICES, "cmd/web", "cmd/billing"),
    "a cmd folder in each service": (
        GO_MODULE
        | {
            "billing/cmd/server/main.go": go_main(SERVING, "net/http"),
            "web/cmd/run.go": go_main(CALLING, "net/http"),
        },
        "web",
        "billing",
    ),
    "subcommands of one binary": (
        GO_MODULE
        | {
            "main.go": go_main("billing.Run(); web.Run()", "svc/billing", "svc/web"),
            "svc/billing/a.go": go("billing", f"func Run() {{ {SERVING} }}", "net/http"),
            "svc/web/a.go": go("web", f"func Run() {{ {CALLING} }}", "net/http"),
            "Dockerfile": "FROM golang\n",
            "compose.yaml": "services:\n  web: {build: ., command: shop web}\n"
            "  billing: {build: ., command: shop billing}\n",
        },
        "svc/web",
        "svc/billing",
    ),
    "apps of a workspace": (
        NODE_PACKAGE | {"apps/billing/src/main.ts": EXPRESS, "apps/web/src/main.ts": FETCH},
        "apps/web",
        "apps/billing",
    ),
    "an Nx application with no entry file": (
        NODE_PACKAGE
        | {
            "apps/billing/server.js": EXPRESS,
            "apps/web/project.json": '{"projectType": "application"}',
            "apps/web/pages/home.js": FETCH,
        },
        "apps/web",
        "apps/billing",
    ),
    "Python entry points": (
        PYTHON_PROJECT | {"billing/main.py": FLASK, "web/worker.py": REQUESTS + AS_SCRIPT},
        "web",
        "billing",
    ),
    "a Dockerfile in each folder": (
        PYTHON_PROJECT
        | {"billing/views.py": FLASK, "web/pages.py": REQUESTS}
        | dict.fromkeys(("billing/Dockerfile", "web/Dockerfile"), "FROM python\n"),
        "web",
        "billing",
    ),
    "files that commands run": (
        PYTHON_PROJECT
        | {
            "shop/ledger.py": FLASK,
            "shop/nightly.py": REQUESTS,
            "Dockerfile": "FROM python\n",
            "compose.yaml": "services:\n"
            "  billing: {build: ., command: 'gunicorn shop.ledger:app'}\n"
            "  jobs: {build: ., command: [python, -m, shop.nightly]}\n",
        },
        "shop/nightly.py",
        "shop/ledger.py",
    ),
    "Cargo binaries": (
        {
            "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\naxum = "1"\nreqwest = "1"\n',
            "src/lib.rs": "pub mod pages;\n",
            "src/pages.rs": 'pub fn show() { reqwest::get("http://billing/invoices"); }\n',
            "src/bin/web.rs": "fn main() { shop::pages::show(); }\n",
            "src/bin/billing.rs": "use axum::{routing::get, Router};\n"
            'fn main() { Router::new().route("/invoices", get(list)); }\n',
        },
        "src/bin/web.rs",
        "src/bin/billing.rs",
    ),
}


@pytest.mark.parametrize(("files", "caller", "server"), LAYOUTS.values(), ids=LAYOUTS)
async def test_services_under_one_manifest_link_to_each_other(files, caller, server):
    found = await resolve_repos({"shop": files})

    assert found.pairs() == {(f"shop/{caller}", f"shop/{server}")}


ONE_COMPONENT = {
    "a server and a tool that talks to nothing": GO_MODULE
    | {"cmd/api/main.go": go_main(SERVING, "net/http"), "cmd/migrate/main.go": go_main("")},
    "tools that only call": GO_MODULE
    | dict.fromkeys(("cmd/a/main.go", "cmd/b/main.go"), go_main(CALLING, "net/http")),
    "two ways to start one server": GO_SERVICES
    | {"cmd/web/main.go": GO_SERVICES["cmd/billing/main.go"]},
    "a library with examples": GO_MODULE
    | {
        "client.go": go("shop", f"func List() {{ {CALLING} }}", "net/http"),
        "cmd/mock/main.go": go_main(SERVING, "net/http"),
        "examples/a/main.go": go_main(CALLING, "net/http"),
    },
    "a generator in a library's folder": GO_MODULE
    | {
        "cmd/billing/main.go": go_main(SERVING, "net/http"),
        "rates/gen.go": go_main(CALLING, "net/http"),
        "rates/rates.go": go("rates", ""),
    },
    "an entry that another imports": PYTHON_PROJECT
    | {"billing/main.py": FLASK, "web/worker.py": f"import billing.main\n{REQUESTS}{AS_SCRIPT}"},
    "a module that is only named like an entry": PYTHON_PROJECT
    | {"billing/main.py": FLASK, "web/main.py": REQUESTS},
    "a server and the script of its pages": NODE_PACKAGE
    | {"server.js": EXPRESS, "public/js/main.js": FETCH},
    "modules of a library that can also be run": PYTHON_PROJECT
    | {
        "shop/__init__.py": "from shop import mock_server, worker\n",
        "shop/mock_server.py": FLASK,
        "shop/worker.py": REQUESTS + AS_SCRIPT,
    },
    "an Nx library": NODE_PACKAGE
    | {
        "apps/billing/server.js": EXPRESS,
        "libs/web/project.json": '{"projectType": "library"}',
        "libs/web/home.js": FETCH,
    },
}


@pytest.mark.parametrize("files", ONE_COMPONENT.values(), ids=ONE_COMPONENT)
def test_a_package_without_several_services_stays_whole(files):
    provides, uses = facts_of(files)

    assert {fact.component for fact in (*provides, *uses) if fact.via in VIAS} == {"."}


async def test_broken_deployment_files_cost_no_program_its_links(mesh):
    names = ("compose.yaml", "Dockerfile", "Procfile", "a/project.json", "a/compose.yml")
    folder = mesh.write("shop", GO_SERVICES | dict.fromkeys(names, "services: [a, {"))
    for name in names[1:]:
        (folder / name).write_bytes(b"\xff\xfe\xff\x00CMD [\x80")
    await mesh.scan()

    affected = (await mesh.ask(impact, target="shop:cmd/billing")).affected

    assert "cmd/web" in {each.component for each in affected}


def test_packages_and_symbols_stay_with_the_manifest():
    provides, uses = facts_of(GO_SERVICES)

    code = [fact for fact in (*provides, *uses) if fact.via in (Via.PACKAGE, Via.SYMBOL)]
    assert {fact.component for fact in code} == {"."}


async def test_shared_code_belongs_to_the_programs_that_run_it():
    bus = """
type Bus interface { Announce(); Await() }
type onNats struct { conn *nats.Conn }
func New() Bus { return &onNats{} }
func (b *onNats) Announce() { b.conn.Publish("order.paid", nil) }
func (b *onNats) Await() { b.conn.Subscribe("order.paid", nil) }
func (b *onNats) Unused() { b.conn.Subscribe("order.paid", nil) }
"""
    for_browsers = """
type OrderPaidMessage struct{ ID int }
func show() { hub.broadcast(&OrderPaidMessage{ID: 1}) }
"""
    files = GO_MODULE | {
        "bus/bus.go": go("bus", bus, "github.com/nats-io/nats.go"),
        "cmd/orders/main.go": go_main("bus.New().Announce()", "bus"),
        "cmd/mail/main.go": go_main("bus.New().Await()", "bus"),
        "cmd/audit/main.go": go_main("bus.New().Await()", "bus"),
        "cmd/audit/page.go": go("main", for_browsers),
        "cmd/billing/main.go": go_main(f"bus.New(); {SERVING}", "bus", "net/http"),
    }

    found = await resolve_repos({"shop": files})

    consumers = ("shop/cmd/mail", "shop/cmd/audit", "shop")
    assert found.pairs() == {(consumer, "shop/cmd/orders") for consumer in consumers}


async def test_a_shared_class_that_a_framework_calls_belongs_to_the_apps_that_name_it():
    files = NODE_PACKAGE | {
        "libs/auth/index.ts": 'export * from "./guard"\nexport const name = 1\n',
        "libs/auth/guard.ts": f"export class Guard {{ canActivate() {{ {FETCH} }} }}",
        "apps/billing/src/main.ts": f'import {{name}} from "../../../libs/auth"\n{EXPRESS}',
        "apps/web/src/main.ts": 'import {Guard} from "../../../libs/auth"\nuseGuards(Guard)\n',
    }

    found = await resolve_repos({"shop": files})

    assert found.pairs() == {("shop/apps/web", "shop/apps/billing")}


@pytest.mark.parametrize(
    "told",
    [
        "build: ., command: /bin/web",
        "build: {context: ., args: {SERVICE: web}}",
        "build: {context: ., dockerfile: Dockerfile.web}",
        "build: {context: ., dockerfile: front.Dockerfile}",
    ],
)
async def test_each_program_takes_the_settings_of_its_own_workload(told):
    asking = 'http.Get(os.Getenv("UPSTREAM") + "/entries")'
    files = GO_SERVICES | {
        "internal/pages/home.go": go("pages", f"func Show() {{ {asking} }}", "net/http", "os"),
        **dict.fromkeys(("Dockerfile", "Dockerfile.web"), "FROM golang\n"),
        "front.Dockerfile": "FROM golang\nRUN go build ./cmd/web\n",
        "compose.yaml": f"services:\n  front: {{{told}, environment: [UPSTREAM=http://cart]}}\n"
        "  billing: {build: ., environment: [UPSTREAM=http://ledger]}\n",
    }

    found = await resolve_repos({"shop": files, "cart": {}, "ledger": {}})

    assert found.pairs() == {("shop/cmd/web", "cart")}


async def test_a_route_that_programs_share_is_found_at_each_ones_host():
    shared = 'func Serve() { http.HandleFunc("/jobs/{id}", nil) }'
    files = GO_SERVICES | {
        "admin/routes.go": go("admin", shared, "net/http"),
        "cmd/web/admin.go": go("main", "func init() { admin.Serve() }", "admin"),
        "cmd/billing/admin.go": go("main", "func init() { admin.Serve() }", "admin"),
    }
    caller = {"a.js": 'fetch("http://billing/jobs/7")'}

    found = await resolve_repos({"shop": files, "ops": caller})

    assert [(x.target, x.key) for x in found.links if x.source == "ops"] == [
        ("shop", "__route__ANY__/jobs/{}")
    ]


async def test_a_port_picks_the_program_where_one_container_runs_them_all():
    listening = go_main(f'{SERVING}; http.ListenAndServe(":7101", nil)', "net/http")
    files = GO_SERVICES | {"cmd/billing/main.go": listening}

    found = await resolve_repos({"shop": files, "ops": {"a.js": 'fetch("http://shop:7101/due")'}})

    assert {target for source, target in found.pairs() if source == "ops"} == {"shop/cmd/billing"}


async def test_a_repository_of_the_name_comes_before_a_program():
    found = await resolve_repos({"shop": GO_SERVICES, "billing": {}, "ops": {"a.js": FETCH}})

    assert {target for source, target in found.pairs() if source == "ops"} == {"billing"}


def test_a_global_prefix_holds_for_its_own_app_alone():
    start = 'import {NestFactory} from "@nestjs/core"\nconst app = await NestFactory.create(A)\n'
    routes = (
        'import {Controller, Get} from "@nestjs/common"\n@Controller() class A { @Get("x") x() {} }'
    )
    files = NODE_PACKAGE | {
        "apps/a/src/main.ts": f'{start}app.setGlobalPrefix("v1")',
        "apps/b/src/main.ts": start,
        **dict.fromkeys(("apps/a/src/routes.ts", "apps/b/src/routes.ts"), routes),
    }

    served = {(fact.component, fact.key) for fact in facts_of(files)[0] if fact.via is Via.HTTP}

    assert served == {("apps/a", "__route__GET__/v1/x"), ("apps/b", "__route__GET__/x")}


async def test_a_proxy_beside_the_programs_is_a_component_too():
    proxy = "server { location / { proxy_pass http://billing; } }"

    found = await resolve_repos({"shop": GO_SERVICES | {"edge/nginx.conf": proxy}})

    assert ("shop/edge", "shop/cmd/billing") in found.pairs()


async def test_a_change_to_the_package_reaches_the_callers_of_its_programs(mesh):
    mesh.write("shop", GO_SERVICES)
    mesh.write("ops", {"a.js": FETCH})
    await mesh.scan()

    async def affected(target):
        return {(x.repo, x.component) for x in (await mesh.ask(impact, target=target)).affected}

    assert await affected("shop:cmd/billing") >= {("shop", "cmd/web"), ("ops", ".")}
    assert ("ops", ".") not in await affected("shop:cmd/web")
    assert await affected("shop:go.mod") == {
        ("shop", "cmd/billing"),
        ("shop", "cmd/web"),
        ("ops", "."),
    }


async def test_an_edit_that_makes_a_second_service_moves_the_routes_of_the_first(mesh):
    async def component_serving():
        await mesh.scan()
        return await mesh.pool.fetchval("select component from provides where via = 'http'")

    mesh.write("shop", GO_SERVICES | {"cmd/web/main.go": go_main("")})
    assert await component_serving() == "."

    mesh.write("shop", GO_SERVICES)
    assert await component_serving() == "cmd/billing"


async def test_a_namespace_that_is_named_like_the_monorepo_is_no_host():
    files = {
        "edge/nginx.conf": "server { location / { proxy_pass http://cart; } }",
        "rates/main.cpp": 'auto tag = {{kRpcService, "shop.RatesService"}};\n',
        **dict.fromkeys(("edge/Dockerfile", "rates/Dockerfile"), "FROM a\n"),
    }

    assert (await resolve_repos({"shop": files, "cart": {}})).pairs() == {("shop/edge", "cart")}


async def test_a_generated_go_zero_client_of_the_same_module_is_a_stub():
    generated = "// Code generated by goctl. DO NOT EDIT.\npackage rates\ntype Rates interface{}\n"
    asking = """
type Context struct { RatesRpc rates.Rates }
func New() *Context { return &Context{RatesRpc: rates.NewRates(zrpc.MustNewClient(nil))} }
func (c *Context) Ask() { c.RatesRpc.Latest(nil, nil) }
"""
    files = GO_MODULE | {
        "rates/rates.go": generated,
        "web/ask.go": go("web", asking, "rates", "github.com/zeromicro/go-zero/zrpc"),
    }

    assert [use.key for use in ruled(facts_of(files)[1]) if use.via is Via.GRPC] == [
        "__grpc__Rates/Latest"
    ]


async def test_a_micronaut_client_may_inherit_its_methods_from_another_module():
    client = """package web;
import io.micronaut.http.client.annotation.Client;
import api.Invoices;
@Client(id = "billing") interface BillingClient extends Invoices {}
"""
    files = dict.fromkeys(("api/pom.xml", "web/pom.xml"), "<project/>") | {
        "api/Invoices.java": "package api;\npublic interface Invoices {}\n",
        "web/BillingClient.java": client,
    }

    assert (await resolve_repos({"shop": files, "billing": {}})).pairs() == {
        ("shop/web", "billing")
    }


@pytest.mark.parametrize(("images", "links"), [(("users", "mail"), 1), (("users",), 0)])
async def test_a_mediators_event_leaves_when_another_image_handles_it(images, links):
    files = {f"{name}/{name}.csproj": "<Project/>" for name in ("events", "users", "mail")} | {
        "events/Events.cs": "using MediatR;\nnamespace Events;\n"
        "public class Event : INotification {}\npublic class UserDeletedEvent : Event {}\n",
        "users/Delete.cs": "using Events;\nusing RabbitMQ.Client;\n"
        "class Delete { void Run() { Add(new UserDeletedEvent(1)); } }\n",
        "mail/Forget.cs": "using Events;\nclass Forget : IEventHandler<UserDeletedEvent> {}\n",
    }
    files |= {f"{name}/Dockerfile": "FROM a\n" for name in images}

    found = await resolve_repos({"shop": files})

    assert list(found.pairs()) == [("shop/mail", "shop/users")] * links


async def test_a_containers_plain_name_does_not_pick_one_of_several_front_ends():
    pod = "{containers: [{name: web, image: acme/tours-web}]}"
    files = {
        "maps-web/package.json": '{"name": "web"}',
        "shop-web/package.json": "{}",
        "k8s/a.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: tours}\n"
        f"spec: {{template: {{spec: {pod}}}}}\n",
    }

    found = await resolve_repos({"shop": files, "ops": {"a.js": 'fetch("http://tours/list")'}})

    assert found.pairs() == set()
