"""History from hosts: the real Gitea, and stand-ins for GitHub and GitLab."""

from collections import Counter
from uuid import uuid4

import httpx
from starlette.responses import JSONResponse

from repomesh_operations.history.who import who
from repomesh_operations.questions.code.graph import code_graph
from tests.support.cluster import Cluster, eventually
from tests.support.hosts.hosted import hosted, only_github
from tests.support.repos import commit, git, write_files

TIME = "2026-03-01T10:00:00Z"


def github_replies(shas):
    text = {"message": "Add it", "author": {"name": "a", "email": "old@x", "date": TIME}}
    files = {"files": [{"filename": "package.json", "status": "modified", "changes": 2}]}
    pull = {"title": "Add it", "user": {"login": "ada"}, "head": {"ref": "PAY-1-add"}}
    said = {"id": 1, "user": {"login": "bob"}, "submitted_at": TIME, "created_at": TIME}
    return {
        "/commits": [{"sha": sha, "commit": text, "parents": []} for sha in shas],
        **{f"/commits/{sha}": files for sha in shas},
        "/pulls": [
            pull | {"number": 5, "merged_at": None, "merge_commit_sha": shas[-1]},
            pull | {"number": 4, "merged_at": TIME, "merge_commit_sha": shas[-1]},
        ],
        "/pulls/4/reviews": [said | {"state": "APPROVED"}, {"id": 2, "state": "PENDING"}],
        "/pulls/4/comments": [said | {"user": {"login": "ada"}, "path": "package.json"}],
        "/issues/4/comments": [said | {"user": None}],
    }


def gitlab_replies(shas):
    text = {"message": "Add it", "author_name": "a", "author_email": "old@x", "authored_date": TIME}
    diff = dict.fromkeys(("new_file", "renamed_file", "deleted_file"), False)
    diff |= dict.fromkeys(("old_path", "new_path"), "package.json")
    request = {"iid": 4, "title": "Add it", "source_branch": "PAY-1-add", "sha": shas[-1]}
    note = {"id": 1, "author": {"username": "bob"}, "created_at": TIME, "system": True}
    reply = {"author": {"username": "ada"}, "position": {"new_path": "package.json"}}
    return {
        "/commits": [{"id": sha, "parent_ids": [], **text} for sha in shas],
        **{f"/commits/{sha}/diff": [diff] for sha in shas},
        "/merge_requests": [request | {"author": {"username": "ada"}, "merge_commit_sha": None}],
        "/merge_requests/4/notes": [
            note | {"body": "approved this merge request"},
            note | {"body": "added 1 commit", "author": {"username": "cy"}},
            note | reply | {"body": "approved this merge request", "system": False},
        ],
    }


def serve_history(host, headers=None, denied=()):
    shas = list(reversed(host.repos["acme/app"].commits))
    replies = {"github": github_replies, "gitlab": gitlab_replies}[host.kind](shas)

    def answer(request):
        if request.url.path.endswith(denied):
            return JSONResponse({}, 403)
        found = (reply for end, reply in replies.items() if request.url.path.endswith(end))
        if request.query_params.get("per_page") != "1" and (reply := next(found, None)):
            return JSONResponse(reply, headers=headers)
        return None

    host.intercept = answer
    host.calls.clear()


def names(people):
    return [(person.name, person.count) for person in people]


async def test_a_host_gives_commits_and_reviews_and_then_only_what_is_new(acme, host):
    host.push("acme/app", {".mailmap": "Ada <ada@x> <old@x>\n"})
    await acme.rescan("app")
    serve_history(host)

    reply = await acme.ask(who, target="app:package.json")
    assert (names(reply.authors), names(reply.reviewers)) == ([("Ada", 2)], [("@bob", 1)])
    assert (reply.commits[-1].pull, reply.commits[-1].tickets) == (4, ["PAY-1"])

    host.push("acme/app", {"a.txt": "a"})
    await acme.rescan("app")
    serve_history(host)
    reply = await acme.ask(who, target="app:package.json")
    assert (names(reply.authors), names(reply.reviewers)) == ([("Ada", 3)], [("@bob", 1)])
    # The two lists, the new commit and the mailmap.
    assert sum("/app/" in call.url.path for call in host.calls) == 4


