import pytest

from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.code.exports import exports
from repomesh_operations.questions.impact.operation import impact
from tests.support.repos import npm

PROTO = """\
syntax = "proto3";
service Pay { rpc Charge(Order) returns (Order); }
message Order { string id = 1; }
"""
SERVER = """\
import pay_pb2_grpc
class Payments(pay_pb2_grpc.PayServicer):
    def Charge(self, request, context): ...
def serve(server):
    pay_pb2_grpc.add_PayServicer_to_server(Payments(), server)
"""
CLIENT = """\
import grpc, pay_pb2_grpc
def buy():
    pay_pb2_grpc.PayStub(grpc.insecure_channel("payments:50051")).Charge(None)
"""
OPENAPI = "openapi: 3.0.0\ninfo: {title: stock}\npaths:\n  /levels:\n    get: {}\n"
FLAGS = {
    "go.mod": "module example.com/acme/flags",
    "set.go": "package flags\ntype Set struct{}\ntype value struct{}\nfunc (v value) Get() {}",
}


async def reached(mesh, target):
    reply = await mesh.ask(impact, target=target)
    return [(each.repo, each.path, each.line) for each in reply.affected]


async def test_a_manifest_or_a_package_stands_for_its_component_alone(mesh):
    packages = {f"{n}/package.json": npm(n, *r)["package.json"] for n, *r in ("x", "yx", "z")}
    mesh.write("mono", packages)
    for name, *requires in ("ay", "bz"):
        mesh.write(name, npm(name, *requires))
    await mesh.scan()

    for target in ("mono:x/package.json", "mono:./x/package.json", "x", "npm:x", "mono:x"):
        assert await reached(mesh, target) == [
            ("mono", "y/package.json", 5),
            ("a", "package.json", 5),
        ], target
    assert await reached(mesh, "mono:.") == await reached(mesh, "mono")


async def test_a_package_of_two_publishers_is_never_guessed(mesh):
    for name in ("one", "two"):
        mesh.write(name, npm("kit"))
    await mesh.scan()

    with pytest.raises(RefusalError, match="Name one of: one:kit, two:kit"):
        await reached(mesh, "kit")
    assert await reached(mesh, "one:kit") == []


async def test_a_description_reaches_those_who_serve_and_call_what_it_describes(mesh):
    mesh.write("protos", {"pay.proto": PROTO})
    mesh.write("payments", {"src/server.py": SERVER})
    mesh.write("stock", {"openapi.yaml": OPENAPI})
    count = 'import requests\nrequests.get("http://stock/levels")'
    mesh.write("shop", {"src/buy.py": CLIENT, "src/count.py": count})
    await mesh.scan()

    assert (await reached(mesh, "protos:pay.proto"))[:2] == [
        ("payments", "src/server.py", 3),
        ("shop", "src/buy.py", 3),
    ]
    assert await reached(mesh, "stock:openapi.yaml") == [("shop", "src/count.py", 2)]


async def test_a_deployment_file_reaches_the_calls_that_are_linked_through_it(mesh):
    server = "import flask\napp = flask.Flask('s')\n@app.get('/levels')\ndef levels(): ...\n"
    client = "import os, requests\ndef count():\n    requests.get(%s + '/levels')\n"
    mesh.write("stock", {"src/app.py": server})
    mesh.write("shop", {"src/count.py": client % "os.environ['DEPOT']"})
    mesh.write("apart", {"src/count.py": client % "'https://example.com'"})
    compose = (
        "services:\n  depot: {build: ../stock}\n"
        "  shop: {build: ../shop, environment: {DEPOT: 'http://depot:80'}}\n"
    )
    mesh.write("deploy", {"compose.yaml": compose, "CODEOWNERS": "* @acme/ops\n"})
    await mesh.scan()

    assert await reached(mesh, "deploy:compose.yaml") == [("shop", "src/count.py", 3)]
    assert await reached(mesh, "deploy:CODEOWNERS") == []


async def test_an_unknown_path_is_refused_in_its_repository(mesh):
    mesh.write("kit", npm("kit"))
    await mesh.scan()

    with pytest.raises(RefusalError, match="kit has no symbol, topic or package 'notes'"):
        await reached(mesh, "kit:notes")


async def test_go_symbols_are_named_and_exported_as_go_does_it(mesh):
    mesh.write("flags", FLAGS)
    await mesh.scan()

    assert (await mesh.ask(impact, target="flags.Set")).target == "flags:set.go:Set"
    assert [each.symbol for each in (await mesh.ask(exports, repo="flags")).exports] == ["Set"]


async def test_a_services_folder_reaches_the_calls_that_lead_to_no_file_of_it(mesh):
    files = {
        "tools/package.json": '{"name": "tools"}',
        "tools/run.js": "export function run() {}",
        "proxy/Dockerfile": "FROM nginx",
        "proxy/nginx.conf": "server { location / { proxy_pass http://tools; } }",
        "web/package.json": '{"name": "web"}',
        "web/a.js": "fetch('http://proxy/a')",
    }
    mesh.write("mono", files)
    await mesh.scan()

    assert ("mono", "proxy/nginx.conf", 1) in await reached(mesh, "mono:tools")
    assert await reached(mesh, "mono:proxy") == [("mono", "web/a.js", 1)]
