"""The offers that a rule can look up. Every lookup is recorded, found or not."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from uuid import UUID

from repomesh_resolver.core.model import Offer, RepoRef

T = TypeVar("T")
P = ParamSpec("P")

# Where to look (the organisation's id, or one repository's) and the key or bucket to look for.
Lookup = tuple[UUID, str]


class Index:
    """Holds only what was asked for.

    A lookup that is not loaded yet finds nothing and is noted in `missing`. The caller loads those
    and asks the question again, so rules stay pure while the store is read in batches.
    """

    def __init__(self, org_id: UUID) -> None:
        self.org_id = org_id
        self.asked: set[Lookup] = set()
        self.missing: set[Lookup] = set()
        self._offers: dict[Lookup, tuple[Offer, ...]] = {}
        self._shared: dict[Lookup, Lookup] = {}
        self._loaded: set[Lookup] = set()
        self._offered: set[Lookup] = set()
        self._repos: dict[UUID, RepoRef] = {}
        self.derived: dict[object, tuple[Any, set[Lookup], set[Lookup]]] = {}

    def find(self, key: str) -> tuple[Offer, ...]:
        """What active repositories offer under a key or bucket, in an order that never varies."""
        return self.find_in(self.org_id, key)

    def find_in(self, repo_id: UUID, key: str) -> tuple[Offer, ...]:
        lookup = (repo_id, key)
        self.asked.add(lookup)
        if lookup not in self._loaded:
            self.missing.add(lookup)
        return self._offers.get(lookup, ())

    def finds_any(self, lookups: Sequence[Lookup]) -> bool:
        """Whether any finds an offer. If so nothing is recorded, and the caller looks further."""
        if not self._offered.isdisjoint(lookups):
            return True
        # A large repository makes millions, which are kept, and few of them differ.
        shared = set(map(self._shared.setdefault, lookups, lookups))
        self.asked |= shared
        self.missing |= shared - self._loaded
        return False

    def repo(self, repo_id: UUID) -> RepoRef:
        """That of a link, which an offer that is loaded gave."""
        if repo_id not in self._repos:
            self._repos = {o.repo.id: o.repo for offers in self._offers.values() for o in offers}
        return self._repos[repo_id]

    def load(self, found: Mapping[Lookup, Iterable[Offer]]) -> None:
        self.derived = {key: kept for key, kept in self.derived.items() if not kept[2]}
        self._loaded.update(found)
        for lookup, offers in found.items():
            if distinct := set(offers):
                self._offered.add(lookup)
                self._offers[lookup] = tuple(
                    sorted(distinct, key=_rank) if len(distinct) > 1 else distinct
                )


def remembered(function: Callable[Concatenate[Index, P], T]) -> Callable[Concatenate[Index, P], T]:
    """Share a result between questions. Each still records the lookups behind it."""

    @wraps(function)
    def shared(index: Index, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, *args)
        if key not in index.derived:
            outer = index.asked, index.missing
            index.asked, index.missing = set(), set()
            index.derived[key] = function(index, *args, **kwargs), index.asked, index.missing
            index.asked, index.missing = outer
        value, asked, missing = index.derived[key]
        index.asked |= asked
        index.missing |= missing
        return cast("T", value)

    return shared


def _rank(offer: Offer) -> tuple[str, ...]:
    return offer.repo.url, offer.component, offer.key, offer.via, repr(offer.traits)
