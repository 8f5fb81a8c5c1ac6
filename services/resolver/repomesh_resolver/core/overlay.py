"""Resolve against facts that are not saved."""

from collections.abc import Iterable, Mapping, Set
from uuid import UUID

from graphcore.facts import Provide
from repomesh_resolver.core.index import Lookup
from repomesh_resolver.core.model import Offer, RepoRef
from repomesh_resolver.core.resolve import Loader


def overlaid(load: Loader, org_id: UUID, provides: Mapping[RepoRef, Iterable[Provide]]) -> Loader:
    """A loader for which these repositories provide just these facts, whatever is stored."""
    replaced = {repo.id for repo in provides}
    unsaved: dict[Lookup, list[Offer]] = {}
    for repo, facts in provides.items():
        for fact in facts:
            offer = Offer(repo, fact.via, fact.key, fact.component, fact.traits)
            for name in (fact.key, *fact.buckets):
                for scope in (org_id, repo.id):
                    unsaved.setdefault((scope, name), []).append(offer)

    async def load_with_overlay(lookups: Set[Lookup]) -> dict[Lookup, list[Offer]]:
        return {
            lookup: [o for o in offers if o.repo.id not in replaced] + unsaved.get(lookup, [])
            for lookup, offers in (await load(lookups)).items()
        }

    return load_with_overlay
