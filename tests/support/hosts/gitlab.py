"""A stand-in for GitLab, written from its REST and webhook documentation."""

import json
import re
from uuid import uuid4

from starlette.responses import JSONResponse, Response

from tests.support.hosts.base import FakeHost, mode_of, sha_of

_ACTIONS = {"created": "create", "renamed": "rename", "deleted": "destroy"}
_ROUTES = {
    r"/api/v4/projects/([^/]+)": "_project",
    r"/api/v4/projects/([^/]+)/repository/([\w.]+)(?:/([^/]+)/raw)?": "_repository",
    r"/api/v4/groups/([^/]+)(|/projects|/descendant_groups|/members/all)": "_group",
}


class FakeGitLab(FakeHost):
    kind = "gitlab"
    routes = [(re.compile(pattern), name) for pattern, name in _ROUTES.items()]

    def __init__(self):
        super().__init__()
        # The access level of each direct member, by group.
        self.members = {}
        self.compare_times_out = False

    def delivery(self, event, payload):
        headers = {"X-Gitlab-Event": event, "X-Gitlab-Token": self.secret}
        return headers | {"Idempotency-Key": str(uuid4())}, json.dumps(payload).encode()

    def pushed(self, repo, branch="main"):
        payload = {"object_kind": "push", "event_name": "push", "ref": f"refs/heads/{branch}"}
        payload |= {"project_id": repo.id, "project": self._describe(repo)}
        return self.delivery("Push Hook", payload | {"repository": {"name": repo.path}})

    def changed(self, repo, action):
        payload = {"event_name": f"project_{_ACTIONS.get(action, 'update')}", "project_id": repo.id}
        return self.delivery("System Hook", payload | {"path_with_namespace": repo.path})

    def _describe(self, repo):
        described = {"id": repo.id, "path_with_namespace": repo.path, "archived": repo.archived}
        return described | {"description": None, "default_branch": repo.head and "main"}

    def _find(self, name):
        return self.by_id(name) or self.repos.get(name.lower()) or self.moved.get(name.lower())

    def _project(self, request, name):
        return (repo := self._find(name)) and self._describe(repo)

    def _group(self, request, name, what):
        paths = {
            path.rsplit("/", n)[0] for path in self.repos for n in range(1, path.count("/") + 1)
        }
        groups = {str(number): path for number, path in enumerate(sorted(paths), 1)}
        if (path := groups.get(name, name)) not in paths:
            return None
        described = {
            path: {"id": int(number), "full_path": path} for number, path in groups.items()
        }
        if what == "/projects":
            deep = request.query_params.get("include_subgroups") == "true"
            inside = re.compile(re.escape(path) + ("/.+" if deep else "/[^/]+")).fullmatch
            return self.page(
                request, [self._describe(r) for p, r in self.repos.items() if inside(p)]
            )
        if what == "/descendant_groups":
            return self.page(request, [g for p, g in described.items() if p.startswith(f"{path}/")])
        if what == "/members/all":
            above = [people for p, people in self.members.items() if f"{path}/".startswith(f"{p}/")]
            levels = dict(
                sorted((x for people in above for x in people.items()), key=lambda x: x[1])
            )
            return self.page(
                request, [{"username": u, "access_level": n} for u, n in levels.items()]
            )
        return described[path]

    def _repository(self, request, name, what, item):
        repo, query = self._find(name), request.query_params
        match repo and what:
            case "commits":
                return [{"id": repo.head}] if repo.head else []
            case "tree":
                return self._tree(request, repo.commits[query["ref"]])
            case "compare" if query["from"] in repo.commits:
                assert query["straight"] == "true"
                return self._compare(repo.commits[query["from"]], repo.commits[query["to"]])
            case "blobs":
                return Response(repo.blob(item))
            case "files":
                return Response(repo.commits[query["ref"]][item])
            case "archive.tar.gz":
                return repo.archive(query["sha"])
        return None

    def _tree(self, request, files):
        """By keyset: the link names the last entry that was sent."""
        query = request.query_params
        paths = [path for path in sorted(files) if path > query.get("page_token", "")]
        page = paths[: min(int(query["per_page"]), self.page_size)]
        items = [{"id": sha_of(files[p]), "path": p, "mode": mode_of(files[p])} for p in page]
        following = page != paths and request.url.include_query_params(page_token=page[-1])
        return JSONResponse(
            items, headers={"Link": f'<{following}>; rel="next"'} if following else {}
        )

    def _compare(self, before, after):
        diffs = [
            {"old_path": path, "new_path": path, "deleted_file": path not in after}
            | {"b_mode": mode_of(after[path]) if path in after else "0"}
            for path in sorted(before.keys() | after.keys())
            if before.get(path) != after.get(path)
        ]
        return {"diffs": [] if self.compare_times_out else diffs} | {
            "compare_timeout": self.compare_times_out
        }
