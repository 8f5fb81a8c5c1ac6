"""Find the definition, in another repository, of a name that code imports."""

from collections.abc import Sequence

from msgspec.structs import replace

from graphcore.code.walk import Reached, Walk, parent_of
from graphcore.facts.packages import Required
from graphcore.facts.symbols import Exported, Imported
from graphcore.identity.keys import Ecosystem, package_key
from graphcore.identity.symbols import (
    dotted,
    known_part,
    requirement_key,
    split_import_path,
    split_symbol_key,
    symbol_key,
)
from graphcore.vocabulary import Certainty, Outcome, Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Offer, Question, ambiguous, linked
from repomesh_resolver.core.rules.packages import resolve_package


def resolve_symbol(question: Question, index: Index) -> Answer:
    imported = question.traits if isinstance(question.traits, Imported) else Imported()
    written = split_symbol_key(question.key)[1]
    name = known_part(written)
    candidates = [dotted(prefix, name) for prefix in imported.within] or [written]
    # All are asked at once, so that their lookups are loaded in one round.
    answers = [_Search(question, index, imported).answer(path) for path in candidates]
    return next(filter(None, answers), Answer(Outcome.EXTERNAL))


class _Search:
    def __init__(self, question: Question, index: Index, imported: Imported) -> None:
        self._question, self._index, self._imported = question, index, imported
        self._ecosystem = Ecosystem(split_symbol_key(question.key)[0])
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
        is_needed = self._imported.is_import and holder in self._providers
        is_meant = is_needed and self._is_expected(holder)
        if is_meant and (found := self._links(holder, Reached(holder, Exported()))):
            links = tuple(replace(link, approximate=True) for link in found.links)
            return replace(found, links=links, reason="its module has no such name")
        return None

    def _find(self, import_path: str) -> Exported | None:
        offers = self._index.find(symbol_key(self._ecosystem, import_path))
        if self._providers:
            # Past the way in, a path is as its provider sees it.
            entered = {offer.repo for offer in next(iter(self._providers.values()))}
            offers = tuple(offer for offer in offers if offer.repo in entered) or offers
        if not (offers := self._plausible(offers)):
            return None
        self._providers[import_path] = offers
        traits = [_traits(offer) for offer in offers]
        # Overloads and partial classes are provided several times.
        return replace(traits[0], inherits=tuple(p for each in traits for p in each.inherits))

    def _plausible(self, offers: Sequence[Offer]) -> tuple[Offer, ...]:
        """The offers of the packages that this repository would get, declared ones first."""
        if own := [offer for offer in offers if offer.repo == self._question.repo]:
            return tuple(own)
        declared = [offer for offer in offers if self._requirements(offer)]
        return tuple(filter(self._would_be_installed, declared or offers))

    def _requirements(self, offer: Offer) -> Sequence[Offer]:
        package = _traits(offer).package
        return self._declarations(package) if package else ()

    def _declarations(self, package: str) -> Sequence[Offer]:
        found = self._index.find_in(self._question.repo.id, requirement_key(package))
        return [each for each in found if each.component == self._question.component] or found

    def _would_be_installed(self, offer: Offer) -> bool:
        if not (package := _traits(offer).package):
            return True
        required = next((each.traits for each in self._requirements(offer)), None)
        traits = required if isinstance(required, Required) else None
        asked = replace(self._question, via=Via.PACKAGE, key=package, traits=traits)
        links = resolve_package(asked, self._index).links
        return any(link.repo_id == offer.repo.id for link in links)

    def _is_expected(self, import_path: str) -> bool:
        """Whether more than a like name says that an import means this provider."""
        offer = self._providers[import_path][0]
        if self._requirements(offer) or self._ecosystem in _NAMED_BY_PACKAGE:
            return True
        return _traits(offer).package == self._namesake(import_path)

    def _namesake(self, import_path: str) -> str:
        return package_key(self._ecosystem, split_import_path(import_path)[0])

    def _links(self, import_path: str, reached: Reached) -> Answer | None:
        way_in, entries = next(iter(self._providers.items()))
        if entries[0].repo == self._question.repo:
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
            return linked(Link(entry.repo.id, definitions[entry.repo].component, key, certainty))
        # From a third repository. A change there is felt, but it is a dependency only if declared.
        links = [
            Link(
                o.repo.id, o.component, key, certainty if self._requirements(o) else Certainty.INERT
            )
            for o in definitions.values()
        ]
        if way_in == import_path or self._imported.is_import:
            links.append(Link(entry.repo.id, entry.component, entry.key, certainty))
        return linked(*links)

    def _is_coincidence(self, way_in: str, reached: Reached) -> bool:
        """Whether an undeclared provider may only share a name with what is really imported."""
        is_global_name = self._imported.within and len(split_import_path(way_in)) == 1
        has_other_source = self._declarations(self._namesake(way_in))
        return bool(reached.traits.is_module or is_global_name or has_other_source)


# Here an import path starts with the name of its package.
_NAMED_BY_PACKAGE = (Ecosystem.NPM, Ecosystem.GO)


def _traits(offer: Offer) -> Exported:
    return offer.traits if isinstance(offer.traits, Exported) else Exported()
