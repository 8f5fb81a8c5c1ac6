"""A call is linked to a type's method, and may mean an overload that the type inherits."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from graphcore.code.overloads import Method, beyond, inherited_overloads
from graphcore.code.walk import parent_of
from graphcore.facts.symbols import Exported
from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import split_symbol_key, symbol_key
from graphcore.store import Connection
from graphcore.trials import Provided
from repomesh_resolver.trial import stored
from repomesh_resolver.trial.states import State
from repomesh_resolver.trial.stored import Keyed

_WITH_OVERLOADS = tuple(symbol_key(each, "") for each in (Ecosystem.MAVEN, Ecosystem.NUGET))


async def inherited_by(
    connection: Connection, state: State, symbols: Collection[Keyed]
) -> dict[Keyed, tuple[Provided, ...]]:
    """For each method that has any, the overloads that its type inherits in its repository."""
    members = _members(symbols)
    types: dict[Keyed, list[Provided]] = {}
    bases: dict[Keyed, list[Keyed]] = {}
    pending = {owner for owner, _ in members.values()}
    while pending:
        types |= await state.provides_of(connection, pending)
        bases |= {keyed: [b for each in types[keyed] for b in _bases(each)] for keyed in pending}
        pending = {base for keyed in pending for base in bases[keyed]} - types.keys()
    lines = {keyed: [owner, *beyond(owner, bases)] for keyed, (owner, _) in members.items()}
    wanted = {_member(base, members[keyed][1]) for keyed, line in lines.items() for base in line}
    methods = await state.provides_of(connection, wanted)

    def level(base: Keyed, name: str) -> tuple[str, list[Method[Provided]]]:
        header = " ".join(map(_signature, types[base]))
        return header, list(_methods(methods[_member(base, name)]))

    found = {}
    for keyed, (_, name) in members.items():
        is_csharp = split_symbol_key(keyed[1])[0] == Ecosystem.NUGET
        levels = (level(base, name) for base in lines[keyed])
        if others := tuple(inherited_overloads(levels, is_csharp)):
            found[keyed] = others
    return found


async def fronts_of(connection: Connection, symbols: Collection[Keyed]) -> set[Keyed]:
    """The keys of these members' namesakes in all subtypes."""
    members = _members(symbols)
    heirs = defaultdict(list)
    repos = {repo_id for repo_id, _ in members}
    for each in await stored.heirs_in(connection, repos) if repos else ():
        for base in _bases(each):
            heirs[base].append((each.repo_id, each.fact.key))
    return {
        _member(heir, name) for owner, name in members.values() for heir in beyond(owner, heirs)
    }


def _members(symbols: Collection[Keyed]) -> dict[Keyed, tuple[Keyed, str]]:
    """The owner and the name of those whose language has overloads."""
    found = {}
    for repo_id, key in symbols:
        if key.startswith(_WITH_OVERLOADS):
            ecosystem, import_path = split_symbol_key(key)
            owner, name = parent_of(import_path)
            found[repo_id, key] = (repo_id, symbol_key(ecosystem, owner)), name
    return found


def _member(owner: Keyed, name: str) -> Keyed:
    return owner[0], f"{owner[1]}.{name}"


def _bases(each: Provided) -> list[Keyed]:
    """What a function inherits from is its result, and no base."""
    fact = each.fact
    if not isinstance(fact.traits, Exported) or (fact.symbol or "").endswith(")"):
        return []
    ecosystem = split_symbol_key(fact.key)[0]
    return [(each.repo_id, symbol_key(ecosystem, path)) for path in fact.traits.inherits]


def _methods(provides: Iterable[Provided]) -> Iterator[Method[Provided]]:
    for each in provides:
        if (name := each.fact.symbol or "").endswith(")"):
            yield Method(each, name, _signature(each))


def _signature(each: Provided) -> str:
    return (each.fact.detail and each.fact.detail.signature) or ""
