import json
from textwrap import dedent

import pytest

from repomesh_operations.questions.code.audit import audit
from repomesh_operations.questions.code.calls import callees, callers
from repomesh_operations.questions.code.graph import code_graph

POM = "<project><groupId>com.acme</groupId><artifactId>{}</artifactId></project>"
CSPROJ = '<Project Sdk="Microsoft.NET.Sdk"></Project>'
# A library whose method `send` is inherited or re-exported, and a consumer whose `run` calls it.
PAIRS = {
    "python": (
        {
            "pyproject.toml": '[project]\nname = "Acme-Networking"',
            "src/wire/__init__.py": "from ._client import *",
            "src/wire/_client.py": "class Base:\n  def send(self): ...\nclass Client(Base): ...",
        },
        {"app.py": "import wire\ndef run():\n  wire.Client().send()"},
    ),
    "typescript": (
        {
            "package.json": json.dumps({"name": "@acme/wire", "exports": "./dist/index.js"}),
            "src/index.ts": "export { connect as default } from './client'",
            "src/client.ts": "export class Base { send() {} }\nexport function connect(): Base {}",
        },
        {"app.ts": "import open from '@acme/wire'; function run() { open().send() }"},
    ),
    "commonjs": (
        {
            "package.json": json.dumps({"name": "wire"}),
            "index.js": "module.exports = require('./lib/client')",
            "lib/client.js": "module.exports = Base; function Base() {}\n"
            "Base.prototype.send = function () {}",
        },
        {"app.js": "const Wire = require('wire'); function run() { new Wire().send() }"},
    ),
    "go": (
        {
            "go.mod": "module go.acme.dev/wire/v2",
            "client.go": "package wire\ntype Client struct{ Base }\ntype Base struct{}\n"
            "func New() *Client { return nil }",
            "send.go": "package wire\nfunc (b *Base) Send() {}",
        },
        {"app.go": 'package app\nimport "go.acme.dev/wire/v2"\nfunc run() { wire.New().Send() }'},
    ),
    "java": (
        {
            "pom.xml": POM.format("wire"),
            "Base.java": "package com.acme.wire; public class Base { public void send() {} }",
            "Client.java": "package com.acme.wire; public class Client extends Base {}",
        },
        {"App.java": "import com.acme.wire.*; class App extends Client { void run() { send(); } }"},
    ),
    "kotlin": (
        {
            "pom.xml": POM.format("wire"),
            "Base.kt": "package com.acme.wire\nclass Base {\n  fun send() {}\n}\n",
        },
        {"App.kt": "import com.acme.wire.Base\nfun run(base: Base) {\n  base.send()\n}\n"},
    ),
    "csharp": (
        {
            "Acme.Wire.csproj": CSPROJ,
            "Base.cs": "namespace Acme.Wire; public class Base { public void Send() {} }",
        },
        {"App.cs": "using Acme.Wire; class App { void run(Base wire) { wire.Send(); } }"},
    ),
    "rust": (
        {
            "Cargo.toml": '[package]\nname = "acme-wire"',
            "src/lib.rs": "mod client; mod send; pub use client::Base as Client;",
            "src/client.rs": "pub struct Base; impl Base { pub fn new() -> Self { Base } }",
            "src/send.rs": "use crate::client::Base; impl Base { pub fn send(&self) {} }",
        },
        {"src/main.rs": "use acme_wire::Client; fn run() { Client::new().send(); }"},
    ),
    "ruby": (
        {
            "wire.gemspec": 'Gem::Specification.new do |s|\n  s.name = "wire"\nend',
            "lib/wire.rb": "module Wire\n  class Base\n    def send; end\n  end\nend",
        },
        {"app.rb": "def run\n  Wire::Base.new.send\nend"},
    ),
    "php": (
        {
            "composer.json": json.dumps({"name": "acme/wire"}),
            "Base.php": r"<?php namespace Acme\Wire; class Base { function send() {} }",
        },
        {"app.php": r"<?php use Acme\Wire\Base; function run(Base $base) { $base->send(); }"},
    ),
}


@pytest.mark.parametrize("order", [("libs", "apps"), ("apps", "libs")])
async def test_a_use_reaches_the_node_that_the_defining_repository_computed(mesh, order):
    for language, (library, consumer) in PAIRS.items():
        mesh.write(f"libs-{language}", library)
        mesh.write(f"apps-{language}", consumer)
    # Java and Kotlin would provide one name twice.
    mesh.write("libs-kotlin", {"Base.kt": PAIRS["kotlin"][0]["Base.kt"].replace("wire", "kt")})
    mesh.write("apps-kotlin", {"App.kt": PAIRS["kotlin"][1]["App.kt"].replace("wire", "kt")})
    for side in order:
        await mesh.scan(*(f"{side}-{language}" for language in PAIRS))

    assert await mesh.edges() == {(f"apps-{x}", f"libs-{x}", "symbol") for x in PAIRS}
    for language in PAIRS:
        defined = (await mesh.ask(code_graph, target=f"libs-{language}")).nodes
        defined = [node for node in defined if node.kind == "function"]
        (send,) = (node for node in defined if node.name.lower().rstrip("()").endswith("base.send"))
        calls = (await mesh.ask(callees, symbol=f"apps-{language}:run")).calls
        assert send.id in {call.callee.node for call in calls}, language


