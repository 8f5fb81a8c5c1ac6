"""The ends of messages, routes and calls with their payloads, and the links that pair them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

import asyncpg

from graphcore.facts import ROOT, Provide, Use, is_under
from graphcore.facts.codec import detail, provide_traits, use_traits
from graphcore.facts.services import Channel, HttpCall, Route
from graphcore.facts.shapes import Shape
from graphcore.identity.services import schema_key, spoken
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from graphcore.trials import Provided
from graphcore.vocabulary import Via
from repomesh_operations.contracts.schemas import Schemas
from repomesh_operations.contracts.types import Types

_SQL = load_queries(__file__)
VIAS = (Via.HTTP, Via.GRPC, Via.MESSAGE)
_WITH_BODY = ("POST", "PUT", "PATCH")


class End(NamedTuple):
    repo_id: UUID
    path: str
    fact: Provide | Use

    def stated(self, *, is_reader: bool) -> Shape | None:
        given = self.fact.detail
        return (given.reads if is_reader else given.writes) if given else None

    def shape(self, types: Types, *, is_reader: bool) -> Shape:
        stated = self.stated(is_reader=is_reader)
        return types.filled(stated, self.repo_id, self.path, is_reader=is_reader)


class Flow(NamedTuple):
    """One payload that passes between the two ends of a link."""

    # `message`, `request` or `reply`.
    part: str
    writer: End
    reader: End
    written: Shape
    read: Shape


class Pair(NamedTuple):
    use: End
    # The key that the link leads to, and what provides it.
    key: str
    provides: list[End]

    @property
    def repos(self) -> set[UUID]:
        return {end.repo_id for end in (self.use, *self.provides)}


def flows(use: End, provides: Sequence[End], types: Types) -> Iterator[Flow]:
    """Gateways pass payloads on as they are, and an address that is only read carries none."""
    traits = use.fact.traits
    served = [each for each in provides if not getattr(each.fact.traits, "forwards_to", None)]
    if isinstance(traits, HttpCall) and traits.weak:
        return
    is_event = isinstance(traits, Channel) and not traits.request
    for provide in _speaking(served, types, is_reader=False):
        written = provide.shape(types, is_reader=False)
        if is_event and not written.is_known:
            schema = types.schemas.of_topic(spoken(provide.fact.key), provide.repo_id)
            written = as_end(schema).shape(types, is_reader=False) if schema else written
        part = "message" if is_event else "reply"
        yield Flow(part, provide, use, written, use.shape(types, is_reader=True))
    if not is_event and (not isinstance(traits, HttpCall) or traits.method in _WITH_BODY):
        for provide in _speaking(served, types, is_reader=True):
            written, read = use.shape(types, is_reader=False), provide.shape(types, is_reader=True)
            yield Flow("request", use, provide, written, read)


def _speaking(provides: Sequence[End], types: Types, *, is_reader: bool) -> list[End]:
    """Code says what a route takes and gives. A document does where the code is not understood."""
    if not all(isinstance(each.fact.traits, Route) for each in provides):
        return list(provides)
    known = [each for each in provides if each.shape(types, is_reader=is_reader).is_known]
    coded = [each for each in known if not getattr(each.fact.traits, "documented", False)]
    # Handlers that share a route are told apart by what the key does not hold.
    return (coded or known or list(provides))[:1]


def as_end(provided: Provided) -> End:
    return End(provided.repo_id, provided.path, provided.fact)


def within(provides: Iterable[End], component: str | None) -> list[End]:
    return [each for each in provides if is_under(each.fact.component, component or ROOT)]


def stated_shapes(ends: Iterable[End]) -> list[Shape]:
    stated = (end.stated(is_reader=side) for end in ends for side in (False, True))
    return [shape for shape in stated if shape]


async def load_schemas(connection: Connection, org_id: UUID) -> Schemas:
    rows = await connection.fetch(_SQL["schemas"], org_id, schema_key(""))
    return Schemas(Provided(row[0], row[1], _provide(row)) for row in rows)


async def load_provides(connection: Connection, org_id: UUID) -> list[End]:
    return [
        End(row[0], row[1], _provide(row))
        for row in await connection.fetch(_SQL["provides"], org_id)
    ]


async def load_pairs(connection: Connection, org_id: UUID) -> list[Pair]:
    """Each use with what it surely reaches. One that reaches nothing is paired with its own key."""
    keyed = defaultdict(list)
    for each in await load_provides(connection, org_id):
        keyed[each.repo_id, each.fact.key].append(each)
    pairs = []
    for row in await connection.fetch(_SQL["uses"], org_id):
        repo_id, path, line, via, key, component, symbol, traits, shown, to_repo, to_key, held = row
        use = Use(
            Via(via), key, line, component, symbol, traits=use_traits(traits), detail=detail(shown)
        )
        reached = within(keyed.get((to_repo, to_key), ()), held)
        pairs.append(Pair(End(repo_id, path, use), to_key or key, reached))
    return pairs


def _provide(row: asyncpg.Record) -> Provide:
    _, _, line, via, key, component, symbol, traits, shown = row
    return Provide(
        Via(via), key, line, component, symbol, traits=provide_traits(traits), detail=detail(shown)
    )
