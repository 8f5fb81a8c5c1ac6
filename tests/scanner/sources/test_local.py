import os
import shutil

import pytest

from graphcore.errors import RepomeshError
from repomesh_cli.scanning import scan_folders
from repomesh_operations.questions.status import status
from repomesh_scanner.sources import folder
from tests.support.repos import commit, git, npm

ORIGIN = "https://git.example.com/acme/app.git"


@pytest.fixture
def app(mesh):
    mesh.write("one", npm("one"))
    mesh.write("two", npm("two"))
    checkout = mesh.write("app", npm("app", "one"), ORIGIN)
    commit(checkout)
    return checkout


async def scan_all(mesh):
    return await scan_folders(mesh.session, [mesh.folder])


async def names(mesh):
    return [repo.name for repo in (await mesh.ask(status)).repos]


async def gaps(mesh):
    return {(gap.repo, gap.path): gap.message for gap in (await mesh.ask(status)).gaps}


async def test_a_checkout_is_read_as_it_stands_and_a_revision_as_committed(mesh, app):
    mesh.write(
        "app",
        npm("app", "two")
        | {".gitignore": "out/", "out/package.json": npm("x", "one")["package.json"]},
    )
    await mesh.scan()
    assert await mesh.pairs() == {("app", "two")}

    await mesh.scan("app", rev="main")
    assert await mesh.pairs() == {("app", "one")}


async def test_an_unknown_revision_is_an_error_that_changes_nothing(mesh, app):
    await mesh.scan("one", "app")
    commit(mesh.write("new", npm("new"), "https://git.example.com/acme/new.git"))
    before = await mesh.ask(status)

    with pytest.raises(RepomeshError, match="app is skipped: it has no revision '--nope'"):
        await mesh.scan(rev="--nope")

    assert await mesh.ask(status) == before


async def test_repositories_without_the_revision_are_left_as_they_are(mesh, app):
    await mesh.scan()

    run = await mesh.scan(rev="main")

    assert [repo.name for repo in run.registered.repos] == ["app"] and await gaps(mesh) == {}
    assert len(run.registered.warnings) == 2 and "plain folder" in run.registered.warnings[0]


async def test_an_empty_folder_is_no_repository_unless_it_was_one(mesh, app):
    (mesh.folder / "empty" / "src").mkdir(parents=True)
    with pytest.raises(RepomeshError, match="empty is skipped: it holds no files"):
        await mesh.scan("empty")

    (warning,) = (await scan_all(mesh)).registered.warnings
    assert "empty is skipped" in warning and await names(mesh) == ["app", "one", "two"]

    (mesh.folder / "one" / "package.json").unlink()
    await scan_all(mesh)
    assert await mesh.pairs() == set()


async def test_bare_repos_plain_folders_and_empty_repos_are_found_through_groups(mesh, app):
    git(mesh.folder, "clone", "-q", "--bare", app, "group/deeper/web.git")
    mesh.write("group/empty", {}, "git@git.example.com:acme/empty.git")
    mesh.write("group/notes", {"a/b.txt": ""})

    await scan_all(mesh)

    assert await names(mesh) == ["app", "empty", "notes", "one", "two", "web"]
    assert await mesh.pairs() == {("app", "one"), ("web", "one")}
    assert await gaps(mesh) == {}


async def test_a_plain_folder_with_a_manifest_is_one_repo_and_honours_gitignore(mesh, app):
    ignored = {"sub/.gitignore": "out/\n", "sub/out/package.json": npm("x", "two")["package.json"]}
    mesh.write("plain", npm("plain", "one") | ignored)

    await mesh.scan("plain", "one", "two")

    assert await mesh.pairs() == {("plain", "one")}


async def test_a_second_checkout_of_an_origin_is_skipped_with_a_warning(mesh, app):
    mesh.write("a-copy", npm("app", "two"), "git@git.example.com:Acme/app")

    run = await scan_all(mesh)

    assert await mesh.pairs() == {("app", "one")}
    assert "a-copy is skipped" in run.registered.warnings[0]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("host", [None, "https://git.example.com"])
async def test_two_repos_of_one_folder_name_stay_apart(mesh, host, together):
    for group in ("east", "west"):
        mesh.write(f"{group}/api", npm(f"{group}-api"), host and f"{host}/{group}/api")

    for _ in range(2):
        for paths in [["east/api", "west/api"]] if together else [["east/api"], ["west/api"]]:
            await mesh.scan(*paths)

    assert await names(mesh) == ["api", "west/api"]


