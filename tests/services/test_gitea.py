"""A real Gitea: over its API, and as a plain git server."""

from contextlib import closing

import pytest

from graphcore.hosts.api import Api
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.choice import open_source
from repomesh_scanner.sources.hosted.mirror import prune_mirrors
from tests.support.hosts.hosted import hosted
from tests.support.repos import commit, git, npm


@pytest.fixture
def requests(monkeypatch):
    sent, follow = [], Api._follow

    def counted(self, method, url, headers):
        sent.append(url.path)
        return follow(self, method, url, headers)

    monkeypatch.setattr(Api, "_follow", counted)
    return sent


async def test_an_organisation_is_onboarded_with_its_teams_and_followed(mesh, owner, requests):
    gitea = owner.gitea
    owner.create("empty")
    access = {"permission": "write", "units_map": {"repo.code": "write"}}
    team = gitea.call("POST", f"/orgs/{owner.name}/teams", name="core", **access)
    gitea.call("PUT", f"/teams/{team['id']}/repos/{owner.name}/lib")

    async with hosted(mesh, main=owner.config) as org:
        reply = await org.onboard(owner.url)
        assert (reply.repos, reply.teams, reply.members) == (3, 2, 1)
        assert await org.pairs() == {("App", "lib")} and await org.gaps() == {}
        sql = (
            "select repos.name from repos join teams on teams.id = team_id and teams.name = 'core'"
        )
        assert await org.pool.fetchval(sql) == "lib"

        requests.clear()
        await org.rescan("App")
        assert len(requests) == 1

        gitea.call("PATCH", f"/repos/{owner.name}/lib", name="base")
        assert (await org.rescan("lib")).failure is None
        await org.sweep()
        assert await org.pairs() == {("App", "base")}


async def test_a_large_tree_is_paged_once_and_then_patched(mesh, owner, requests):
    owner.push("App", {f"notes/{number}.txt": "" for number in range(2100)})
    clone = owner.folder / "App"
    async with hosted(mesh, main=owner.config) as org:
        await org.onboard(owner.url)
        assert await org.pairs() == {("App", "lib")}

        git(clone, "checkout", "-qb", "side")
        git(clone, "mv", "package.json", "notes/é b.json")
        commit(clone)
        git(clone, "checkout", "-q", "main")
        owner.push("App", {"README.md": "An app"})
        git(clone, "merge", "-q", "--no-edit", "side")
        git(clone, "push", "-q", "origin", "main")
        requests.clear()
        await org.rescan("App")
        assert len(requests) == 2 + 3 and await org.pairs() == set()

        git(clone, "reset", "-q", "--hard", "HEAD~2")
        owner.push("App", {})
        await org.rescan("App")
        assert await org.pairs() == {("App", "lib")}


async def test_any_git_server_is_read_through_a_mirror(mesh, owner, tmp_path):
    owner.create("empty")
    config = owner.config | {"kind": "git", "username": "keeper"}
    async with hosted(mesh, main=config) as org:
        for name in ("lib", "App", "empty"):
            await org.onboard(f"{owner.url}/{name}.git")
        assert await org.pairs() == {("app", "lib")} and await org.gaps() == {}

        head = owner.push("App", npm("app") | {"README.md": "An app"})
        assert (await org.rescan("app")).commit == head and await org.pairs() == set()
        assert await org.pool.fetchval("select count(*) from source_texts") == 1

    assert list((tmp_path / "home/mirrors").iterdir()) == []
    async with hosted(mesh, main=config | {"token": "revoked-token"}) as org:
        failure = (await org.rescan("lib")).failure
    assert "git ls-remote failed" in failure and "revoked-token" not in failure
    assert list((tmp_path / "home/mirrors").iterdir()) == []


async def test_a_plain_git_server_is_fetched_from_only_for_what_is_needed(mesh, owner, tmp_path):
    first = owner.push("App", npm("app", "lib") | {".env": "PASSWORD=first"})
    async with hosted(mesh, main=owner.config | {"kind": "git", "username": "keeper"}) as org:
        await org.onboard(f"{owner.url}/App.git")
        owner.push("App", npm("app", "lib") | {".env": "PASSWORD=second"})
        repo = await org.rescan("app")

        def packs():
            return len(list(tmp_path.glob("home/mirrors/*/objects/pack/*.pack")))

        async def opened(rev):
            hosts = org.runtime.hosts
            return await open_source(mesh.pool, hosts, repo, rev, {}, is_server=True, keep=False)

        with closing(await opened(None)) as unchanged:
            assert ".env" in unchanged.listing().sizes and packs() == 0
            assert unchanged.content(".env") == b"PASSWORD=second" and packs() == 1
        for rev in (first, first[:10], "main~1"):
            with closing(await opened(rev)) as earlier:
                assert earlier.content(".env") == b"PASSWORD=first"
        with pytest.raises(SourceError, match="no revision 'nope'"):
            await opened("nope")
        assert packs() == 0

        with closing(await opened(first)) as in_use:
            (left := tmp_path / "home/mirrors/killed/objects").mkdir(parents=True)
            prune_mirrors(tmp_path / "home")
            assert not left.parent.exists() and in_use.content(".env") == b"PASSWORD=first"
