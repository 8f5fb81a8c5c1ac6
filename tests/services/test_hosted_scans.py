"""Scans over the APIs of GitHub and GitLab."""

import time
import zlib

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from starlette.responses import JSONResponse, RedirectResponse, Response

from graphcore.store import texts
from tests.support.cluster import cold_graph, graph_of
from tests.support.hosts.base import Symlink
from tests.support.hosts.github import FakeGitHub
from tests.support.hosts.hosted import config_of, hosted, only_github, only_gitlab
from tests.support.parts.servers import private_pem
from tests.support.repos import npm

APP_ON_LIB = {("app", "lib")}


def asked(host, *words):
    return [call for call in host.calls if any(word in call.url.path for word in words)]


def once(response, when=lambda request: True):
    waiting = [response]
    return lambda request: waiting.pop() if waiting and when(request) else None


async def test_a_first_scan_reads_one_archive_and_matches_a_scan_from_disk(org, host, tmp_path):
    host.push("acme/lib", {"index.js": "export function run() {}\n"})
    host.push("acme/app", {"src/é b.js": 'import { run } from "lib";\nrun();\n'})

    await org.onboard(f"{host.url}/acme")

    assert len(asked(host, "tarball", "archive")) == 2 and not asked(host, "blobs")
    assert await org.edges() == {("app", "lib", "package"), ("app", "lib", "symbol")}
    assert await graph_of(org) == await cold_graph(org.pool, host, tmp_path)


async def test_an_unchanged_repo_costs_one_conditional_request(acme, host):
    await acme.rescan("app")

    assert [call.state.status for call in host.calls] == [304]


async def test_a_change_costs_two_requests_and_the_changed_files(acme, host):
    host.push("acme/app", {f"notes/{number}.txt": str(number) for number in range(250)})
    await acme.rescan("app")
    host.calls.clear()
    host.push("acme/app", npm("app") | {"README.md": "An app", "notes/1.txt": None})

    await acme.rescan("app")

    assert len(host.calls) == 2 + 2
    assert await acme.pairs() == set()


async def test_files_that_the_archive_leaves_out_or_rewrites_are_fetched_alone(org, host):
    host.repos["acme/app"].exported["package.json"] = None
    host.repos["acme/lib"].exported["package.json"] = b'{"name": "rewritten"}'

    await org.onboard(f"{host.url}/acme")

    assert await org.pairs() == APP_ON_LIB


@pytest.mark.parametrize("reply", [Response(b"no tar"), Response(status_code=406)])
async def test_an_archive_that_cannot_be_had_is_done_without(org, host, reply):
    host.intercept = lambda r: reply if "tarball" in r.url.path or "archive" in r.url.path else None

    await org.onboard(f"{host.url}/acme")

    assert await org.pairs() == APP_ON_LIB


async def test_a_symlink_is_not_read(acme, host):
    host.push("acme/app", {"package.json": Symlink(b"../lib/package.json")})

    await acme.rescan("app")

    assert await acme.pairs() == set() and await acme.gaps() == {}


async def test_an_empty_repo_is_no_failure(org, host):
    host.create("acme/empty")

    await org.onboard(f"{host.url}/acme")

    assert (await org.repo("empty")).scanned_at and await org.gaps() == {}


async def test_a_renamed_repo_is_still_read_at_its_old_address(acme, host):
    host.rename("acme/app", "acme/shop")
    host.push("acme/shop", npm("app"))

    assert (await acme.rescan("app")).failure is None
    assert await acme.pairs() == set()


@only_github
async def test_a_truncated_tree_is_listed_folder_by_folder(org, host):
    host.tree_limit = 4
    files = {f"a/{folder}/{name}.txt": name for folder in "bc" for name in "xy"}
    host.push(
        "acme/app",
        files | {"package.json": None, "z/package.json": npm("z", "lib")["package.json"]},
    )

    await org.onboard(f"{host.url}/acme")

    assert await org.pairs() == APP_ON_LIB and await org.gaps() == {}


@only_github
async def test_a_folder_that_cannot_be_listed_whole_removes_nothing(acme, host):
    host.tree_limit = 2
    host.push("acme/app", {"a.txt": "", "b.txt": ""})

    await acme.rescan("app")

    assert await acme.pairs() == APP_ON_LIB
    assert "cuts its listing short" in (await acme.gaps())["app"]


