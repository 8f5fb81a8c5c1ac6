"""Members that are named without a dot: in initialisers, patterns and annotations."""

import pytest

from tests.support.code import edges_of


@pytest.mark.parametrize(
    "statement",
    [
        "var a = new Pen(1) { Ink = 1 };",
        "Pen a = new() { Ink = 1 };",
        "var a = pen with { Ink = 1 };",
        "var a = thing is Pen { Ink: 1 };",
        "var a = pen is { Ink: > 1 };",
    ],
)
def test_csharp_properties(statement):
    source = f"class A {{ int Ink; void F(Pen pen, object thing) {{ {statement} }} }}"
    edges = edges_of({"A.cs": source, "Pen.cs": "record Pen { public int Ink; }"}, "A.cs")
    assert "A.F references Pen.cs:Pen.Ink" in edges
    assert "A.F references A.cs:A.Ink" not in edges


def test_a_csharp_initialiser_still_constructs():
    files = {"A.cs": "class A { int Ink; object F() => new A { Ink = 1 }; }"}
    assert edges_of(files, "A.cs") == {"A.F calls A.cs:A", "A.F references A.cs:A.Ink"}


@pytest.mark.parametrize("statement", ["Pen { ink: 1 }", "Pen { ink }", "let Pen { ink, .. } = z;"])
def test_rust_fields(statement):
    files = {"src/lib.rs": f"struct Pen {{ ink: u8 }}\nfn f() {{ {statement} }}"}
    assert edges_of(files, "src/lib.rs") == {
        "f references src/lib.rs:Pen",
        "f references src/lib.rs:Pen.ink",
    }


def test_the_elements_of_a_java_annotation():
    files = {
        "Mark.java": "@interface Mark { int size(); int other(); }",
        "A.java": "class A { int size; @Mark(size = 1) void f() {} }",
    }
    assert edges_of(files, "A.java") == {
        "A.f uses_decorator Mark.java:Mark",
        "A.f references Mark.java:Mark.size()",
    }


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("Color.RED", "Color.RED"),
        ("v2.Color.RED", "Color.RED"),
        ("1 | Color.RED | 2", "Color.RED"),
        ("{Color.RED: 1}", "Color.RED"),
        ("Box(color=Color.RED)", "Color.RED"),
        ("Box() | Color()", "Color"),
        ("v2.Color()", "Color"),
    ],
)
def test_the_values_and_classes_of_python_patterns(pattern, name):
    files = {
        "v2.py": "class Color:\n    RED = 1\n",
        "a.py": f"import v2\nfrom v2 import Color\ndef f():\n match z:\n  case {pattern}: ...\n",
    }
    assert f"f references v2.py:{name}" in edges_of(files, "a.py")


@pytest.mark.parametrize("pattern", ["{ go }", "{ go = z }", "{ go: run }"])
@pytest.mark.parametrize("module", ["b", "await import('./b')"])
def test_javascript_destructuring(pattern, module):
    files = {
        "a.ts": f"import * as b from './b'; async function f() {{ const {pattern} = {module}; }}",
        "b.ts": "export function go() {}",
    }
    assert "f references b.ts:go" in edges_of(files, "a.ts")


def test_a_destructured_local_has_the_type_of_its_member():
    source = """
        class Ink { dry() {} wet() {} }
        class Pen { ink: Ink }
        function f(pen: Pen) { const { ink, ink: other } = pen; ink.dry(); other.wet(); }
    """
    assert {"f calls a.ts:Ink.dry", "f calls a.ts:Ink.wet"} <= edges_of({"a.ts": source}, "a.ts")


@pytest.mark.parametrize(
    ("use", "target"),
    [
        ("size", "Base.size"),
        ("this.size", "Base.size"),
        ("size()", "A.size()"),
        ("this::size", "A.size()"),
        ("name", "A.name"),
        ("A::name", "A.name()"),
    ],
)
def test_a_java_field_and_method_of_one_name(use, target):
    source = f"""
        class Base {{ int size; }}
        class A extends Base {{
            int size() {{}} int name; int name() {{}} void f() {{ z({use}); }}
        }}
    """
    found = {e.split(":")[1] for e in edges_of({"A.java": source}, "A.java") if e[:4] == "A.f "}
    assert found - {"A"} == {target}


@pytest.mark.parametrize(
    ("use", "target"),
    [("p.len", "Pen.len"), ("Pen::len(&p)", "Pen.len()"), ("z.map(Pen::len)", "Pen.len()")],
)
def test_a_rust_field_and_method_of_one_name(use, target):
    source = f"struct Pen {{ len: u8 }} impl Pen {{ fn len() {{}} }} fn f(p: Pen) {{ {use}; }}"
    edges = edges_of({"src/lib.rs": source}, "src/lib.rs")
    assert {edge.split(":")[1] for edge in edges if edge[:2] == "f "} == {"Pen", target}


@pytest.mark.parametrize(
    ("subject", "target"),
    [
        ("color", "Color.RED"),
        ("pick()", "Color.RED"),
        ("number", "A.RED"),
        ("text", "A.RED"),
    ],
)
@pytest.mark.parametrize("case", ["case RED: break;", "case RED, OTHER -> {}"])
def test_the_cases_of_a_java_switch(subject, target, case):
    source = f"""
        enum Color {{ RED }}
        class A {{
            static final int RED = 1;
            Color pick() {{}}
            void f(Color color, int number, String text) {{ switch ({subject}) {{ {case} }} }}
        }}
    """
    edges = edges_of({"A.java": source}, "A.java")
    assert {edge for edge in edges if "RED" in edge} == {f"A.f references A.java:{target}"}
