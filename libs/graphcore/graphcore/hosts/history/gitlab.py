"""GitLab."""

from datetime import datetime
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from graphcore.history.messages import Touched, commit_of
from graphcore.history.model import Comment, Commit, Person, Pull, Review
from graphcore.hosts.history.base import MAX_COMMITS, MAX_PULLS, PAGE, HostHistory, pull_of

MAX_FILES = 300
# A review is a note that GitLab itself writes.
_STATES = {"approved this merge request": "approved", "requested changes": "changes-requested"}


class _Commit(Struct):
    id: str
    parent_ids: list[str]
    author_name: str
    author_email: str
    authored_date: datetime
    message: str

    def as_commit(self) -> Commit:
        author, time = Person(self.author_name, self.author_email), self.authored_date.timestamp()
        return commit_of(self.id, self.parent_ids, int(time), author, self.message)


class _Diff(Struct):
    old_path: str
    new_path: str
    new_file: bool
    renamed_file: bool
    deleted_file: bool
    diff: str = ""

    def as_touched(self) -> Touched:
        old = self.old_path if self.renamed_file else None
        is_edited = not old or bool(self.diff)
        return Touched(self.new_path, self.new_file, self.deleted_file, old, is_edited)


class _User(Struct):
    username: str

    def as_person(self) -> Person:
        return Person(f"@{self.username}")


class _Request(Struct):
    iid: int
    title: str
    source_branch: str
    description: str | None = None
    author: _User | None = None
    # The tip of its branch, which a fast-forward makes the main line's.
    sha: str | None = None
    merge_commit_sha: str | None = None
    squash_commit_sha: str | None = None


class _Position(Struct):
    new_path: str | None = None


class _Note(Struct):
    id: int
    body: str
    author: _User
    created_at: datetime
    system: bool = False
    position: _Position | None = None


class GitLabHistory(HostHistory):
    @property
    def route(self) -> str:
        return f"projects/{quote(self.path, '')}"

    async def commits(self, head: str) -> list[Commit]:
        route = f"{self.route}/repository/commits"
        return [c.as_commit() for c in await self.first(MAX_COMMITS, route, _Commit, ref_name=head)]

    async def files(self, sha: str) -> list[Touched]:
        route = f"{self.route}/repository/commits/{sha}/diff"
        return [diff.as_touched() for diff in await self.first(MAX_FILES, route, _Diff)]

    async def pulls(self) -> list[Pull]:
        route = f"{self.route}/merge_requests"
        listed = await self.first(MAX_PULLS, route, _Request, state="merged", order_by="updated_at")
        return [
            pull_of(
                each.iid,
                each.merge_commit_sha or each.squash_commit_sha or each.sha or "",
                each.author.as_person() if each.author else None,
                each.title,
                each.description or "",
                each.source_branch,
                f"{self.path}!{each.iid}",
            )
            for each in listed
        ]

    async def discussed(self, pull: Pull) -> Pull:
        route = f"{self.route}/merge_requests/{pull.number}/notes"
        reviews, comments = [], []
        for note in await self.first(PAGE, route, _Note):
            said = note.id, note.author.as_person(), int(note.created_at.timestamp())
            if not note.system:
                comments.append(Comment(*said, note.position.new_path if note.position else None))
            elif note.body in _STATES:
                reviews.append(Review(*said, _STATES[note.body]))
        return replace(pull, reviews=tuple(reviews), comments=tuple(comments))
