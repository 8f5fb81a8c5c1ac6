"""A function is edited, and a call in another repository is judged, in each language."""

import pytest

from tests.support.checks import checked, publish, python
from tests.support.repos import npm

POM = (
    "<project><groupId>acme</groupId><artifactId>%s</artifactId><version>1.0</version>%s</project>"
)
NEEDS_KIT = (
    "<dependencies><dependency><groupId>acme</groupId><artifactId>kit</artifactId>"
    "<version>1.0</version></dependency></dependencies>"
)
CSPROJ = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>%s</ItemGroup></Project>'

# The provider's manifest, file and source; then the consumer's.
LANGUAGES = {
    "python": (
        (python("kit"), "kit.py", "def f(%s): pass\n"),
        (python("app", "kit"), "app.py", "import kit\nkit.f(%s)\n"),
    ),
    "typescript": (
        (npm("kit"), "index.ts", "export const f = (%s): void => {};\n"),
        (npm("app", "kit"), "app.ts", 'import { f } from "kit";\nf(%s);\n'),
    ),
    "javascript": (
        (npm("kit"), "index.js", "module.exports = f;\nfunction f(%s) {}\n"),
        (npm("app", "kit"), "app.js", 'const f = require("kit");\nf(%s);\n'),
    ),
    "go": (
        ({"go.mod": "module github.com/acme/kit\n"}, "kit.go", "package kit\ntype T struct{}\n"
         "func New() *T { return nil }\nfunc (t *T) F(%s) {}\n"),
        ({"go.mod": "module app\nrequire github.com/acme/kit v1.0.0\n"}, "app.go",
         'package app\nimport "github.com/acme/kit"\nfunc g() { kit.New().F(%s) }\n'),
    ),
    "java": (
        ({"pom.xml": POM % ("kit", "")}, "Kit.java",
         "package kit;\npublic class Kit {"
         " public Kit(long z, long y, long x) {} public Kit(%s) {} }"),
        ({"pom.xml": POM % ("app", NEEDS_KIT)}, "App.java",
         "package app;\nimport kit.Kit;\nclass App { void g() { new Kit(%s); } }"),
    ),
    "kotlin": (
        ({"pom.xml": POM % ("kit", "")}, "Kit.kt", "package kit\n\nfun f(%s) {}\n"),
        ({"pom.xml": POM % ("app", NEEDS_KIT)}, "App.kt",
         "package app\n\nimport kit.f\n\nfun g() {\n  f(%s)\n}\n"),
    ),
    "csharp": (
        ({"Kit.csproj": CSPROJ % ""}, "Till.cs",
         "namespace Kit;\npublic class Till { public static void F(%s) {} }"),
        ({"App.csproj": CSPROJ % '<PackageReference Include="Kit" Version="1.0.0" />'}, "App.cs",
         "using Kit;\nclass App { void G() { Till.F(%s); } }"),
    ),
    "rust": (
        ({"Cargo.toml": '[package]\nname = "kit"\nversion = "1.0.0"\n'}, "src/lib.rs",
         "pub fn f<'a>(%s) {}\n"),
        ({"Cargo.toml": '[package]\nname = "app"\n[dependencies]\nkit = "1"\n'}, "src/main.rs",
         "fn main() { kit::f(%s); }\n"),
    ),
}  # fmt: skip

# The parameters at the base, the call's arguments, and the verdict on each list at the head.
CASES = [
    ("python", "a, b=1", "1, b=2", {
        "a, b, c": "breaking", "a, c=1": "breaking", "a, /, *, b": None, "a, **rest": None,
        "*, a, b": "breaking",
        "\n  x,  # (the first, a\n  b: dict[str, int] = {1: 2, 3: 4},\n": None,
        "b, a": "breaking", "a, b=1, *rest, c": "breaking",
    }),
    ("python", "a, b", "1, 2", {"b, a": "unknown", "a": "breaking", "*rest": None}),
    ("python", "a", "*rest", {"a, b": "unknown", "a, b=1": None}),
    ("typescript", "a: Map<string, number>", "x", {
        "a: Map<string, number>, b: () => void": "breaking", "a: Map<string, number>, b?: T": None,
        "a: string": "unknown", "a: Map<string, number> | null, ...b: T[]": None, "": "breaking",
    }),
    ("javascript", "a, b", "1, 2", {"a": None, "a, b, c = 1": None, "a, b, c": "breaking"}),
    ("go", "a, b int", "1, 2", {
        "a int, c int": None, "a, b int, more ...string": None, "a, b, c int": "breaking",
        "a int, b string": "unknown", "int, int": None,
    }),
    ("java", "@Named(a = 1, b = 2) int a", "1", {
        "final int b": None, "int a, String... b": None, "int a, List<int[]> b": "breaking",
        "String a": "unknown",
    }),
    ("kotlin", "a: Int, b: Int = 1", "1, b = 2", {
        "a: Int, c: Int = 1": "breaking", "z: Int, b: Int": None,
    }),
    ("csharp", "int a", "a: 1", {
        "int b": "breaking", "int a, int b = 1": None, "int a, params int[] b": None,
        "int a, int b": "breaking",
    }),
    ("rust", "a: &'a str, b: &'a str", "x, y", {
        "c: &'a str, mut d: &'a str": None, "a: &'a str": "breaking",
    }),
]  # fmt: skip


@pytest.mark.parametrize(("language", "before", "arguments", "verdicts"), CASES)
async def test_a_call_is_held_against_the_new_parameters(
    mesh, language, before, arguments, verdicts
):
    (kit, path, source), (app, caller, call) = LANGUAGES[language]
    await publish(mesh, kit=kit | {path: source % before}, app=app | {caller: call % arguments})

    judged = {}
    for after in verdicts:
        findings = (await checked(mesh, kit={path: source % after})).findings
        judged[after] = findings[0].severity if findings else None

    assert judged == verdicts
