"""The blast radius of a workflow, an action, a template, a module, a chart or a Dockerfile."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple
from uuid import UUID

from graphcore.identity.infra import BUILDS_IMAGE, source_key
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from repomesh_operations.graph.gaps import gaps_in
from repomesh_operations.graph.names import lookup_path
from repomesh_operations.questions.impact.model import Affected, Impact

_SQL = load_queries(__file__)


class _Changed(NamedTuple):
    repo: UUID
    url: str
    path: str


async def impact_of_infra(
    connection: Connection, org_id: UUID, target: str, max_depth: int | None
) -> Impact | None:
    """Each line that calls `REPO:path`, then their own callers. None for other targets."""
    repo, path = await lookup_path(connection, org_id, target)
    if repo is None or path == "." or await connection.fetchval(_SQL["holds_code"], repo.id, path):
        return None
    label = f"{repo.name}:{path}"
    frontier = {_Changed(repo.id, repo.url, path): ([label], False)}
    seen, affected, depth = set(frontier), dict[tuple[object, ...], Affected](), 0
    while frontier and depth != max_depth:
        depth += 1
        following = {}
        for changed, (through, possible) in frontier.items():
            for row in await connection.fetch(_SQL["callers"], *_arguments(changed)):
                fields: dict[str, Any] = {**row, "possible": possible or row["possible"]}
                caller = _Changed(fields.pop("repo_id"), fields.pop("url"), row["path"])
                entry = Affected(**fields, symbol=None, depth=depth, through=through, owners=[])
                affected.setdefault((entry.repo, entry.path, entry.line), entry)
                if caller not in seen:
                    seen.add(caller)
                    following[caller] = [*through, f"{entry.repo}:{entry.path}"], entry.possible
        frontier = following
    if not affected and not await connection.fetchval(_SQL["is_offered"], repo.id, path):
        return None
    gaps = await gaps_in(connection, org_id, about={changed.repo for changed in seen})
    return Impact(target=label, affected=list(affected.values()), gaps=gaps)


def _arguments(changed: _Changed) -> tuple[object, ...]:
    above = [source_key(changed.url, str(f)) for f in PurePosixPath(changed.path).parents[:-1]]
    return changed.repo, changed.path, source_key(changed.url, changed.path), above, BUILDS_IMAGE
