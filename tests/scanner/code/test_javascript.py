import json

import pytest

from tests.support.code import edges_of, linked

CLIENT = "export class Client { send() {} }\nexport default function connect(): Client {}"


def manifest(**fields):
    return json.dumps(fields)


def test_barrels_aliases_and_defaults_reach_the_definition():
    files = {
        "lib/client.ts": CLIENT,
        "lib/index.ts": """
            export * from "./client.js";
            export * from "../main";
            export { default as open } from "./client";
            export * as all from "./client";
        """,
        "main.ts": """
            import connect, { Client as C } from "./lib/client";
            import * as lib from "./lib";
            export * from "./lib";
            function a() { new C().send() }
            function b() { connect().send() }
            function c() { lib.open().send() }
            const d = (client: lib.Client | null) => client?.send();
            function e() { new lib.all.Client().send() }
            function f(C) { new C().send() }
            function g(other) { let c = new C(); c = other; c.send() }
            function h() { let c; before(() => { c = new C() }); c.send() }
        """,
    }

    found = edges_of(files, "main.ts")

    callers = {
        edge.split()[0] for edge in found if edge.endswith("calls lib/client.ts:Client.send")
    }
    assert callers == set("abcdeh")


@pytest.mark.parametrize(
    ("library", "use", "name"),
    [
        ("module.exports = run; function run() {}", "const x = require('./a'); x()", "run"),
        ("module.exports = function run() {}", "require('./a')()", "run"),
        ("module.exports = () => {}", "import x from './a'; x()", "exports"),
        ("exports.run = function () {}", "const { run: go } = require('./a'); go()", "run"),
        ("function run() {}; module.exports = { run }", "const x = require('./a').run; x()", "run"),
        ("exports.A = class { run() {} }", "const { A } = require('./a'); new A().run()", "A.run"),
        ("module.exports = { A: class { run() {} } }", "new (require('./a').A)().run()", "A.run"),
        ("module.exports = { run() {} }", "import x from './a'; x.run()", "run"),
        ("export default () => {}", "import x from './a'; x()", "default"),
        ("export default class A {}", "import x from './a'; new x()", "A"),
        ("export const api = { run() {} }", "import { api } from './a'; api.run()", "api.run"),
        (
            "var app = exports = module.exports = {}; app.use = function () {}",
            "require('./a').use()",
            "app.use",
        ),
        (
            "module.exports = A; function A() {}; A.prototype.run = function () {}",
            "const A = require('./a'); A.run()",
            "A.run",
        ),
    ],
)
def test_each_way_of_exporting(library, use, name):
    assert f"file calls a.js:{name}" in edges_of({"a.js": library, "b.js": use}, "b.js")


def test_what_is_not_exported_is_not_reached():
    files = {"a.js": "function run() {}", "b.js": "require('./a').run()"}

    assert edges_of(files, "b.js") == {"file imports a.js"}


def test_injected_fields_inheritance_and_decorators():
    files = {
        "client.ts": CLIENT,
        "main.ts": """
            import { Client } from "./client";
            import { Injectable, Get, OnInit } from "@nestjs/common";
            @Injectable()
            export class Service extends Client implements OnInit {
              constructor(private readonly other: Client) { super() }
              @Get() a() { this.other.send() }
              b() { [].map(() => this.send()) }
              c() { [].map(function () { this.send() }) }
            }
        """,
    }

    found = edges_of(files, "main.ts")

    assert {
        "Service uses_decorator @nestjs/common#Injectable",
        "Service.a uses_decorator @nestjs/common#Get",
        "Service extends client.ts:Client",
        "Service implements @nestjs/common#OnInit",
        "Service.a calls client.ts:Client.send",
        "Service.b calls client.ts:Client.send",
    } <= found
    assert "Service.c calls client.ts:Client.send" not in found


def test_tsconfig_paths_are_inherited():
    files = {
        "tsconfig.base.json": '{"compilerOptions": {"paths": {"@lib/*": ["libs/*/src"]}}} // x',
        "app/tsconfig.json": manifest(extends="../tsconfig.base"),
        "libs/net/src/index.ts": CLIENT,
        "app/main.tsx": "import { Client } from '@lib/net'; const A = () => <Client></Client>",
    }

    assert "A calls libs/net/src/index.ts:Client" in edges_of(files, "app/main.tsx")


UNBUILT = {
    "net/package.json": manifest(
        name="@acme/net",
        exports={
            ".": {"types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"},
            "./parts/*": "./dist/parts/*.js",
        },
    ),
    "net/src/index.ts": CLIENT,
    "net/src/parts/retry.ts": "export function retry() {}",
}


def test_a_workspace_package_is_reached_through_its_unbuilt_entry_points():
    main = "import c from '@acme/net'; import { retry } from '@acme/net/parts/retry'; c(); retry()"

    assert {
        "file calls net/src/index.ts:connect",
        "file calls net/src/parts/retry.ts:retry",
    } <= edges_of(UNBUILT | {"main.ts": main}, "main.ts")


def test_unbuilt_entry_points_name_what_is_provided():
    provided = {
        p.key.split("__")[-1]
        for f in linked(UNBUILT).values()
        for p in f.provides
        if p.via == "symbol"
    }

    assert {"@acme/net#Client.send", "@acme/net#default", "@acme/net/parts/retry#retry"} <= provided


def test_an_npm_alias_is_followed_to_the_published_name():
    files = {
        "package.json": manifest(dependencies={"wire": "npm:@acme/net@1"}),
        "a.js": "import { Client } from 'wire'",
    }

    assert "file imports @acme/net#Client" in edges_of(files, "a.js")


@pytest.mark.parametrize("line_end", ["\n", "  \n", "\r\n", "\n\n"])
@pytest.mark.parametrize("path", ["box.ts", "box.tsx"])
def test_variance_and_generic_signatures_without_semicolons_are_read(path, line_end):
    files = {
        "dual.ts": "export const dual = () => 1\nexport interface Base {}",
        path: """
            import { Base, dual } from './dual'
            export interface Box<in out A, out E = never> extends Base {}
            export const update: {
              <A>(f: (a: A) => A): (self: Box<A>) => Box<A>
              <A>(self: Box<A>, f: (a: A) => A): Box<A>
            } = dual(2, () => 1)
        """.replace("\n", line_end),
    }

    assert {"Box extends dual.ts:Base", "update calls dual.ts:dual"} <= edges_of(files, path)
    assert linked(files)[path].blind == ()


def test_commonjs_exports_a_class_under_another_name_and_generators():
    files = {
        "a.js": """
            exports.Pen = class Quill { draw() {} };
            exports.lines = function* () {};
            const pages = function* () {};
            exports.pages = pages;
        """,
        "b.js": """
            const { Pen, lines, pages } = require('./a');
            new Pen().draw(); lines(); pages();
        """,
    }
    called = {edge.split()[-1] for edge in edges_of(files, "b.js") if " calls " in edge}
    assert called == {"a.js:Quill", "a.js:Quill.draw", "a.js:lines", "a.js:pages"}
