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
from graphcore.vocabulary import Via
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
    # Set on the gap that counts a repository's calls with no known target.
    calls: int | None = None
    # It is in none of the answer's repositories, and could hide one more.
    elsewhere: bool = False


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
    counts when it is in, or may lead to, one of the repositories, and an unresolved call when it
    is in one or one serves such calls. Source files that are skipped on purpose count only for
    those who ask.
    """

    async def everywhere(ways: Collection[str] | None) -> list[Gap]:
        load = partial(_bearing_on_all, store, org_id, ways, with_skipped)
        key = (Gap, None if ways is None else tuple(ways), with_skipped)
        found = await (memory.recall(key, load) if memory else load())
        if not about or len(found) <= MAX_GAPS_OF_A_KIND:
            return found
        # The list may be cut, and those in the repositories asked about must not be what is lost.
        own = await load(about)
        names = {gap.repo for gap in own}
        return own + [gap for gap in found if gap.repo not in names]

    async def near(outcome: GapKind, ways: Collection[str] | None) -> list[Gap]:
        rows = await store.fetch(_SQL["open_uses"], org_id, _FETCHED, outcome, about, ways)
        return [Gap(**row) for row in rows]

    gaps, open_uses = await everywhere(vias), await near(GapKind.AMBIGUOUS, vias)
    has_open_uses = any(gap.key for gap in gaps)
    if (
        about
        and has_open_uses
        and (unserved := await store.fetchval(_SQL["unserved"], about, vias))
    ):
        gaps = await everywhere([via for via in vias or Via if via not in unserved])
        open_uses += await near(GapKind.UNRESOLVED, unserved)
    if about and gaps:
        inside = {None, *await store.fetchval(_SQL["among"], about, list({g.repo for g in gaps}))}
        gaps = [g if g.repo in inside else g.model_copy(update={"elsewhere": True}) for g in gaps]
    minor = (GapKind.UNRESOLVED, GapKind.SKIPPED)
    unread = [gap for gap in gaps if gap.kind not in minor]
    return bounded([*unread, *open_uses, *(gap for gap in gaps if gap.kind in minor)])


async def _bearing_on_all(
    store: Pool | Connection,
    org_id: UUID,
    vias: Collection[str] | None,
    with_skipped: bool,
    only: Collection[UUID] | None = None,
) -> list[Gap]:
    rows = await store.fetch(_SQL["scans"], org_id, _FETCHED, only)
    rows += await store.fetch(_SQL["unreadable"], org_id, _FETCHED, only)
    rows += await store.fetch(_SQL["open_uses"], org_id, _FETCHED, GapKind.UNRESOLVED, only, vias)
    gaps = [Gap(**row) for row in rows]
    for kind in (GapKind.UNRESOLVED, *[GapKind.SKIPPED] * with_skipped):
        is_skipped = kind is GapKind.SKIPPED
        files = await store.fetch(_SQL["blind"], org_id, _FETCHED, only, is_skipped)
        for repo, path, blind in files:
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
