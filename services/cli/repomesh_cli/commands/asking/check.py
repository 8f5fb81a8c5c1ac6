"""`repomesh check`."""

import asyncio
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from graphcore.errors import RepomeshError
from graphcore.settings import Settings
from repomesh_cli.checking import Wanted, check_folders
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, note, place, print_json, say, table, warn_of
from repomesh_cli.session import open_asker
from repomesh_operations.graph.gaps import GapKind
from repomesh_operations.questions.check.model import Checked, Finding, Severity
from repomesh_operations.questions.check.reports import (
    MAX_UNCHANGED,
    as_markdown,
    as_sarif,
    remarks,
    summary,
    unchanged_note,
    waiver_note,
)
from repomesh_operations.questions.rules.file import parse_rules
from repomesh_scanner.scan.workers import Workers

NEVER = "never"
MAX_PLACES_OF_A_REPO = 5


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    SARIF = "sarif"


def check(
    base: Annotated[
        list[str], typer.Option(metavar="[NAME=]REV", help="What the change will be merged into.")
    ],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Checkouts, or folders of them. By default this one."),
    ] = None,
    head: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]REV", help="The change. By default the working tree."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SEVERITY,...", help="Exit 1 for these as for `breaking`, or `never`."
        ),
    ] = None,
    shape: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.TEXT,
    markdown: Annotated[Path | None, typer.Option(help="Also write Markdown to this file.")] = None,
    sarif: Annotated[Path | None, typer.Option(help="Also write SARIF to this file.")] = None,
    rules: Annotated[
        Path | None, typer.Option(help="A file of rules, in place of the repository's own.")
    ] = None,
    repo: Annotated[
        str | None, typer.Option(help="The repository's name or URL, if its origin is another.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what a change would break in other repositories and components. Exits 1 if it would.

    The graph is not changed. Changes to several repositories are judged together.
    """
    failing = _failing(fail_on or [])
    given = parse_rules(str(rules), rules.read_bytes()) if rules else None
    checked = asyncio.run(_check(Wanted(paths or [Path()], base, head or [], repo, given)))
    for path, kind in ((markdown, Format.MARKDOWN), (sarif, Format.SARIF)):
        if path:
            path.write_bytes(_document(checked, kind))
    if as_json or shape is Format.JSON:
        print_json(checked)
    elif shape is Format.TEXT:
        for finding in checked.findings:
            _show(finding)
        for file in checked.unchanged[:MAX_UNCHANGED]:
            say(f"note: {unchanged_note(file)}")
        say(f"{summary(checked)}.")
        worded = [gap for gap in checked.gaps if gap.calls or gap.kind is not GapKind.UNRESOLVED]
        warn_of(worded)
        if unresolved := len(checked.gaps) - len(worded):
            note(
                f"warning: {counted(unresolved, 'unresolved use')} may hide a consumer; see --json"
            )
    else:
        typer.echo(_document(checked, shape), nl=False)
    raise typer.Exit(int(any(finding.severity in failing for finding in checked.findings)))


async def _check(wanted: Wanted) -> Checked:
    with closing(Workers(Settings().workers)) as workers:
        async with open_asker() as asker:
            return await check_folders(asker, workers, wanted)


def _failing(options: list[str]) -> set[str]:
    words = {word.strip() for option in options for word in option.split(",")}
    if words == {NEVER}:
        return set()
    if not words <= set(Severity):
        raise RepomeshError(f"--fail-on takes {NEVER} alone, or any of {', '.join(Severity)}.")
    return {Severity.BREAKING, *words}


def _document(checked: Checked, shape: Format) -> bytes:
    if shape is Format.MARKDOWN:
        return as_markdown(checked).encode()
    from importlib.metadata import version

    import pydantic_core

    return pydantic_core.to_json(as_sarif(checked, version("repomesh")), indent=2) + b"\n"


def _show(finding: Finding) -> None:
    where = "/".join(filter(None, (finding.repo, place(finding.path, finding.line))))
    say(f"{finding.severity}: {finding.change}  ({where})")
    if waiver := waiver_note(finding):
        say(f"  {waiver}")
    rows = []
    for name in dict.fromkeys(consumer.repo for consumer in finding.consumers):
        own = [consumer for consumer in finding.consumers if consumer.repo == name]
        rows += [
            (name, place(each.path, each.line), " ".join(each.owners), each.version, remarks(each))
            for each in own[:MAX_PLACES_OF_A_REPO]
        ]
    table(rows, indent=2)
    if rest := finding.consumer_count - len(rows):
        say(f"  and {counted(rest, 'more place')}; --json lists them")
    if finding.severity is Severity.BREAKING:
        say(f"  To accept it, waive the subject {finding.subject!r}.")
    say()
