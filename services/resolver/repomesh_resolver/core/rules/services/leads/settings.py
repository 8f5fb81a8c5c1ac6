"""The settings that a name in the code may stand for, however either is spelled."""

import re
from functools import lru_cache

from graphcore.facts import folders_around
from graphcore.facts.deployment import Basis, Setting
from graphcore.facts.deployment_facts import scope_of
from graphcore.facts.text import Hole, HoleKind, Text, text
from graphcore.identity import deployment as keys
from graphcore.identity.deployment import telling_words
from graphcore.identity.services import fold
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.rules.services.sites import Site, names_of, workloads_of

_HOLDER = re.compile("get|cfg|conf|configuration|environment|process|os|opts|constants?|[a-z]")
_HOST = re.compile(r"(?i)host(name)?\Z")
_ANY_ADDRESS = re.compile("(base|service|server|api)(ur[il]|host|addr|address|endpoint)")


def spellings(index: Index, caller: Site, name: str) -> list[tuple[Text, str]]:
    """The component's own settings that are about the same thing as a name, with their names."""
    if not (own := _own_settings(index, caller)):
        return []
    last = name.rpartition(".")[2].removeprefix("get")
    is_particular = len(keys.words_of(last)) > 1 and not _ANY_ADDRESS.fullmatch(fold(last))
    ending, subjects = fold(last if is_particular else name), _subjects(name)
    found = [setting for setting in own if fold(setting).endswith(ending)]
    about = [setting for setting in own if subjects & _subjects(setting)]
    # Of `ORDERS_URL` and `ORDERS_HOST`, a field called `ordersServiceUrl` is the first.
    alike = [x for x in about if keys.words_of(x)[-1:] == keys.words_of(name)[-1:]]
    return [
        (url, setting)
        for setting in found or alike or about
        for url in own[setting] or [with_port(Hole(HoleKind.CONFIG, setting))]
    ]


def with_port(hole: Hole) -> Text:
    """A host and a port that are set apart are one address."""
    if _HOST.search(hole.name):
        return text(hole, ":", Hole(hole.kind, _HOST.sub("port", hole.name), ()))
    return (hole,)


@lru_cache(maxsize=8192)
def _subjects(name: str) -> set[str]:
    words = [word for word in telling_words(name) if not _HOLDER.fullmatch(word)]
    return {keys.stem("-".join(words[start:])) for start in range(len(words))} - {""}


@remembered
def _own_settings(index: Index, site: Site) -> dict[str, list[Text]]:
    """Their names, with the values of those that only the text of some file shows."""
    around = set(folders_around(site.folder))
    offers = [
        offer
        for offer in index.find_in(site.repo.id, keys.addresses_bucket(keys.OWN_SCOPE))
        if offer.component in around
    ]
    for application in names_of(index, site, Basis.DECLARED):
        offers += index.find(keys.addresses_bucket(keys.served_scope(application)))
    for repo, workload in workloads_of(index, site):
        for scope in (scope_of(workload), *map(keys.config_map_scope, workload.config_maps)):
            offers += index.find_in(repo.id, keys.addresses_bucket(scope))
    found: dict[str, list[Text]] = {
        o.traits.name: [] for o in offers if isinstance(o.traits, Setting)
    }
    known = set(map(fold, found))
    for offer in index.find_in(site.repo.id, keys.addresses_bucket(keys.SIGHTED_SCOPE)):
        seen = offer.traits
        if isinstance(seen, Setting) and offer.component in around and fold(seen.name) not in known:
            found.setdefault(seen.name, []).append(seen.value)
    return found
