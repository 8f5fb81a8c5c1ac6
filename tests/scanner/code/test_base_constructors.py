"""A subclass that passes arguments to its base constructs that base."""

import pytest

from tests.support.code import edges_of, linked

# The base as the repository may define it, an import of one from outside, and a subclass.
JAVA = "java", "class Base {}", "import ext.Base;"
KOTLIN = "kt", "open class Base\n", "import ext.Base\n"
CSHARP = "cs", "class Base {}", "using Base = Ext.Base;"
SCRIPT = "ts", "class Base {}", "import { Base } from 'ext';"
SUBCLASSES = [
    (*JAVA, "class A extends Base implements Mark { A() { super(1, 2); } }"),
    (*KOTLIN, "class A : Base(1, 2), Mark\n"),
    (*CSHARP, "class A : Base, IMark { A() : base(1, 2) {} }"),
    (*CSHARP, "record A(int a) : Base(1, 2), IMark;"),
    (*CSHARP, "class A(int a) : Base(1, 2), IMark {}"),
    (*SCRIPT, "class A extends Base implements Mark { constructor() { super(1, 2); } }"),
]


@pytest.mark.parametrize(("extension", "base", "imported", "subclass"), SUBCLASSES)
def test_the_base_is_called_with_those_arguments(extension, base, imported, subclass):
    path = f"A.{extension}"
    edges = {e.partition(" ")[2] for e in edges_of({path: base + subclass}, path)}
    assert {edge for edge in edges if "Base" in edge} == {
        f"extends {path}:Base",
        f"calls {path}:Base",
    }
    uses = linked({path: imported + subclass})[path].uses
    assert [call.positional for use in uses if use.detail for call in use.detail.calls] == [2]


def test_no_interface_is_constructed():
    source = "interface Mark {} class A implements Mark { A() { super(); } A(int a) { this(); } }"
    edges = edges_of({"A.java": source}, "A.java")
    assert edges == {"A implements A.java:Mark", "A.A calls A.java:A"}
