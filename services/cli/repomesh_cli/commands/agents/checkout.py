"""`repomesh checkout`."""

import asyncio
import os
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import note, print_json, say, table
from repomesh_cli.session import Session, open_asker
from repomesh_operations.agents.checkout import CheckoutPlan, Upstream, checkout_plan
from repomesh_operations.agents.copies import beside, fetch, place_copies
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.shown import RepoRequest
from repomesh_scanner.sources.local import open_local


def checkout(
    repo: Annotated[str, typer.Argument(help="The repository that you work in.")],
    into: Annotated[
        Path | None, typer.Option(help="By default `.FOLDER.upstream`, beside this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Put read-only copies of a repository's upstream repositories beside the workspace.

    It takes those of the same team, and those over an edge that both teams agreed.
    """
    plan, folders = asyncio.run(_plan(repo))
    done = place_copies(plan, into or beside(Path()), partial(_fill, folders))
    if as_json:
        print_json(done)
    elif done.copies:
        table(
            ((c.name, (c.commit or "")[:12], c.path) for c in done.copies),
            ("repo", "commit", "copy"),
        )
    else:
        say("Nothing was copied.")
    for each in done.withheld:
        note(f"warning: {each.name} is withheld: {each.reason}")
    for each in done.failed:
        note(f"error: {each.name}: {each.reason}")
    raise typer.Exit(2 if done.failed else 0)


async def _plan(name: str) -> tuple[CheckoutPlan, dict[str, Path]]:
    """With the folder of each repository that was scanned on this machine."""
    folders = {}
    async with open_asker() as asker:
        plan = await asker.ask(checkout_plan, RepoRequest(id=name))
        if isinstance(asker, Session):
            for each in plan.allowed:
                path = (await find_repo(asker.pool, asker.caller.org_id, each.name)).local_path
                if path and os.access(path, os.F_OK):
                    folders[each.name] = Path(os.fsdecode(path))
    return plan, folders


def _fill(folders: dict[str, Path], repo: Upstream, copy: Path) -> str | None:
    if repo.name not in folders:
        return fetch(repo, copy)
    # The commit leaves out what was never meant to be shared. A folder with none has only names
    # to go by.
    with closing(open_local(folders[repo.name], repo.commit, {})) as source:
        for path in source.listing().sizes:
            parts = path.lower().split("/")
            is_private = not repo.commit and parts[-1].startswith(".env")
            if not is_private and {"", "..", ".git"}.isdisjoint(parts):
                (copy / path).parent.mkdir(parents=True, exist_ok=True)
                (copy / path).write_bytes(source.content(path))
    return repo.commit
