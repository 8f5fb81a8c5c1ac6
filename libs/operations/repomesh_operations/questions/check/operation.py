"""The `check` operation."""

from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from graphcore.events import CheckRequested
from graphcore.store import Connection, snapshot
from graphcore.store.jobs import JobFailedError
from graphcore.store.queries import load_queries
from graphcore.trials import Comparison, Shift, Trial
from graphcore.vocabulary import Via
from repomesh_operations.code.gaps import unfollowed_downstream
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.contracts.ends import VIAS, load_schemas, stated_shapes
from repomesh_operations.contracts.schemas import Schemas
from repomesh_operations.contracts.types import SharedTypes, Types
from repomesh_operations.core.errors import RefusalError, invalid
from repomesh_operations.core.jobs import ask_service
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.edges import ShownEdge
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in
from repomesh_operations.graph.owners import ownership
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect
from repomesh_operations.questions.check.comparisons.implementers import go_implementers
from repomesh_operations.questions.check.comparisons.payloads import ends_of
from repomesh_operations.questions.check.comparisons.schemas import schema_effects, touches_schemas
from repomesh_operations.questions.check.findings import (
    Registry,
    effects_of,
    findings_of,
    shortened,
    waived,
)
from repomesh_operations.questions.check.model import Checked, CheckRequest, Finding
from repomesh_operations.questions.rules.model import Rules

MAX_BODY = 128 * 2**20
PATIENCE_SECONDS = 240
GRAPH_MOVED = "GRAPH_MOVED"

_SQL = load_queries(__file__)


@operation("POST", "/check", max_body=MAX_BODY)
async def check(caller: Caller, request: CheckRequest, runtime: Runtime) -> Checked:
    """What changes to one or more repositories would break. It takes facts, and saves nothing."""
    trials = [each.trial for each in request.repos]
    names = {row[0]: row[1] for row in await runtime.pool.fetch(_SQL["repos"], caller.org_id)}
    _refuse_strangers(trials, names)
    comparison = await _compare(caller, trials, runtime)
    shifts = [*comparison.shifts, *(shift for trial in trials for shift in trial.inside)]
    async with snapshot(runtime.pool) as connection:
        code = CodeStore(runtime, connection, caller.org_id)
        effects = await _effects(code, trials, comparison, shifts)
        registry = await _registry(connection, caller.org_id, comparison, [s for s, _ in effects])
        findings = findings_of(effects, registry)
        rules = [each.rules for each in request.repos if each.rules]
        findings += await _structural(connection, caller.org_id, comparison, rules, registry)
        gaps = await _gaps(code, trials, comparison, findings)
    findings = sorted(
        _after_waivers(findings, request, names),
        key=lambda found: (found.severity.rank, found.repo, found.subject, found.change),
    )
    shown = list(map(shortened, findings))
    if any(len(finding.consumers) < finding.consumer_count for finding in shown):
        message = "a long list of consumers is cut to each repository's first places"
        gaps.append(Gap(kind=GapKind.LIMIT, message=message))
    return Checked(findings=shown, gaps=gaps)


def _refuse_strangers(trials: Sequence[Trial], names: Mapping[UUID, str]) -> None:
    if len({trial.repo_id for trial in trials}) < len(trials):
        raise invalid("repos: a repository is given twice")
    for trial in trials:
        if trial.repo_id not in names:
            raise RefusalError(404, "REPO_NOT_FOUND", f"{trial.repo_id} is no active repository.")
        for shift in trial.inside:
            reaches = (*shift.before, *shift.after)
            provided = (each for x in reaches for each in (*x.provides, *x.companions))
            named = {each.repo_id for each in (*provided, *shift.causes)}
            if {shift.repo_id, *named, *(x.repo_id for x in reaches)} != {trial.repo_id}:
                raise invalid("inside: it names another repository")
            if shift.use.via is not Via.SYMBOL or shift.requirement:
                raise invalid("inside: it takes only uses of symbols")


