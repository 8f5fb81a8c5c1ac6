"""The organisation as it would be with some files replaced."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace

from graphcore.facts import FileFacts, Provide
from graphcore.store import Connection
from graphcore.trials import Provided, Trial
from repomesh_resolver.core.model import RepoRef
from repomesh_resolver.core.registry import REGISTRY_PATH
from repomesh_resolver.storage.facts import all_paths
from repomesh_resolver.trial import stored
from repomesh_resolver.trial.stored import Keyed, Used

# A repository and a path.
File = tuple[UUID, str]


@dataclass(frozen=True)
class State:
    """The files that stand in for stored ones."""

    files: Mapping[File, FileFacts]

    @cached_property
    def provided(self) -> list[Provided]:
        return [Provided(*file, p) for file, facts in self.files.items() for p in facts.provides]

    @cached_property
    def offers(self) -> set[tuple[object, ...]]:
        return set(map(_offer, self.provided))

    def used(self) -> Iterator[Used]:
        return ((*file, use) for file, facts in self.files.items() for use in facts.uses)

    def provides_by_repo(self, repos: Mapping[UUID, RepoRef]) -> dict[RepoRef, list[Provide]]:
        found = defaultdict(list)
        for each in self.provided:
            found[repos[each.repo_id]].append(each.fact)
        return found

    def beyond(self, other: "State") -> list[Provided]:
        """What this state offers to the resolver, and the other does not."""
        return [each for each in self.provided if _offer(each) not in other.offers]

    async def provides_of(
        self, connection: Connection, wanted: Collection[Keyed]
    ) -> dict[Keyed, list[Provided]]:
        kept = await stored.provides_of(connection, wanted) if wanted else []
        found: dict[Keyed, list[Provided]] = {keyed: [] for keyed in wanted}
        for each in (*(x for x in kept if (x.repo_id, x.path) not in self.files), *self.provided):
            if (keyed := (each.repo_id, each.fact.key)) in found:
                found[keyed].append(each)
        for provides in found.values():
            provides.sort(key=lambda each: (each.path, each.fact.line))
        return found

    def with_stored(self, kept: list[Used]) -> list[Used]:
        """Its own uses, and those of some stored ones that it does not replace."""
        return [*(used for used in kept if used[:2] not in self.files), *self.used()]


class States(NamedTuple):
    """All three hold the same files: those that are not alike in all three."""

    stored: State
    base: State
    head: State


async def load_states(connection: Connection, trials: Collection[Trial]) -> States:
    layers: tuple[dict[File, FileFacts], ...] = ({}, {}, {})
    for trial in trials:
        paths = {*trial.shared, *trial.base, *trial.head}
        if trial.generation is None:
            paths.update(await all_paths(connection, trial.repo_id))
        kept = await stored.files_in(connection, trial.repo_id, sorted(paths - {REGISTRY_PATH}))
        for path, facts in kept.items():
            below = trial.shared.get(path, FileFacts() if trial.generation is None else facts)
            versions = (facts, trial.base.get(path, below), trial.head.get(path, below))
            if len(set(map(_unordered, versions))) > 1:
                for layer, version in zip(layers, versions, strict=True):
                    layer[trial.repo_id, path] = version
    return States(*map(State, layers))


def _unordered(facts: FileFacts) -> frozenset[object]:
    provides = (
        replace(fact, buckets=tuple(sorted(set(fact.buckets)))) if fact.buckets else fact
        for fact in facts.provides
    )
    return frozenset((*provides, *facts.uses))


def _offer(each: Provided) -> tuple[object, ...]:
    fact = each.fact
    return each.repo_id, fact.via, fact.key, fact.component, fact.traits, frozenset(fact.buckets)
