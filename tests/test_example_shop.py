import shutil
from pathlib import Path

from repomesh_cli.scanning import scan_folders
from repomesh_operations.questions.drift import drift
from tests.support.checks import found
from tests.support.repos import commit

SHOP = Path(__file__).parent.parent / "examples/shop"


async def test_the_example_gives_its_known_edges(mesh):
    await scan_folders(mesh.session, [SHOP])

    assert {(start, end) for start, end, via in await mesh.edges() if via == "package"} == {
        ("billing", "money"),
        ("orders", "money"),
        ("storefront", "ui-kit"),
        ("catalog", "gokit"),
    }
    assert {edge for edge in await mesh.edges() if edge[2] in ("http", "message")} == {
        ("billing", "orders", "message"),
        ("orders", "catalog", "http"),
        ("storefront", "catalog", "http"),
        ("storefront", "orders", "http"),
    }


async def test_billing_is_told_of_a_field_that_it_reads_and_not_of_a_new_one(mesh):
    for name in ("orders", "billing", "money"):
        folder = mesh.write(name, {}, f"https://github.com/acme/{name}")
        commit(shutil.copytree(SHOP / name, folder, dirs_exist_ok=True))
    await mesh.scan()
    path, field = "src/orders/app.py", "    total_cents: int\n"
    source = (SHOP / "orders" / path).read_text(encoding="utf-8")

    assert (await mesh.ask(drift)).findings == []
    assert await found(mesh, orders={path: source.replace(field, "")}) == [
        ("breaking", "order.placed#total_cents", "billing/src/billing/worker.py:21")
    ]
    assert await found(mesh, orders={path: source.replace(field, f"{field}    note: str\n")}) == []
