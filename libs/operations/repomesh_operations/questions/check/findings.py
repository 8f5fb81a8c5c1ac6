"""Judge each use by every comparison, and gather the effects into findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from graphcore.trials import Shift
from graphcore.vocabulary import Certainty, Role, Scope, Via
from repomesh_operations.graph.owners import Ownership
from repomesh_operations.questions.check.comparisons.effects import (
    Changed,
    Compare,
    Effect,
    is_certain,
)
from repomesh_operations.questions.check.comparisons.inputs import changed_inputs
from repomesh_operations.questions.check.comparisons.interfaces import new_abstract_methods
from repomesh_operations.questions.check.comparisons.payloads import changed_payloads
from repomesh_operations.questions.check.comparisons.signatures import changed_signatures
from repomesh_operations.questions.check.comparisons.stranded import (
    behind_wildcards,
    stranded,
    undescribed,
)
from repomesh_operations.questions.check.model import Consumer, Finding, Severity, Waiver
from repomesh_operations.questions.check.versions import holding_of

# One for each kind of change. Each is a pure function of one use and of what has changed.
COMPARISONS: tuple[Compare, ...] = (
    stranded,
    behind_wildcards,
    undescribed,
    changed_signatures,
    new_abstract_methods,
    changed_inputs,
    changed_payloads,
)
MAX_CONSUMERS = 500


@dataclass(frozen=True)
class Registry:
    names: Mapping[UUID, str]
    owners: Mapping[str, Ownership]
    # For each vetoed pair, whether the reason is that the match is wrong.
    dismissals: Mapping[tuple[UUID, UUID], bool]


def effects_of(shifts: Iterable[Shift], changed: Changed) -> Iterator[tuple[Shift, Effect]]:
    for shift in filter(_is_consumer, shifts):
        for compare in COMPARISONS:
            yield from ((shift, effect) for effect in compare(shift, changed))


def findings_of(found: Iterable[tuple[Shift, Effect]], registry: Registry) -> list[Finding]:
    effects = [
        (shift, effect)
        for shift, effect in found
        if _crosses(shift, effect) and not registry.dismissals.get(_pair(shift, effect))
    ]
    # Whoever loses a package loses its symbols, and is told once.
    packageless = {
        _pair(shift, effect) for shift, effect in effects if shift.use.via == Via.PACKAGE
    }
    groups: dict[tuple[object, ...], Finding] = {}
    consumers: dict[tuple[object, ...], dict[tuple[str, str, int], Consumer]] = defaultdict(dict)
    for shift, effect in effects:
        if shift.use.via is Via.SYMBOL and _pair(shift, effect) in packageless:
            continue
        finding, consumer = _finding(shift, effect, registry)
        group: tuple[object, ...] = (finding.severity, finding.change, finding.repo)
        groups.setdefault(group, finding)
        consumers[group].setdefault((consumer.repo, consumer.path, consumer.line), consumer)
    findings = []
    for group, finding in groups.items():
        listed = [consumer for _, consumer in sorted(consumers[group].items())]
        if finding.severity is Severity.UNKNOWN:
            # That a change may also break a repository which it does break is no news.
            broken = {place[0] for place in consumers.get((Severity.BREAKING, *group[1:]), ())}
            listed = [consumer for consumer in listed if consumer.repo not in broken]
        findings += [with_consumers(finding, listed)] if listed else []
    return findings


def with_consumers(finding: Finding, consumers: Sequence[Consumer], **fields: object) -> Finding:
    counted = {"consumers": list(consumers), "consumer_count": len(consumers)}
    return finding.model_copy(update=counted | fields)


def waived(finding: Finding, waivers: Sequence[Waiver]) -> Iterator[Finding]:
    """The finding, or its part that a waiver accepts and the rest."""
    named = [waiver for waiver in waivers if waiver.subject == finding.subject]
    rest = finding.consumers
    for waiver in (waiver for waiver in named if waiver.is_in_force):
        accepted = [c for c in rest if not waiver.consumers or c.repo in waiver.consumers]
        rest = [consumer for consumer in rest if consumer not in accepted]
        if accepted:
            yield with_consumers(finding, accepted, severity=Severity.WAIVED, waiver=waiver)
    if rest or not finding.consumers:
        expired = next((waiver for waiver in named if not waiver.is_in_force), None)
        yield with_consumers(finding, rest, waiver=expired)


def shortened(finding: Finding) -> Finding:
    """Cut a long list of consumers so that each repository's first places stay."""
    if len(finding.consumers) <= MAX_CONSUMERS:
        return finding
    by_repo = defaultdict(list)
    for consumer in finding.consumers:
        by_repo[consumer.repo].append(consumer)
    each = max(1, MAX_CONSUMERS // len(by_repo))
    kept = [consumer for consumers in by_repo.values() for consumer in consumers[:each]]
    return finding.model_copy(update={"consumers": kept})


def _is_consumer(shift: Shift) -> bool:
    """Examples and copies depend on nothing, and a test's requests may well go to a mock."""
    use = shift.use
    if use.scope in (Scope.INDIRECT, Scope.MANAGED) or use.role not in (Role.PRODUCTION, Role.TEST):
        return False
    is_inert = all(reach.certainty is Certainty.INERT for reach in shift.before)
    return use.via is Via.SYMBOL or not (shift.before and is_inert)


def _crosses(shift: Shift, effect: Effect) -> bool:
    reach = effect.reach
    return (reach.repo_id, reach.component) != (shift.repo_id, shift.use.component)


def _pair(shift: Shift, effect: Effect) -> tuple[UUID, UUID]:
    return shift.repo_id, effect.reach.repo_id


def _finding(shift: Shift, effect: Effect, registry: Registry) -> tuple[Finding, Consumer]:
    holding, note = holding_of(shift), effect.note
    if not is_certain(effect.reach):
        note = note or "it is not certain that this is its provider"
    if holding.is_apart:
        severity = Severity.UPGRADE_NEEDED
    else:
        is_sure = effect.is_sure and is_certain(effect.reach)
        severity = Severity.BREAKING if is_sure else Severity.UNKNOWN
    place, repo = effect.place, registry.names[shift.repo_id]
    finding = Finding(
        severity=severity,
        change=effect.change,
        kind=effect.kind,
        via=shift.use.via,
        subject=effect.subject,
        repo=registry.names[(place or effect.reach).repo_id],
        path=place and place.path,
        line=place and place.fact.line,
    )
    return finding, Consumer(
        repo=repo,
        component=shift.use.component,
        path=effect.path or shift.path,
        line=effect.line or shift.use.line,
        symbol=shift.use.symbol,
        owners=registry.owners[repo].of(effect.path or shift.path),
        version=holding.version,
        constraint=holding.constraint,
        environments=list(effect.reach.environments),
        note=note,
        dismissed=_pair(shift, effect) in registry.dismissals,
    )
