"""The `who` operation."""

import posixpath
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import Field

from graphcore.history.timeline import Step, Timeline
from graphcore.model import Model, Repo
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.naming import lookup_named
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.graph.names import find_repo, lookup_repo
from repomesh_operations.graph.owners import ownership
from repomesh_operations.history.loading import current_timeline, timelines_sharing
from repomesh_operations.history.people import Contributor, authors_of, reviewers_of
from repomesh_operations.history.together import CoChange, across, inside, strongest

_SQL = load_queries(__file__)


class WhoRequest(Model):
    # A repository, `REPO:PATH` of a file or a folder, or a symbol, which stands for its file.
    target: str
    # The most of each list.
    limit: int = Field(default=10, ge=1, le=1000)


class RecentCommit(Model):
    sha: str
    time: datetime
    author: str
    subject: str
    pull: int | None
    tickets: list[str]


class Who(Model):
    repo: str
    # Empty for the whole repository. A folder ends with `/`.
    paths: list[str]
    owners: list[str]
    authors: list[Contributor]
    reviewers: list[Contributor]
    bots: list[Contributor]
    changes_with: list[CoChange]
    commits: list[RecentCommit]
    # How many commits touch the target, of the repository's newest that were read.
    commit_count: int
    commits_read: int
    gaps: list[Gap]


@dataclass(frozen=True)
class _Subject:
    repo: Repo
    paths: list[str]
    timeline: Timeline
    gaps: list[Gap]

    def holds(self, path: str) -> bool:
        folders = tuple(each for each in self.paths if each.endswith("/"))
        return not self.paths or path in self.paths or path.startswith(folders)


@operation("GET", "/who")
async def who(caller: Caller, request: WhoRequest, runtime: Runtime) -> Who:
    """A target's owners, its recent authors and reviewers, and the files that change with it."""
    subject = await _subject(caller, request.target, runtime)
    repo, timeline, most = subject.repo, subject.timeline, request.limit
    files = set(filter(subject.holds, timeline.present))
    steps = [step for step in timeline.steps if not subject.paths or step.paths & files]
    others, gaps = await timelines_sharing(runtime, repo, steps)
    partners = [each for each in inside(repo.name, timeline, files) if each.path not in files]
    for name, other in others.items():
        partners += across(timeline, files, name, other)
    owned = (await ownership(runtime.pool, caller.org_id, [repo.name]))[repo.name]
    owners = (owner for path in subject.paths or [""] for owner in owned.of(path or None))
    authors = authors_of(steps)
    return Who(
        repo=repo.name,
        paths=subject.paths,
        owners=list(dict.fromkeys(owners)),
        authors=[each for each in authors if not each.is_bot][:most],
        reviewers=[each for each in reviewers_of(steps) if not each.is_bot][:most],
        bots=[each for each in authors if each.is_bot][:most],
        changes_with=strongest(partners)[:most],
        commits=list(map(_shown, steps[:most])),
        commit_count=len(steps),
        commits_read=len(timeline.steps),
        gaps=[*subject.gaps, *gaps],
    )


async def _subject(caller: Caller, target: str, runtime: Runtime) -> _Subject:
    pool, org_id = runtime.pool, caller.org_id
    if repo := await lookup_repo(pool, org_id, target):
        return _Subject(repo, [], *await current_timeline(runtime, repo))
    prefix, _, rest = target.partition(":")
    # History also knows the files that hold no code.
    if repo := await lookup_repo(pool, org_id, prefix):
        timeline, gaps = await current_timeline(runtime, repo)
        if (paths := await _paths(runtime, repo, timeline, rest)) is not None:
            return _Subject(repo, paths, timeline, gaps)
    async with snapshot(pool) as connection:
        named = await lookup_named(CodeStore(runtime, connection, org_id), target)
    if named is None and repo:
        message = f"Neither the scan of {repo.name} nor its recent commits have {rest[:200]!r}."
        raise RefusalError(404, "SYMBOL_NOT_FOUND", message)
    reference = str(named.places[0].repo) if named else target
    repo = await find_repo(pool, org_id, reference, "repository, symbol or file")
    paths = sorted({place.path for place in named.places}) if named else []
    return _Subject(repo, paths, *await current_timeline(runtime, repo))


async def _paths(runtime: Runtime, repo: Repo, timeline: Timeline, name: str) -> list[str] | None:
    path = posixpath.normpath(name).strip("/")
    if path in (".", ""):
        return []
    known = [row[0] for row in await runtime.pool.fetch(_SQL["scanned"], repo.id, path)]
    if path in timeline.present or path in known:
        return [path]
    if known or any(each.startswith(f"{path}/") for each in timeline.present):
        return [f"{path}/"]
    return None


def _shown(step: Step) -> RecentCommit:
    return RecentCommit(
        sha=step.commit.sha,
        time=datetime.fromtimestamp(step.commit.time, UTC),
        author=step.authors[0].name,
        subject=step.commit.subject,
        pull=step.pull.number if step.pull else None,
        tickets=sorted(step.tickets),
    )
