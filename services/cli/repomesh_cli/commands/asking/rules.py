"""`repomesh rules`."""

from pathlib import Path
from typing import Annotated

import typer

from graphcore.errors import RepomeshError
from repomesh_cli.commands.asking.edges import edge_rows
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.questions.rules.file import DEFAULT_NAME, parse_rules
from repomesh_operations.questions.rules.model import Violation
from repomesh_operations.questions.rules.operation import RulesRequest, check_rules


def rules(
    file: Annotated[Path, typer.Argument(help="The file of rules.")] = Path(DEFAULT_NAME),
    as_json: AsJson = False,
) -> None:
    """Check the graph against allowed and forbidden dependencies. Exits 1 if a rule is broken."""
    if not file.exists():
        raise RepomeshError(
            f"There is no file of rules at {file}. docs/owners-and-rules.md shows how to write one."
        )
    reply = ask(check_rules, RulesRequest(rules=parse_rules(str(file), file.read_bytes())))
    if as_json:
        print_json(reply)
    else:
        for violation in reply.violations:
            show_violation(violation)
        broken = counted(len(reply.violations), "violation")
        say(f"{broken}." if reply.violations else "No rule is broken.")
        warn_of(reply.gaps)
    raise typer.Exit(1 if reply.violations else 0)


def show_violation(violation: Violation) -> None:
    say(": ".join(filter(None, (violation.rule, violation.message, violation.reason))))
    table((row for e in violation.edges for row in edge_rows(f"{e.from_} -> {e.to}", e)), indent=2)
    say()
