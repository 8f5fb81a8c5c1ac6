"""A real Gitea: over its API, as a plain git server, and as the source of webhooks."""

from uuid import uuid4

import pytest

from graphcore.hosts.api import Api
from tests.support.cluster import eventually
from tests.support.hosts.hosted import hosted
from tests.support.repos import commit, git, npm, write_files, write_repo


class Owner:
    def __init__(self, gitea, folder):
        self.gitea, self.folder = gitea, folder
        self.name = f"Org{uuid4().hex[:8]}"
        self.url = f"{gitea.url}/{self.name}"
        self.config = {"kind": "gitea", "url": gitea.url, "token": gitea.token}
        gitea.call("POST", "/orgs", username=self.name, visibility="private")

    def create(self, name):
        self.gitea.call("POST", f"/orgs/{self.name}/repos", name=name, private=True)

    def push(self, name, files):
        folder = self.folder / name
        if not folder.exists():
            self.create(name)
            write_repo(folder, {}, self.gitea.remote(f"{self.name}/{name}"))
        write_files(folder, files)
        head = commit(folder)
        git(folder, "push", "-qf", "origin", "main")
        return head

    async def published(self, name):
        """Gitea marks a repository as no longer empty a moment after the first push."""
        await eventually(lambda: not self.gitea.call("GET", f"/repos/{self.name}/{name}")["empty"])


@pytest.fixture
async def owner(gitea, tmp_path):
    owner = Owner(gitea, tmp_path / "clones")
    owner.push("lib", npm("lib") | {".gitattributes": "package.json export-ignore\n"})
    owner.push("App", npm("app", "lib"))
    await owner.published("lib")
    await owner.published("App")
    return owner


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
