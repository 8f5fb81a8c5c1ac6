import pytest

from tests.support.code import edges_of, linked

CRATE = {
    "Cargo.toml": """
        [package]
        name = "acme-store"
        [dependencies]
        wire = { package = "acme-http", version = "1" }
    """,
    "src/lib.rs": """
        mod store;
        mod extra;
        cfg_full! {
            pub use self::store::{Store, Mode as Speed};
        }
        pub use store::*;
    """,
    "src/store/mod.rs": """
        use super::*;
        pub struct Store { pub len: usize }
        pub enum Mode { Fast }
        impl Store {
            pub fn new() -> Result<Self, ()> { todo!() }
            pub fn len(&self) -> usize { self.len }
            pub(crate) fn hidden() {}
        }
    """,
    "src/extra.rs": """
        use crate::Store;
        impl Store { pub fn flush(&self) { self.len(); } }
        impl wire::Body for Store { fn poll(&self) {} }
        mod tests {
            use super::*;
            fn check() { Store::new()?.flush(); }
        }
    """,
}


def test_impl_blocks_in_other_files_add_members():
    assert {
        "Store.flush calls src/store/mod.rs:Store.len()",
        "Store implements acme_http.Body",
        "tests.check calls src/store/mod.rs:Store.new()",
        "tests.check calls src/extra.rs:Store.flush()",
    } <= edges_of(CRATE, "src/extra.rs")


def test_a_field_and_a_method_may_share_a_name():
    assert "Store.len references src/store/mod.rs:Store.len" in edges_of(CRATE, "src/store/mod.rs")


def test_tests_use_their_crate_by_name_through_its_re_exports():
    test = """
        use acme_store::{self as acme, Speed::*};
        fn a(store: &std::sync::Arc<acme::Store>) { store.flush(); let x = Fast; }
    """

    assert {"a calls src/extra.rs:Store.flush()", "a references src/store/mod.rs:Mode.Fast"} <= (
        edges_of(CRATE | {"tests/it.rs": test}, "tests/it.rs")
    )


def test_public_names_are_provided_under_their_type():
    facts = [p for f in linked(CRATE).values() for p in f.provides if p.via == "symbol"]
    provided = {fact.key.split("__")[-1]: fact.traits for fact in facts}

    assert provided["acme_store.Speed"].same_as == ("acme_store.store.Mode",)
    assert {"acme_store.store.Store.flush", "acme_store.store.Store.poll"} <= provided.keys()
    assert "acme_store.store.Store.hidden" not in provided


def test_a_function_may_be_exported_under_the_name_of_its_module():
    files = {
        "src/lib.rs": "mod sleep; pub use sleep::{sleep, Sleep}; fn a(x: Sleep) { sleep() }",
        "src/sleep.rs": "pub struct Sleep; pub fn sleep() {}",
    }

    assert {"a calls src/sleep.rs:sleep", "a references src/sleep.rs:Sleep"} <= edges_of(
        files, "src/lib.rs"
    )


MACROS = {
    "Cargo.toml": '[package]\nname = "checks"',
    "src/lib.rs": "mod macros; mod pin; pub use pin::*;",
    "src/pin.rs": "pub fn hold() {}",
    "src/macros.rs": """
        #[macro_export]
        #[doc(hidden)]
        macro_rules! ready { () => {} }
        #[macro_export]
        macro_rules! hold { () => {} }
        macro_rules! private { () => {} }
    """,
}


def test_an_exported_macro_is_provided_at_its_crates_root():
    facts = [p for f in linked(MACROS).values() for p in f.provides if p.via == "symbol"]
    provided = {fact.key.split("__")[-1]: fact.traits for fact in facts}

    assert provided["checks.ready"].same_as == ("checks.macros.ready",)
    assert provided.keys().isdisjoint({"checks.hold", "checks.private"})


def test_an_exported_macro_is_a_member_of_its_own_crate_only_and_hides_no_function():
    files = MACROS | {
        "tests/it.rs": """
            use checks::{hold, private, ready};
            fn a() { ready!(); hold(); private!(); }
        """,
        "tests/other.rs": "fn b() { crate::ready!(); }",
    }

    assert edges_of(files, "tests/other.rs") == set()
    assert {edge for edge in edges_of(files, "tests/it.rs") if " calls " in edge} == {
        "a calls src/macros.rs:ready",
        "a calls src/pin.rs:hold",
    }


def test_a_macro_is_called_inside_the_arguments_of_another():
    test = """
        use checks::ready;
        fn a() { assert_eq!(ready!(1), 1); }
        fn b() { assert!(x && ready![]); }
        fn c(ready: u8) { assert!(ready != (1), other::ready!(), ready); }
    """

    found = edges_of(MACROS | {"tests/it.rs": test}, "tests/it.rs")

    assert {edge for edge in found if edge.endswith(" calls src/macros.rs:ready")} == {
        "a calls src/macros.rs:ready",
        "b calls src/macros.rs:ready",
    }


@pytest.mark.parametrize("subject", ["Client", "&'_ Client", "u8", "a::Client<T>", "(A, B)"])
def test_an_associated_type_hides_no_import(subject):
    source = f"""
        use wire::Response;
        impl Service for {subject} {{ type Response = Response; }}
        fn a(response: Response) {{}}
    """

    assert edges_of({"src/lib.rs": source}, "src/lib.rs") >= {"a references wire.Response"}


@pytest.mark.parametrize("taken", ["Config", "{Config}", "*"])
def test_super_in_an_inline_module_is_its_own_file(taken):
    files = {
        "src/lib.rs": "mod pool; pub struct Config;",
        "src/pool.rs": f"struct Config; mod tests {{ use super::{taken}; fn a(c: Config) {{}} }}",
    }

    edges = edges_of(files, "src/pool.rs")

    assert "tests.a references src/pool.rs:Config" in edges
    assert not [edge for edge in edges if "src/lib.rs" in edge]


def test_a_macro_that_wraps_items_may_start_with_another():
    code = """
        cfg_client! {
            pin::project! {
                pub struct Client {}
            }
        }
        fn a(c: Client) {}
    """

    assert "a references src/lib.rs:Client" in edges_of({"src/lib.rs": code}, "src/lib.rs")


@pytest.mark.parametrize(
    ("tokens", "is_meant"),
    [
        ("io::Split", False),
        ("tokio::io::Split<A>: Send", False),
        ("x = a::b::c::Split::new(), y.z.Split", False),
        ("a::b, Split::new()", True),
    ],
)
def test_a_name_in_a_macros_arguments_counts_only_at_the_start_of_a_path(tokens, is_meant):
    edges = edges_of({"src/lib.rs": f"struct Split; fn a() {{ m!({tokens}); }}"}, "src/lib.rs")

    assert ("a references src/lib.rs:Split" in edges) == is_meant
