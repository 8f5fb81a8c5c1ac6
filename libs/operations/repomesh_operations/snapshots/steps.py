"""What each snapshot changed in the one before it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple
from uuid import UUID

from graphcore.facts import Provide, Use
from graphcore.facts.services import Lead
from graphcore.identity.services import calling_key
from graphcore.identity.symbols import requirement_key
from graphcore.model import Model
from graphcore.snapshots import records
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from graphcore.store.snapshots import Snapshot
from graphcore.vocabulary import Via

Side = Literal["uses", "provides"]

_SQL = load_queries(__file__)
# These are there for the resolver to look up.
_REPEATING_A_USE = (requirement_key(""), calling_key(""))


class FactChange(Model):
    change: Literal["added", "removed", "changed"]
    side: Side
    via: Via
    key: str
    # Where it stands, or stood.
    path: str
    line: int
    version: str | None
    version_before: str | None
    # The snapshot that brought the change, and its commit.
    snapshot: int
    commit: str | None
    dirty: bool


class _Placed(NamedTuple):
    path: str
    fact: Provide | Use

    @property
    def substance(self) -> tuple[object, ...]:
        """What a fact says wherever it stands. A use's detail holds lines, so it is left out."""
        fact = self.fact
        return fact.version, fact.traits, fact.detail if isinstance(fact, Provide) else fact.scope


_Facts = dict[tuple[Side, Via, str], list[_Placed]]


class Span:
    """The versions of the files that changed after one snapshot, up to and including another."""

    def __init__(self, versions: Iterable[tuple[int, int | None, bytes]]) -> None:
        self._came: dict[int, list[records.Record]] = defaultdict(list)
        self._went: dict[int | None, list[records.Record]] = defaultdict(list)
        self._versions = [(since, until, records.decode(raw)) for since, until, raw in versions]
        for since, until, record in self._versions:
            self._came[since].append(record)
            self._went[until].append(record)

    def paths(self, snapshot: Snapshot) -> list[str]:
        number = snapshot.number
        return sorted({record.path for record in (*self._came[number], *self._went[number])})

    def step(self, snapshot: Snapshot) -> list[FactChange]:
        before, after = _facts(self._went[snapshot.number]), _facts(self._came[snapshot.number])
        return list(_changes(before, after, dict.fromkeys(before | after, snapshot)))

    def net(self, start: int, steps: list[Snapshot]) -> list[FactChange]:
        """From one snapshot to the last of the steps. A change names the last step to make it."""
        causes = {(x.side, x.via, x.key): step for step in steps for x in self.step(step)}
        before, after = (self._alive(at) for at in (start, steps[-1].number if steps else start))
        return list(_changes(before, after, causes))

    def _alive(self, at: int) -> _Facts:
        return _facts(r for since, until, r in self._versions if since <= at < (until or at + 1))


async def load_span(connection: Connection, repo_id: UUID, start: int, end: int) -> Span:
    rows = await connection.fetch(_SQL["versions"], repo_id, start, end)
    return Span((row[0], row[1], row[2]) for row in rows)


def _facts(files: Iterable[records.Record]) -> _Facts:
    found: _Facts = defaultdict(list)
    for file in sorted(files, key=lambda record: record.path):
        for provide in file.provides:
            if not provide.key.startswith(_REPEATING_A_USE):
                found["provides", provide.via, provide.key].append(_Placed(file.path, provide))
        for use in file.uses:
            # Most leads never were calls, and their keys name nothing.
            if not isinstance(use.traits, Lead):
                found["uses", use.via, use.key].append(_Placed(file.path, use))
    return dict(found)


def _changes(
    before: _Facts, after: _Facts, causes: Mapping[tuple[Side, Via, str], Snapshot]
) -> Iterator[FactChange]:
    # Symbols are by far the most, so the rest goes first.
    for what in sorted(causes, key=lambda what: (what[1] is Via.SYMBOL, what)):
        old, new = before.get(what, []), after.get(what, [])
        if {each.substance for each in old} != {each.substance for each in new}:
            gone = [x for x in old if x.substance not in {each.substance for each in new}]
            come = [x for x in new if x.substance not in {each.substance for each in old}]
            path, fact = (come or gone)[0]
            yield FactChange(
                change="changed" if come and gone else "added" if come else "removed",
                side=what[0],
                via=fact.via,
                key=fact.key,
                path=path,
                line=fact.line,
                version=fact.version if come else None,
                version_before=gone[0].fact.version if gone else None,
                snapshot=causes[what].number,
                commit=causes[what].commit,
                dirty=causes[what].dirty,
            )
