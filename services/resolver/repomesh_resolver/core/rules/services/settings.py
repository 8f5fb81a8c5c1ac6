"""Fill a component's holes, once for each workload and profile that it runs in."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from graphcore.addresses import parse_address
from graphcore.facts import folders_around
from graphcore.facts.deployment import Basis, Layer, Setting
from graphcore.facts.deployment_facts import scope_of
from graphcore.facts.services import Value
from graphcore.facts.text import UNKNOWN, Hole, HoleKind, Text, holes, text, with_defaults
from graphcore.identity import deployment as keys
from graphcore.identity.deployment import telling_words
from graphcore.identity.services import constant_key, fold
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Offer
from repomesh_resolver.core.rules.services.sites import (
    Running,
    Site,
    names_of,
    workloads_of,
)

_MAX_ALTERNATIVES = 200
_MAX_STEPS = 400
_MAX_DEPTH = 8


class Filling(NamedTuple):
    texts: tuple[Text, ...]
    # Empty when the result is the same wherever the component runs.
    environment: str = ""
    running: Running | None = None


@remembered
def fillings(index: Index, site: Site, *texts: Text) -> list[Filling]:
    """The texts as they are together in each environment. What nothing sets stays a hole."""
    if not any(map(is_open, texts)):
        return [Filling(texts)]
    found = _fill_everywhere(index, site, texts, widely=False)
    if not index.missing and all(any(map(is_open, filling.texts)) for filling in found):
        return _fill_everywhere(index, site, texts, widely=True)
    # An environment that leaves it unset does not make the call.
    return [filling for filling in found if not any(map(is_open, filling.texts))] or found


def is_borrowed(index: Index, site: Site, value: Text) -> bool:
    """Whether only the settings of other components fill it."""
    own = _fill_everywhere(index, site, (value,), widely=False) if is_open(value) else []
    return bool(own) and all(is_open(filling.texts[0]) for filling in own)


def is_open(value: Text) -> bool:
    """Whether a setting could fill more of it."""
    return any(hole.kind is not HoleKind.UNKNOWN for hole in holes(value))


def _fill_everywhere(
    index: Index, site: Site, texts: tuple[Text, ...], *, widely: bool
) -> list[Filling]:
    plain = _Filler(index, site, "", None, widely)
    unconfigured = plain.fill_all(texts)
    fillers = [
        _Filler(index, site, r.workload.environment, r, widely) for r in workloads_of(index, site)
    ]
    active = {profile for filler in fillers for profile in filler.profiles}
    found = [] if fillers else unconfigured
    fillers += (_Filler(index, site, p, None, widely) for p in sorted(plain.profiles_seen - active))
    found += (filling for filler in fillers for filling in filler.fill_all(texts))
    if not any(filler.is_particular for filler in fillers):
        return unconfigured
    return found


class _Filler:
    def __init__(
        self, index: Index, site: Site, environment: str, running: Running | None, widely: bool
    ) -> None:
        self.profiles = {environment, *(running.workload.profiles if running else ())}
        self.profiles_seen: set[str] = set()
        # Whether any value came from this environment in particular.
        self.is_particular = False
        self._index, self._site, self._widely = index, site, widely
        self._environment, self._running = environment, running
        self._steps = 0

    def fill_all(self, texts: tuple[Text, ...]) -> list[Filling]:
        choices = islice(product(*(self._fill(value, ()) for value in texts)), _MAX_ALTERNATIVES)
        return [Filling(choice, self._environment, self._running) for choice in choices]

    def _fill(self, value: Text, within: tuple[object, ...]) -> list[Text]:
        parts = ([(p,)] if isinstance(p, str) else self._fill_hole(p, within) for p in value)
        return [text(*choice) for choice in islice(product(*parts), _MAX_ALTERNATIVES)]

    def _fill_hole(self, hole: Hole, within: tuple[object, ...]) -> list[Text]:
        self._steps += 1
        if self._steps > _MAX_STEPS or len(within) > _MAX_DEPTH:
            return [(UNKNOWN,)]
        # `A: ${A}` passes on what a lower layer sets, so a value is never used inside itself.
        for source, values in self._layers(hole):
            if (hole.name, source) not in within:
                inner = (*within, (hole.name, source))
                filled = [found for value in values for found in self._fill(value, inner)]
                if known := [x for x in filled if not x or any(isinstance(p, str) for p in x)]:
                    self.is_particular |= source is not None and source[1]
                    return list(dict.fromkeys(known))
        if hole.default is not None:
            return self._fill(hole.default, within)
        agreed = _agreed_value(self._index, self._site, hole) if self._widely else None
        return [agreed or (hole,)]

    def _layers(self, hole: Hole) -> Iterator[tuple[tuple[Layer, bool] | None, list[Text]]]:
        """The values that each layer gives, highest first, and whether they are particular."""
        if hole.kind is HoleKind.CONSTANT:
            offers = self._index.find(constant_key(hole.name))
            values = {offer.traits.text for offer in offers if isinstance(offer.traits, Value)}
            yield None, list(values) if len(values) == 1 else []
        elif hole.kind is not HoleKind.UNKNOWN:
            if self._running:
                yield (Layer.WORKLOAD, True), _deployed_values(self._index, self._running, hole)
            found = _file_settings(self._index, self._site, Hole(hole.kind, hole.name))
            self.profiles_seen |= {setting.environment for setting in found} - {"", "test"}
            held = [s for s in found if not s.environment or s.environment in self.profiles]
            for rank in sorted({(s.layer, bool(s.environment)) for s in held}, reverse=True):
                # A sample says less than the default in the code.
                if rank[0] is not Layer.SAMPLE or hole.default in (None, (), ("/",)):
                    yield rank, [s.value for s in held if (s.layer, bool(s.environment)) == rank]


def _matching(offers: Iterable[Offer], hole: Hole) -> list[Setting]:
    """Those of the hole's name or, for a key that the code knows only the end of, of one longer."""
    found = [offer.traits for offer in offers if isinstance(offer.traits, Setting)]
    exact = [setting for setting in found if fold(setting.name) == fold(hole.name)]
    is_one_key = len({fold(setting.name) for setting in found}) == 1
    may_be_end = hole.kind is HoleKind.CONFIG and is_one_key and telling_words(hole.name)
    return exact or (found if may_be_end else [])


