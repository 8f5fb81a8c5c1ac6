import gzip
import json

import httpx
import pytest

from graphcore.errors import RepomeshError
from repomesh_cli.wiring import local_services
from repomesh_operations.client import Client
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Runtime
from repomesh_operations.decisions.edges import decide_edge, lift_dismissal
from repomesh_operations.exchange import bundles
from repomesh_operations.exchange.imports import import_bundle
from repomesh_operations.exchange.sync import sync
from repomesh_operations.questions.edges import edges
from repomesh_operations.registry.repos import edit_repo
from repomesh_operations.snapshots.fsck import fsck
from repomesh_operations.snapshots.proofs import roots
from tests.support.api import open_api
from tests.support.mesh import open_mesh
from tests.support.repos import npm


@pytest.fixture
async def laptop(pool, tmp_path):
    return await open_mesh(pool, tmp_path / "laptop", "laptop")


async def on(mesh, action, *arguments):
    async with local_services(mesh.pool, mesh.session.settings) as bus:
        result = await action(mesh.caller, *arguments, Runtime(mesh.pool, bus))
        await bus.drain()
    return result


async def packed(mesh, repo):
    return (await mesh.ask(bundles.export_bundle, repo=repo)).content


async def take(mesh, content):
    return await on(mesh, import_bundle, bundles.open_bundle(content, None), "a bundle")


async def test_imported_repos_link_like_scanned_ones(shop, laptop):
    for root in (await shop.ask(roots)).data:
        await take(laptop, await packed(shop, root.repo))

    assert await laptop.edges() == await shop.edges()
    assert await laptop.ask(roots) == await shop.ask(roots)
    assert (await laptop.ask(fsck)).damage == []


async def test_an_import_never_replaces_a_scan_and_a_scan_replaces_an_import(shop, laptop):
    content = await packed(shop, "money")
    await take(laptop, content)
    laptop.write("money", npm("other"))
    await laptop.scan()

    with pytest.raises(RefusalError, match="is scanned here"):
        await take(laptop, content)
    files = await laptop.pool.fetch(
        "select path from files where repo_id = $1", (await laptop.repo("money")).id
    )
    assert [row["path"] for row in files] == ["package.json"]


async def test_a_bundle_holds_no_source_text_and_cannot_be_altered(shop, monkeypatch):
    content = await packed(shop, "money")
    graphs = b"".join(bundles.open_bundle(content, None).graphs.values())
    assert b"Money" in graphs
    assert b"whole cents" not in graphs + gzip.decompress(content)

    def edited(change):
        document = json.loads(gzip.decompress(content))
        change(document)
        return gzip.compress(json.dumps(document).encode())

    assert bundles.open_bundle(edited(lambda d: None), None).name == "money"
    for bad in (
        b"",
        content[:-9],
        content[:50] + bytes([content[50] ^ 1]) + content[51:],
        edited(lambda d: d["files"].pop()),
        edited(lambda d: d["files"][0]["provides"][0].update(key="pypi:other")),
        edited(lambda d: d["graphs"].popitem()),
        edited(lambda d: d.update(url="local://other")),
    ):
        with pytest.raises(RepomeshError, match="altered"):
            bundles.open_bundle(bad, None)
    with pytest.raises(RepomeshError, match="not 00"):
        bundles.open_bundle(content, "00")
    monkeypatch.setattr(bundles, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(RepomeshError, match="unpacks to over"):
        bundles.open_bundle(content, None)


async def test_sync_pulls_what_differs_and_a_veto_holds_read_only(mesh, laptop):
    async with open_api(mesh) as api:
        (edge, *_) = await api.edges()
        path = f"/repositories/web/dependencies/{edge['id']}"
        await api("lead-to", "PATCH", path, {"status": "dismissed"})
        await api("admin", "PATCH", "/repositories/sdk", {"packageNames": ["legacy"]})
        web = await mesh.repo("web")
        origin = None if web.url.startswith("local:") else f"https://{web.url}"
        laptop.write("web", npm("web", "legacy"), origin)
        await laptop.scan()
        client = Client("http://test", api.tokens["read-only"])
        client._http._transport = httpx.ASGITransport(api.app)

        first = await on(laptop, sync, client, "http://test")
        assert (first.scanned_here, "sdk" in first.pulled) == (["web"], True)
        assert ("web", "sdk") in await laptop.pairs("dismissed")
        assert "active" not in {
            change.after.status for change in await laptop.feed() if change.from_repo == "web"
        }
        with pytest.raises(RefusalError, match="Change it there"):
            await laptop.ask(lift_dismissal, from_repo="web", to_repo="sdk")
        with pytest.raises(RefusalError, match="Change it there"):
            await laptop.ask(edit_repo, id="sdk", package_names=[])

        await api("lead-to", "DELETE", "/dismissals/web/sdk")
        await api("admin", "DELETE", "/repositories/billing")
        second = await on(laptop, sync, client, "http://test")

    assert (second.pulled, second.removed) == ([], ["billing"])
    assert [(e.from_, e.to, e.status) for e in (await laptop.ask(edges)).data] == [
        ("web", "sdk", "active")
    ]


async def test_a_veto_made_here_outlasts_the_same_veto_of_the_server(mesh, laptop):
    async with open_api(mesh) as api:
        client = Client("http://test", api.tokens["read-only"])
        client._http._transport = httpx.ASGITransport(api.app)
        for name in ("web", "sdk"):
            await take(laptop, await packed(mesh, name))
        (here, *_) = (await laptop.ask(edges)).data
        await laptop.ask(decide_edge, id="web", edge_id=str(here.id), status="dismissed")
        (there, *_) = await api.edges()
        path = f"/repositories/web/dependencies/{there['id']}"

        await api("lead-to", "PATCH", path, {"status": "dismissed"})
        await on(laptop, sync, client, "http://test")
        await api("lead-to", "DELETE", "/dismissals/web/sdk")
        await on(laptop, sync, client, "http://test")

    assert ("web", "sdk") in await laptop.pairs("dismissed")
