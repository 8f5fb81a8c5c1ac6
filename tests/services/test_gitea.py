"""A real Gitea: over its API, and as a plain git server."""

import pytest

from graphcore.hosts.api import Api
from repomesh_operations.registry.repos import remove_repo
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

    files = [path for path in (tmp_path / "home/mirrors").rglob("*") if path.is_file()]
    assert files and not any(owner.gitea.token.encode() in path.read_bytes() for path in files)
    async with hosted(mesh, main=config | {"token": "revoked-token"}) as org:
        failure = (await org.rescan("lib")).failure
    assert "git fetch failed" in failure and "revoked-token" not in failure

    await mesh.ask(remove_repo, id="lib")
    await prune_mirrors(mesh.pool, tmp_path / "home")
    assert len(list(tmp_path.glob("home/mirrors/*.git"))) == 2