def python_package(name, *requires, **modules):
    manifest = f"[project]\nname = {json.dumps(name)}\ndependencies = {json.dumps(requires)}"
    return {"pyproject.toml": manifest} | {f"{m}.py": dedent(text) for m, text in modules.items()}


async def test_the_declared_package_settles_which_of_two_providers_is_meant(mesh):
    mesh.write("one", python_package("one", shared="def helper(): ..."))
    mesh.write("two", python_package("two", shared="def helper(): ..."))
    mesh.write("app", python_package("app", main="from shared import helper"))
    await mesh.scan()
    assert await mesh.edges() == set()
    assert [gap.candidates for gap in (await mesh.ask(audit)).gaps] == [["one", "two"]]

    mesh.write("app", python_package("app", "two"))
    await mesh.scan("app")

    assert await mesh.edges() == {("app", "two", "package"), ("app", "two", "symbol")}


async def test_a_module_that_shares_a_librarys_name_is_not_that_library(mesh):
    mesh.write("tool", python_package("tool", redis="class Redis: ...", yaml="x = 1"))
    mesh.write("app", python_package("app", "redis", main="import yaml\nfrom redis import Redis"))

    await mesh.scan()

    assert await mesh.edges() == set()


async def test_a_re_export_of_a_third_repository_makes_no_edge_to_that(mesh):
    mesh.write("core", python_package("core", core="class Thing: ..."))
    mesh.write("kit", python_package("kit", "core", kit="from core import Thing as Thing"))
    mesh.write("app", python_package("app", "kit", main="from kit import Thing\nThing()"))

    await mesh.scan()

    assert await mesh.pairs() == {("kit", "core"), ("app", "kit")}
    (call,) = (await mesh.ask(callees, symbol="app:main.py")).calls
    assert (call.callee.repo, call.callee.symbol) == ("core", "Thing")


async def test_undeclared_and_unused_dependencies_are_reported(mesh):
    mesh.write("core", python_package("core", core="def run(): ..."))
    mesh.write("idle", python_package("idle", idle="def run(): ..."))
    mesh.write("fine", python_package("fine", "core", main="import core"))
    mesh.write("app", python_package("app", "idle", main="\nfrom core import run"))

    await mesh.scan()

    found = await mesh.ask(audit)
    assert [(m.repo, m.provider, m.path, m.line) for m in found.undeclared] == [
        ("app", "core", "main.py", 2)
    ]
    assert [(m.repo, m.provider, m.path) for m in found.unused] == [
        ("app", "idle", "pyproject.toml")
    ]
    assert ("app", "core", "symbol") in await mesh.edges()


async def test_overloads_and_extension_methods_are_told_apart_across_repositories(mesh):
    log = """namespace Logs;
        public class Log { public void Put(int a) {} public void Put(int a, int b) {} }"""
    sink = "namespace Logs; public static class Sinks { public static void File(this Log log) {} }"
    app = "using Logs; class App { void Run(Log log) { log.Put(1, 2); log.File(); } }"
    requires = '<ItemGroup><PackageReference Include="Sinks" /></ItemGroup></Project>'
    mesh.write("logs", {"Logs.csproj": CSPROJ, "Log.cs": log})
    mesh.write("sinks", {"Sinks.csproj": CSPROJ, "Sinks.cs": sink})
    mesh.write("app", {"App.csproj": CSPROJ.replace("</Project>", requires), "App.cs": app})

    await mesh.scan()

    calls = (await mesh.ask(callees, symbol="App.Run")).calls
    assert [call.callee.symbol for call in calls] == ["Log.Put(int,int)", "Sinks.File(this:Log)"]
    assert (await mesh.ask(callers, symbol="Log.Put(int)")).calls == []
    assert ("app", "sinks", "symbol") in await mesh.edges()


@pytest.mark.parametrize("place", ["logs/A.cs", "logs/Z.cs", "sinks/A.cs"])
async def test_a_method_comes_before_an_extension_method_of_its_name(mesh, place):
    log = "namespace Logs; public class Log { public void Put(int a) {} }"
    more = "namespace Logs; public static class More { public static void Put(this Log log) {} }"
    app = "using Logs; class App { void Run(Log log) { log.Put(1); } }"
    requires = '<ItemGroup><PackageReference Include="Sinks" /></ItemGroup></Project>'
    repo, path = place.split("/")
    mesh.write("logs", {"Logs.csproj": CSPROJ, "Log.cs": log})
    mesh.write("sinks", {"Sinks.csproj": CSPROJ})
    mesh.write(repo, {path: more})
    mesh.write("app", {"App.csproj": CSPROJ.replace("</Project>", requires), "App.cs": app})

    await mesh.scan()

    calls = (await mesh.ask(callees, symbol="App.Run")).calls
    assert [call.callee.symbol for call in calls] == ["Log.Put(int)"]


