from tests.support.code import code_of, edges_of

STORE = {
    "lib/Store.java": """
        package com.acme.lib;
        /** Keeps things. At length. */
        public class Store {
            public static final String NAME = "x";
            public Store() {}
            public static Store open() { return null; }
            public void put(int a) {}
            public void put(int a, String b) {}
            public void drop(int a) {}
            public void drop(String a) {}
            public enum Mode { FAST }
        }
    """
}


def edges(source):
    return edges_of(STORE | {"App.java": source}, "App.java")


def test_overloads_are_chosen_by_their_number_of_arguments():
    found = edges("""
        import com.acme.lib.Store;
        class App { void a(Store s) { s.put(1, "x"); s.drop(1); } }
    """)

    assert {edge for edge in found if " calls " in edge} == {
        "App.a calls lib/Store.java:Store.put(int,String)",
        "App.a calls lib/Store.java:Store.drop(*)",
    }


def test_wildcard_static_and_qualified_names():
    found = edges("""
        package com.acme.app;
        import com.acme.lib.*;
        import static com.acme.lib.Store.open;
        class App extends Store {
            private Store other;
            void a() { var s = new Store(); s.put(1); }
            void b() { open().put(1); }
            void c() { com.acme.lib.Store.open().put(1); }
            void d() { put(1); use(NAME, Mode.FAST); }
            void e() { this.other.put(1); }
            void f() { other.put(1); }
        }
    """)

    assert {f"App.{name} calls lib/Store.java:Store.put(int)" for name in "abcdef"} <= found
    assert "App.d references lib/Store.java:Store.Mode.FAST" in found
    assert "App.d references lib/Store.java:Store.NAME" in found


def test_a_class_of_another_package_needs_an_import():
    assert not [edge for edge in edges("class App { Store s; }") if "lib/" in edge]


def test_each_module_of_a_monorepo_keeps_its_own_class_of_a_name():
    pom = "<project><groupId>a</groupId><artifactId>{}</artifactId></project>"
    files = {f"{name}/pom.xml": pom.format(name) for name in "abc"}
    files |= {f"{name}/Config.java": "package x; class Config {}" for name in "ab"}
    files |= {f"{name}/App.java": "package x; class App extends Config {}" for name in "bc"}

    assert edges_of(files, "b/App.java") == {"App extends b/Config.java:Config"}
    assert edges_of(files, "c/App.java") == {"App extends x.Config"}


def test_a_symbol_has_its_signature_and_first_sentence():
    store = code_of(STORE, "lib/Store.java").symbols[0]

    assert (store.signature, store.doc) == ("public class Store", "Keeps things.")


def test_this_is_no_member_of_a_base_from_outside():
    found = edges("""
        import org.other.Base;
        class App extends Base {
            Object a() { return new Runnable() { Object b() { use(this); return App.this; } }; }
        }
    """)

    assert "App extends org.other.Base" in found
    assert not [edge for edge in found if edge.endswith("this")]
