"""What the argument of `probe(...)` is worth, in each language."""

# ruff: noqa: E501

from textwrap import dedent

import pytest

from repomesh_scanner.evaluator import calls, texts
from repomesh_scanner.evaluator.core import Allowance, Evaluator
from repomesh_scanner.evaluator.values import Invocation
from repomesh_scanner.linking.tree import Tree
from tests.support.frameworks import spelled
from tests.support.linking import DictFiles


def probed(files):
    tree = Tree(DictFiles({p: dedent(c) for p, c in files.items()}, "x"))
    evaluator = Evaluator(tree, Allowance(0))
    return {
        spelled(value.text)
        for path, content in files.items()
        if "probe" in content
        for call in evaluator.module(path).calls["probe"]
        for value in texts.strings(evaluator, calls.argument(evaluator, Invocation(call, None), 0))
    }


def java(body):
    return {"A.java": f"class A {{\n{body}\n}}"}


def csharp(body):
    return {"A.cs": f"class A {{\n{body}\n}}"}


def go(body, imports='"fmt"; "os"'):
    return {"go.mod": "module acme.io/a", "a.go": f"package main\nimport ({imports})\n{body}\n"}


CASES = {
    "python: templates, formats and joins": (
        {"a.py": """
            import os
            from urllib.parse import urljoin
            B = os.getenv("B", "http://b")
            probe(f"{B}/x/{n}" + "/y")
            probe("%s/p/%d" % (B, 1))
            probe("{}/{name}".format(B, name="q"))
            probe("/".join([B, "j"]))
            probe(urljoin(os.environ["U"], "/u"))
        """},
        {"${B=http://b}/x/{}/y", "${B=http://b}/p/1", "${B=http://b}/q", "${B=http://b}/j", "${U}/u"},
    ),
    "python: the latest assignment, and both branches": (
        {"a.py": """
            def f(c):
                u = "old"
                u = "a"
                if c:
                    u = "b"
                u += "/z"
                probe(u)
        """},
        {"a/z", "b/z"},
    ),
    "python: enums and maps in other files": (
        {
            "names.py": "from enum import Enum\nclass T(Enum):\n  A = 'a'\nM = {T.A: 'm', 'k': 'n'}",
            "a.py": "from names import T, M\nprobe(T.A.value)\nprobe(M[T.A])\nprobe(M.get('k'))",
        },
        {"a", "m", "n"},
    ),
    "python: pydantic settings": (
        {"a.py": """
            from pydantic_settings import BaseSettings, SettingsConfigDict
            from pydantic import Field
            class S(BaseSettings):
                model_config = SettingsConfigDict(env_prefix="app_")
                url: str = "http://d"
                other: str = Field("o", alias="OTHER")
            s = S()
            probe(s.url)
            probe(s.other)
        """},
        {"${APP_URL=http://d}", "${OTHER=o}"},
    ),
    "python: Django settings": (
        {
            "site/settings.py": "import os\nAUTH = os.environ.get('AUTH', 'http://a')",
            "a.py": "from django.conf import settings\nprobe(settings.AUTH)\nprobe(settings.NOPE)",
        },
        {"${AUTH=http://a}", "#{NOPE}"},
    ),
    "python: constructors, subclasses and wrappers": (
        {"a.py": """
            class Base:
                def __init__(self, host):
                    self.base = "http://" + host
                def call(self, path):
                    probe(self.base + path)
            class Orders(Base):
                def __init__(self):
                    super().__init__("orders")
            Orders().call("/o")
        """},
        {"http://orders/o"},
    ),
    "python: arguments of one caller stay together": (
        {"a.py": "def f(a, b):\n  probe(a + b)\nf('1', 'x')\nf('2', b='y')"},
        {"1x", "2y"},
    ),
    "python: a constant of another package": (
        {"a.py": "from shared.topics import ORDERS\nprobe(ORDERS)"},
        {"@{ORDERS}"},
    ),
    "python: a caller in a test gives nothing": (
        {"a.py": "def f(u):\n  probe(u)", "tests/test_a.py": "from a import f\nf('mock')"},
        {"{}"},
    ),
    "python: recursion ends": (
        {"a.py": "def f(u):\n  return f(u + 'x')\nA = B\nB = A\nprobe(f('a') + A)"},
        {"{}{}"},
    ),
    "javascript: CommonJS inside a closure": (
        {
            "e.js": """(function () { var util = require('util');
                module.exports = {url: util.format('http://c%s', '/a')}; }());""",
            "a.js": "const e = require('./e'); const {url} = require('./e'); probe(e.url); probe(url + '/b')",
        },
        {"http://c/a", "http://c/a/b"},
    ),
    "typescript: default exports, enums and fallbacks": (
        {
            "c.ts": "export enum T { A = 'a' }\nexport default {api: {url: process.env.U ?? 'd'}} as const",
            "index.ts": "export * from './c'",
            "a.ts": """import c from './c'; import {T} from './index';
                const {X = 'x'} = process.env;
                probe(`${c.api.url}/${T.A}`); probe(X); probe(new URL('/p', X).toString())""",
        },
        {"${U=d}/a", "${X=x}", "${X=x}/p"},
    ),
    "typescript: a validated environment": (
        {"a.ts": """
            import * as joi from 'joi'; import {z} from 'zod';
            const {value} = joi.object({}).validate({...process.env, A: 1});
            const envs = {url: value.URL};
            probe(envs.url); probe(z.object({}).parse(process.env).Z)
        """},
        {"${URL}", "${Z}"},
    ),
    "typescript: Nest's configuration": (
        {
            "config/app.ts": "export default () => ({orders: {url: process.env.O || 'o'}})",
            "a.ts": """import {ConfigService} from '@nestjs/config';
                class A { constructor(private c: ConfigService) {}
                  f() { probe(this.c.get('orders.url')); probe(this.c.get<string>('K', 'k')) } }""",
        },
        {"${O=o}", "#{K=k}"},
    ),
    "typescript: a property of each subclass": (
        {
            "base.ts": "export abstract class B { abstract s: string; f() { probe(this.s) } }",
            "a.ts": "import {B} from './base'; class X extends B { s = 'x' } class Y extends B { s = 'y' }",
        },
        {"x", "y"},
    ),
    "go: helpers, pointers and struct fields": (
        go("""
            type S struct { addr string; base string }
            func env(k, d string) string { if v := os.Getenv(k); v != "" { return v }; return d }
            func must(t *string, k string) { *t = os.Getenv(k) }
            func main() { s := &S{base: env("B", "b")}; must(&s.addr, "A") }
            func (s *S) f() { probe(fmt.Sprintf("%s/x", s.addr)); probe(s.base) }
        """),
        {"${A}/x", "${B=b}"},
    ),
    "go: tags and viper": (
        go("""
            type Config struct {
                A string `env:"A" envDefault:"a"`
                Orders struct { URL string `yaml:"url"` } `yaml:"orders"`
            }
            func f(c Config) { probe(c.A); probe(c.Orders.URL); probe(viper.GetString("v.k")) }
        """, '"github.com/spf13/viper"'),
        {"${A=a}", "#{orders.url}", "#{v.k}"},
    ),
    "java: values, formats and builders": (
        java("""
            static final String P = "/p";
            @Value("${a.url:http://a}") String a;
            final String b;
            A(@Value("${b}") String b) { this.b = "http://" + b; }
            void f() {
              probe(String.format("%s%s", a, P)); probe(URI.create(b + P));
              probe(UriComponentsBuilder.fromHttpUrl(a).path("q").build().toUri());
              probe(System.getenv().getOrDefault("E", "e"));
            }
        """),
        {"#{a.url=http://a}/p", "http://#{b}/p", "#{a.url=http://a}/q", "${E=e}"},
    ),
    "java: bound properties and enums": (
        {
            "P.java": '@ConfigurationProperties("app") class P { String url = "u"; Inner inner; static class Inner { String host; } }',
            "T.java": 'enum T { A("a"); final String v; T(String v) { this.v = v; } String v() { return v; } }',
            **java("P p; void f() { probe(p.getUrl()); probe(p.getInner().getHost()); probe(T.A.v()); probe(T.A.name()); }"),
        },
        {"#{app.url=u}", "#{app.inner.host}", "a", "A"},
    ),
    "kotlin: templates, companions and constructors": (
        {"A.kt": """
            class A(@Value("\\${a}") private val a: String) {
                companion object {
                    const val P = "/p"
                }
                fun f(id: Int) {
                    val e = System.getenv("E") ?: "e"
                    probe("$a$P/${id}")
                    probe(e)
                }
            }
        """},
        {"#{a}/p/{}", "${E=e}"},
    ),
    "csharp: configuration, options and interpolation": (
        {
            "O.cs": "class O { public string Url { get; set; } }",
            "P.cs": 'builder.Services.Configure<O>(builder.Configuration.GetSection("Orders"));',
            "A.cs": """class A(IConfiguration c, IOptions<O> o) { const string P = "p";
                void F() { probe($"{c["A:B"]}/{P}"); probe(o.Value.Url);
                  probe(c.GetValue<string>("K") ?? "k"); probe(new Uri(c?["U"])); } }""",
        },
        {"#{A.B}/p", "#{Orders.Url}", "#{K=k}", "#{U}"},
    ),
    "csharp: through an interface": (
        csharp("""
            interface I { void Go(string u); }
            class R : I { public void Go(string u) { probe(u); } }
            I i; void F() { i.Go("x"); }
        """),
        {"x"},
    ),
    "rust: macros, results and fields": (
        {"src/main.rs": """
            use std::env;
            const P: &str = "p";
            struct C { base: String }
            impl C {
                fn new() -> Self { Self { base: env::var("B").unwrap_or_else(|_| "b".to_string()) } }
                fn f(&self, id: u8) { probe(format!("{}/{P}/{}", self.base, id)); }
            }
        """, "Cargo.toml": '[package]\nname = "a"'},
        {"${B=b}/p/{}"},
    ),
    "ruby: constants, fields and fetch": (
        {"a.rb": """
            class A
              P = "/p".freeze
              def initialize(base = ENV.fetch("B") { "b" })
                @base = base
              end
              def f
                probe("#{@base}#{P}")
                probe(ENV["E"] || "e")
              end
            end
        """},
        {"${B=b}/p", "${E=e}"},
    ),
    "php: constants, promoted fields and config": (
        {
            "config/services.php": "<?php return ['orders' => ['url' => env('O', 'o')]];",
            "A.php": """<?php class A { const P = '/p';
                function __construct(private string $b) {}
                function f() { probe($this->b . self::P); probe(config('services.orders.url')); } }
                new A(getenv('B') ?: 'b');""",
        },
        {"${B=b}/p", "${O=o}"},
    ),
    "go: a struct that a library fills through its address": (
        {"a.go": """package a
            type Config struct { Orders string `envconfig:"ORDERS"` }
            func f() { var c Config; envconfig.Process("", &c); probe(c.Orders) }"""},
        {"${ORDERS}"},
    ),
    "go: a field that a helper fills, of a struct made by new": (
        {"a.go": """package a
            import "os"
            type S struct { a string }
            func main() { s := new(S); fill(&s.a, "A") }
            func fill(target *string, key string) { *target = os.Getenv(key) }
            func (s *S) f() { probe(s.a) }"""},
        {"${A}"},
    ),
    "go: a list that grows, a function called in place, and the first that is set": (
        {"a.go": """package a
            import ("cmp"; "os")
            func f() {
              var all []string; all = append(all, "a", cmp.Or(os.Getenv("B"), "b"))
              for _, each := range all { go func(one string) { probe(one) }(each) } }"""},
        {"a", "${B=b}"},
    ),
    "javascript: loops over patterns and keys, and a list that grows": (
        {"a.js": """const topics = [], other = []; topics.push('a'); other.push('no');
            for (const each of topics) probe(each);
            for (const {name} of [{name: 'b'}]) probe(name);
            for (const key in {c: 'no'}) probe(key);"""},
        {"a", "b", "c"},
    ),
    "typescript: an enum whose members are quoted": ({"a.ts": "enum E { 'paid' = 'a' }\nprobe(E.paid)"}, {"a"}),
    "javascript: the defaults of a schema, and a list that is mapped": (
        {"a.js": """import {z} from 'zod';
            const env = z.object({A: z.string().default('a').optional(), B: z.string()}).parse(process.env);
            probe(env.A); probe(env.B); ['c'].map(each => each + 'd').forEach(each => probe(each));"""},
        {"${A=a}", "${B}", "cd"},
    ),
    "go: viper's defaults": (
        {"a.go": """package a
            import "github.com/spf13/viper"
            func f() { viper.SetDefault("A", "a"); probe(viper.GetString("a")); probe(viper.GetString("b")) }"""},
        {"#{a=a}", "#{b}"},
    ),
    "java: a setting that a setter takes": (
        java('static String u; @Value("${a}") void setU(String given) { u = given; } void f() { probe(u); }'),
        {"#{a}"},
    ),
    "python: a data class's factory, and a loop over an enum": (
        {"a.py": """
            import dataclasses, enum
            class S:
                u: str = dataclasses.field(default_factory=lambda: "a")
            class E(enum.Enum):
                B = "b"
            probe(S().u)
            for each in E: probe(each.value)"""},
        {"a", "b"},
    ),
    "javascript: a map and a list that are spread into themselves": (
        {"a.js": """
            function f(given = {}) {
              given.headers = {...given.headers, a: "a"}; given.names = [...given.names, "b"];
              probe(given.headers.other ?? given.headers.a); given.names.forEach(each => probe(each));
            }
            f({headers: {}, names: []})"""},
        {"a", "b"},
    ),
    "python: the typed readers of environs": (
        {"a.py": "import environs\nenv = environs.Env()\nprobe(env.str('A', 'a'))"},
        {"${A=a}"},
    ),
    "python: the argument of a decorator": (
        {"a.py": "def handles(name): probe(name)\n@handles('a')\ndef f(): ...\n@other('no')\ndef g(): ..."},
        {"a"},
    ),
    "python: functions that run later, a dict's keys and a class's name": (
        {"a.py": """
            class Paid: ...
            def run(name): probe(name)
            Thread(target=run, args=("a",)); tasks.add_task(run, "b"); log(run, "no")
            loop.run_in_executor(None, run, "d")
            run(list({"c": "no"})[0]); run(type(Paid()).__name__)"""},
        {"a", "b", "c", "d", "Paid"},
    ),
    "python: doubled braces in a template, and affixes": (
        {"a.py": """
            probe(f"{'/v1'}/a/{{id}}"); probe("/b/{{id}}")
            probe("api/c".removeprefix("api")); probe("orders.s".removesuffix(".s"))"""},
        {"/v1/a/{id}", "/b/{{id}}", "/c", "orders"},
    ),
    "csharp: doubled braces, and a culture before the pattern": (
        csharp('const string P = "/v1"; void F() { probe($"{P}/a/{{id}}"); probe(string.Format(CultureInfo.InvariantCulture, "{0}/b", P)); }'),
        {"/v1/a/{id}", "/v1/b"},
    ),
    "java: a locale before the pattern": (
        java('void f() { probe(String.format(Locale.ROOT, "%s/a", "/v1")); probe(String.format(Locale.getDefault(), "%s/b", "/v1")); }'),
        {"/v1/a", "/v1/b"},
    ),
    "rust: only a module that needs cfg(test) is left out": (
        {"src/main.rs": """
            #[cfg(feature = "server")] mod api { fn f() { probe("/latest"); } }
            #[cfg(not(test))] mod real { fn f() { probe("/real"); } }
            #[cfg(test)] mod checks { fn f() { probe("no"); } }
            #[cfg(all(test, unix))] mod more { fn f() { probe("no"); } }"""},
        {"/latest", "/real"},
    ),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_value(files, expected):
    assert probed(files) == expected
