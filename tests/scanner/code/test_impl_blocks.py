"""Rust `impl` blocks for types that are more than a plain name."""

import pytest

from tests.support.code import code_of, edges_of, linked

CRATE = {
    "Cargo.toml": '[package]\nname = "pens"\nversion = "1.0.0"\n',
    "src/lib.rs": "pub mod pen; pub mod more;\npub fn f(pen: pen::Pen) { pen.draw() }",
    "src/pen.rs": "pub struct Pen;\nimpl Pen { pub fn own(&self) {} }\npub trait Draw {}",
}


def test_a_block_for_a_path_adds_to_that_type_and_not_to_its_namesake():
    more = """
        pub struct Pen;
        impl Pen { fn own(&self) {} }
        impl crate::pen::Pen { pub fn draw(&self) { self.own() } }
    """
    files = CRATE | {"src/more.rs": more}
    edges = edges_of(files, "src/more.rs")
    assert {edge for edge in edges if edge.startswith("crate.")} == {
        "crate.pen.Pen member_of src/pen.rs:Pen",
        "crate.pen.Pen references src/pen.rs:Pen",
        "crate.pen.Pen.draw calls src/pen.rs:Pen.own()",
    }
    assert "f calls src/more.rs:crate.pen.Pen.draw()" in edges_of(files, "src/lib.rs")
    provided = {each.key for each in linked(files)["src/more.rs"].provides}
    assert "__shared__cargo__pens.pen.Pen.draw" in provided


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("&'a Pen", "<&Pen>"),
        ("&'a  mut crate::pen::Pen", "<&mut Pen>"),
        ("(u8, std::string::String)", "<u8,String>"),
        ("()", "<>"),
        ("[u8; 4]", "<[u8;4]>"),
        ("str", "<str>"),
        ("Pen", "<Pen>"),
    ],
)
def test_any_other_block_has_symbols_of_its_own(written, name):
    parameters = "Pen" if written == "Pen" else "'a"
    more = f"""
        use crate::pen::{{Draw, Pen}};
        impl<{parameters}> Draw for {written} {{ fn go(&self) {{ self.own(); own() }} }}
        fn own() {{}}
    """
    files = CRATE | {"src/more.rs": more}
    code = code_of(files, "src/more.rs")
    assert [each.unique_name for each in code.symbols[:2]] == [f"{name}(impl Draw)", f"{name}.go()"]
    edges = edges_of(files, "src/more.rs")
    assert f"{name} implements src/pen.rs:Draw" in edges
    assert {edge for edge in edges if ".go " in edge} == {f"{name}.go calls src/more.rs:own"}
    assert code.unresolved_calls == 1


def test_self_is_the_module_only_before_two_colons():
    source = """
        struct Pen;
        impl Pen { fn own(&self) {} fn a(&self) { self::own() } fn b(&self) { self.own() } }
        fn own() {}
    """
    assert {e for e in edges_of({"src/lib.rs": source}, "src/lib.rs") if " calls " in e} == {
        "Pen.a calls src/lib.rs:own",
        "Pen.b calls src/lib.rs:Pen.own()",
    }


def test_a_type_in_angle_brackets_has_its_members():
    source = """
        struct Pen;
        impl Pen { fn own() {} }
        trait Draw { fn go(); }
        fn f() { <Pen>::own(); <Pen as Draw>::go(); }
    """
    assert {e for e in edges_of({"src/lib.rs": source}, "src/lib.rs") if " calls " in e} == {
        "f calls src/lib.rs:Pen.own()",
        "f calls src/lib.rs:Draw.go()",
    }
