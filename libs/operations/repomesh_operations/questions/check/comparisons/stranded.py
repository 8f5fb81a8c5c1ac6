"""Uses that reach something at the base, and no longer do at the head."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from graphcore.addresses import fit, methods_agree, overlaps, parse_route_key
from graphcore.code.walk import parent_of
from graphcore.facts.deployment import Workload
from graphcore.facts.services import Channel
from graphcore.facts.symbols import Exported
from graphcore.identity.services import WILDCARD
from graphcore.identity.symbols import split_symbol_key, symbol_key
from graphcore.trials import Provided, Reach, Shift
from graphcore.vocabulary import HostBasis, Via
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect, is_certain
from repomesh_operations.questions.check.comparisons.wording import cause_of, noun_of, subject_of
from repomesh_operations.questions.check.model import ChangeKind

# A table outlives the models that map it, and a team the handle that names it.
_NEVER_STRANDED = (Via.DATA, Via.CODEOWNERS)
_EXACTLY = 3


def stranded(shift: Shift, changed: Changed) -> Iterator[Effect]:
    if shift.use.via is Via.SYMBOL:
        yield from _lost_symbol(shift, changed)
    elif shift.use.via not in _NEVER_STRANDED:
        yield from (
            list(_lost_links(shift, changed))
            or _lost_somewhere(shift, changed)
            or _lost_host(shift, changed)
        )


def _lost_links(shift: Shift, changed: Changed) -> Iterator[Effect]:
    lost = [reach for reach in shift.before if not _is_served(reach, shift, changed)]
    # What lies behind a gateway's rule that is gone has not changed itself.
    removed = [reach for reach in lost if _gone(reach, changed)]
    return (_lost_link(reach, shift, changed) for reach in removed or lost[:1])


def _lost_somewhere(shift: Shift, changed: Changed) -> list[Effect]:
    """A link that holds in one environment can be lost in another."""

    def within(name: str, reaches: Iterable[Reach]) -> tuple[Reach, ...]:
        return tuple(x for x in reaches if not x.environments or name in x.environments)

    effects: dict[str, tuple[Effect, list[str]]] = {}
    for name in filter(None, shift.hosts_after):
        there = replace(shift, before=within(name, shift.before), after=within(name, shift.after))
        for effect in _lost_links(there, changed):
            effects.setdefault(effect.change, (effect, []))[1].append(name)
    return [
        effect._replace(reach=replace(effect.reach, environments=tuple(names)))
        for effect, names in effects.values()
    ]


def _lost_host(shift: Shift, changed: Changed) -> list[Effect]:
    """The graph still finds a server by its like name or its routes, which no network does."""
    was, now = shift.hosts_before, shift.hosts_after
    known = [name for name in was if was[name] > HostBasis.NONE]
    weakened = [name for name in known if name in now and now[name] < was[name]]
    is_unset = known and all(basis <= HostBasis.NONE for basis in now.values())
    targets = {reach.repo_id for reach in shift.before}
    if not (weakened or is_unset) or targets.isdisjoint(x.repo_id for x in shift.after):
        return []
    reach = replace(shift.before[0], environments=tuple(filter(None, weakened)))
    doubt = _goes_outside(shift)
    note = doubt or "nothing declares its host any more"
    # A deployment that is only taken out of a repository may live on where no scan sees it.
    came = (each.fact.traits for each in changed.comparison.came)
    is_moved = any(isinstance(each.fact.traits, Workload) for each in shift.causes) and not (
        any(weakened) or any(isinstance(traits, Workload) for traits in came)
    )
    return [_lost_link(reach, shift, changed)._replace(is_sure=not (doubt or is_moved), note=note)]


def behind_wildcards(shift: Shift, changed: Changed) -> Iterator[Effect]:
    """A forward or a call whose path is open may be what a removed route was there for."""
    for reach in shift.before:
        asked = parse_route_key(reach.key)
        if not asked or asked[1][-1:] != (WILDCARD,) or reach.provides:
            continue
        for each in changed.removed.values():
            route = each.repo_id == reach.repo_id and parse_route_key(each.fact.key)
            if (
                route
                and reach.component in (None, ".", each.fact.component)
                and methods_agree(asked[0], route[0])
                and overlaps(asked[1], route[1])
                and not _is_succeeded(each, changed)
            ):
                note = f"it passes on {subject_of(reach.key)}"
                yield _removal(each, reach)._replace(is_sure=False, note=note)


def undescribed(shift: Shift, changed: Changed) -> Iterator[Effect]:
    """Code is generated from a server's own schema, or a shared one. A client's copy binds none."""
    for reach in shift.after or (None,):
        for each in changed.undescribed.get(reach.key if reach else shift.use.key, ()):
            is_servers_own = reach and reach.repo_id == each.repo_id and shift.use.via != Via.HTTP
            if each.repo_id in changed.schema_only or is_servers_own:
                effect = _removal(each, Reach(each.repo_id, each.fact.component, each.fact.key))
                yield effect._replace(is_sure=reach is None or is_certain(reach))


def _removal(gone: Provided, reach: Reach) -> Effect:
    subject = subject_of(gone.describes or gone.fact.key)
    return Effect(ChangeKind.REMOVED, subject, f"{noun_of(gone)} {subject} is removed", reach, gone)


def _lost_symbol(shift: Shift, changed: Changed) -> Iterator[Effect]:
    had = [reach for reach in shift.before if not reach.approximate]
    # A name that is passed on from a third repository needs both of its links.
    kept = {reach.repo_id for reach in shift.after if not reach.approximate}
    lost = [reach for reach in had if reach.repo_id not in kept]
    candidates = [
        each
        for each in (*(p for reach in lost for p in reach.provides), *shift.causes)
        if (each.repo_id, each.fact.key) in changed.removed and each.fact.via is Via.SYMBOL
    ]
    if shift.is_inside:
        candidates = list(shift.causes)
    if not lost or (kept and not candidates) or kept - {reach.repo_id for reach in had}:
        return
    if candidates:
        gone = _outermost(candidates[0], changed)
        yield _removal(gone, next((r for r in lost if r.repo_id == gone.repo_id), lost[0]))
    else:
        # The name is still there. The type of something on the way to it is different or unknown.
        subject = subject_of(lost[0].key)
        change = f"{subject} can no longer be traced from {subject_of(shift.use.key)}"
        cause = next(iter(shift.causes), None)
        yield Effect(ChangeKind.STRANDED, subject, change, lost[0], cause, is_sure=False)


def _outermost(gone: Provided, changed: Changed) -> Provided:
    """A class that is removed stands for its members, and a module for all that is in it."""
    ecosystem, import_path = split_symbol_key(gone.fact.key)
    while import_path := parent_of(import_path)[0]:
        gone = changed.removed.get((gone.repo_id, symbol_key(ecosystem, import_path)), gone)
    return gone


def _is_served(reach: Reach, shift: Shift, changed: Changed) -> bool:
    """Whether a link is at the head as it was at the base, or something has taken its place."""
    for other in shift.after:
        if _grade(other) < _grade(reach) or (is_certain(reach) and not is_certain(other)):
            continue
        if (other.repo_id, other.component, other.key) == _target(reach):
            return True
    earlier = {_target(each) for each in shift.before}
    return any(
        _replaces(other, reach, changed)
        for other in shift.after
        if _target(other) not in earlier and is_certain(other) >= is_certain(reach)
    ) or _is_bypassed(reach, shift)


def _replaces(other: Reach, reach: Reach, changed: Changed) -> bool:
    if _grade(other) < _grade(reach):
        return False
    if not reach.provides or not _gone(reach, changed):
        return True
    # A request that falls through to a route that was there before meets the wrong handler.
    is_new = (other.repo_id, other.key) in changed.came_keys
    is_covered = other.repo_id == reach.repo_id and _covers(other.key, reach.key, is_new=is_new)
    return (is_new and not other.approximate) or is_covered


def _is_bypassed(reach: Reach, shift: Shift) -> bool:
    """A gateway's rule is no loss while the call still comes to the route behind it."""
    return _forwards(reach) and any(x.provides and not _forwards(x) for x in shift.after)


