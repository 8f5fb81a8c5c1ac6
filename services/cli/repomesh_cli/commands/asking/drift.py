"""`repomesh drift`."""

from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.contracts.model import PayloadContract, Side
from repomesh_operations.graph.gaps import GapKind
from repomesh_operations.questions import drift as question


def drift(
    target: Annotated[
        str | None, typer.Argument(help='A repository, a topic or "POST /orders". All if left out.')
    ] = None,
    detailed: Annotated[
        bool,
        typer.Option(
            "--all", help="Also show each side's fields, what is harmless, and every gap."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Compare what producers send with what consumers need. Exits 1 if one breaks another."""
    reply = ask(question.drift, question.DriftRequest(target=target, detailed=detailed))
    breaks = sum(found.problem.breaks for found in reply.findings)
    if as_json:
        print_json(reply)
    else:
        for contract in reply.contracts:
            _show_contract(contract)
        for found in reply.findings:
            say(f"{found.severity}: {found.subject} ({found.part}): {found.message}")
            sides = {"consumer": found.consumer, "producer": found.producer}
            table(
                ((role, _where(side), " ".join(side.owners)) for role, side in sides.items()),
                indent=2,
            )
            say()
        unknown = any(gap.kind is GapKind.UNKNOWN_SHAPE for gap in reply.gaps)
        rest = " Others could not be compared." if unknown else ""
        say(f"{counted(breaks, 'break')} in {counted(reply.compared, 'payload')} compared.{rest}")
        if detailed:
            warn_of(reply.gaps, most=None)
        else:
            warn_of(reply.gaps, listed_by="repomesh drift --all")
    raise typer.Exit(1 if breaks else 0)


def _show_contract(contract: PayloadContract) -> None:
    closed = ", which rejects unknown fields" if contract.rejects_unknown else ""
    say(f"{contract.subject} ({contract.part}): {contract.side} {_where(contract)}{closed}")
    rows = (
        (each.name, each.type + " or null" * each.nullable, "" if each.required else "optional")
        for each in contract.fields
    )
    table(rows, indent=2)
    say()


def _where(side: Side) -> str:
    return f"{side.repo}/{place(side.path, side.line)}"
