"""Which symbol a decorator or an attribute belongs to."""

import pytest

from tests.support.code import edges_of


def decorated(path, source):
    edges = edges_of({path: source}, path)
    return {edge.split()[0] for edge in edges if " uses_decorator " in edge}


@pytest.mark.parametrize(
    ("source", "owner"),
    [
        ("#[gated]\nuse depot::Crate;", "file"),
        ("#[gated]\nstock!(pears);", "file"),
        ("fn pack() { #[gated] let size = 1; }", "pack"),
        ("fn pack() { #[gated] { seal(); } }", "pack"),
        ("fn pack(#[gated] size: u8) {}", "pack"),
        ("fn pack(size: u8) { match size { #[gated] 1 => {}, _ => {} } }", "pack"),
        ("struct Label(#[gated] u8);", "Label"),
        ("#[gated]\n/// Tight.\n#[gated(twice)]\npub fn pack() {}", "pack"),
    ],
)
def test_a_rust_attribute_is_never_a_later_definitions(source, owner):
    assert decorated("shop.rs", f"use depot::gated;\n{source}\nfn weigh() {{}}\n") == {owner}


def test_stacked_decorators_are_all_their_functions():
    source = "from depot import gated\n@gated\n# Twice.\n@gated(2)\ndef pack(): ...\n"
    assert decorated("shop.py", source) == {"pack"}


def test_that_of_a_method_without_a_name_stays_with_its_class():
    source = """
        import { gated } from "depot";
        class Shop { @gated [Symbol.iterator]() {} weigh() {} @gated() pack() {} }
        @gated export default class Stall {}
    """
    assert decorated("shop.ts", source) == {"Shop", "Shop.pack", "Stall"}
