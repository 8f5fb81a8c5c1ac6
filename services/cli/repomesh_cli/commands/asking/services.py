"""`repomesh trace`, `orphans` and `unresolved`."""

from typing import Annotated, Any

import typer

from repomesh_cli.commands.options import AsJson, Environment
from repomesh_cli.output import place, print_json, say, table, warn_of
from repomesh_cli.session import ask, ask_pages
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.core.operation import Operation
from repomesh_operations.graph.components import label
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.questions.services import loose_ends
from repomesh_operations.questions.services import trace as tracing
from repomesh_operations.questions.services.model import ShownEnd

_Repo = Annotated[str | None, typer.Argument(help="Only this repository.")]


def trace(
    target: Annotated[
        str, typer.Argument(help='"POST /orders", Service/Method or a topic, perhaps after REPO:')
    ],
    env: Environment = None,
    depth: Annotated[int, typer.Option(min=1, max=20, help="Follow this many services.")] = 6,
    as_json: AsJson = False,
) -> None:
    """Show who calls a route or sends a topic, what handles it, and all that this sets off."""
    reply = ask(tracing.trace, tracing.TraceRequest(target=target, env=env, depth=depth))
    if as_json:
        print_json(reply)
        return
    if reply.callers:
        say(f"Callers of {reply.target}")
        table(((label(s.repo, s.component), _at(s), _marks(s)) for s in reply.callers), indent=2)
        say()
    table(
        (
            f"{'  ' * s.level}{label(s.repo, s.component)} {s.relation.replace('_', ' ')} {s.name}",
            _at(s),
            _marks(s),
        )
        for s in reply.steps
    )
    warn_of(reply.gaps)


def orphans(repo: _Repo = None, env: Environment = None, as_json: AsJson = False) -> None:
    """List the routes that nothing calls, and the topics that lack a consumer or a producer."""
    found, gaps = _all_pages(loose_ends.orphans, loose_ends.OrphansRequest(repo=repo, env=env))
    if as_json:
        print_json({"orphans": found, "gaps": gaps})
        return
    if found:
        table(
            (
                (
                    label(o.repo, o.component),
                    o.name,
                    o.missing,
                    _at(o),
                    "possibly used" * o.possibly_used,
                )
                for o in found
            ),
            header=("in", "route or topic", "has no", "at", ""),
        )
    else:
        say("Every route and topic has its other side.")
    warn_of(gaps)


def unresolved(
    repo: _Repo = None,
    external: Annotated[
        bool, typer.Option("--external", help="Also list calls to outside hosts.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the calls and consumers that could not be linked, each with what stopped it."""
    request = loose_ends.UnresolvedRequest(repo=repo, external=external)
    found, gaps = _all_pages(loose_ends.unresolved, request)
    if as_json:
        print_json({"unresolved": found, "gaps": gaps})
        return
    if found:
        table(
            (
                (
                    c.repo,
                    place(c.path, c.line),
                    c.address or c.name,
                    c.reason,
                    ", ".join(c.candidates),
                )
                for c in found
            ),
            header=("in", "at", "asks for", "stopped because", "candidates"),
        )
    else:
        say("No call is unresolved or ambiguous.")
    warn_of(gaps)


def _all_pages(operation: Operation[Any, Any], request: PageRequest) -> tuple[list[Any], list[Gap]]:
    pages = ask_pages(operation, request)
    return [item for page in pages for item in page.data], pages[-1].gaps


def _at(end: ShownEnd) -> str:
    return place(end.path, end.line)


def _marks(step: tracing.Step) -> str:
    marks = (
        "possibly" * step.possible,
        "through a gateway" * step.indirect,
        f"in {', '.join(step.environments)}" if step.environments else "",
        step.note,
    )
    return "; ".join(filter(None, marks))
