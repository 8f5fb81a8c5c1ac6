"""Onboarding an owner, and the sweep that follows its host."""

import asyncio

import pytest
from pydantic import ValidationError
from starlette.responses import Response

from graphcore.events import ScanRequested
from graphcore.hosts.settings import HostConfig, HostSettings
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.hosting.onboard import stop_onboarding
from repomesh_operations.hosting.sweep import Schedule, sweep_if_due
from repomesh_scanner.handlers import Scanner
from repomesh_scanner.scan.workers import Workers
from tests.support.hosts.hosted import config_of, hosted, only_github, only_gitlab
from tests.support.mesh import open_mesh
from tests.support.repos import npm


async def teams_of_repos(org):
    sql = "select repos.name, teams.name from repos join teams on teams.id = team_id"
    return dict(map(tuple, await org.pool.fetch(sql)))


async def roles(org):
    rows = await org.pool.fetch(
        "select teams.name, members.name, role from memberships"
        " join teams on teams.id = team_id join members on members.id = member_id"
    )
    return set(map(tuple, rows))


async def test_every_page_is_registered_and_archived_repos_are_not(org, host):
    host.page_size = 1
    host.push("acme/old", npm("old")).archived = True
    host.push("other/theirs", npm("theirs"))

    reply = await org.onboard("127.0.0.1/ACME")

    assert (reply.repos, reply.changes) == (2, {"added": 2})
    assert await org.states() == {"app": "active", "lib": "active"}
    assert (await org.onboard("127.0.0.1/acme")).changes == {}


async def test_one_repo_can_be_onboarded_without_its_owner(org, host):
    await org.onboard(f"{host.url}/acme/app.git")
    await org.sweep()

    assert await org.states() == {"app": "active"}


@only_github
async def test_an_owner_that_was_stopped_gives_nothing_new(acme, host):
    await acme.ask(stop_onboarding, url="127.0.0.1/acme")
    host.push("acme/web", npm("web"))

    await acme.sweep()

    assert await acme.states() == {"app": "active", "lib": "active"}


@only_github
async def test_github_teams_own_what_they_have_most_access_to(org, host):
    host.teams = {
        "core": ({"ann": "maintainer", "bo": "member"}, {"acme/lib": "admin", "acme/app": "pull"}),
        "everyone": ({"bo": "member"}, {"acme/lib": "push"}),
    }
    await org.onboard(f"{host.url}/acme")
    assert await teams_of_repos(org) == {"lib": "core", "app": "default"}
    assert ("core", "ann", "LEAD") in await roles(org)

    host.teams = {
        "core": ({"bo": "maintainer"}, {}),
        "default": ({"eve": "maintainer"}, {"acme/app": "push", "acme/lib": "admin"}),
    }
    await org.sweep()

    assert await teams_of_repos(org) == {"lib": "core", "app": "acme/default"}
    assert await roles(org) == {("core", "bo", "LEAD"), ("acme/default", "eve", "LEAD")}


@only_github
async def test_teams_that_cannot_be_read_are_a_warning_and_nobody_loses_a_role(org, host):
    host.teams = {"core": ({"ann": "maintainer"}, {})}
    await org.onboard(f"{host.url}/acme")
    host.intercept = lambda request: Response("", 403) if "teams" in request.url.path else None

    (warning,) = (await org.onboard(f"{host.url}/acme")).warnings

    assert "permission" in warning and await roles(org) == {("core", "ann", "LEAD")}


@only_gitlab
async def test_gitlab_subgroups_are_teams(org, host):
    host.push("acme/pay/core/lib", npm("pay-lib"))
    host.members = {"acme": {"ann": 50, "guest": 10}, "acme/pay/core": {"bo": 30}}

    await org.onboard(f"{host.url}/acme")

    teams = {"app": "acme", "lib": "acme", "acme/pay/core/lib": "acme/pay/core"}
    assert await teams_of_repos(org) == teams
    assert {role[1:] for role in await roles(org) if role[0] == "acme/pay/core"} == {
        ("ann", "LEAD"),
        ("bo", "ENGINEER"),
    }


@only_github
@pytest.mark.parametrize("path", ["acme", "acme/app"])
async def test_an_organisation_cannot_use_the_credentials_of_another(org, host, tmp_path, path):
    other = await open_mesh(org.pool, tmp_path / "other", "other")
    async with hosted(other, main=config_of(host)) as other:
        with pytest.raises(RefusalError, match="no git host"):
            await other.onboard(f"{host.url}/{path}")
        # Nor by a repository that came into its registry some other way.
        other.write("app", {}, f"{host.url}/acme/app")
        await other.scan()
        await other.pool.execute("update repos set local_path = null")

        assert "no git host" in (await other.rescan("app")).failure
    assert host.calls == []


@only_gitlab
@pytest.mark.parametrize("path", ["other/x", "acme-2/x", "acme/../other/x", "acme/%2e%2e/other/x"])
async def test_credentials_reach_only_their_owners(mesh, host, path):
    async with hosted(mesh, main=config_of(host, owners="acme")) as org:
        with pytest.raises(RefusalError, match="no git host"):
            await org.onboard(f"{host.url}/{path}")
    assert host.calls == []


