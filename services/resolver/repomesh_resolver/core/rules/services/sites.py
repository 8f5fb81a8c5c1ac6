"""Which code goes by a name, and which workloads run it."""

from collections.abc import Iterable
from typing import NamedTuple

from graphcore.facts import ROOT, folders_around
from graphcore.facts.deployment import Basis, Named, Workload
from graphcore.facts.text import shown, with_defaults
from graphcore.identity import deployment as keys
from graphcore.identity.infra import image_bucket, image_key
from graphcore.identity.services import OWN_NAMES, service_key
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Offer, RepoRef


class Site(NamedTuple):
    """A folder of a repository, with all the components below it."""

    repo: RepoRef
    folder: str

    def holds(self, other: "Site") -> bool:
        return self.repo == other.repo and self.folder in folders_around(other.folder)


class Running(NamedTuple):
    """A workload, and the repository that declares it."""

    repo: RepoRef
    workload: Workload


def site_of(offer: Offer) -> Site:
    return Site(offer.repo, offer.component)


def running_in(offers: Iterable[Offer]) -> list[Running]:
    return [Running(o.repo, o.traits) for o in offers if isinstance(o.traits, Workload)]


def outermost(sites: Iterable[Site]) -> list[Site]:
    distinct = dict.fromkeys(sites)
    return [
        site
        for site in distinct
        if sum(Site(site.repo, folder) in distinct for folder in folders_around(site.folder)) == 1
    ]


def sites_under(index: Index, key: str, near: RepoRef) -> list[Site]:
    """The best-founded holders of a name, from the near repository if it has any."""
    offers = index.find_in(near.id, key) or (() if index.missing else index.find(key))
    named = [(o.traits.basis if isinstance(o.traits, Named) else Basis.PLACE, o) for o in offers]
    best = min((basis for basis, _ in named), default=None)
    # A declared name is often the same code as a repository's name, and then adds nothing.
    sure = [site_of(offer) for basis, offer in named if basis is best]
    # Of several that declare it, one has mostly copied the configuration of its namesake.
    sure = [site_of(o) for basis, o in named if basis is not best and site_of(o) in sure] or sure
    wider = [site_of(offer) for _, offer in named if any(map(site_of(offer).holds, sure))]
    return outermost(wider)


def chosen_sites(index: Index, host: str) -> list[Site]:
    offers = index.find(keys.chosen_host_key(host))
    return outermost(site_of(offer) for offer in offers)


@remembered
def names_of(index: Index, site: Site, basis: Basis = Basis.PART) -> tuple[str, ...]:
    """The names, of this basis or a better one, of a component and of the folders around it."""
    by_folder = _names_by_folder(index, site.repo)
    return tuple(
        dict.fromkeys(
            shown(with_defaults(named.name))
            for folder in folders_around(site.folder)
            for named in by_folder.get(folder, ())
            if named.basis <= basis
        )
    )


def is_called_a_gateway(index: Index, site: Site) -> bool:
    """A gateway that is written by hand may have no rule that shows it to be one."""
    names = (keys.words_of(name) for name in names_of(index, site))
    return any("gateway" in words and "payment" not in words for words in names)


def gateways(index: Index, near: Site) -> list[Site]:
    buckets = (keys.stem_bucket("gateway"), keys.suffix_bucket("gateway"))
    named = dict.fromkeys(site for key in buckets for site in sites_under(index, key, near.repo))
    return [site for site in named if is_called_a_gateway(index, site)]


@remembered
def _names_by_folder(index: Index, repo: RepoRef) -> dict[str, list[Named]]:
    names: dict[str, list[Named]] = {}
    for offer in index.find_in(repo.id, OWN_NAMES):
        if isinstance(offer.traits, Named):
            names.setdefault(offer.component, []).append(offer.traits)
    return names


@remembered
def code_run_by(index: Index, running: Running) -> list[Site]:
    """Empty for an image from outside, and several when its names do not settle it."""
    repo, workload = running
    if workload.folder:
        return [Site(repo, workload.folder)]
    names = tuple(name for name in workload.runs if not _is_a_shared_ending(index, running, name))
    # One word before a name makes another service (`mock-payment`); more are a project's prefix.
    ends = [end for name in names for end in keys.suffixes(name)[1:]]
    images = [image_bucket(image_key(name)) for name in names[:1]]
    # A deployment repository may build the images of code that is elsewhere.
    is_built_here = any(sites_under(index, key, repo) == [Site(repo, ROOT)] for key in images)
    for lookups in (
        [service_key(name) for name in names],
        [] if is_built_here else images,
        [keys.stem_bucket(name) for name in names],
        [keys.stem_bucket(name) for name in ends] + [keys.suffix_bucket(name) for name in names],
        images,
    ):
        if found := [sites for key in lookups if (sites := sites_under(index, key, repo))]:
            # A later name may pick one of several, or one service of a monorepo.
            inner = (s for s in found[1:] if len(s) == 1 and any(x.holds(s[0]) for x in found[0]))
            # A name that was copied with its manifest means the repository so named.
            namesakes = [s for s in found[0] if s.folder == ROOT and s.repo.name in names]
            return next((sites for sites in inner if sites != found[0]), namesakes or found[0])
        if index.missing:
            break
    return []


def _is_a_shared_ending(index: Index, running: Running, name: str) -> bool:
    """The container `web` of `maps-web` does not run the package `web` in `shop-web`."""
    repo, workload = running
    if name not in keys.suffixes(workload.runs[0]):
        return False
    ending = sites_under(index, keys.suffix_bucket(name), repo)
    return len(ending) > 1 and any(s in ending for s in sites_under(index, service_key(name), repo))


@remembered
def _packages_of_programs(index: Index, repo: RepoRef) -> dict[Site, Site]:
    offers = index.find_in(repo.id, keys.PROGRAMS)
    return {site_of(offer): Site(repo, keys.package_in(offer.key)) for offer in offers}


def programs_in(index: Index, site: Site) -> list[Site]:
    packages = _packages_of_programs(index, site.repo)
    return [program for program, package in packages.items() if package == site]


def runs(index: Index, site: Site, other: Site) -> bool:
    """A program also runs the code that it shares with the others of its package."""
    return site.holds(other) or (
        other.holds(site) and _packages_of_programs(index, site.repo).get(site) == other
    )


@remembered
def workloads_of(index: Index, site: Site) -> list[Running]:
    """The workloads that run a component, or else the programs that share it."""
    if (own := _workloads_around(index, site)) or index.missing:
        return own
    programs = programs_in(index, site)
    return list(dict.fromkeys(r for each in programs for r in _workloads_around(index, each)))


def _workloads_around(index: Index, site: Site) -> list[Running]:
    """Those of its nearest folder that any runs."""
    built = [keys.built_bucket(folder) for folder in folders_around(site.folder)]
    offers = [offer for key in built for offer in index.find_in(site.repo.id, key)]
    for name in names_of(index, site):
        for end in (name, *filter(keys.stem, keys.suffixes(name))):
            offers += index.find(keys.runs_bucket(end))
    folders = {
        running: code[0].folder
        for running in running_in(offers)
        if len(code := code_run_by(index, running)) == 1 and code[0].holds(site)
    }
    nearest = next((f for f in folders_around(site.folder) if f in folders.values()), None)
    # A workload built from the root of a monorepo is not that of a service with its own.
    return [running for running, folder in folders.items() if folder == nearest or folder != ROOT]
