"""`repomesh edge`, `decisions` and `infer`."""

import time
from typing import Annotated

import typer

from graphcore.errors import RepomeshError
from graphcore.trust import is_claim
from graphcore.vocabulary import Kind, Source, Status
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, moment, note, report, report_list
from repomesh_cli.session import ask, ask_all
from repomesh_operations.core.fields import MAX_PAGE, PageRequest
from repomesh_operations.decisions import edges, inference, records
from repomesh_operations.decisions.dependencies import DependenciesRequest, Dependency, dependencies
from repomesh_operations.registry.shown import RepoRequest, get_repository

POLL_SECONDS = 1.0

app = typer.Typer(help="Declare, confirm, dismiss and delete edges.", no_args_is_help=True)

From = Annotated[str, typer.Argument(metavar="FROM", help="The dependent repository.")]
To = Annotated[str, typer.Argument(metavar="TO", help="The repository depended on.")]
Reason = Annotated[str | None, typer.Option(help="Why. It goes into the audit log.")]
OfKind = Annotated[Kind | None, typer.Option(help="Which of the pair's edges.")]
OfSource = Annotated[Source | None, typer.Option(help="Which of the pair's edges.")]


@app.command()
def declare(
    dependent: From,
    target: To,
    kind: Annotated[Kind, typer.Option(help="How it depends.")] = Kind.CODE,
    reason: Reason = None,
    as_json: AsJson = False,
) -> None:
    """Declare an edge that no code states. It is active once both teams have agreed."""
    request = edges.Declaration(id=dependent, to_repo_id=target, kind=kind, reason=reason)
    _show(ask(edges.declare_edge, request), as_json)


@app.command()
def confirm(
    dependent: From,
    target: To,
    kind: OfKind = None,
    source: OfSource = None,
    reason: Reason = None,
    as_json: AsJson = False,
) -> None:
    """Give your team's consent to an edge. From TO's team, it also lifts a veto."""
    found = _between(dependent, target, kind, source)
    # Where none is waiting, consent to any one of them agrees the pair.
    edge = _only([edge for edge in found if edge.status is Status.PROPOSED] or found[:1])
    request = edges.Decision(id=dependent, edge_id=str(edge.id), status="active", reason=reason)
    _show(ask(edges.decide_edge, request), as_json)


@app.command()
def dismiss(
    dependent: From,
    target: To,
    reason: Reason = None,
    wrong_match: Annotated[
        bool, typer.Option("--wrong-match", help="The code does not really say this.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Veto every edge from one repository to another, as a LEAD of TO's team."""
    edge_id = str(_between(dependent, target)[0].id)
    request = edges.Decision(
        id=dependent, edge_id=edge_id, status="dismissed", reason=reason, wrong_match=wrong_match
    )
    report(ask(edges.decide_edge, request), as_json, f"Dismissed {dependent} -> {target}.")


@app.command()
def lift(dependent: From, target: To, reason: Reason = None, as_json: AsJson = False) -> None:
    """Lift a veto, without giving consent."""
    request = edges.LiftRequest(from_repo=dependent, to_repo=target, reason=reason)
    report(ask(edges.lift_dismissal, request), as_json, "Lifted.")


@app.command()
def delete(
    dependent: From,
    target: To,
    kind: OfKind = None,
    source: OfSource = None,
    reason: Reason = None,
    as_json: AsJson = False,
) -> None:
    """Delete a declared or inferred edge."""
    found = _between(dependent, target, kind, source)
    edge = _only([edge for edge in found if is_claim(edge.source)] or found[:1])
    request = edges.EdgeRequest(id=dependent, edge_id=str(edge.id), reason=reason)
    report(ask(edges.delete_edge, request), as_json, "Deleted.")


@app.command()
def dismissals(as_json: AsJson = False) -> None:
    """List the vetoes that stand."""
    report_list(
        ask_all(records.list_dismissals, PageRequest()),
        as_json,
        ("from", "to", "by", "when", "reason"),
        lambda d: (d.from_repo, d.to_repo, d.dismissed_by, moment(d.dismissed_at), d.reason),
    )


def log(
    repo: Annotated[str | None, typer.Argument(help="Only what concerns it.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=MAX_PAGE, help="How many to show.")] = 100,
    offset: Annotated[int, typer.Option(min=0, help="How many to skip.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Show who decided what, when and why, newest first."""
    reply = ask(records.audit_log, records.LogRequest(repo=repo, limit=limit, offset=offset))
    report_list(
        reply.data,
        as_json,
        ("when", "who", "action", "subject", "detail", "reason"),
        lambda e: (moment(e.at), e.actor, e.action, e.subject, e.detail, e.reason),
    )
    if reply.next:
        note(f"There is more, from --offset {reply.next}.")


def infer(repo: str, as_json: AsJson = False) -> None:
    """Ask the configured model for the edges that no file states, and wait for its answer.

    It is sent the repository's metadata, README excerpt and unresolved references.
    """
    try:
        run = ask(inference.infer, RepoRequest(id=repo))
        while (run := _refreshed(repo, run)).status == "running":
            time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        ask(inference.cancel_inference, RepoRequest(id=repo))
        raise
    if run.cause:
        raise RepomeshError(f"The inference failed: {run.cause}")
    for why in run.dropped:
        note(f"dropped: {why}")
    report(run, as_json, f"Kept {counted(run.accepted, 'claim')}. `repomesh deps` shows them.")


def _refreshed(repo: str, run: inference.InferenceRun) -> inference.InferenceRun:
    runs = ask(inference.inferences, inference.RunsRequest(id=repo)).data
    return next(each for each in runs if each.id == run.id)


def _between(
    dependent: str, target: str, kind: Kind | None = None, source: Source | None = None
) -> list[Dependency]:
    target_id = ask(get_repository, RepoRequest(id=target)).id
    found = [
        edge
        for edge in ask(dependencies, DependenciesRequest(id=dependent, limit=MAX_PAGE)).depends_on
        if edge.to_repo_id == target_id and kind in (None, edge.kind)
        if source in (None, edge.source)
    ]
    if not found:
        raise RepomeshError(f"No such edge runs from {dependent} to {target}.")
    return found


def _only(found: list[Dependency]) -> Dependency:
    if len(found) > 1:
        choices = "\n".join(f"  --kind {e.kind} --source {e.source}  ({e.status})" for e in found)
        raise RepomeshError(f"The pair has several edges. Choose one:\n{choices}")
    return found[0]


def _show(edge: Dependency, as_json: bool) -> None:
    halves = {"the dependent's": edge.consent.dependent, "the depended-upon": edge.consent.target}
    waiting = "".join(f" It lacks {end} team's consent." for end in halves if not halves[end])
    report(edge, as_json, f"The {edge.kind} edge ({edge.source}) is {edge.status}.{waiting}")
