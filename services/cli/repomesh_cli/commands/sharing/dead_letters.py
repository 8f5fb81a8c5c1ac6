"""`repomesh dead-letters`."""

from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, note, print_json, report, say, table
from repomesh_cli.session import ask, ask_all
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.dead_letters import (
    DiscardRequest,
    ReplayRequest,
    dead_letters,
    discard_dead_letter,
    replay_dead_letters,
)

app = typer.Typer(no_args_is_help=True, help="Events that could not be handled.")


@app.command("list")
def list_letters(as_json: AsJson = False) -> None:
    """List them, oldest first, each with its cause."""
    letters = ask_all(dead_letters, PageRequest())
    if as_json:
        print_json(letters)
    elif letters:
        rows = ((x.id, f"{x.created_at:%Y-%m-%d %H:%M}", x.topic, x.cause) for x in letters)
        table(rows, ("id", "utc", "topic", "cause"))
    else:
        say("There are no dead letters.")


@app.command()
def replay(
    ids: Annotated[list[int] | None, typer.Argument(help="All, if none is named.")] = None,
    as_json: AsJson = False,
) -> None:
    """Publish them again."""
    reply = ask(replay_dead_letters, ReplayRequest(ids=ids or None))
    for number in reply.unreadable:
        note(f"warning: {number} is no event, and can only be discarded")
    if as_json:
        print_json(reply)
    else:
        say(f"Replayed {counted(reply.replayed, 'event')}.")


@app.command()
def discard(number: Annotated[int, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Delete one without handling it."""
    ask(discard_dead_letter, DiscardRequest(id=number))
    report({"discarded": number}, as_json, f"Discarded {number}.")
