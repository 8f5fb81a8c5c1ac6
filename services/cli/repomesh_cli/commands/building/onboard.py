"""`repomesh onboard`."""

import asyncio
from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, note, print_json, report, say, warn_of
from repomesh_cli.session import ask, open_asker
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.hosting.onboard import (
    HostRequest,
    Onboarded,
    onboard_from_host,
    stop_onboarding,
)
from repomesh_operations.questions.status import StatusRequest, status


def onboard(
    url: Annotated[str, typer.Argument(help="HOST/OWNER, HOST/GROUP/SUBGROUP or a git URL.")],
    stop: Annotated[bool, typer.Option("--stop", help="Take nothing new from this owner.")] = False,
    as_json: AsJson = False,
) -> None:
    """Register an organisation's repositories, teams and members from its git host, and scan them.

    The host and its token are set with REPOMESH_HOSTS__NAME__KIND, __URL and __TOKEN.
    """
    if stop:
        report(
            ask(stop_onboarding, HostRequest(url=url)),
            as_json,
            "Stopped. What was onboarded stays.",
        )
        return
    reply, gaps = asyncio.run(_onboard(url))
    for warning in reply.warnings:
        note(f"warning: {warning}")
    warn_of([gap for gap in gaps if gap.kind == "failed-scan"])
    if as_json:
        print_json(reply)
        return
    people = f", {counted(reply.teams, 'team')} and {counted(reply.members, 'member')}"
    changes = ", ".join(f"{number:,} {what}" for what, number in reply.changes.items())
    repos = counted(reply.repos, "repository", "repositories")
    say(f"{reply.url}: {repos}{people if reply.teams else ''} ({changes or 'nothing new'}).")
    if waiting := sum(gap.kind == "not-scanned" for gap in gaps):
        say(f"{'Scans are' if waiting > 1 else 'A scan is'} under way; see `repomesh status`.")


async def _onboard(url: str) -> tuple[Onboarded, list[Gap]]:
    async with open_asker() as asker:
        reply = await asker.ask(onboard_from_host, HostRequest(url=url))
        return reply, (await asker.ask(status, StatusRequest())).gaps
