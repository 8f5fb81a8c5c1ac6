"""Follow a server: pull the repositories whose roots differ, and what people decided."""

import asyncio

from graphcore.errors import RepomeshError
from graphcore.model import Model
from graphcore.store import snapshots
from graphcore.store.queries import load_queries
from repomesh_operations.client import Client, UnavailableError
from repomesh_operations.core.changes import changing
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.operation import Caller, Runtime
from repomesh_operations.exchange.bundles import BundleRequest, export_bundle, open_bundle
from repomesh_operations.exchange.governance import follow, governance
from repomesh_operations.exchange.imports import import_bundle, register_import
from repomesh_operations.registry.repos import remove_repo
from repomesh_operations.registry.shown import RepoRequest
from repomesh_operations.snapshots.proofs import roots

_SQL = load_queries(__file__)


class Synced(Model):
    pulled: list[str] = []
    unchanged: list[str] = []
    scanned_here: list[str] = []
    removed: list[str] = []
    # By repository: why it was not pulled. What it had here stays.
    failed: dict[str, str] = {}


async def sync(caller: Caller, client: Client, server: str, runtime: Runtime) -> Synced:
    theirs = (await client.ask(roots, Nothing())).data
    said = await client.ask(governance, Nothing())
    async with changing(runtime, caller) as change:
        repos = [
            await register_import(change.connection, caller, root.repo, root.url, server)
            for root in theirs
        ]
    # Vetoes come before facts, so that a dismissed edge is never active here.
    await follow(caller, said, server, runtime)

    result = Synced()
    ours = {root.url: root.root for root in await snapshots.roots_of(runtime.pool, caller.org_id)}
    for repo, root in zip(repos, theirs, strict=True):
        if not repo.imported_from:
            result.scanned_here.append(repo.name)
        elif ours.get(root.url) == root.root:
            result.unchanged.append(repo.name)
        else:
            try:
                packed = await client.ask(export_bundle, BundleRequest(repo=root.repo))
                # The server may have scanned it again since it listed the roots.
                bundle = await asyncio.to_thread(open_bundle, packed.content, packed.root)
                result.pulled.append(await import_bundle(caller, bundle, server, runtime))
            except UnavailableError:
                raise
            except RepomeshError as error:
                result.failed[repo.name] = str(error)
    listed = [*(repo.url for repo in said.repos), *(root.url for root in theirs)]
    for (repo_id,) in await runtime.pool.fetch(_SQL["gone"], caller.org_id, server, listed):
        result.removed.append(
            (await remove_repo(caller, RepoRequest(id=str(repo_id)), runtime)).name
        )
    return result
