"""Find what stands at the end of links, in one state."""

from collections.abc import Collection, Iterable

from graphcore.code.walk import parent_of
from graphcore.facts.symbols import Exported
from graphcore.identity.services import WILDCARD
from graphcore.identity.symbols import constructor_keys, split_symbol_key, symbol_key
from graphcore.store import Connection
from graphcore.trials import Provided, Reach
from graphcore.vocabulary import Certainty, Via
from repomesh_resolver.core.model import Link
from repomesh_resolver.trial.overloads import inherited_by
from repomesh_resolver.trial.states import State
from repomesh_resolver.trial.stored import Keyed

_MAX_BASES_IN_A_ROW = 10


async def reaches_of(
    connection: Connection, state: State, links: Collection[tuple[Via, Link]]
) -> dict[tuple[Via, Link], Reach]:
    wanted = {(link.repo_id, key) for via, link in links for key in (link.key, *_beside(via, link))}
    found = await state.provides_of(connection, wanted)
    symbols = {(link.repo_id, link.key) for via, link in links if via is Via.SYMBOL}
    companions = await inherited_by(connection, state, symbols)
    companions |= await _constructors(connection, state, symbols)

    def at(via: Via, link: Link, keys: Iterable[str]) -> tuple[Provided, ...]:
        return tuple(
            each
            for key in keys
            for each in found[link.repo_id, key]
            if each.fact.via is via or (link.presumed_by and each.fact.via is Via.DECLARATION)
            # A config repository holds a gateway's routes, and the link is to the gateway.
            if via is not Via.HTTP or link.component in (None, each.fact.component, ".")
        )

    return {
        (via, link): Reach(
            *(link.repo_id, link.component, link.key, _certainty(link), link.environments),
            approximate=link.approximate,
            provides=at(via, link, [link.key]),
            companions=companions.get((link.repo_id, link.key), at(via, link, _beside(via, link))),
        )
        for via, link in links
    }


def _certainty(link: Link) -> Certainty:
    """What is only presumed must not fail a change."""
    is_presumed = link.presumed_by and link.certainty is Certainty.CERTAIN
    return Certainty.PROPOSED if is_presumed else link.certainty


def class_of_constructor(key: str) -> str | None:
    ecosystem, import_path = split_symbol_key(key)
    owner = symbol_key(ecosystem, parent_of(import_path)[0]) if "." in import_path else None
    return owner if owner and key in constructor_keys(owner) else None


def _beside(via: Via, link: Link) -> list[str]:
    return [f"{link.key.rpartition('/')[0]}/{WILDCARD}"] if via is Via.GRPC else []


async def _constructors(
    connection: Connection, state: State, symbols: Collection[Keyed]
) -> dict[Keyed, tuple[Provided, ...]]:
    """Each class's own or, where constructors are inherited, those of its first base."""
    constructors: dict[Keyed, tuple[Provided, ...]] = {}
    pending = {keyed: keyed[1] for keyed in symbols}
    for _ in range(_MAX_BASES_IN_A_ROW):
        wanted = {(s[0], k) for s, key in pending.items() for k in (key, *constructor_keys(key))}
        found = await state.provides_of(connection, wanted)
        bases = {}
        for (repo_id, symbol), key in pending.items():
            own = tuple(each for k in constructor_keys(key) for each in found[repo_id, k])
            if own:
                constructors[repo_id, symbol] = own
            elif base := next(filter(None, map(first_base, found[repo_id, key])), None):
                bases[repo_id, symbol] = base
        pending = bases
    return constructors


def first_base(each: Provided) -> str | None:
    """The key of the class that this one takes its constructor from, if it has none of its own."""
    fact, ecosystem = each.fact, split_symbol_key(each.fact.key)[0]
    is_class = fact.detail and "class" in (fact.detail.signature or "").split()[:4]
    if is_class and isinstance(fact.traits, Exported) and ecosystem not in ("maven", "nuget"):
        return next((symbol_key(ecosystem, path) for path in fact.traits.inherits), None)
    return None
