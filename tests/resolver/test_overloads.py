"""Calls of a name that both a class and its bases have methods of."""

import pytest

from repomesh_operations.questions.code.calls import callees, callers
from repomesh_operations.questions.code.exports import exports

POM = "<project><groupId>com.acme</groupId><artifactId>kit</artifactId></project>"
KIT = {
    "pom.xml": POM,
    "Base.java": """package com.acme.kit;
        public class Base<T> {
            public void put(int a) {}
            public void drop(int a) {}
            public void keep(T a) {}
            public void sort(java.util.Map<T, String> a) {}
            private void hide(int a) {}
        }""",
    "Middle.java": "package com.acme.kit; public class Middle<U> extends Base<U> {}",
    "Store.java": """package com.acme.kit;
        public class Store extends Middle<String> {
            public void put(String a) {}
            public void put(String a, String b) {}
            public void drop(int a, int b) {}
            public void keep(String a) {}
            public void sort(Map<String, String> a) {}
            public void hide(String a) {}
            public void add(int a) {}
            public void add(long a) {}
            public void add() {}
        }""",
}
# For each call, all that it may mean.
MEANINGS = {
    "put(x)": {"Base.put(int)", "Store.put(String)"},
    "put(x, x)": {"Store.put(String,String)"},
    "drop(x)": {"Base.drop(int)"},
    "keep(x)": {"Store.keep(String)"},
    "sort(x)": {"Store.sort(Map<String,String>)"},
    "hide(x)": {"Store.hide(String)"},
    "add(x)": {"Store.add(int)", "Store.add(long)"},
}


async def scan(mesh, repo):
    methods = "".join(f"void m{at}(Store s) {{ s.{call}; }}" for at, call in enumerate(MEANINGS))
    mesh.write("kit", KIT)
    mesh.write(repo, {"App.java": f"import com.acme.kit.Store; class App {{ {methods} }}"})
    await mesh.scan()


@pytest.mark.parametrize("repo", ["kit", "app"])
async def test_a_call_may_mean_each_overload_that_fits_and_is_not_overridden(mesh, repo):
    await scan(mesh, repo)
    expected = {
        (f"App.m{at}(Store)", callee, len(meant) > 1)
        for at, meant in enumerate(MEANINGS.values())
        for callee in meant
    }

    outwards = (await mesh.ask(callees, symbol="App")).calls
    names = {call.partition("(")[0] for call in MEANINGS}
    targets = [f"Store.{name}" for name in names] + [f"Base.{name}" for name in names - {"add"}]
    inwards = [call for each in targets for call in (await mesh.ask(callers, symbol=each)).calls]

    for calls in (outwards, inwards):
        found = [(call.caller.symbol, call.callee.symbol, call.possible) for call in calls]
        assert sorted(found) == sorted(expected)


async def test_an_overload_that_is_called_through_a_subclass_is_no_unused_export(mesh):
    await scan(mesh, "app")

    unused = (await mesh.ask(exports, repo="kit", unused=True, members=True)).exports

    assert {each.symbol for each in unused if each.symbol.startswith("Base.")} == {
        "Base.keep(T)",
        "Base.sort(java.util.Map<T,String>)",
    }


async def test_only_an_interface_inherits_the_overloads_of_an_interface_in_csharp(mesh):
    source = """
        interface ISink { void Put(int a) {} }
        interface IText : ISink { void Put(string a); }
        class Text : ISink { public void Put(string a) {} }
        class App { void A(Text text) { text.Put(x); } void B(IText text) { text.Put(x); } }"""
    mesh.write("app", {"App.cs": source})
    await mesh.scan()

    calls = (await mesh.ask(callees, symbol="App")).calls

    assert {(call.caller.symbol, call.callee.symbol) for call in calls} == {
        ("App.A(Text)", "Text.Put(string)"),
        ("App.B(IText)", "IText.Put(string)"),
        ("App.B(IText)", "ISink.Put(int)"),
    }