async def _compare(caller: Caller, trials: Sequence[Trial], runtime: Runtime) -> Comparison:
    job = CheckRequested(org_id=caller.org_id, repo_id=trials[0].repo_id)
    try:
        found: list[Comparison] = await ask_service(
            runtime, job, trials, list[Comparison], PATIENCE_SECONDS
        )
    except JobFailedError as error:
        message = f"These facts cannot be resolved ({error}). Use the server's version of repomesh."
        raise RefusalError(422, "UNUSABLE_FACTS", message) from None
    if not found:
        message = "The repository was scanned again during the check. Run the check again."
        raise RefusalError(409, GRAPH_MOVED, message)
    return found[0]


async def _effects(
    code: CodeStore, trials: Sequence[Trial], comparison: Comparison, shifts: Sequence[Shift]
) -> list[tuple[Shift, Effect]]:
    connection, stated = code.connection, stated_shapes(ends_of(shifts))
    is_about_schemas = touches_schemas(trials, comparison.gone)
    is_needed = is_about_schemas or any(shift.use.via in VIAS for shift in shifts)
    types = Types(
        SharedTypes(), await load_schemas(connection, code.org_id) if is_needed else Schemas(())
    )
    await types.shared.load(code, stated)
    describing = [trial.repo_id for trial in trials if is_about_schemas]
    describing += {each.repo_id for each in comparison.gone if each.describes}
    schema_only = {row[0] for row in await connection.fetch(_SQL["schema_only"], describing)}
    changed = Changed(comparison, schema_only, types)
    effects = [*effects_of(shifts, changed), *await go_implementers(code, trials, changed)]
    if is_about_schemas:
        effects += await schema_effects(connection, code.org_id, trials, types, schema_only)
    return effects


async def _registry(
    connection: Connection, org_id: UUID, comparison: Comparison, shifts: Sequence[Shift]
) -> Registry:
    names = {row[0]: row[1] for row in await connection.fetch(_SQL["repos"], org_id)}
    users = {shift.repo_id for shift in shifts} | {e.from_repo_id for e in comparison.edges}
    owners = await ownership(connection, org_id, [names[repo_id] for repo_id in users])
    rows = await connection.fetch(_SQL["dismissals"], org_id)
    return Registry(names, owners, {(row[0], row[1]): row[2] for row in rows})


async def _structural(
    connection: Connection,
    org_id: UUID,
    comparison: Comparison,
    rule_files: Sequence[Rules],
    registry: Registry,
) -> list[Finding]:
    if not rule_files and all(edge.at_base or not edge.at_head for edge in comparison.edges):
        return []
    # Most changes add no dependency, and need not load the graph library.
    from repomesh_operations.questions.check.structure import Structure
    from repomesh_operations.questions.rules.operation import refuse_unmatched, teams_of_repos

    rows = await connection.fetch(_SQL["edges"], org_id)
    stored = [ShownEdge(**row, evidence=[], evidence_count=0) for row in rows]
    structure = Structure.of(stored, comparison.edges, registry)
    findings = [*structure.dependencies(), *structure.cycles()]
    teams = await teams_of_repos(connection, org_id) if rule_files else {}
    for rules in rule_files:
        refuse_unmatched(rules, teams)
        findings += (x for x in structure.broken_rules(rules, teams) if x not in findings)
    return findings


async def _gaps(
    code: CodeStore,
    trials: Sequence[Trial],
    comparison: Comparison,
    findings: Sequence[Finding],
) -> list[Gap]:
    """A consumer that the graph cannot see matters only where something is taken away."""
    vias = {each.fact.via for each in comparison.gone} | {each.via for each in findings if each.via}
    if not vias and not comparison.is_altered:
        return []
    changed = [trial.repo_id for trial in trials]
    gaps = await gaps_in(code.connection, code.org_id, about=changed, vias=vias)
    if Via.SYMBOL in vias or comparison.is_altered:
        gaps += await unfollowed_downstream(code, changed)
    return gaps


def _after_waivers(
    findings: Sequence[Finding], request: CheckRequest, names: Mapping[UUID, str]
) -> Iterator[Finding]:
    """A repository's waivers cover the changes that are made in it."""
    waivers = {names[each.trial.repo_id]: each.waivers for each in request.repos}
    everyone = [waiver for each in request.repos for waiver in each.waivers]
    for finding in findings:
        yield from waived(finding, waivers.get(finding.repo, everyone))
