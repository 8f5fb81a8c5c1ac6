"""Check the store, and repair it.

Whatever is derived is checked by deriving it again, with the code that scans use, and comparing
the rows. A check rolls that back; a repair keeps it. No decision is ever written.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from graphcore.facts import FileChange
from graphcore.model import Repo
from graphcore.snapshots import records
from graphcore.snapshots.checks import Checked, Damage
from graphcore.store import Connection, Pool, file_values, is_outage, snapshots, transaction
from graphcore.store.edges import pairs_of
from graphcore.store.locks import lock_organisation, lock_repo, mark_changed
from graphcore.store.queries import load_queries
from graphcore.store.repos import get_repo
from repomesh_resolver.integrity import originals
from repomesh_resolver.relink import relink
from repomesh_resolver.storage import answers, facts, history
from repomesh_resolver.storage.registry import ref_of, registry_change

REPAIR = "run `repomesh fsck --repair`"
RESCAN = "scan, import or sync the repository again"

_SQL = load_queries(__file__)


async def fsck(pool: Pool, org_id: UUID, correlation_id: str, repair: bool) -> Checked:
    return await _Check(pool, org_id, repair, correlation_id).run()


@dataclass
class _Check:
    pool: Pool
    org_id: UUID
    repair: bool
    correlation_id: str
    found: Checked = field(default_factory=Checked)

    async def run(self) -> Checked:
        ids = [row[0] for row in await self.pool.fetch(_SQL["repos"], self.org_id)]
        self.found.repos = len(ids)
        whole = [repo_id for repo_id in ids if await self._originals(repo_id)]
        # Every repository's facts are mended before any link, which may rest on them all.
        for repo_id in whole:
            await self._derive(repo_id, "facts", _reload_facts)
        for repo_id in whole:
            await self._derive(repo_id, "links", partial(_resolve_anew, self.correlation_id))
        for table, message in await self.pool.fetch(_SQL["strays"], self.org_id):
            remedy = "subscribers must start again from the current edges"
            self.found.damage.append(Damage(None, table, message, remedy))
        return self.found

    async def _originals(self, repo_id: UUID) -> bool:
        """Whether the repository's snapshots are whole, so that the rest can be held to them."""
        async with transaction(self.pool) as connection:
            await lock_repo(connection, repo_id)
            repo = await get_repo(connection, self.org_id, repo_id)
            if repo is None or repo.scanned_at is None:
                return repo is not None
            chain = await snapshots.chain_of(connection, repo_id)
            versions = await connection.fetch(_SQL["versions"], repo_id)
            faults = await asyncio.to_thread(list, originals.history_faults(chain, versions))
            if faults:
                await self._lost(connection, repo, faults)
                if self.repair:
                    await history.forget(connection, repo_id)
                return False
            current = [records.decode(row["record"]) for row in versions if row["until"] is None]
            self.found.files += len(current)
            await self._values(connection, repo, current)
            return True

    async def _values(
        self, connection: Connection, repo: Repo, current: list[records.Record]
    ) -> None:
        values = await file_values.load_all(connection, repo.id)
        if bad := await asyncio.to_thread(originals.bad_values, current, values):
            faults = [f"the symbols of {record.path} are missing or altered" for record in bad]
            if self.repair:
                await connection.execute(_SQL["drop_values"], repo.id, [r.value for r in bad])
        else:
            outside, faults = await asyncio.to_thread(originals.references, current, values)
            self.found.outside_references += outside
        if faults:
            await self._lost(connection, repo, [("file_values", fault) for fault in faults])

    async def _lost(
        self, connection: Connection, repo: Repo, faults: Iterable[tuple[str, str]]
    ) -> None:
        """Only the source has it. A repair makes the next scan start from nothing."""
        remedy = RESCAN if self.repair else f"{REPAIR}, then {RESCAN}"
        self.found.damage += [Damage(repo.name, *fault, remedy) for fault in faults]
        if self.repair:
            await connection.execute(_SQL["start_afresh"], repo.id)

    async def _derive(
        self, repo_id: UUID, what: str, rebuild: Callable[[Connection, Repo], Awaitable[None]]
    ) -> None:
        async with self.pool.acquire() as connection, connection.transaction():
            await lock_repo(connection, repo_id)
            await lock_organisation(connection, self.org_id)
            repo = await get_repo(connection, self.org_id, repo_id)
            assert repo
            trial = connection.transaction()
            await trial.start()
            before = {row[0]: row[1] for row in await connection.fetch(_SQL[what], repo_id)}
            try:
                await rebuild(connection, repo)
            except Exception as error:
                if is_outage(error):
                    raise
                await trial.rollback()
                cause = f"they cannot be derived from what is stored ({type(error).__name__})"
                self.found.damage.append(Damage(repo.name, what, cause, REPAIR))
                return
            after = await connection.fetch(_SQL[what], repo_id)
            differing = [table for table, digest in after if before[table] != digest]
            await (trial.commit() if self.repair and differing else trial.rollback())
            if self.repair and differing:
                await mark_changed(connection, self.org_id, [repo_id])
        source = "its snapshot" if what == "facts" else "a fresh resolution"
        self.found.damage += [
            Damage(repo.name, table, f"rows differ from {source}", None if self.repair else REPAIR)
            for table in differing
        ]


async def _reload_facts(connection: Connection, repo: Repo) -> None:
    await connection.execute(_SQL["clear_facts"], repo.id)
    changes = [
        FileChange(file.path, file.facts, file.value, file.graph, file.problem, file.stale)
        for file in map(records.decode, await snapshots.current_records(connection, repo.id))
    ]
    changes.append(await registry_change(connection, repo, scanned=repo.scanned_at is not None))
    await facts.replace_files(connection, ref_of(repo), changes, [])


async def _resolve_anew(correlation_id: str, connection: Connection, repo: Repo) -> None:
    files = map(records.decode, await snapshots.current_records(connection, repo.id))
    asked = {facts.question_of(ref_of(repo), use) for file in files for use in file.uses}
    pairs = await pairs_of(connection, repo.id)
    answered = await connection.fetch(_SQL["clear_links"], repo.id)
    await answers.forget(connection, [row[0] for row in answered])
    difference = facts.Difference(asked={facts.id_of(question): question for question in asked})
    own = {pair for pair in pairs if pair[0] == repo.id}
    await relink(connection, repo, difference, correlation_id, also_pairs=own)
    await answers.refresh_suggestions(connection, repo.org_id, [repo.id])