async def test_a_name_with_type_arguments_reaches_only_a_generic_type(mesh):
    logs = """namespace Logs;
        public interface ILog { void Put(); } public class Box<T> { public void Put() {} }"""
    app = """using Logs; using Web; class App {
        ILog<App> other;
        void Run(ILog log, Box<int> box) { log.Put(); box.Put(); }
        void Idle() { other.Put(); } }"""
    mesh.write("logs", {"Logs.csproj": CSPROJ, "Log.cs": logs})
    mesh.write("app", {"App.csproj": CSPROJ, "App.cs": app})
    mesh.write("web", {"Web.csproj": CSPROJ, "A.cs": "using Logs; class A { ILog<A> log; }"})

    await mesh.scan()

    assert await mesh.pairs() == {("app", "logs")}
    for method in ("ILog.Put", "Box.Put"):
        calls = (await mesh.ask(callers, symbol=method)).calls
        assert [call.caller.symbol for call in calls] == ["App.Run(ILog,Box<int>)"]


async def test_a_name_without_type_arguments_reaches_no_type_that_needs_them(mesh):
    logs = {
        "Box.cs": "namespace Logs; public class Box<T> { public void Put() {} }",
        "Bag.cs": "namespace Logs; public class Bag<T> { } public class Bag { }",
        "Tin.cs": "namespace Logs; public class Tin { }",
        "TinOfT.cs": "namespace Logs; public class Tin<T> { }",
    }
    mesh.write("logs", {"Logs.csproj": CSPROJ, **logs})
    bodies = {
        "box": "{ void Run(Box box) { box.Put(); } }",
        "bag": "{ Bag bag; }",
        "tin": "{ Tin tin; }",
        "heir": ": Box<int> { void Run() { Put(); } }",
    }
    for name, body in bodies.items():
        mesh.write(name, {"A.csproj": CSPROJ, "A.cs": f"using Logs; using Web; class A {body}"})

    await mesh.scan()

    assert await mesh.pairs() == {("bag", "logs"), ("tin", "logs"), ("heir", "logs")}
    calls = (await mesh.ask(callers, symbol="Box.Put")).calls
    assert [call.caller.repo for call in calls] == ["heir"]


async def test_an_extension_on_a_third_partys_value_is_possible_and_not_unused(mesh):
    defaults = "public static class Defaults { public static void AddDefaults(this IHost host) {} }"
    requires = '<ItemGroup><PackageReference Include="Kit" /></ItemGroup></Project>'
    call = "using Web; class App { void Run() { Builder.Create().AddDefaults(); } }"
    mesh.write("kit", {"Kit.csproj": CSPROJ, "Defaults.cs": defaults})
    mesh.write("app", {"App.csproj": CSPROJ.replace("</Project>", requires), "App.cs": call})
    mesh.write("other", {"Other.csproj": CSPROJ, "App.cs": call})

    await mesh.scan()

    calls = (await mesh.ask(callers, symbol="AddDefaults")).calls
    assert [(each.caller.repo, each.possible) for each in calls] == [("app", True)]
    assert (await mesh.ask(audit)).unused == []
    assert await mesh.edges() == {("app", "kit", "package")}


async def test_answers_that_share_their_lookups_come_and_go_one_by_one(mesh):
    def importing(numbers):
        return "\n".join(f"from kit import name{number}" for number in numbers)

    mesh.write("app", python_package("app", a=importing(range(300)), b=importing(range(300, 600))))
    await mesh.scan()
    mesh.write("app", python_package("app", a=importing([7]), b=importing([599])))
    await mesh.scan()
    mesh.write("kit", python_package("kit", kit="name7 = name8 = name599 = 1"))
    await mesh.scan("kit")
    linked = await mesh.pool.fetch("select key from links")
    assert sorted(key.rpartition(".")[2] for (key,) in linked) == ["name599", "name7"]

    mesh.write("app", python_package("app", a="", b=""))
    await mesh.scan("app")

    assert await mesh.pool.fetchval("select count(*) from batched_lookups") == 0


async def test_a_ruby_module_is_provided_by_its_own_gem_and_not_by_one_that_reopens_it(mesh):
    def gem(name, **files):
        spec = f'Gem::Specification.new do |s|\n  s.name = "{name}"\nend'
        return {f"{name}.gemspec": spec, **{f"lib/{p}.rb": code for p, code in files.items()}}

    mixin = "module Acme\n  module Core\n    module Audit\n      def record(x); end\nend\nend\nend"
    patch = "module Acme\n  module Core\n    module Audit\n      def extra; end\nend\nend\nend"
    order = """
        module Acme
          class Order
            include Core::Audit
            def pay = record(1)
          end
        end
    """
    mesh.write("core", gem("acme-core", mixins=mixin))
    mesh.write("patches", gem("patches", patches=patch))
    mesh.write("orders", gem("acme-orders", order=dedent(order)))
    await mesh.scan("core", "patches", "orders")

    assert await mesh.edges() == {("orders", "core", "symbol")}
    calls = (await mesh.ask(callers, symbol="Acme.Core.Audit.record")).calls
    assert [call.caller.symbol for call in calls] == ["Acme.Order.pay"]
