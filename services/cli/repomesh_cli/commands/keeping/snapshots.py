"""`repomesh log`, `diff` and `changes`."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

import typer

from graphcore.identity.wording import key_in_words
from graphcore.store.snapshots import Snapshot
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import moment, note, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.snapshots import history
from repomesh_operations.snapshots.steps import FactChange

RepoName = Annotated[str, typer.Argument(help="A repository's name or URL.")]
Point = Annotated[
    str | None, typer.Argument(help="A snapshot's number, id or commit, a date, or an age like 2d.")
]

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def log(
    repo: RepoName,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="Show this many at most.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show a repository's snapshots, newest first, with what each changed."""
    reply = ask(history.snapshot_log, history.LogRequest(repo=repo, limit=limit))
    if as_json:
        print_json(reply)
        return
    for step in reply.snapshots:
        say(f"{step.number}  {step.id[:12]}  {moment(step.created_at)}  {_commit(step)}")
        _show_step(step)
    if reply.older:
        note(f"{reply.older:,} older snapshots are kept; --limit shows more.")


def diff(
    repo: RepoName,
    start: Point = None,
    end: Point = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="List this many at most.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Show what was added and removed between two snapshots; by default, the last two."""
    request = history.DiffRequest(
        repo=repo, start=start and _local(start), end=end and _local(end), limit=limit
    )
    reply = ask(history.snapshot_diff, request)
    if as_json:
        print_json(reply)
        return
    ends = " to ".join(f"{x.number} ({moment(x.created_at)})" for x in (reply.start, reply.end))
    say(f"{reply.repo}, from snapshot {ends}" + ("" if reply.changes else ": no fact changed."))
    table(((*_row(change), _commit(change)) for change in reply.changes), indent=2)
    warn_of(reply.gaps)


def changes(
    repo: RepoName,
    since: Annotated[str, typer.Option(help="An age such as 2h, or a date.")] = "24h",
    as_json: AsJson = False,
) -> None:
    """Show what changed lately in a repository and upstream of it, with commits and owners."""
    reply = ask(history.upstream_changes, history.UpstreamRequest(repo=repo, since=_local(since)))
    if as_json:
        print_json(reply)
        return
    for step in reply.changes:
        owners = ", ".join(step.owners) or "no owner"
        where = f"{step.repo} (depth {step.depth})"
        say(f"{moment(step.created_at)}  {where}  {_commit(step)}  {owners}")
        _show_step(step)
    if not reply.changes:
        say(f"No scan found a change in {reply.repo} or upstream of it in that time.")
    say(reply.note)
    warn_of(reply.gaps)


def _show_step(step: history.Step) -> None:
    table(map(_row, step.changes), indent=4)
    if more := sum(step.counts.values()) - len(step.changes):
        say(f"    and {more:,} more")


def _row(change: FactChange) -> tuple[str, ...]:
    versions: Iterable[str | None] = dict.fromkeys((change.version_before, change.version))
    what = f"{key_in_words(change.key)} {' -> '.join(filter(None, versions))}"
    return _SIGNS[change.change], change.side, what, place(change.path, change.line)


def _commit(state: Snapshot | FactChange) -> str:
    if state.commit is None:
        return "no commit"
    return state.commit[:10] + (" with uncommitted changes" if state.dirty else "")


def _local(point: str) -> str:
    """Times are shown in this machine's zone, so a typed one is in it too. A server's is UTC."""
    try:
        typed = datetime.fromisoformat(point)
    except ValueError:
        return point
    return typed.astimezone().isoformat() if re.match(r"[12]\d{3}-", point) else point
