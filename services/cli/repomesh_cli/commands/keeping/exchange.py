"""`repomesh bundle` and `repomesh sync`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from graphcore.errors import RepomeshError
from graphcore.identity.urls import without_credentials
from graphcore.settings import Settings
from repomesh_cli.commands.options import AsJson
from repomesh_cli.files import read_limited, replacing
from repomesh_cli.output import note, report
from repomesh_cli.session import REMOTE_SECONDS, ask, open_session
from repomesh_cli.wiring import local_services
from repomesh_operations.client import Client
from repomesh_operations.core.operation import Runtime
from repomesh_operations.exchange import bundles, imports
from repomesh_operations.exchange import sync as syncing

bundle = typer.Typer(no_args_is_help=True, help="Move one repository's facts between stores.")


@bundle.command()
def export(
    repo: Annotated[str, typer.Argument(help="A repository's name or URL.")],
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write a repository's facts to a file. It holds no source text."""
    packed = ask(bundles.export_bundle, bundles.BundleRequest(repo=repo))
    with replacing(file) as written:
        written.write(packed.content)
    summary = f"Wrote {packed.repo} to {file}, with the root {packed.root}."
    report({"repo": packed.repo, "root": packed.root}, as_json, summary)


@bundle.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="What `repomesh bundle export` wrote.")],
    root: Annotated[str | None, typer.Option(help="Refuse it unless it has this root.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check a bundle's root, and link its repository like a scanned one."""
    opened = bundles.open_bundle(read_limited(file, bundles.MAX_UNPACKED_BYTES), root)

    async def run() -> str:
        async with open_session() as session, local_services(session.pool, session.settings) as bus:
            runtime = Runtime(session.pool, bus)
            name = await imports.import_bundle(session.caller, opened, "a bundle", runtime)
            await bus.drain()
            return name

    name = asyncio.run(run())
    summary = f"Imported {name}, with the root {opened.root}."
    report({"repo": name, "root": opened.root}, as_json, summary)


def sync(
    url: Annotated[str, typer.Argument(help="The server. REPOMESH_TOKEN holds a token for it.")],
    as_json: AsJson = False,
) -> None:
    """Pull a server's graph and decisions into this store. What is scanned here stays."""
    settings = Settings(url=None)
    if not settings.token:
        raise RepomeshError("Set REPOMESH_TOKEN to a token of that server.")
    client = Client(url, settings.token, timeout=REMOTE_SECONDS)
    server = without_credentials(url).rstrip("/")

    async def run() -> syncing.Synced:
        async with (
            client,
            open_session(settings) as session,
            local_services(session.pool, settings) as bus,
        ):
            synced = await syncing.sync(session.caller, client, server, Runtime(session.pool, bus))
            await bus.drain()
            return synced

    synced = asyncio.run(run())
    for name, cause in synced.failed.items():
        note(f"warning: {name}: {cause}")
    summary = (
        f"{len(synced.pulled):,} pulled, {len(synced.unchanged):,} unchanged, "
        f"{len(synced.scanned_here):,} scanned here, {len(synced.removed):,} removed."
    )
    report(synced, as_json, summary)
    if synced.failed:
        raise RepomeshError(f"{len(synced.failed):,} could not be pulled.")
