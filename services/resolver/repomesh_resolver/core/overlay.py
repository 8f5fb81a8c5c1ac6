"""Resolve against facts that are not saved."""

from collections.abc import Iterable, Mapping, Set
from uuid import UUID

from graphcore.facts import Provide
from repomesh_resolver.core.index import Lookup
from repomesh_resolver.core.model import Offer, RepoRef
from repomesh_resolver.core.resolve import Loader


def overlaid(load: Loader, org_id: UUID, provides: Mapping[RepoRef, Iterable[Provide]]) -> Loader:
    """A loader that also finds these facts. `load` must hide the files that they replace."""
    unsaved: dict[Lookup, list[Offer]] = {}
    for repo, facts in provides.items():
        for fact in facts:
            offer = Offer(repo, fact.via, fact.key, fact.component, fact.traits)
            for name in (fact.key, *fact.buckets):
                for scope in (org_id, repo.id):
                    unsaved.setdefault((scope, name), []).append(offer)

    async def load_with_overlay(lookups: Set[Lookup]) -> dict[Lookup, list[Offer]]:
        return {
            lookup: [*offers, *unsaved.get(lookup, ())]
            for lookup, offers in (await load(lookups)).items()
        }

    return load_with_overlay
