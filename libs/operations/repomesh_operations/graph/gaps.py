"""What an answer could not see. Unknown is not empty."""

from collections import Counter
from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import partial
from uuid import UUID

import msgspec

from graphcore.facts import Blind
from graphcore.model import Model
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries
from repomesh_operations.core.memory import Memory

MAX_GAPS_OF_A_KIND = 50
# One more shows that the list is cut.
_FETCHED = MAX_GAPS_OF_A_KIND + 1

_SQL = load_queries(__file__)


class GapKind(StrEnum):
    FAILED_SCAN = "failed-scan"
    NOT_SCANNED = "not-scanned"
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    UNRESOLVED = "unresolved"
    UNKNOWN_SHAPE = "unknown-shape"
    SKIPPED = "skipped"
    LIMIT = "limit"


class Gap(Model):
    kind: GapKind
    message: str
    repo: str | None = None
    path: str | None = None
    line: int | None = None
    key: str | None = None
    candidates: list[str] = []


async def gaps_in(
    store: Pool | Connection,
    org_id: UUID,
    *,
    about: Collection[UUID] | None = None,
    vias: Collection[str] | None = None,
    with_skipped: bool = False,
    memory: Memory | None = None,
) -> list[Gap]:
    """The organisation's gaps, as far as they bear on some repositories and ways of depending.

    Any file that was not read could hide a dependent, so those always count. An ambiguous use
    counts when it is in, or may lead to, one of the repositories. Source files that are skipped
    on purpose count only for those who ask.
    """
    everywhere = partial(_bearing_on_all, store, org_id, vias, with_skipped)
    key = (Gap, None if vias is None else tuple(vias), with_skipped)
    gaps = await (memory.recall(key, everywhere) if memory else everywhere())
    rows = await store.fetch(_SQL["open_uses"], org_id, _FETCHED, GapKind.AMBIGUOUS, about, vias)
    ambiguous = (Gap(**row) for row in rows)
    unread = [gap for gap in gaps if gap.kind not in (GapKind.UNRESOLVED, GapKind.SKIPPED)]
    return bounded([*unread, *ambiguous, *gaps[len(unread) :]])


async def _bearing_on_all(
    store: Pool | Connection, org_id: UUID, vias: Collection[str] | None, with_skipped: bool
) -> list[Gap]:
    rows = await store.fetch(_SQL["scans"], org_id, _FETCHED)
    rows += await store.fetch(_SQL["unreadable"], org_id, _FETCHED)
    rows += await store.fetch(_SQL["open_uses"], org_id, _FETCHED, GapKind.UNRESOLVED, None, vias)
    gaps = [Gap(**row) for row in rows]
    for kind in (GapKind.UNRESOLVED, *[GapKind.SKIPPED] * with_skipped):
        is_skipped = kind is GapKind.SKIPPED
        for repo, path, blind in await store.fetch(_SQL["blind"], org_id, _FETCHED, is_skipped):
            gaps += [
                Gap(kind=kind, message=spot.reason, repo=repo, path=path, line=spot.line)
                for spot in msgspec.json.decode(blind, type=list[Blind])
                if spot.skipped == is_skipped
            ]
    return gaps


def bounded(gaps: Iterable[Gap]) -> list[Gap]:
    """Keep the first gaps of each kind, and say where there are more."""
    seen: Counter[GapKind] = Counter()
    kept = []
    for gap in gaps:
        seen[gap.kind] += 1
        if seen[gap.kind] <= MAX_GAPS_OF_A_KIND:
            kept.append(gap)
    return kept + [
        Gap(
            kind=kind if kind is GapKind.SKIPPED else GapKind.LIMIT,
            message=f"only the first {MAX_GAPS_OF_A_KIND} {kind} gaps are listed",
        )
        for kind, count in seen.items()
        if count > MAX_GAPS_OF_A_KIND
    ]
