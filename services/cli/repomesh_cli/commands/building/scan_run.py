"""Carry out `repomesh scan`, and say how it went."""

import asyncio
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from graphcore.errors import RepomeshError
from graphcore.settings import Settings
from repomesh_cli.output import counted, note, print_json, say, table, warn_of
from repomesh_cli.scanning import ScanRun, scan_folders
from repomesh_cli.session import open_session, result_of
from repomesh_operations.graph.gaps import MAX_GAPS_OF_A_KIND, GapKind, gaps_in
from repomesh_operations.questions.status import (
    GraphStatus,
    StatusRequest,
    dead_letter_count,
    status,
)
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.sources.discover import Found, find_folders


class Outcome(NamedTuple):
    run: ScanRun
    after: GraphStatus
    # How many events became dead letters.
    lost: int


def run(
    settings: Settings,
    paths: list[Path],
    folders: list[Found] | None,
    rev: str | None,
    head_start: HeadStart,
) -> Outcome:
    """`folders` are those under the paths, if they have been found already."""
    folders = find_folders(paths) if folders is None else folders
    return result_of(_scan(settings, paths, folders, rev, head_start))


async def _scan(
    settings: Settings,
    paths: list[Path],
    folders: list[Found],
    rev: str | None,
    head_start: HeadStart,
) -> Outcome:
    # The services are loaded while the store starts.
    loading = asyncio.get_running_loop().run_in_executor(None, import_module, "repomesh_cli.wiring")
    async with open_session(settings) as session:
        await loading
        is_new_store = bool(head_start.begun)
        before = await dead_letter_count(session.pool, session.caller.org_id)
        with _progress() as on_progress:
            run = await scan_folders(session, paths, rev, on_progress, folders, head_start)
        after = await session.ask(status, StatusRequest())
        if len(after.gaps) > MAX_GAPS_OF_A_KIND:
            about = [repo.id for repo in run.registered.repos]
            gaps = await gaps_in(
                session.pool, session.caller.org_id, about=about, with_skipped=True
            )
            after = after.model_copy(update={"gaps": gaps})
        # A shared store has services, with their own retention, to do this.
        if not settings.database_url and not is_new_store:
            from repomesh_resolver.housekeeping import Retention, keep_house

            await keep_house(session.pool, Retention())
    return Outcome(run, after, max(0, after.dead_letters - before))


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Scanning", total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def report(outcome: Outcome, as_json: bool, seconds: float) -> None:
    run, after, lost = outcome
    ids = {repo.id for repo in run.registered.repos}
    names = {repo.name for repo in run.registered.repos}
    gaps = [gap for gap in after.gaps if gap.repo in names]
    scanned = sum(run.finished.values())
    for warning in run.registered.warnings:
        note(f"warning: {warning}")
    warn_of(gaps)
    if skipped := {g.message.rpartition(" ")[2] for g in gaps if g.kind is GapKind.SKIPPED}:
        note(f"Skipped {', '.join(sorted(skipped))} source files; `repomesh status` lists them.")
    if lost:
        raise RepomeshError(
            f"The scan is incomplete: {counted(lost, 'event')} failed, as logged above."
        )
    if as_json:
        print_json(
            {
                "repos": [repo for repo in after.repos if repo.id in ids],
                "filesRead": run.files_read,
                "edges": after.edges,
                "warnings": run.registered.warnings,
                "gaps": gaps,
            }
        )
    if run.finished and not scanned:
        raise RepomeshError("No repository could be scanned.")
    if not as_json:
        say(
            f"Scanned {counted(scanned, 'repository', 'repositories')} in "
            f"{seconds:.1f} s, reading {counted(run.files_read, 'file')}."
        )
        _summarise(after)


def _summarise(graph: GraphStatus) -> None:
    proposed = graph.edges.get("proposed")
    say(
        f"The graph has {counted(graph.edges.get('active', 0), 'active edge')}"
        + (f" and {proposed:,} proposed." if proposed else ".")
    )
    hubs = sorted((r for r in graph.repos if r.dependents), key=lambda r: -r.dependents)[:5]
    if not hubs:
        say("Edges run between scanned repositories. `repomesh suggestions` shows what to add.")
        return
    say()
    say("Most depended on")
    table(((repo.name, counted(repo.dependents, "dependent")) for repo in hubs), indent=2)
    hub = shlex.quote(hubs[0].name)
    say()
    say("Try next")
    steps = [
        (f"repomesh impact {hub}", "what a change to it can break"),
        (f"repomesh deps {hub}", "its edges, with evidence"),
        ("repomesh order", "in which order to release"),
    ]
    table(steps, indent=2)
