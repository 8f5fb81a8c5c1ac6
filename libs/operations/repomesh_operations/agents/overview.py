"""Where to start: an organisation's repositories, or the shape of one."""

import asyncio
from collections import Counter

from pydantic import Field

from graphcore.model import Model, RepoState
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role
from repomesh_operations.agents.neighbours import neighbours
from repomesh_operations.code.ids import end_id, place_id
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in
from repomesh_operations.graph.names import NOTHING_SCANNED, find_repo
from repomesh_operations.questions.status import RepoStatus, StatusRequest, status
from repomesh_operations.registry.shown import RepoRequest
from repomesh_operations.services.ends import ServiceStore

MAX_KEY_FILES = 3

_SQL = load_queries(__file__)


class OverviewRequest(Model):
    repo: str | None = Field(default=None, description="Describe this repository in detail.")
    limit: int = Field(default=25, ge=1, le=5000, description="The most entries of each list.")


class RepoLine(Model):
    name: str
    team: str
    commit: str | None
    # How many repositories depend on it.
    dependents: int


class MainPart(Model):
    name: str
    files: int
    # The ids of its most used files.
    key_files: list[str]


class Shape(Model):
    # Production files, by language.
    languages: dict[str, int]
    test_files: int
    parts: list[MainPart]
    packages: list[str]
    # The ids of the routes, topics and tables that it provides.
    provides: list[str]
    upstream: list[str]
    downstream: list[str]


class Overview(Model):
    # The most depended on come first.
    repos: list[RepoLine]
    # Only if one repository was asked about.
    shape: Shape | None = None
    gaps: list[Gap]


@operation("GET", "/overview")
async def overview(caller: Caller, request: OverviewRequest, runtime: Runtime) -> Overview:
    """The repositories or, for one, its main parts, packages, routes, topics and neighbours."""
    graph = await status(caller, StatusRequest(), runtime)
    repos = [repo for repo in graph.repos if repo.state is RepoState.ACTIVE]
    if not repos:
        raise RefusalError(404, "NOTHING_SCANNED", NOTHING_SCANNED)
    if not request.repo:
        lines = [_line(repo) for repo in sorted(repos, key=lambda repo: -repo.dependents)]
        cuts = _cuts({"repos": len(lines)}, request.limit)
        return Overview(repos=lines[: request.limit], gaps=cuts + graph.gaps)
    asked = await find_repo(runtime.pool, caller.org_id, request.repo)
    name = asked.name
    gaps = await gaps_in(runtime.pool, caller.org_id, about=[asked.id], with_skipped=True)
    shape = await _shape(caller, name, runtime)
    lists = {field: value for field, value in shape if isinstance(value, list)}
    return Overview(
        repos=[_line(repo) for repo in repos if repo.name == name],
        shape=shape.model_copy(update={key: each[: request.limit] for key, each in lists.items()}),
        gaps=_cuts({key: len(each) for key, each in lists.items()}, request.limit)
        + [gap for gap in gaps if gap.repo in (None, name)],
    )


def _line(repo: RepoStatus) -> RepoLine:
    return RepoLine(name=repo.name, team=repo.team, commit=repo.commit, dependents=repo.dependents)


def _cuts(counts: dict[str, int], limit: int) -> list[Gap]:
    return [
        Gap(kind=GapKind.LIMIT, message=f"{limit} of {count} {what} are listed; raise `limit`")
        for what, count in counts.items()
        if count > limit
    ]


async def _shape(caller: Caller, name: str, runtime: Runtime) -> Shape:
    # Imported here so that other commands do not load the numeric libraries.
    from repomesh_operations.search.indexes import indexes_of
    from repomesh_operations.search.parts import communities

    near = await neighbours(caller, RepoRequest(id=name), runtime)
    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id)
        code = await store.repo((await find_repo(connection, caller.org_id, name)).id)
        indexes = await (await indexes_of(runtime, store, [code.id])).having()
        provided = (await ServiceStore(store).ends(code.id)).provided
        packages = [row[0] for row in await connection.fetch(_SQL["packages"], code.id)]
    files = code.files.values()
    return Shape(
        languages=dict(
            Counter(f.language for f in files if f.role is Role.PRODUCTION).most_common()
        ),
        test_files=sum(file.role is Role.TEST for file in files),
        parts=[
            MainPart(
                name=part.name,
                files=len(part.paths),
                key_files=[place_id(name, path) for path in part.paths[:MAX_KEY_FILES]],
            )
            for index in indexes
            for part in await asyncio.to_thread(communities, index)
        ],
        packages=packages,
        provides=list(dict.fromkeys(end_id(name, end) for end in provided)),
        upstream=[repo.name for repo in near.upstream],
        downstream=[repo.name for repo in near.downstream],
    )