async def test_history_leaves_the_rate_limit_to_scans_and_does_without_pull_requests(acme, host):
    serve_history(host, {"x-ratelimit-remaining": "100", "x-ratelimit-limit": "5000"})
    reply = await acme.ask(who, target="app")
    assert len(host.calls) == 1 and "kept for scans" in reply.gaps[0].message
    assert await acme.gaps() == {}

    serve_history(host, denied=("/pulls", "/merge_requests"))
    reply = await acme.ask(who, target="app")
    assert names(reply.authors) == [("a", 1)] and "pull requests" in reply.gaps[0].message

    serve_history(host)
    assert names((await acme.ask(who, target="app")).reviewers) == [("@bob", 1)]


async def test_gitea_gives_a_merged_pull_request_with_its_review(mesh, owner):
    gitea, folder, route = owner.gitea, owner.folder / "lib", f"/repos/{owner.name}/lib"
    git(folder, "checkout", "-qb", "topic")
    write_files(folder, {"pay.js": "export const a = 1\n"})
    commit(folder)
    git(folder, "push", "-q", "origin", "topic")
    login, password = f"bob{uuid4().hex[:8]}", uuid4().hex
    account = {"username": login, "email": f"{login}@acme.test", "password": password}
    gitea.call("POST", "/admin/users", **account, must_change_password=False)
    gitea.call("PUT", f"{route}/collaborators/{login}", permission="write")

    def send(path, **body):
        url = f"{gitea.url}/api/v1{route}{path}"
        return httpx.post(url, json=body, auth=(login, password), timeout=60).is_success

    await eventually(lambda: len(gitea.call("GET", f"{route}/branches")) == 2)
    gitea.call("POST", f"{route}/pulls", head="topic", base="main", title="Pay", body="For PAY-1")
    remark = {"path": "pay.js", "new_position": 1, "body": "Why?"}
    assert send("/pulls/1/reviews", event="APPROVED", body="Good", comments=[remark])
    assert send("/issues/1/comments", body="Thanks")
    await eventually(lambda: send("/pulls/1/merge", Do="merge"))

    async with hosted(mesh, main=owner.config) as org:
        await org.onboard(owner.url)
        reply = await org.ask(who, target="lib:pay.js")
        graph = await org.ask(code_graph, target="lib:pay.js", history=True)

    assert (names(reply.authors), names(reply.reviewers)) == ([("test", 1)], [(f"@{login}", 1)])
    kinds = Counter(node.kind for node in graph.nodes)
    assert [kinds[kind] for kind in ("pr", "review", "comment", "ticket")] == [1, 1, 2, 1]
    assert reply.gaps == []


async def test_history_from_a_plain_git_server_leaves_no_mirror(mesh, owner):
    async with hosted(mesh, main=owner.config | {"kind": "git", "username": "keeper"}) as org:
        await org.onboard(f"{owner.url}/lib.git")

        assert names((await org.ask(who, target="lib:package.json")).authors) == [("test", 1)]
        assert list((org.runtime.hosts.home / "mirrors").iterdir()) == []


@only_github
async def test_history_crosses_kafka_to_services_of_their_own(host, kafka, database_url, tmp_path):
    serve_history(host)
    with Cluster(tmp_path, kafka, database_url, **host.settings()) as cluster:
        await cluster.start("scanner", "resolver")
        cluster.command("onboard", f"{host.url}/acme/app")

        reviewers = await eventually(lambda: cluster.command.json("who", "app")["reviewers"])

        assert [person["name"] for person in reviewers] == ["@bob"]
        assert await cluster.messages("history.detected")
