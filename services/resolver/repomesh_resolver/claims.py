"""Store a model's claims, and derive their edges."""

from graphcore.events import InferenceCompleted
from graphcore.store import Pool, audit, transaction
from graphcore.store.edges import refresh_edges
from graphcore.store.locks import lock_organisation
from graphcore.store.queries import load_queries
from graphcore.store.repos import get_repo
from graphcore.trust import is_promoted

_SQL = load_queries(__file__)


async def apply_inference(pool: Pool, event: InferenceCompleted) -> None:
    """A run applies once, and not after it has expired."""
    async with transaction(pool) as connection:
        await lock_organisation(connection, event.org_id)
        repo = await get_repo(connection, event.org_id, event.repo_id)
        outcome = event.failure, len(event.edges), event.dropped
        if not repo or not await connection.fetchval(_SQL["end"], event.run_id, repo.id, *outcome):
            return
        pairs = set()
        for edge in event.edges:
            target = await get_repo(connection, event.org_id, edge.to_repo_id)
            if target is None or target.id == repo.id:
                continue
            pairs.add((repo.id, target.id))
            # The teams are read under the lock, since a repository may move while the model runs.
            promoted = is_promoted(
                confidence=edge.confidence,
                threshold=event.threshold,
                same_team=repo.team_id == target.team_id,
            )
            claim = repo.id, target.id, edge.kind, edge.confidence, edge.reason, promoted
            if await connection.fetchval(_SQL["claim"], *claim):
                subject = f"{repo.name} -> {target.name}"
                detail = f"{edge.kind}, at confidence {edge.confidence:g}"
                entry = audit.Entry(
                    "inferrer", "edge.promoted", subject, detail, edge.reason, claim[:2]
                )
                await audit.append(connection, repo.org_id, entry)
        await refresh_edges(connection, repo.org_id, pairs, event.correlation_id)
