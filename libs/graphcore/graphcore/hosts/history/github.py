"""GitHub, and Gitea, whose API follows it."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from graphcore.history.messages import Touched, commit_of
from graphcore.history.model import Comment, Commit, Person, Pull, Review
from graphcore.hosts.client import Login, Sha, repo_route
from graphcore.hosts.history.base import MAX_COMMITS, MAX_PULLS, PAGE, HostHistory, pull_of

_STATES = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes-requested",
    "REQUEST_CHANGES": "changes-requested",
    "COMMENTED": "commented",
    "COMMENT": "commented",
    "DISMISSED": "commented",
}


class _Signature(Struct):
    name: str = ""
    email: str = ""
    date: datetime | None = None


class _Text(Struct):
    message: str
    author: _Signature | None = None


class _Commit(Struct):
    sha: str
    commit: _Text
    parents: list[Sha] | None = None

    def as_commit(self) -> Commit:
        by, parents = self.commit.author or _Signature(), [each.sha for each in self.parents or ()]
        time = int(by.date.timestamp()) if by.date else 0
        return commit_of(self.sha, parents, time, Person(by.name, by.email), self.commit.message)


class _File(Struct):
    filename: str
    status: str = "modified"
    previous_filename: str | None = None
    changes: int = 1

    def as_touched(self) -> Touched:
        old = self.previous_filename if self.status == "renamed" else None
        is_added, is_removed = self.status in ("added", "copied"), self.status == "removed"
        return Touched(self.filename, is_added, is_removed, old, not old or self.changes > 0)


class _Files(Struct):
    files: list[_File] | None = None


class _Branch(Struct):
    ref: str = ""


class _Pull(Struct):
    number: int
    title: str
    body: str | None = None
    # Null for an account that was deleted.
    user: Login | None = None
    head: _Branch | None = None
    merged_at: str | None = None
    merge_commit_sha: str | None = None


class _Review(Struct):
    id: int
    state: str
    user: Login | None = None
    submitted_at: datetime | None = None
    comments_count: int = 0


class _Comment(Struct):
    id: int
    created_at: datetime
    user: Login | None = None
    path: str | None = None


def _person(user: Login) -> Person:
    return Person(f"@{user.login}")


class GitHubHistory(HostHistory):
    commit_route = "commits"
    commit_params: dict[str, str] = {}
    list_params: dict[str, str] = {}
    pull_order = {"sort": "updated", "direction": "desc"}

    @property
    def route(self) -> str:
        return repo_route(self.path)

    async def commits(self, head: str) -> list[Commit]:
        params = self.list_params
        listed = await self.first(MAX_COMMITS, f"{self.route}/commits", _Commit, sha=head, **params)
        return [each.as_commit() for each in listed]

    async def files(self, sha: str) -> list[Touched]:
        route = f"{self.route}/{self.commit_route}/{sha}"
        reply = await self.api.get(route, _Files, self.commit_params)
        return [file.as_touched() for file in reply.files or ()]

    async def pulls(self) -> list[Pull]:
        route = f"{self.route}/pulls"
        return [
            pull_of(
                each.number,
                each.merge_commit_sha,
                _person(each.user) if each.user else None,
                each.title,
                each.body or "",
                each.head.ref if each.head else "",
            )
            for each in await self.first(MAX_PULLS, route, _Pull, state="closed", **self.pull_order)
            if each.merged_at and each.merge_commit_sha
        ]

    async def discussed(self, pull: Pull) -> Pull:
        route = f"{self.route}/pulls/{pull.number}"
        # A review that is pending, or only asked for, has another state.
        reviews = [
            each
            for each in await self.first(PAGE, f"{route}/reviews", _Review)
            if each.state in _STATES
        ]
        comments = await self.first(PAGE, f"{self.route}/issues/{pull.number}/comments", _Comment)
        comments += await self._on_code(route, reviews)
        return replace(
            pull,
            reviews=tuple(
                Review(r.id, _person(r.user), int(r.submitted_at.timestamp()), _STATES[r.state])
                for r in reviews
                if r.user and r.submitted_at
            ),
            comments=tuple(
                Comment(c.id, _person(c.user), int(c.created_at.timestamp()), c.path)
                for c in comments
                if c.user
            ),
        )

    async def _on_code(self, route: str, reviews: list[_Review]) -> Iterable[_Comment]:
        return await self.first(PAGE, f"{route}/comments", _Comment) if reviews else ()


class GiteaHistory(GitHubHistory):
    commit_route = "git/commits"
    commit_params = {"stat": "false", "verification": "false"}
    list_params = {**commit_params, "files": "false"}
    pull_order = {"sort": "recentupdate"}

    async def _on_code(self, route: str, reviews: list[_Review]) -> Iterable[_Comment]:
        return [
            comment
            for review in reviews
            if review.comments_count
            for comment in await self.first(PAGE, f"{route}/reviews/{review.id}/comments", _Comment)
        ]
