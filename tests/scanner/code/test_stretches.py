"""A long file is read a stretch at a time, and must give what it would give read whole."""

import pytest

from repomesh_scanner.code.reading import stretches
from tests.support.code import code_of

SOURCES = {
    "shop.py": '''
        import functools
        from depot import Base, Crate
        __all__ = ["Cart"]
        @functools.total_ordering
        class Cart(Base):
            """A cart."""
            limit = Crate()
            def __init__(self):
                self.crate = Crate()
            @functools.cache
            def total(self):
                size = later()
                return self.crate.weigh(size) + self.limit.weigh()
            class Line:
                def cart(self) -> "Cart": ...
        def later():
            return Cart().total()
    ''',
    "shop.ts": """
        import { Base, Crate, Get } from "depot";
        export class Cart<T> extends Base {
            crate = new Crate();
            @Get()
            // A note between a decorator and its method.
            total(item: T) { return this.crate.weigh(later()); }
            empty() { this.total(); }
        }
        export function later() { return new Cart(); }
    """,
    "Cart.java": """
        package shop;
        import depot.Crate;
        public class Cart<T> extends depot.Base {
            { Crate spare = new Crate(); spare.weigh(); }
            private Crate crate;
            @Deprecated int total(T item) { return crate.weigh(later()); }
            static class Line { Cart<Line> cart; }
            int later() { return 1; }
        }
    """,
    "Cart.cs": """
        using Depot;
        namespace Shop {
            public class Cart : Base {
                Crate crate;
                [Route("x")] int Total() => crate.Weigh(Later());
                int Later() => 1;
            }
            struct Line { Cart cart; }
        }
    """,
    "shop.rs": """
        use depot::Crate;
        #[depot::stored]
        /// A cart.
        pub struct Cart { inner: Crate }
        impl Cart {
            #[depot::traced]
            pub fn total(&self) { self.inner.weigh(); inner::later(); }
            fn empty(&self) { self.total(); }
        }
        mod inner { depot::first!(); pub fn later() { last(); } fn last() {} }
    """,
}


def described(path):
    code = code_of({path: SOURCES[path]}, path)
    sites = {(edge.kind, edge.name, site) for edge in code.edges for site in edge.sites()}
    return code.symbols, sites, code.unresolved_calls


@pytest.mark.parametrize("path", SOURCES)
def test_a_file_cut_after_every_member_reads_as_it_does_whole(path, monkeypatch):
    whole = described(path)
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 1)
    assert described(path) == whole
    assert len(whole[1]) > 5
