import shutil
from datetime import timedelta

import pytest

from graphcore.settings import Settings
from repomesh_cli.scanning import scan_folders
from repomesh_cli.session import Session
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.exchange.bundles import export_bundle
from repomesh_operations.snapshots.fsck import fsck
from repomesh_operations.snapshots.history import snapshot_diff, snapshot_log, upstream_changes
from repomesh_operations.snapshots.proofs import roots
from repomesh_operations.snapshots.retention import drop_old
from repomesh_scanner.cache import drop_unused_readings
from tests.support.mesh import open_mesh
from tests.support.repos import commit, npm


@pytest.fixture
async def commits(mesh):
    """`app` takes up `kit`, then swaps `old` for `new`."""
    mesh.write("kit", npm("kit"))
    made = []
    for requires in (["old"], ["old", "kit"], ["new", "kit"]):
        made.append(commit(mesh.write("app", npm("app", *requires), "https://h.example/a/app")))
        await mesh.scan()
    return made


def summary(changes):
    return {(x.change, x.key, x.commit) for x in changes if x.via == "package"}


async def test_snapshots_chain_by_commit_and_an_idle_scan_adds_none(mesh, commits):
    await mesh.scan()
    mesh.write("app", npm("app"))
    await mesh.scan()

    steps = (await mesh.ask(snapshot_log, repo="app")).snapshots[::-1]

    assert [(s.commit, s.dirty) for s in steps] == [
        *((c, False) for c in commits),
        (commits[2], True),
    ]
    assert [step.parent for step in steps] == [None, *(step.id for step in steps[:-1])]
    assert summary(steps[1].changes) == {("added", "npm:kit", commits[1])}


async def test_a_diff_names_the_commit_that_brought_a_dependency(mesh, commits):
    expected = {
        ("added", "npm:kit", commits[1]),
        ("added", "npm:new", commits[2]),
        ("removed", "npm:old", commits[2]),
    }
    for start in ("1", commits[0][:8], "2001-01-01", "2h"):
        assert summary((await mesh.ask(snapshot_diff, repo="app", start=start)).changes) == expected
    assert len((await mesh.ask(snapshot_diff, repo="app", start="1")).changes) == len(expected)
    with pytest.raises(RefusalError, match="no snapshot 'nope'"):
        await mesh.ask(snapshot_diff, repo="app", start="nope")


async def test_an_unreadable_file_is_not_shown_as_removing_anything(mesh, commits):
    mesh.write("app", {"package.json": "{"})
    await mesh.scan()

    reply = await mesh.ask(snapshot_diff, repo="app")

    assert (reply.changes, [gap.path for gap in reply.gaps]) == ([], ["package.json"])


async def test_changes_are_those_upstream_with_their_owners(mesh, commits):
    await mesh.pool.execute("update snapshots set created_at = created_at - interval '1 day'")
    mesh.write("kit", npm("kit", version="1.1.0") | {"CODEOWNERS": "* @acme/kit"})
    await mesh.scan()

    (step,) = (await mesh.ask(upstream_changes, repo="app", since="2h")).changes

    assert (step.repo, step.depth, step.owners) == ("kit", 1, ["@acme/kit"])
    assert ("1.0.0", "1.1.0") in {(x.version_before, x.version) for x in step.changes}
    assert {x.repo for x in (await mesh.ask(upstream_changes, repo="kit", since="2d")).changes} == {
        "kit"
    }


async def test_gc_keeps_the_present_whole(mesh, commits):
    before = await mesh.ask(roots)

    assert await drop_old(mesh.pool, mesh.org_id, timedelta(days=1)) == (0, 0)
    assert await drop_old(mesh.pool, mesh.org_id, timedelta(0)) == (2, 0)
    assert await drop_unused_readings(mesh.pool, mesh.org_id) >= 2
    assert await drop_unused_readings(mesh.pool, mesh.org_id) == 0

    assert (await mesh.ask(roots), (await mesh.ask(fsck)).damage) == (before, [])
    mesh.write("app", {"README.md": ""})
    assert (await mesh.scan()).files_read == 0


async def test_roots_depend_on_content_alone(shop, tmp_path):
    manifest = shop.folder / "orders/pyproject.toml"
    original = manifest.read_text()
    for text in ("[", original.replace("httpx", "requests"), original):
        manifest.write_text(text)
        await shop.scan()
    other = await open_mesh(shop.pool, tmp_path / "elsewhere", "other")
    shutil.copytree(shop.folder, other.folder, dirs_exist_ok=True)

    session = Session(Settings(workers=2), other.pool, other.caller)
    await scan_folders(session, sorted(other.folder.iterdir(), reverse=True))

    assert await shop.ask(roots) == await other.ask(roots)


POM = "<project><artifactId>%s</artifactId>%s</project>"
INHERITING = {
    "a parent pom": (
        "pom.xml",
        {
            "pom.xml": POM % ("parent", "<groupId>acme</groupId><version>1</version>"
                              "<properties><kit>2.0</kit></properties>"),
            "app/pom.xml": POM % ("app", "<parent><groupId>acme</groupId><version>1</version>"
                "<artifactId>parent</artifactId></parent><dependencies><dependency>"
                "<groupId>acme</groupId><artifactId>kit</artifactId><version>${kit}</version>"
                "</dependency></dependencies>"),
        },
    ),
    "the manifest that names a package": (
        "package.json",
        npm("kit") | {"index.js": "export function pay() {}\n", "b.js": "import 'kit';\n"},
    ),
    "the list of what is skipped": (
        "repomesh.toml",
        {"repomesh.toml": 'skip = ["old/"]\n', "old/a.py": "def f(): ...\n", "b.py": "x = 1\n"},
    ),
}  # fmt: skip


@pytest.mark.parametrize(("broken", "files"), INHERITING.values(), ids=INHERITING)
async def test_a_root_is_a_cold_stores_while_a_file_is_unreadable(mesh, tmp_path, broken, files):
    folder = mesh.write("kit", files)
    await mesh.scan()
    whole, facts = await mesh.ask(roots), await mesh.pool.fetchval("select count(*) from provides")

    for turn, edit in enumerate(({broken: "[<{"}, {"src/new.js": "export const a = 1;\n"})):
        mesh.write("kit", edit)
        await mesh.scan()
        if not turn:
            assert await mesh.pool.fetchval("select count(*) from provides") == facts
        cold = await open_mesh(mesh.pool, tmp_path / f"cold{turn}", f"cold{turn}")
        shutil.copytree(folder, cold.folder / "kit")
        await cold.scan()
        assert await mesh.ask(roots) == await cold.ask(roots)
        packed = await mesh.ask(export_bundle, repo="kit")
        assert packed.content == (await cold.ask(export_bundle, repo="kit")).content
        assert (await mesh.ask(fsck)).damage == []

    mesh.write("kit", {broken: files[broken]})
    (folder / "src/new.js").unlink()
    await mesh.scan()
    assert await mesh.ask(roots) == whole


async def test_a_new_call_is_one_change_and_a_lead_is_none(mesh):
    mesh.write("web", npm("web"))
    await mesh.scan()
    mesh.write("web", {"a.js": 'fetch("http://orders/items/1")\nodd("http://sales")\n'})
    await mesh.scan()

    changes = (await mesh.ask(snapshot_diff, repo="web")).changes

    assert [(x.side, x.key) for x in changes if x.via != "symbol"] == [
        ("uses", "__route__GET__/items/1")
    ]
