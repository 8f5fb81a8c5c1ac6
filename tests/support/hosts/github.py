"""A stand-in for GitHub Enterprise Server, written from its REST and webhook documentation."""

import base64
import hmac
import json
import re
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import jwt
from starlette.responses import JSONResponse, RedirectResponse, Response

from tests.support.hosts.base import FakeHost, mode_of, sha_of

_PERMISSIONS = ("pull", "triage", "push", "maintain", "admin")
_ROUTES = {
    r"/api/v3/(repos/[^/]+/[^/]+|repositories/\d+)(.*)": "_repo",
    r"/api/v3/orgs/([^/]+)/repos": "_repos",
    r"/api/v3/users/([^/]+)/repos": "_public_repos",
    r"/api/v3/(user/repos|installation/repositories)": "_granted_repos",
    r"/api/v3/orgs/([^/]+)/teams": "_teams",
    r"/api/v3/orgs/[^/]+/teams/([^/]+)/(members|repos)": "_team",
    r"/api/v3/app/installations/7/access_tokens": "_installation_token",
    r"/_codeload/(\d+)/(\w+)": "_download",
}


class FakeGitHub(FakeHost):
    kind = "github"
    routes = [(re.compile(pattern), name) for pattern, name in _ROUTES.items()]

    def __init__(self):
        super().__init__()
        # By slug: the role of each member, and the permission on each repository's path.
        self.teams = {}
        # The owners that are people, each with the paths of their public repositories.
        self.users = {}
        self.tree_limit = 100_000
        self.download_url = f"{self.url}/_codeload"
        self.app_key = None
        self._folders = {}

    def delivery(self, event, repo, **fields):
        body = json.dumps({"repository": self._describe(repo), **fields}).encode()
        digest = hmac.new(self.secret.encode(), body, "sha256").hexdigest()
        headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": str(uuid4())}
        return headers | {"X-Hub-Signature-256": f"sha256={digest}"}, body

    def pushed(self, repo, branch="main"):
        return self.delivery("push", repo, ref=f"refs/heads/{branch}", after=repo.head)

    def changed(self, repo, action):
        return self.delivery("repository", repo, action=action)

    def is_authorised(self, request):
        is_own = request.url.path.startswith(("/_codeload", "/api/v3/app/"))
        return is_own or super().is_authorised(request)

    def _installation_token(self, request):
        signed = request.headers["authorization"].removeprefix("Bearer ")
        claims = jwt.decode(signed, self.app_key, ["RS256"], issuer="12")
        assert request.method == "POST" and claims["exp"] - claims["iat"] <= 600
        expiry = (datetime.now(UTC) + timedelta(hours=1)).strftime("%Y-%m-%dT%H:%M:%SZ")
        return JSONResponse({"token": self.token, "expires_at": expiry}, 201)

    def _describe(self, repo):
        described = {"id": repo.id, "full_name": repo.path, "archived": repo.archived}
        return described | {"description": None, "default_branch": "main"}

    def _repos(self, request, owner):
        repos = [repo for path, repo in self.repos.items() if path.startswith(f"{owner}/")]
        is_organisation = repos and owner not in self.users
        return self.page(request, list(map(self._describe, repos))) if is_organisation else None

    def _public_repos(self, request, owner):
        if owner not in self.users:
            return None
        return self.page(request, [self._describe(self.repos[path]) for path in self.users[owner]])

    def _granted_repos(self, request, route):
        repos = list(map(self._describe, self.repos.values()))
        if self.app_key:
            is_own = route == "installation/repositories"
            return {"total_count": len(repos), "repositories": repos} if is_own else None
        return self.page(request, repos) if route == "user/repos" else None

    def _teams(self, request, owner):
        return self.page(request, [{"slug": slug, "name": slug.title()} for slug in self.teams])

    def _team(self, request, slug, what):
        members, permissions = self.teams[slug]
        if what == "members":
            wanted = request.query_params.get("role", "all")
            logins = [login for login, role in members.items() if wanted in ("all", role)]
            return self.page(request, [{"login": login} for login in logins])
        repos = [
            self._describe(self.repos[path])
            | {"permissions": {p: i <= _PERMISSIONS.index(top) for i, p in enumerate(_PERMISSIONS)}}
            for path, top in permissions.items()
        ]
        return self.page(request, repos)

    def _repo(self, request, address, rest):
        kind, _, name = address.lower().partition("/")
        if kind == "repos" and name in self.moved:
            url = request.url.replace(path=f"/api/v3/repositories/{self.moved[name].id}{rest}")
            return RedirectResponse(url, 301)
        repo = self.repos.get(name) if kind == "repos" else self.by_id(name)
        if repo is None or not rest:
            return repo and self._describe(repo)
        if repo.head is None:
            return JSONResponse({"message": "Git Repository is empty."}, 409)
        what, _, sha = rest.rpartition("/")
        match what:
            case "/commits" if sha in ("HEAD", "main", *repo.commits):
                assert request.headers["accept"] == "application/vnd.github.sha"
                return Response(sha if sha in repo.commits else repo.head)
            case "/git/trees":
                return self._tree(repo, sha, "recursive" in request.query_params)
            case "/git/blobs" if (content := repo.blob(sha)) is not None:
                if "raw" in request.headers["accept"]:
                    return Response(content)
                return {"encoding": "base64", "content": base64.encodebytes(content).decode()}
            case "/tarball":
                return RedirectResponse(f"{self.download_url}/{repo.id}/{sha}?token=signed", 302)
        return None

    def _tree(self, repo, sha, recursive):
        commit, folder = self._folders.get(sha, (sha, ""))
        items = {}
        for path, content in sorted(repo.commits[commit].items()):
            if path.startswith(folder):
                parts = path.removeprefix(folder).split("/")
                for depth in range(1, len(parts)):
                    name = "/".join(parts[:depth])
                    folder_sha = sha_of(f"{commit}{folder}{name}".encode())
                    self._folders[folder_sha] = commit, f"{folder}{name}/"
                    items[name] = {"mode": "040000", "type": "tree", "sha": folder_sha}
                blob = {"mode": mode_of(content), "type": "blob", "sha": sha_of(content)}
                items["/".join(parts)] = blob | {"size": len(content)}
        tree = [{"path": p, **item} for p, item in items.items() if recursive or "/" not in p]
        return {
            "sha": sha,
            "tree": tree[: self.tree_limit],
            "truncated": len(tree) > self.tree_limit,
        }

    def _download(self, request, number, commit):
        return self.by_id(number).archive(commit)