async def test_a_moved_folder_and_a_changed_origin_keep_their_repo(mesh, app):
    await mesh.scan()
    before = await mesh.repo("app"), await mesh.repo("one")
    (mesh.folder / "moved").mkdir()
    shutil.move(mesh.folder / "one", mesh.folder / "moved")
    git(app, "remote", "set-url", "origin", "https://git.example.com/acme/renamed")

    await mesh.scan("app", "moved/one")

    assert [(await mesh.repo(name)).id for name in ("app", "one")] == [repo.id for repo in before]
    assert (await mesh.repo("app")).url == "git.example.com/acme/renamed"


async def test_a_folder_that_is_gone_keeps_its_edges_as_stale(mesh, app):
    await scan_all(mesh)
    shutil.rmtree(app)

    await scan_all(mesh)

    assert await mesh.pairs() == {("app", "one")}
    assert "stale" in (await gaps(mesh))["app", None]


async def test_a_damaged_git_folder_keeps_its_edges(mesh, app):
    await mesh.scan()
    (app / ".git/HEAD").write_text("junk")

    await mesh.scan()

    assert await mesh.pairs() == {("app", "one")}
    assert "failed" in (await gaps(mesh))["app", None]


async def test_a_folder_that_cannot_be_listed_keeps_its_facts(mesh, app, monkeypatch):
    mesh.write("plain", npm("plain") | {"sub/package.json": npm("x", "two")["package.json"]})
    await mesh.scan()
    scandir = os.scandir

    def guarded(path):
        # Permissions do not stop root, as whom the tests may run.
        if str(path).endswith("plain/sub"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", guarded)
        await mesh.scan()

    assert ("plain", "two") in await mesh.pairs()
    assert "Permission denied" in (await gaps(mesh))["plain", "sub/"]
    await mesh.scan()
    assert await gaps(mesh) == {}


async def test_symlinks_are_not_followed(mesh, app, tmp_path):
    mesh.write("app", {"sub/package.json": npm("x")["package.json"]})
    commit(app)
    outside = mesh.write("../outside", npm("outside", "two"))
    shutil.rmtree(app / "sub")
    (app / "sub").symlink_to(outside)
    for repo in ("app", "one"):
        (mesh.folder / repo / "loop").symlink_to(mesh.folder)
        (mesh.folder / repo / "dir").mkdir()
        (mesh.folder / repo / "dir/package.json").symlink_to(outside / "package.json")
    (mesh.folder / "loop").symlink_to(mesh.folder)

    await scan_all(mesh)

    assert await mesh.pairs() == {("app", "one")}


async def test_names_that_are_not_utf8_are_read(mesh, app):
    odd = os.fsdecode(b"caf\xe9")
    mesh.write(
        odd, {f"{odd}/package.json": npm("x", "two")["package.json"]}, "https://h.example/a/b"
    )

    await scan_all(mesh)

    assert ("caf\\xe9", "two") in await mesh.pairs()


async def test_nothing_that_the_git_config_names_is_run(mesh, app, tmp_path):
    trap = f"touch {tmp_path}/ran; cat"
    for setting in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "core.pager"):
        git(app, "config", setting, trap)
    mesh.write("app", npm("app", "two") | {".gitattributes": "* filter=x"})

    await mesh.scan()
    await mesh.scan("app", rev="main")

    assert await gaps(mesh) == {}
    assert not (tmp_path / "ran").exists()


async def test_a_sparse_checkout_is_whole(mesh, app):
    mesh.write("app", {"sub/package.json": npm("x", "two")["package.json"]})
    commit(app)
    git(app, "sparse-checkout", "set", "elsewhere")
    assert not (app / "sub").exists()

    await mesh.scan()

    assert await mesh.pairs() == {("app", "one"), ("app", "two")}


async def test_a_rescan_reads_only_what_changed(mesh, app, monkeypatch):
    monkeypatch.setattr(folder, "SETTLING_NANOSECONDS", 0)
    assert (await mesh.scan()).files_read == 3
    opened = []
    read = folder.FolderSource._read
    monkeypatch.setattr(folder.FolderSource, "_read", lambda *a: opened.append(a[1]) or read(*a))

    assert (await mesh.scan()).files_read == 0
    assert (opened, len(await mesh.feed())) == ([], 1)

    mesh.write("app", npm("app", "two"))
    assert (await mesh.scan()).files_read == 1
