"""`repomesh impact`."""

from typing import Annotated

import typer

from graphcore.vocabulary import Role, Scope
from repomesh_cli.commands.asking.owners import show_notified
from repomesh_cli.commands.options import AsJson, Environment
from repomesh_cli.output import counted, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.graph.components import label
from repomesh_operations.questions.impact import operation
from repomesh_operations.questions.impact.model import Affected, ImpactRequest

# Beyond direct dependents, how many places of a group are listed unless all are asked for.
_NEAREST = 10


def impact(
    target: Annotated[
        str,
        typer.Argument(
            help='A repository; or [REPO:] and a path, package, symbol, "POST /orders" or topic.'
        ),
    ],
    depth: Annotated[int | None, typer.Option(min=1, help="Follow only this many hops.")] = None,
    show_all: Annotated[bool, typer.Option("--all", help="List far places too.")] = False,
    env: Environment = None,
    as_json: AsJson = False,
) -> None:
    """Show all that depends on a target, nearest first, with the path that leads there."""
    reply = ask(operation.impact, ImpactRequest(target=target, depth=depth, env=env))
    if as_json:
        print_json(reply)
        return
    if reply.affected:
        repos = counted(len({entry.repo for entry in reply.affected}), "repository", "repositories")
        say(f"A change to {reply.target} can reach {repos}.")
        in_code = [entry for entry in reply.affected if entry.role]
        _show_places(in_code, everything=show_all or depth is not None)
        if others := [entry for entry in reply.affected if not entry.role]:
            say()
            table(map(_row, others), header=("depth", "affected", "at", "through", ""))
    else:
        say(f"Nothing that is scanned depends on {reply.target}.")
    warn_of(reply.gaps)
    show_notified(reply.notify)


def _show_places(affected: list[Affected], everything: bool) -> None:
    """By repository, nearest first, with tests and examples apart from production code."""
    groups: dict[str, dict[str | None, list[Affected]]] = {}
    for entry in affected:
        groups.setdefault(entry.repo, {Role.PRODUCTION: []}).setdefault(entry.role, []).append(
            entry
        )
    for repo, by_role in groups.items():
        versions = {e.version for e in next(filter(None, by_role.values())) if e.version}
        say()
        say(f"{repo} (asks for {', '.join(sorted(versions))})" if versions else repo)
        for role, entries in by_role.items():
            shown = [
                e for at, e in enumerate(entries) if everything or e.depth == 1 or at < _NEAREST
            ]
            if entries:
                say(f"  {role}: {counted(len(entries), 'place')}")
                table(map(_place_row, shown), indent=4)
            if len(shown) < len(entries):
                say(f"    and {len(entries) - len(shown):,} further away; --all lists them")


def _place_row(entry: Affected) -> tuple[object, ...]:
    marks = "possibly " * entry.possible + "dismissed " * entry.dismissed
    way = " <- ".join(entry.through[1:])
    return (
        entry.depth,
        place(entry.path, entry.line),
        entry.symbol,
        marks + str(entry.relation),
        way,
    )


def _row(entry: Affected) -> tuple[object, ...]:
    marks = {
        "possibly": entry.possible,
        "dismissed": entry.dismissed,
        f"{entry.scope} only": not Scope(entry.scope).ships,
    }
    return (
        entry.depth,
        label(entry.repo, entry.component),
        place(entry.path, entry.line) or entry.via,
        " <- ".join(entry.through),
        ", ".join(mark for mark, holds in marks.items() if holds),
    )
