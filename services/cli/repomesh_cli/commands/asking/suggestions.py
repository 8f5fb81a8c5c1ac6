"""`repomesh suggestions`."""

from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, note, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.questions import suggestions as question

WAITING_SHOWN = 6


def suggestions(
    everything: Annotated[bool, typer.Option("--all", help="List public packages too.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=5000, help="List this many at most.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Show the dependencies that no scanned repository provides, and who is waiting on each."""
    reply = ask(question.suggestions, question.SuggestionsRequest(all=everything, limit=limit))
    if as_json:
        print_json(reply)
        return
    if reply.data:
        table(map(_row, reply.data), header=("reference", "waiting", "who"))
    else:
        say("Nothing that looks internal is missing.")
    if reply.next:
        note(f"These are the first {limit:,}; --limit lists more.")
    if reply.hidden:
        note(f"{counted(reply.hidden, 'public-looking reference')} left out; --all lists them.")
    warn_of(reply.gaps)


def _row(suggestion: question.Suggestion) -> tuple[object, ...]:
    waiting = suggestion.waiting
    more = ", ..." if len(waiting) > WAITING_SHOWN else ""
    return suggestion.ref, len(waiting), ", ".join(waiting[:WAITING_SHOWN]) + more
