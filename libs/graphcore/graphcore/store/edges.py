"""Derive edges from links, claims and decisions. Nothing else writes an edge."""

from collections.abc import Collection
from uuid import UUID

from graphcore.identity.hashes import edge_id
from graphcore.model import Edge
from graphcore.store import Connection, outbox
from graphcore.store.locks import mark_changed
from graphcore.store.queries import load_queries
from graphcore.trust import BARE_NAME_CONFIDENCE, PRESUMED_CONFIDENCE, edge_status

Pair = tuple[UUID, UUID]

_SQL = load_queries(__file__)


async def refresh_edges(
    connection: Connection, org_id: UUID, pairs: Collection[Pair], correlation_id: str
) -> None:
    """Make these pairs' edges right, and announce the changes. Needs the organisation's lock."""
    if not pairs:
        return
    ends = [list(end) for end in zip(*pairs, strict=True)]
    before = {row["id"]: Edge(**row) for row in await connection.fetch(_SQL["stored"], *ends)}
    after = {edge.id: edge for edge in await derive_edges(connection, pairs)}
    changes = [
        (before.get(key), after.get(key))
        for key in sorted(before.keys() | after.keys())
        if before.get(key) != after.get(key)
    ]
    if changes:
        if replaced := [old.id for old, _ in changes if old]:
            await connection.execute(_SQL["delete"], replaced)
        await connection.copy_records_to_table(
            "repo_dependencies",
            columns=["org_id", *Edge.model_fields],
            records=[(org_id, *vars(new).values()) for _, new in changes if new],
        )
        await outbox.append(connection, org_id, changes, correlation_id)
    await mark_changed(connection, org_id, set(ends[0]))


async def derive_edges(connection: Connection, pairs: Collection[Pair]) -> list[Edge]:
    """The edges that these pairs should have."""
    ends = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return [
        Edge(
            id=edge_id(row["from_repo_id"], row["to_repo_id"], row["kind"], row["source"]),
            from_repo_id=row["from_repo_id"],
            to_repo_id=row["to_repo_id"],
            kind=row["kind"],
            source=row["source"],
            status=edge_status(
                established=row["established"], agreed=row["agreed"], dismissed=row["dismissed"]
            ),
            confidence=row["confidence"],
        )
        for row in await connection.fetch(
            _SQL["grounds"], *ends, BARE_NAME_CONFIDENCE, PRESUMED_CONFIDENCE
        )
    ]


async def pairs_of(connection: Connection, repo_id: UUID) -> set[Pair]:
    """Every pair with an edge or a claim at this repository."""
    return {(row[0], row[1]) for row in await connection.fetch(_SQL["pairs_of"], repo_id)}