async def test_a_sweep_follows_new_renamed_and_archived_repos(acme, host):
    lib = await acme.repo("lib")
    host.rename("acme/lib", "acme/core")
    host.push("acme/lib", npm("other", "lib"))
    await acme.sweep()
    assert (await acme.repo("core")).id == lib.id
    assert await acme.pairs() == {("app", "core"), ("lib", "core")}

    host.repos["acme/core"].archived = True
    await acme.sweep()
    assert (await acme.states())["core"] == "inactive" and await acme.pairs() == set()

    host.repos["acme/core"].archived = False
    await acme.sweep()
    assert len(await acme.pairs()) == 2


@only_github
async def test_two_repos_that_swap_names_keep_their_identities(acme, host):
    app, lib = await acme.repo("app"), await acme.repo("lib")
    for old, new in (("app", "spare"), ("lib", "app"), ("spare", "lib")):
        host.rename(f"acme/{old}", f"acme/{new}")
    host.moved.clear()

    await acme.sweep()

    urls = dict(map(tuple, await acme.pool.fetch("select id, url from repos")))
    assert urls == {app.id: lib.url, lib.id: app.url}
    assert await acme.pairs() == {("lib", "app")}


@only_github
async def test_a_sweep_does_not_undo_what_people_did(acme):
    await acme.pool.execute("update repos set state = 'removed' where name = 'app'")
    await acme.pool.execute("update repos set state = 'inactive' where name = 'lib'")

    await acme.sweep()

    assert await acme.states() == {"app": "removed", "lib": "inactive"}


async def test_an_unreachable_repo_stops_no_sweep_and_keeps_its_edges(acme, host):
    del host.repos["acme/app"]
    host.push("acme/web", npm("web", "lib"))

    await acme.sweep()

    assert await acme.pairs() == {("app", "lib"), ("web", "lib")}
    assert "stale" in (await acme.gaps())["app"]


@only_github
async def test_a_server_leaves_the_folders_of_other_machines_alone(acme):
    acme.write("laptop", npm("laptop", "lib"))
    await acme.scan()
    await acme.pool.execute("update repos set local_path = '/elsewhere' where name = 'laptop'")

    await acme.sweep()
    server = Scanner(acme.pool, acme.bus, Workers(1), acme.runtime.hosts, is_server=True)
    repo = await acme.repo("laptop")
    await server.on_requested(ScanRequested(org_id=acme.org_id, repo_id=repo.id))
    await acme.bus.drain()

    assert await acme.gaps() == {} and ("laptop", "lib") in await acme.pairs()


@only_github
async def test_the_schedule_fires_once_however_many_replicas_look(acme):
    async def look():
        return await asyncio.gather(*(sweep_if_due(acme.runtime, Schedule()) for _ in range(4)))

    assert not any(await look())
    await acme.pool.execute("update sweeps set fired_at = fired_at - interval '3 days'")

    assert sum(await look()) == 1 and not any(await look())
    await acme.bus.drain()
    assert len(acme.published) == 2


@pytest.mark.parametrize("cron", ["daily", "61 * * * *", "0 0 31 2 *"])
def test_a_bad_schedule_is_refused_by_name(monkeypatch, cron):
    monkeypatch.setenv("REPO_DEPENDENCY_SCAN_CRON", cron)

    with pytest.raises(ValidationError, match="REPO_DEPENDENCY_SCAN_CRON"):
        Schedule()


def test_hosts_are_read_from_the_environment(monkeypatch):
    values = {
        "KIND": "gitlab",
        "URL": "https://Git.example/lab/",
        "TOKEN": "12345\n",
        "OWNERS": "a, b/C",
    }
    for name, value in values.items():
        monkeypatch.setenv(f"REPOMESH_HOSTS__MY_LAB__{name}", value)

    config = HostSettings().hosts["my_lab"]

    assert config.token.get_secret_value() == "12345"
    assert config.path_of("git.example/lab/b/c/d") == "b/c/d"
    assert config.path_of("git.example/lab/b/d") is config.path_of("git.example/a/d") is None


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "https://me:hunter2@x.example"},
        {"token": "hunter2\nmore"},
        {"tokn": "hunter2"},
        {"url": "file:///srv"},
    ],
)
def test_a_bad_host_is_refused_without_showing_its_secret(fields):
    with pytest.raises(ValidationError) as refusal:
        HostConfig(**{"kind": "git", "url": "https://x.example"} | fields)

    assert "hunter2" not in str(refusal.value)


@only_github
async def test_the_private_repositories_of_a_person_are_onboarded_too(org, host):
    host.push("ada/site", npm("site", "notes"))
    host.push("ada/notes", npm("notes"))
    host.users["ada"] = ["ada/site"]

    await org.onboard(f"{host.url}/ada")

    assert await org.pairs() == {("site", "notes")}