@only_gitlab
@pytest.mark.parametrize("trouble", ["the comparison times out", "the earlier commit is gone"])
async def test_the_whole_tree_is_listed_when_a_comparison_fails(acme, host, trouble):
    host.page_size = 1
    repo = host.push("acme/app", npm("app") | {"a.txt": "", "b.txt": ""})
    if "gone" in trouble:
        repo.commits = {repo.head: repo.files}
    else:
        host.compare_times_out = True

    assert (await acme.rescan("app")).failure is None
    assert await acme.pairs() == set() and len(asked(host, "tree")) == 3


@only_github
@pytest.mark.parametrize(
    "reply",
    [Response(status_code=502), JSONResponse({}, 403, {"Retry-After": "0"})],
    ids=["bad gateway", "secondary rate limit"],
)
async def test_a_passing_failure_is_retried(acme, host, reply):
    host.intercept = once(reply)

    assert (await acme.rescan("app")).failure is None and len(host.calls) == 2


async def test_a_spent_rate_limit_stops_all_requests_until_it_lifts(acme, host):
    prefix, status = ("X-", 403) if host.kind == "github" else ("", 429)
    limits = {"Remaining": "0", "Reset": str(int(time.time()) + 1800)}
    host.intercept = once(
        JSONResponse({}, status, {f"{prefix}RateLimit-{k}": v for k, v in limits.items()})
    )

    failures = [(await acme.rescan(name)).failure for name in ("app", "lib")]

    assert len(host.calls) == 1 and all("rate limit" in failure for failure in failures)
    assert await acme.pairs() == APP_ON_LIB
    due = "select count(*) from owed_scans where due_at > now() + interval '25 minutes'"
    assert await acme.pool.fetchval(due) == 2


@only_github
async def test_a_redirect_to_another_server_is_not_followed(acme, host):
    with FakeGitHub() as other:
        host.intercept = lambda request: RedirectResponse(other.url + request.url.path)

        assert "not configured" in (await acme.rescan("app")).failure
    assert other.calls == []


@only_github
async def test_a_page_that_is_not_the_api_fails_the_scan(acme, host):
    host.intercept = lambda request: Response("<html>Sign in</html>")

    assert (await acme.rescan("app")).failure and await acme.pairs() == APP_ON_LIB


@only_github
async def test_a_scanner_with_nowhere_to_download_to_marks_the_repo_stale(acme, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(acme.folder / "missing"))

    assert "cannot store" in (await acme.rescan("app")).failure


@only_github
async def test_an_app_gets_one_installation_token_and_uses_it(mesh, host):
    key = rsa.generate_private_key(65537, 2048)
    host.app_key = key.public_key()
    one_line = private_pem(key).decode().replace("\n", "\\n")
    app = {"token": None, "app_id": "12", "installation_id": 7, "private_key": one_line}

    async with hosted(mesh, main=config_of(host, **app)) as org:
        await org.onboard(f"{host.url}/acme")

    assert await mesh.pairs() == APP_ON_LIB and len(asked(host, "access_tokens")) == 1


@only_github
async def test_code_is_kept_and_configuration_is_not(acme, host):
    files = {
        "README.md": "Read me",
        "db.py": 'URL = "postgres://me:hunter2@db/shop"\n',
        "hook.js": 'get("https://x.test/T01abcdefghijklmnopqrstuv?api_key=hunter2&page=1")',
        "shop/settings.py": 'KEY = "hunter2"\n',
        ".env": "KEY=hunter2\n",
    }
    host.push("acme/app", files | {"old.py": "x = 1\n"})
    await acme.rescan("app")
    host.push("acme/app", {"old.py": None})
    repo = await acme.rescan("app")

    kept = {
        zlib.decompress(row[0]) for row in await acme.pool.fetch("select value from source_texts")
    }
    assert kept == {
        b"Read me",
        b'URL = "postgres://db/shop"\n',
        b'get("https://x.test/HIDDEN?api_key=HIDDEN&page=1")',
    }
    readme = (await texts.load_tree(acme.pool, repo.id)).entries["README.md"]
    assert await texts.load_text(acme.pool, repo.id, readme.blob_id) == b"Read me"


@only_github
async def test_a_scan_with_no_cached_readings_takes_code_from_the_kept_text(acme, host):
    host.push("acme/app", {"a.js": 'import { run } from "lib";\nrun();\n'})
    await acme.rescan("app")
    before = await acme.edges()
    await acme.pool.execute("truncate readings, scan_states cascade")
    host.calls.clear()

    await acme.rescan("app")

    assert len(asked(host, "blobs")) == 1 and await acme.edges() == before
