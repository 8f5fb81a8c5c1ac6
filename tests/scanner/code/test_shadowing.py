"""A name that a construct binds, or that is only a label, is not the outer thing of that name."""

import pytest

from tests.support.code import edges_of

# Each defines `helper`, and has a place for a function's body or for more definitions.
AROUND = {
    "py": "def helper(): ...\ndef f():\n    {}\n",
    "ts": "function helper() {{}}\nfunction f() {{ {} }}",
    "go": "package a\ntype helper int\ntype G[T any] struct{{}}\n{}\n",
    "rs": "fn helper() {{}}\nfn f() {{ {} }}",
    "java": "class A {{ static void helper(int a) {{}} Object helper; void f() {{ {} }} }}",
    "kt": "val helper = 1\nfun helper(a: Int) {{}}\nfun f() {{\n{}\n}}\n",
    "cs": "class A {{ int helper; void F() {{ {} }} }}",
    "rb": "class A\n  def helper; end\n  def f\n{}\n  end\nend\n",
}
# With `NAME` as `helper`, nothing reaches the outer one. With another name there, the use does.
BINDING = [
    ("py", "match z:\n        case NAME: helper()"),
    ("py", "match z:\n        case Box(x=NAME): helper()"),
    ("py", "match z:\n        case [1, *NAME]: helper()"),
    ("py", "match z:\n        case {'a': 1, **NAME}: helper()"),
    ("py", "match z:\n        case 1 | 2 as NAME: helper()"),
    ("py", "def g[NAME](x: helper): ..."),
    ("py", "def g[T, NAME: int](x: 'helper'): ..."),
    ("py", "class C[*NAME](Base[helper]): ..."),
    ("py", "type Alias[NAME] = list[helper]"),
    ("ts", "later(function NAME() { helper(); });"),
    ("ts", "const g = function NAME() { helper(); };"),
    ("ts", "z.g = function NAME() { helper(); };"),
    ("ts", "return class NAME { m() { helper(); } };"),
    ("go", "func (g *G[NAME]) M(x helper) {}"),
    ("go", "func g[NAME any]() { helper(1) }"),
    ("rs", "if let NAME = z { helper() }"),
    ("rs", "let (A(_) | NAME) = z; helper();"),
    ("rs", "fn NAME() {} helper();"),
    ("rs", "fn g<const NAME: usize>() { helper; }"),
    ("java", "if (z instanceof Pair(String a, var NAME)) use(helper);"),
    ("java", "use(new Object() { void NAME(int a) {} void g() { helper(1); } });"),
    ("kt", "fun NAME(a: Int) {}\nhelper(1)"),
    ("kt", "class C {\n  var x = 0\n    set(NAME) { use(helper) }\n}"),
    ("kt", "use(object {\n  fun NAME(a: Int) {}\n  fun g() { helper(1) }\n})"),
    ("cs", "var q = from a in z let NAME = a select helper;"),
    ("cs", "var q = from a in z join NAME in y on 1 equals 2 select helper;"),
    ("cs", "var q = from a in z join b in y on 1 equals 2 into NAME select helper;"),
    ("cs", "var q = from a in z group a by 1 into NAME select helper;"),
    ("cs", "if (z is [1, ..] NAME) Use(helper);"),
    ("rb", "z.each { |(a, NAME), b| helper }"),
    ("rb", "a, *NAME = z\nhelper"),
    ("rb", "for NAME in z do helper end"),
    ("rb", "->(NAME = 1) { helper }"),
    ("rb", "case z\nin [NAME, 1] then helper\nend"),
    ("rb", "case z\nin {NAME:} then helper\nend"),
    ("rb", "case z\nin Integer => NAME then helper\nend"),
]
LABELS = [
    ("ts", "type Pair = [helper: number, b?: string];"),
    ("kt", "helper@ for (a in z) { break@helper }"),
    ("kt", "z.forEach helper@{ return@helper }"),
    ("cs", "helper: goto helper;"),
    ("cs", "if (z is { helper: 1, helper.Length: 2 }) {}"),
    ("cs", "var b = z with { helper = 1 };"),
]
# The binding ends before the use, or does not hold there.
OUT_OF_REACH = [
    ("py", "def g(helper=helper): ..."),
    ("py", "def g(helper: int, other: helper): ..."),
    ("ts", "function g<helper>() { helper(); }"),
    ("go", "func g() { { helper := 1 }; helper(1) }"),
    ("java", "use(new Object() { void helper() {} void g() { helper(1); } });"),
    ("java", "switch (z) { case String helper -> {} default -> use(helper); }"),
    ("cs", "var q = from helper in z select 1; Use(helper);"),
    ("cs", "var b = z switch { string helper => 1, _ => helper };"),
]


