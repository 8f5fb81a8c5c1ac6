"""How a repository's facts came to be, and what changed upstream of it."""

from collections import Counter
from uuid import UUID

from pydantic import Field

from graphcore.model import Model, Repo
from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from graphcore.store.snapshots import Snapshot, chain_of
from repomesh_operations.core.errors import RefusalError, invalid
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import ComponentGraph, component_graph
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.graph.owners import ownership
from repomesh_operations.snapshots.moments import moment_of
from repomesh_operations.snapshots.steps import FactChange, load_span

CHANGES_A_STEP = 20
MAX_UPSTREAM_STEPS = 500
SCOPE = "These are scans of default branches and checkouts. They do not say what is deployed."

_SQL = load_queries(__file__)


class Step(Snapshot):
    """A snapshot, and how it differs from its parent. The oldest that is kept has no changes."""

    paths: list[str] = []
    counts: dict[str, int] = {}
    # The first of them.
    changes: list[FactChange] = []


class LogRequest(Model):
    repo: str
    limit: int = Field(default=20, ge=1, le=1000)


class Log(Model):
    repo: str
    # Newest first.
    snapshots: list[Step]
    # How many more are kept.
    older: int


@operation("GET", "/snapshots")
async def snapshot_log(caller: Caller, request: LogRequest, runtime: Runtime) -> Log:
    """A repository's snapshots, with what each changed."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        chain = await _chain(connection, repo.id)
        steps = await _steps(connection, repo.id, chain, chain[-request.limit :])
    return Log(repo=repo.name, snapshots=steps[::-1], older=len(chain) - len(steps))


class DiffRequest(Model):
    repo: str
    # A snapshot's number, the start of its id, root or commit, a date, or an age such as `2d`.
    # Unset, `end` is the newest snapshot and `start` the one before `end`.
    start: str | None = None
    end: str | None = None
    limit: int = Field(default=1000, ge=1, le=100_000)


class Diff(Model):
    repo: str
    start: Snapshot
    end: Snapshot
    changes: list[FactChange]
    gaps: list[Gap]


@operation("GET", "/snapshots/diff")
async def snapshot_diff(caller: Caller, request: DiffRequest, runtime: Runtime) -> Diff:
    """What was added, removed and changed between two snapshots, and by which commit."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        chain = await _chain(connection, repo.id)
        last = _position(repo, chain, request.end) if request.end or not chain else len(chain) - 1
        first = _position(repo, chain, request.start) if request.start else max(last - 1, 0)
        if first > last:
            raise invalid("start: it is later than the end")
        start, end = chain[first], chain[last]
        span = await load_span(connection, repo.id, start.number, end.number)
        gaps = await gaps_in(connection, caller.org_id, about=[repo.id], vias=[])
    changes = span.net(start.number, chain[first + 1 : last + 1])
    gaps = [gap for gap in gaps if gap.repo == repo.name and gap.kind is not GapKind.UNRESOLVED]
    if len(changes) > request.limit:
        gaps.append(_cut(request.limit, len(changes), "changes"))
    return Diff(repo=repo.name, start=start, end=end, changes=changes[: request.limit], gaps=gaps)


class UpstreamRequest(Model):
    repo: str
    # A date, or an age such as `2h`.
    since: str = "24h"


class UpstreamStep(Step):
    repo: str
    # How many hops upstream. The repository itself is at 0.
    depth: int
    owners: list[str]


class Upstream(Model):
    repo: str
    note: str = SCOPE
    # Newest first.
    changes: list[UpstreamStep]
    gaps: list[Gap]


@operation("GET", "/changes")
async def upstream_changes(caller: Caller, request: UpstreamRequest, runtime: Runtime) -> Upstream:
    """What changed lately in a repository and in all that it depends on."""
    repo = await find_repo(runtime.pool, caller.org_id, request.repo)
    if (since := moment_of(request.since)) is None:
        raise invalid("since: write an age such as 90m, 2h or 3d, or a date such as 2030-01-31")
    graph = await component_graph(runtime, caller.org_id, upstream_of=repo.id)
    depths = _upstream(graph, repo.id)
    found = []
    async with snapshot(runtime.pool) as connection:
        rows = await connection.fetch(_SQL["since"], list(depths), since)
        shown = rows[:MAX_UPSTREAM_STEPS]
        names = {row["repo_id"]: row["name"] for row in shown}
        owned = await ownership(connection, caller.org_id, names.values())
        for repo_id, name in names.items():
            wanted = [Snapshot(**row) for row in reversed(shown) if row["repo_id"] == repo_id]
            for step in await _steps(
                connection, repo_id, await _chain(connection, repo_id), wanted
            ):
                paths: list[str | None] = [*step.paths] or [None]
                owners = sorted({owner for path in paths for owner in owned[name].of(path)})
                found.append(
                    UpstreamStep(**dict(step), repo=name, depth=depths[repo_id], owners=owners)
                )
        gaps = await gaps_in(connection, caller.org_id, about=list(depths))
    upstream = {graph.names.get(repo_id) for repo_id in depths}
    gaps = [gap for gap in gaps if gap.repo in upstream]
    if len(rows) > len(shown):
        gaps.append(_cut(len(shown), len(rows), "snapshots"))
    found.sort(key=lambda step: step.created_at, reverse=True)
    return Upstream(repo=repo.name, changes=found, gaps=gaps)


async def _chain(connection: Connection, repo_id: UUID) -> list[Snapshot]:
    return [Snapshot(**row) for row in await chain_of(connection, repo_id)]


async def _steps(
    connection: Connection, repo_id: UUID, chain: list[Snapshot], wanted: list[Snapshot]
) -> list[Step]:
    if not wanted:
        return []
    start = max(wanted[0].number - 1, chain[0].number)
    span = await load_span(connection, repo_id, start, wanted[-1].number)

    def step(found: Snapshot) -> Step:
        if found.number == chain[0].number:
            return Step(**dict(found))
        changes = span.step(found)
        counts = Counter(str(each.change) for each in changes)
        first = changes[:CHANGES_A_STEP]
        return Step(**dict(found), paths=span.paths(found), counts=counts, changes=first)

    return list(map(step, wanted))


def _position(repo: Repo, chain: list[Snapshot], typed: str | None) -> int:
    """Of the newest snapshot that answers to a name. A time before them all means the oldest."""
    if not chain or not typed:
        raise RefusalError(404, "SNAPSHOT_NOT_FOUND", f"{repo.name} has no snapshot yet.")
    if moment := moment_of(typed):
        return max((i for i, each in enumerate(chain) if each.created_at <= moment), default=0)
    found = [i for i, each in enumerate(chain) if str(each.number) == typed] or [
        position
        for position, each in enumerate(chain)
        for name in (each.id, each.root, "" if each.dirty else each.commit or "")
        if len(typed) >= 6 and name.startswith(typed)
    ]
    if not found:
        message = f"{repo.name} has no snapshot {typed[:80]!r}. `repomesh log` lists them."
        raise RefusalError(404, "SNAPSHOT_NOT_FOUND", message)
    return found[-1]


def _upstream(graph: ComponentGraph, repo_id: UUID) -> dict[UUID, int]:
    depths = {repo_id: 0}
    reached = [repo_id]
    for dependent in reached:
        for arc in graph.arcs_from.get(dependent, ()):
            if arc.to_repo not in depths:
                depths[arc.to_repo] = depths[dependent] + 1
                reached.append(arc.to_repo)
    return depths


def _cut(shown: int, total: int, what: str) -> Gap:
    return Gap(
        kind=GapKind.LIMIT, message=f"only the first {shown:,} of {total:,} {what} are listed"
    )
