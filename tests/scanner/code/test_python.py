from unittest.mock import patch

import pytest

from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.linking.facts import link_file
from repomesh_scanner.linking.tree import EXISTS, Tree
from repomesh_scanner.readers.catalog import readers_for
from tests.support.code import code_of, edges_of, linked
from tests.support.linking import DictFiles

PROJECT = {"pyproject.toml": '[project]\nname = "Acme-Shop"\n'}
MODELS = """
    class Base:
        def save(self): ...
    class Order(Base):
        def total(self) -> "int": ...
    def load() -> Order | None: ...
"""
SHOP = PROJECT | {
    "src/shop/__init__.py": "from .models import Order as Order",
    "src/shop/models.py": MODELS,
}


def edges(source, **more):
    return edges_of(SHOP | more | {"src/shop/app.py": source}, "src/shop/app.py")


def test_every_spelling_of_an_import_reaches_the_definition():
    found = edges("""
        import shop.models
        import shop.models as m
        from . import models, Order as O
        from .models import *
        def a(): shop.models.Order()
        def b(): m.Order()
        def c(): models.Order()
        def d(): O()
        def e(): Order()
    """)

    assert {f"{name} calls src/shop/models.py:Order" for name in "abcde"} <= found


def test_a_name_that_is_not_imported_is_counted_and_not_guessed():
    code = code_of(
        SHOP | {"src/shop/app.py": "def f(x):\n  Order()\n  x.save()"}, "src/shop/app.py"
    )

    assert (code.edges, code.unresolved_calls) == ([], 2)


def test_locals_hide_imports():
    found = edges("""
        from .models import load, Order
        def a(load): load()
        def b(): return [Order() for Order in ()]
        def c():
            with open("x") as load: load()
    """)

    assert not [edge for edge in found if "calls src" in edge]


def test_methods_are_found_through_self_super_and_known_receivers():
    found = edges("""
        import typing as t
        from typing import Optional
        from .models import Order, load
        class Rush(Order):
            def __init__(self, first: Optional[Order]):
                self.first = first
            def a(self): self.save()
            def total(self): super().total()
            def b(self): self.first.save()
        def c():
            order = Order()
            order.save()
        def d(): load().save()
        def e(order: t.Optional[Order]): order.save()
    """)

    save = "calls src/shop/models.py:Base.save"
    assert {f"{name} {save}" for name in ("Rush.a", "Rush.b", "c", "d", "e")} <= found
    assert "Rush.total calls src/shop/models.py:Order.total" in found


def test_a_variable_that_holds_a_class_has_its_members():
    found = edges("""
        import typing as t
        from .models import Order
        def a(kind: type[Order]): kind.save()
        def b(kind: t.Type[Order] | None): kind.save()
    """)

    assert {f"{name} calls src/shop/models.py:Base.save" for name in "ab"} <= found
    assert not [edge for edge in found if "ype.save" in edge]


def test_a_class_may_take_the_name_of_its_base():
    found = edges("from .models import Order\nclass Order(Order): ...")

    assert "Order extends src/shop/models.py:Order" in found


def test_a_class_body_is_not_a_scope_of_its_methods():
    found = edges("""
        from .models import load
        class A:
            def load(self): load()
    """)

    assert "A.load calls src/shop/models.py:load" in found


def test_an_import_in_a_function_holds_only_there():
    found = edges("""
        def a():
            from json import load
            load()
        def b():
            from .models import load
            load()
    """)

    assert {"a calls json.load", "b calls src/shop/models.py:load"} <= found


def test_decorators_and_their_arguments_belong_to_what_they_decorate():
    found = edges("""
        import click
        from .models import Order
        @click.option("-o", type=Order)
        def run(): ...
    """)

    assert {"run uses_decorator click.option", "run references src/shop/models.py:Order"} <= found


def test_circular_star_imports_and_definitions_end():
    files = {
        "a.py": "from b import *\nclass A(B): ...\nx = y.z\nA().run()\nmissing()",
        "b.py": "from a import *\nclass B(A):\n  def run(self): ...\ny = x.z",
    }

    assert "file calls b.py:B.run" in edges_of(files, "a.py")