def reaches_helper(extension, text):
    path = f"a.{extension}"
    targets = {e.split()[-1] for e in edges_of({path: AROUND[extension].format(text)}, path)}
    outer = {f"{path}:{name}" for name in ("helper", "A.helper")}
    return any(target.partition("(")[0] in outer for target in targets)


@pytest.mark.parametrize(("extension", "text"), BINDING)
def test_a_binding_hides_the_outer_name(extension, text):
    assert reaches_helper(extension, text.replace("NAME", "other"))
    assert not reaches_helper(extension, text.replace("NAME", "helper"))


@pytest.mark.parametrize(("extension", "text"), LABELS)
def test_a_label_is_no_use(extension, text):
    assert not reaches_helper(extension, text)


@pytest.mark.parametrize(("extension", "text"), OUT_OF_REACH)
def test_a_binding_hides_nothing_outside_its_scope(extension, text):
    assert reaches_helper(extension, text)


@pytest.mark.parametrize(
    "rebinding", ["foreach ($z as $a) {}", "foreach ($z as $k => $a) {}", "[$b, $a] = $z;"]
)
def test_a_php_variable_loses_its_type_when_it_is_bound_again(rebinding):
    def edges(between):
        source = "<?php class A { function go() {} } function f() { $a = new A(); %s $a->go(); }"
        return edges_of({"a.php": source % between}, "a.php")

    assert "f calls a.php:A.go()" in edges("")
    assert "f calls a.php:A.go()" not in edges(rebinding)


@pytest.mark.parametrize(
    ("method", "is_own"),
    [
        ("def f(cls): cls.go()", True),
        ("def f(  # (a)\n        cls: Any, a\n    ): return lambda: cls.go()", True),
        ("def f(self):\n        cls = type(self)\n        cls.go()", True),
        ("def f(self, cls): cls.go()", False),
        ("def f(self): return [cls.go() for cls in z]", False),
        ("def f(self):\n        cls = self.model\n        cls.go()", False),
        ("def f(self):\n        def decorate(cls): cls.go()", False),
    ],
)
def test_cls_is_the_class_unless_it_is_some_other_variable(method, is_own):
    edges = edges_of({"a.py": f"class A:\n    def go(): ...\n    {method}\n"}, "a.py")
    assert any(edge.endswith(" calls a.py:A.go") for edge in edges) == is_own


def test_the_header_of_a_python_method_sees_what_the_class_has_bound():
    source = """
        from b import SIZE, Box, date, late, size
        class A:
            SIZE = 2
            date: date
            class Box: ...
            def __init__(self): self.size = 1
            def f(self, a=SIZE, b: "Box" = size, c=late) -> date: ...
            def g(self): return SIZE
            late = 1
    """
    edges = edges_of({"a.py": source}, "a.py")
    targets = {method: {e.split()[-1] for e in edges if e[:4] == f"A.{method} "} for method in "fg"}
    assert targets == {
        "f": {"a.py:A.SIZE", "a.py:A.Box", "b.size", "b.late", "b.date"},
        "g": {"b.SIZE"},
    }
