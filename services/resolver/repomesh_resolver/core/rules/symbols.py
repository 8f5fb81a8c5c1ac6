"""Find the definition, in another repository, of a name that code imports."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace

from graphcore.code.walk import Reached, Walk, parent_of
from graphcore.facts.packages import Required
from graphcore.facts.symbols import Exported, Imported
from graphcore.identity.keys import Ecosystem, package_key
from graphcore.identity.symbols import (
    dotted,
    known_part,
    on_any_receiver,
    requirement_key,
    split_import_path,
    split_symbol_key,
    symbol_key,
)
from graphcore.vocabulary import Certainty, Outcome, Role, Scope, Via
from repomesh_resolver.core.index import Index, Lookup, remembered
from repomesh_resolver.core.model import Answer, Link, Offer, Question, RepoRef, ambiguous, linked
from repomesh_resolver.core.rules.packages import resolve_package

_EXTERNAL = Answer(Outcome.EXTERNAL)


def resolve_symbol(question: Question, index: Index) -> Answer:
    """It must not look at `index.missing`: `resolve` keeps an answer whose misses stay empty."""
    imported = question.traits if isinstance(question.traits, Imported) else Imported()
    ecosystem, written = split_symbol_key(question.key)
    name = known_part(written)
    prefixes, rest = (imported.within, name) if imported.within else (("",), written)
    consumer = _Consumer(question.repo, question.component, Ecosystem(ecosystem))
    flags = (imported.is_import, bool(imported.within))

    def may_be_offered(*within: str) -> bool:
        return index.finds_any(_ways_in(index.org_id, ecosystem, within, rest))

    # All are asked at once, so that their lookups are loaded in one round. Mostly nobody offers
    # any part of any of them, and there is nothing to walk.
    offered = list(filter(may_be_offered, prefixes)) if may_be_offered(*prefixes) else []
    if consumer.ecosystem is Ecosystem.NUGET and imported.within:
        offered = _types_first(index, offered, name.partition(".")[0], imported.is_generic)
    answers = [_answer(index, consumer, dotted(prefix, rest), *flags) for prefix in offered]
    if consumer.ecosystem is Ecosystem.NUGET and "." in name and not imported.is_import:
        answers.append(_possible_extension(index, consumer, parent_of(name)[1]))
    return next(filter(None, answers), _EXTERNAL)


def _types_first(index: Index, namespaces: list[str], name: str, is_generic: bool) -> list[str]:
    """The namespaces in which a type is looked for, less those whose type cannot be meant.

    An extension method is also offered under namespaces that lack the type that it extends.
    """
    types = {
        each: index.find(symbol_key(Ecosystem.NUGET, dotted(each, name))) for each in namespaces
    }

    def fits(offer: Offer) -> bool:
        return _traits(offer).is_generic if is_generic else not _traits(offer).needs_arguments

    fitting = (each for each, offers in types.items() if not offers or any(map(fits, offers)))
    return sorted(fitting, key=lambda each: not types[each])


def _ways_in(org_id: UUID, ecosystem: str, prefixes: tuple[str, ...], name: str) -> list[Lookup]:
    """The lookups of a name under each prefix, and of all that would hold it."""
    starts, outer = _around(org_id, ecosystem, prefixes)
    return outer + [(org_id, start + path) for path in _outwards(name) for start in starts]


@lru_cache(maxsize=1024)
def _around(
    org_id: UUID, ecosystem: str, prefixes: tuple[str, ...]
) -> tuple[list[str], list[Lookup]]:
    """How the keys under each prefix start, and the lookups of the prefixes and their holders."""
    starts = [symbol_key(ecosystem, dotted(prefix, "_"))[:-1] for prefix in prefixes]
    outer = {path for prefix in prefixes for path in _outwards(prefix)}
    return starts, [(org_id, symbol_key(ecosystem, path)) for path in outer]


def _outwards(import_path: str) -> Iterator[str]:
    while import_path:
        yield import_path
        import_path = parent_of(import_path)[0]


class _Consumer(NamedTuple):
    repo: RepoRef
    component: str
    ecosystem: Ecosystem


@remembered
def _answer(
    index: Index, consumer: _Consumer, import_path: str, is_import: bool, is_candidate: bool
) -> Answer | None:
    return _Search(index, consumer, is_import, is_candidate).answer(import_path)


@remembered
def _possible_extension(index: Index, consumer: _Consumer, name: str) -> Answer | None:
    """A declared package's extension method, called on a value of a third party's making."""
    links = [
        Link(
            offer.repo.id, offer.component, symbol_key(consumer.ecosystem, path), Certainty.POSSIBLE
        )
        for offer in index.find(symbol_key(consumer.ecosystem, on_any_receiver(name)))
        if offer.repo == consumer.repo or _declarations(index, consumer, _traits(offer).package)
        for path in _traits(offer).same_as
    ]
    return linked(*dict.fromkeys(links)) if links else None


def _plausible(index: Index, consumer: _Consumer, offers: tuple[Offer, ...]) -> tuple[Offer, ...]:
    """The offers of the packages that a consumer would get, and of those the declared ones."""
    if own := [offer for offer in offers if offer.repo == consumer.repo]:
        return tuple(own)
    declared = [offer for offer in offers if _declarations(index, consumer, _traits(offer).package)]
    return tuple(
        offer
        for offer in declared or offers
        if not (package := _traits(offer).package)
        or offer.repo.id in _sources(index, consumer, package)
    )


def _declarations(index: Index, consumer: _Consumer, package: str | None) -> Sequence[Offer]:
    found = index.find_in(consumer.repo.id, requirement_key(package)) if package else ()
    return [each for each in found if each.component == consumer.component] or found


@remembered
def _sources(index: Index, consumer: _Consumer, package: str) -> set[UUID]:
    """The repositories that a consumer gets a package from, or would if it required it."""
    required = next((each.traits for each in _declarations(index, consumer, package)), None)
    traits = required if isinstance(required, Required) else None
    place = (consumer.component, Scope.RUNTIME, Role.PRODUCTION)
    asked = Question(consumer.repo, Via.PACKAGE, package, *place, traits)
    return {link.repo_id for link in resolve_package(asked, index).links}


class _Search:
    def __init__(
        self, index: Index, consumer: _Consumer, is_import: bool, is_candidate: bool
    ) -> None:
        self._index, self._consumer, self._ecosystem = index, consumer, consumer.ecosystem
        self._is_import, self._is_candidate = is_import, is_candidate
        # The providers of each path met so far. The first is the way into another repository.
        self._providers: dict[str, Sequence[Offer]] = {}

    def answer(self, import_path: str) -> Answer | None:
        walk = Walk(self._find)
        if reached := walk.reach(import_path):
            if self._ecosystem is Ecosystem.NPM:
                reached = walk.default_of(reached)
            return self._links(import_path, reached)
        # The version in use may have a name that the provider's present code lacks.
        holder = parent_of(import_path)[0]
        is_needed = self._is_import and holder in self._providers
        is_meant = is_needed and self._is_expected(holder)
        if is_meant and (found := self._links(holder, Reached(holder, Exported()))):
            links = tuple(replace(link, approximate=True) for link in found.links)
            return replace(found, links=links, reason="its module has no such name")
        return None

    def _find(self, import_path: str) -> Exported | None:
        offers = self._index.find(symbol_key(self._ecosystem, import_path))
        if not offers:
            return None
        if self._ecosystem is Ecosystem.NUGET:
            # A type's own method comes before an extension method of its name.
            own = tuple(offer for offer in offers if not _traits(offer).same_as)
            offers = own or offers
        if self._providers:
            # Past the way in, a path is as its provider sees it.
            entered = {offer.repo for offer in next(iter(self._providers.values()))}
            offers = tuple(offer for offer in offers if offer.repo in entered) or offers
        if not (offers := _plausible(self._index, self._consumer, offers)):
            return None
        self._providers[import_path] = offers
        traits = [_traits(offer) for offer in offers]
        # Overloads and partial classes are provided several times.
        return replace(traits[0], inherits=tuple(p for each in traits for p in each.inherits))

    def _is_declared(self, package: str | None) -> bool:
        return bool(_declarations(self._index, self._consumer, package))

    def _is_expected(self, import_path: str) -> bool:
        """Whether more than a like name says that an import means this provider."""
        offer = self._providers[import_path][0]
        if self._is_declared(_traits(offer).package) or self._ecosystem in _NAMED_BY_PACKAGE:
            return True
        return _traits(offer).package == self._namesake(import_path)

    def _namesake(self, import_path: str) -> str:
        return package_key(self._ecosystem, split_import_path(import_path)[0])

    def _links(self, import_path: str, reached: Reached) -> Answer | None:
        way_in, entries = next(iter(self._providers.items()))
        if entries[0].repo == self._consumer.repo:
            # The scanner has seen all of this repository, and found nothing there to choose.
            return Answer(Outcome.IGNORED)
        if not self._is_expected(way_in) and self._is_coincidence(way_in, reached):
            return None
        key = symbol_key(self._ecosystem, reached.import_path)
        definitions = {offer.repo: offer for offer in self._providers[reached.import_path]}
        providers = {offer.repo: offer for offer in entries}
        if len(providers) > 1:
            found = [Link(o.repo.id, o.component, key) for o in (providers | definitions).values()]
            return ambiguous(found, "several repositories export it; declare the one that is meant")
        entry = entries[0]
        certainty = Certainty.CERTAIN if _traits(entry).package else Certainty.PROPOSED
        if entry.repo in definitions:
            link = Link(entry.repo.id, definitions[entry.repo].component, key, certainty)
            return linked(replace(link, approximate=self._is_renamed(import_path)))
        # From a third repository. A change there is felt, but it is a dependency only if declared.
        links = [
            Link(
                o.repo.id,
                o.component,
                key,
                certainty if self._is_declared(_traits(o).package) else Certainty.INERT,
            )
            for o in definitions.values()
        ]
        if way_in == import_path or self._is_import:
            links.append(Link(entry.repo.id, entry.component, entry.key, certainty))
        return linked(*links)

    def _is_renamed(self, import_path: str) -> bool:
        """Whether the imported name was found only as its module's own word for another export."""
        name = split_import_path(import_path)[1:2]
        named = (o for p, o in self._providers.items() if split_import_path(p)[1:2] == name)
        return bool(name) and any(_traits(offers[0]).is_renamed for offers in islice(named, 1))

    def _is_coincidence(self, way_in: str, reached: Reached) -> bool:
        """Whether an undeclared provider may only share a name with what is really imported."""
        is_global_name = self._is_candidate and len(split_import_path(way_in)) == 1
        has_other_source = self._is_declared(self._namesake(way_in))
        return reached.traits.is_module or is_global_name or has_other_source


# Here an import path starts with the name of its package.
_NAMED_BY_PACKAGE = (Ecosystem.NPM, Ecosystem.GO)


def _traits(offer: Offer) -> Exported:
    return offer.traits if isinstance(offer.traits, Exported) else Exported()