def _forwards(reach: Reach) -> bool:
    return any(getattr(each.fact.traits, "forwards_to", None) for each in reach.provides)


def _is_succeeded(gone: Provided, changed: Changed) -> bool:
    came = (key for repo_id, key in changed.came_keys if repo_id == gone.repo_id)
    return any(_covers(key, gone.fact.key, is_new=True) for key in came)


def _covers(key: str, earlier_key: str, *, is_new: bool) -> bool:
    """Whether one route takes all of another's requests, and may be taken for its successor."""
    route, earlier = parse_route_key(key), parse_route_key(earlier_key)
    if not route or not earlier or route[0] not in ("ANY", earlier[0]):
        return False
    return route[1] == earlier[1] or (is_new and fit(earlier[1], route[1]) is not None)


def _target(reach: Reach) -> tuple[object, ...]:
    return reach.repo_id, reach.component, reach.key


def _grade(reach: Reach) -> int:
    """How well a link's end is known to serve it."""
    served = any(not each.describes for each in reach.provides)
    if served:
        return _EXACTLY - reach.approximate
    return int(bool(reach.provides or reach.companions))


def _gone(reach: Reach, changed: Changed) -> Provided | None:
    keys = ((each.repo_id, each.fact.key) for each in reach.provides or reach.companions)
    return next((changed.removed[keyed] for keyed in keys if keyed in changed.removed), None)