@remembered
def _file_settings(index: Index, site: Site, hole: Hole) -> list[Setting]:
    own = index.find_in(site.repo.id, keys.setting_key(keys.OWN_SCOPE, hole.name))
    nearest = (
        _matching((o for o in own if o.component == f), hole) for f in folders_around(site.folder)
    )
    found = next(filter(None, nearest), [])
    if applications := names_of(index, site, Basis.DECLARED):
        for application in (*applications, "application"):
            key = keys.setting_key(keys.served_scope(application), hole.name)
            found += _matching(index.find(key), hole)
    return found


def _deployed_values(index: Index, running: Running, hole: Hole) -> list[Text]:
    key = keys.setting_key(scope_of(running.workload), hole.name)
    values = [
        value
        for setting in _matching(index.find_in(running.repo.id, key), hole)
        for value in (
            _mapped_values(
                index, running, setting.taken_from[0], Hole(HoleKind.ENV, setting.taken_from[1])
            )
            if setting.taken_from
            else [setting.value]
        )
    ]
    mapped = [_mapped_values(index, running, name, hole) for name in running.workload.config_maps]
    return values or next(filter(None, reversed(mapped)), [])


def _mapped_values(index: Index, running: Running, config_map: str, hole: Hole) -> list[Text]:
    key = keys.setting_key(keys.config_map_scope(config_map), hole.name)
    return [
        setting.value
        for offer in _config_maps(index, running, config_map)
        if isinstance(home := offer.traits, Setting)
        for setting in _matching(index.find_in(offer.repo.id, key), hole)
        if (setting.stack, setting.environment) == (home.stack, home.environment)
    ]


@remembered
def _config_maps(index: Index, running: Running, name: str) -> list[Offer]:
    """The ConfigMaps of this name that stand closest to a workload."""
    repo, workload = running
    key = keys.config_map_scope(name)
    offers = index.find_in(repo.id, key) or (() if index.missing else index.find(key))
    closeness = {
        offer: (home.environment == workload.environment, home.stack == workload.stack)
        for offer in offers
        if isinstance(home := offer.traits, Setting)
    }
    best = max(closeness.values(), default=None)
    closest = [offer for offer, close in closeness.items() if close == best]
    return closest if len({offer.repo for offer in closest}) == 1 else []


def _agreed_value(index: Index, site: Site, hole: Hole) -> Text | None:
    """The one value that a telling name has elsewhere: in this repository, or else in any."""
    if hole.kind not in (HoleKind.ENV, HoleKind.CONFIG) or not telling_words(hole.name):
        return None
    key = keys.setting_key(keys.ANY_SCOPE, hole.name)
    offers = index.find_in(site.repo.id, key) or (() if index.missing else index.find(key))
    # What a config repository serves is for the application that it names, and no other.
    given = (s for s in _matching(offers, hole) if s.layer is not Layer.SERVED)
    values = [with_defaults(s.value) for s in given if s.value]
    known = [value for value in values if not is_open(value)]
    by_place = {(a.host, a.path): v for v in known if not (a := parse_address(v)).is_local}
    candidates = list(by_place.values()) or list(dict.fromkeys(known))
    return candidates[0] if len(candidates) == 1 else None
