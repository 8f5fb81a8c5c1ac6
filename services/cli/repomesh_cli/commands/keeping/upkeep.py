"""`repomesh fsck`, `gc`, `backup` and `restore`."""

import asyncio
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from graphcore.settings import Settings
from repomesh_cli import backups
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, print_json, report, say, table
from repomesh_cli.session import ask, database_url, open_session
from repomesh_operations.snapshots import fsck as check
from repomesh_operations.snapshots.retention import drop_old
from repomesh_scanner.cache import drop_unused_readings


def fsck(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild what is derived.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check snapshots, facts, links and edges. It exits 1 while any damage is left."""
    reply = ask(check.fsck, check.FsckRequest(repair=repair))
    if as_json:
        print_json(reply)
    else:
        table((d.repo, d.table, d.message, d.remedy or "repaired") for d in reply.damage)
        say(
            f"Checked {counted(reply.repos, 'repository', 'repositories')} and "
            f"{counted(reply.files, 'file')}: {counted(len(reply.damage), 'fault')}. "
            f"{reply.outside_references:,} references lead outside, which is no fault."
        )
    if any(damage.remedy for damage in reply.damage):
        raise typer.Exit(1)


def gc(
    keep_days: Annotated[int, typer.Option(min=0, max=36500, help="Keep this much history.")] = 90,
    as_json: AsJson = False,
) -> None:
    """Delete old snapshots, and cached readings and values that nothing refers to."""

    async def run() -> dict[str, int]:
        async with open_session() as session:
            store = session.pool, session.caller.org_id
            snapshots, values = await drop_old(*store, timedelta(days=keep_days))
            readings = await drop_unused_readings(*store)
            return {"snapshots": snapshots, "values": values, "readings": readings}

    dropped = asyncio.run(run())
    counts = ", ".join(f"{number:,} {what}" for what, number in dropped.items())
    report(dropped, as_json, f"Deleted {counts}.")


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")], as_json: AsJson = False
) -> None:
    """Write the whole store, with every organisation, to one file."""
    settings = Settings()
    with database_url(settings) as url:
        asyncio.run(backups.back_up(url, file, settings.postgres_bin))
    report({"file": str(file)}, as_json, f"Wrote {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="What `repomesh backup` wrote.")],
    as_json: AsJson = False,
) -> None:
    """Fill an empty store from a backup."""
    settings = Settings()
    schema = backups.check(file)
    with database_url(settings) as url:
        asyncio.run(backups.restore(url, file, schema, settings.postgres_bin))
    report({"file": str(file)}, as_json, f"Restored {file}.")