def _lost_link(reach: Reach, shift: Shift, changed: Changed) -> Effect:
    doubt = _doubt(reach, shift)
    if gone := _gone(reach, changed):
        return _removal(gone, reach)._replace(is_sure=not doubt, note=doubt)
    # It is still there, and a name, a setting or a prefix on the way to it has changed.
    subject = subject_of(reach.key)
    cause = min(shift.causes, key=lambda each: _remoteness(each, reach), default=None)
    if cause is None:
        change = f"{subject} is no longer reached"
    else:
        subject = cause_of(cause)
        change = f"{subject} is changed or removed, which strands a link"
    note = doubt or f"it no longer reaches {subject_of(reach.key)}"
    return Effect(ChangeKind.STRANDED, subject, change, reach, cause, not doubt, note)


def _doubt(reach: Reach, shift: Shift) -> str | None:
    """Why a use that has lost a link may be unharmed."""
    traits = shift.use.traits
    served = [
        x for x in shift.after if _grade(x) == _EXACTLY and is_certain(x) and not _forwards(x)
    ]
    kept = set(map(_target, served)) & set(map(_target, shift.before))
    if isinstance(traits, Channel) and any(x.provides for x in shift.after):
        return "others still send it" if not traits.request else "others still handle it"
    if shift.use.via is Via.HTTP and any(target[:2] == _target(reach)[:2] for target in kept):
        return "its method or path is not known well enough to tell"
    if any(x.repo_id != reach.repo_id and _target(x) not in kept for x in served):
        return "another repository provides the same"
    if reach.approximate and any(x.approximate for x in shift.after):
        return "its prefix is not known"
    return _goes_outside(shift)


def _goes_outside(shift: Shift) -> str | None:
    outside = [
        {*hosts.values()} & {HostBasis.OUTSIDE} for hosts in (shift.hosts_before, shift.hosts_after)
    ]
    return "it now goes to an outside host" if outside[1] - outside[0] else None


def _remoteness(cause: Provided, reach: Reach) -> tuple[bool, ...]:
    is_symbol = isinstance(cause.fact.traits, Exported)
    return is_symbol, cause.fact.via is not Via.DECLARATION, cause.repo_id != reach.repo_id
