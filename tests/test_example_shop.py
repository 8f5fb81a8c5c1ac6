from pathlib import Path

from repomesh_cli.scanning import scan_folders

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