def test_a_module_named_after_a_library_does_not_capture_its_import():
    files = {"app/celery.py": "from celery import Celery\nCelery()"}

    assert "file calls celery.Celery" in edges_of(files, "app/celery.py")


def test_a_namespace_package_is_partly_here_and_partly_outside():
    files = PROJECT | {
        "acme/shop/__init__.py": "def here(): ...",
        "main.py": "from acme import shop, billing\nshop.here()\nbilling.there()",
    }

    assert {"file calls acme/shop/__init__.py:here", "file calls acme.billing.there"} <= edges_of(
        files, "main.py"
    )


def test_symbols_and_re_exports_are_provided_under_their_import_paths():
    facts = linked(SHOP | {"src/shop/old.py": "from .models import load"})
    provided = {
        p.key.split("__")[-1]: p for f in facts.values() for p in f.provides if p.via == "symbol"
    }

    assert provided["shop.Order"].traits.same_as == ("shop.models.Order",)
    assert provided["shop.old.load"].traits.same_as == ("shop.models.load",)
    assert provided["shop.models.Order"].traits.inherits == ("shop.models.Base",)
    assert provided["shop.models.Order"].traits.package == "pypi:acme-shop"
    assert provided["shop.models.load"].detail.signature == "def load() -> Order | None"


def test_the_standard_library_is_an_edge_and_no_use():
    facts = linked({"a.py": "import os, requests\nos.getcwd()\nrequests.get()"})["a.py"]

    assert {use.key for use in facts.uses} == {
        "__shared__pypi__requests",
        "__shared__pypi__requests.get",
    }


def test_an_import_looks_only_in_the_projects_that_hold_its_name():
    def paths_tried(projects):
        files = {f"p{n}/pyproject.toml": f'[project]\nname = "p{n}"\n' for n in range(projects)}
        files |= {"p0/app.py": "import requests, lib1.core", "p1/src/lib1/core.py": ""}
        tree = Tree(DictFiles({path: text.encode() for path, text in files.items()}, "h.dev/a/b"))
        link_file(tree, "p0/app.py", readers_for("p0/app.py"))
        return {node for node in tree.positions if node[0] == EXISTS and node[1].endswith(".py")}

    assert paths_tried(2) == paths_tried(20) != set()


@pytest.mark.parametrize(
    "statement",
    [
        "models.Order.total = 1",
        "models.Order.total += 1",
        "a, models.Order.total = 1, 2",
        "for models.Order.total in (): pass",
        "with a as models.Order.total: pass",
        "del models.Order.total",
        "models.load().total",
        "a = 0xff.bit_length(), 1.e5, 1.5.hex(), models.Order.total",
        "a = f'{models.Order.total!r:>10.2f}'",
        "models . Order . total",
    ],
)
def test_a_dotted_name_is_a_reference_wherever_it_stands(statement):
    files = SHOP | {"src/shop/app.py": f"from . import models\n{statement}"}
    found = edges_of(files, "src/shop/app.py")

    assert any(edge.endswith("references src/shop/models.py:Order.total") for edge in found)
    assert {s.name for s in code_of(files, "src/shop/app.py").symbols} <= {"a"}


def test_a_dotted_generic_type_means_what_a_bare_one_does():
    found = edges("""
        import typing as t
        from . import models
        def a(x: t.Optional[models.Order]): x.total()
        def b(x: models.Base[int]): x.save()
        def c():
            x: t.Union[models.Order, int] = models.Order()
            x.total()
    """)

    assert {
        "a calls src/shop/models.py:Order.total",
        "b calls src/shop/models.py:Base.save",
        "c calls src/shop/models.py:Order.total",
    } <= found


def test_self_outside_a_class_is_no_name_of_a_wildcard_import():
    code = "from tools import *\ndef patched(self):\n    self.save()\n    helper()\n"

    assert edges(code) == {"file imports tools", "patched calls tools.helper"}


def test_a_value_that_needs_itself_is_given_up_at_once():
    code = """
        class Job:
            def start(self):
                self.kind = self.kind()
                self.kind.run()
                self.stop()

            def stop(self): ...
    """

    with patch.object(FileNames, "step", autospec=True, side_effect=FileNames.step) as step:
        edges = edges_of({"job.py": code}, "job.py")

    assert "Job.start calls job.py:Job.stop" in edges
    assert 0 < step.call_count < 20
