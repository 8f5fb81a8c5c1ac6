"""The resolver's handlers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from graphcore.bus import Bus, Subscription, each, newest
from graphcore.events import (
    CheckRequested,
    DependencyDetected,
    Event,
    FsckRequested,
    HistoryDetected,
    InferenceCompleted,
    ProofRequested,
    RepoChanged,
    ScanCompleted,
    ScanFailed,
    ScanRequested,
)
from graphcore.model import Repo, RepoState
from graphcore.store import Connection, Pool, snapshot, transaction
from graphcore.store.edges import pairs_of
from graphcore.store.jobs import do_job
from graphcore.store.locks import lock_organisation, lock_repo, mark_changed
from graphcore.store.queries import load_queries
from graphcore.store.repos import get_repo
from graphcore.store.statistics import analyse_grown_tables
from graphcore.trials import Comparison, Trial
from graphcore.vocabulary import Via
from repomesh_resolver.claims import apply_inference
from repomesh_resolver.commits import apply_history
from repomesh_resolver.core.registry import REGISTRY_PATH
from repomesh_resolver.relink import relink
from repomesh_resolver.storage import answers, facts, history, staging
from repomesh_resolver.storage.registry import ref_of, registry_change
from repomesh_resolver.storage.staging import Staged

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class Resolver:
    pool: Pool
    bus: Bus
    # By scan, the files that this process has staged. Only the latest scan's are kept.
    _staged: dict[UUID, dict[str, Staged]] = field(default_factory=dict, init=False)

    def subscriptions(self) -> list[Subscription[Any]]:
        return [
            Subscription(DependencyDetected, self.on_files, batch_size=2000),
            Subscription(ScanCompleted, each(self.on_completed), concurrency=2),
            Subscription(CheckRequested, each(self.on_check), concurrency=2),
            Subscription(ProofRequested, each(self.on_proof)),
            Subscription(FsckRequested, each(self.on_fsck)),
            Subscription(ScanFailed, each(self.on_failed)),
            Subscription(RepoChanged, newest(self.on_repo_changed), batch_size=100),
            Subscription(HistoryDetected, each(partial(apply_history, self.pool))),
            Subscription(InferenceCompleted, each(partial(apply_inference, self.pool))),
        ]

    async def on_files(self, events: Sequence[DependencyDetected]) -> None:
        by_scan: dict[UUID, list[DependencyDetected]] = {}
        for event in events:
            by_scan.setdefault(event.scan_id, []).append(event)
        for scan_id, files in by_scan.items():
            staged = await staging.stage_files(self.pool, files)
            if scan_id not in self._staged:
                self._staged.clear()
            self._staged.setdefault(scan_id, {}).update(staged)
            await self._apply_if_whole(scan_id)

    async def on_completed(self, event: ScanCompleted) -> None:
        await staging.stage_completion(self.pool, event)
        await self._apply_if_whole(event.scan_id)

    async def _apply_if_whole(self, scan_id: UUID) -> None:
        # Asked after staging has committed, so of two handlers at once the later sees it all.
        event = await staging.completion_if_whole(self.pool, scan_id)
        if event:
            await self._settle(event)
            await analyse_grown_tables(self.pool)

    async def _settle(self, event: ScanCompleted) -> None:
        """Apply a whole scan or, if its base is gone, drop it and ask for another."""
        scan_id = event.scan_id
        known = self._staged.pop(scan_id, {})
        async with transaction(self.pool) as connection:
            repo = await _locked_repo(connection, event)
            if repo is None or not await staging.completion_if_whole(connection, scan_id):
                return
            if repo.state is RepoState.ACTIVE and repo.generation == event.base_generation:
                staged = await staging.staged_files(connection, scan_id, known)
                await _apply(connection, repo, event, staged)
                return
            await staging.close(connection, scan_id, repo.id, "dropped")
            # Before the commit: a crash in between then repeats the request, and cannot lose it.
            if repo.state is RepoState.ACTIVE:
                again = event.model_dump(include=set(ScanRequested.model_fields))
                await self.bus.publish([ScanRequested(**again)])

    # What only a job needs is imported by its handler, so that a scan does not load it.

    async def on_check(self, job: CheckRequested) -> None:
        from repomesh_resolver.trial.compare import compare

        async def work(trials: list[Trial]) -> list[Comparison]:
            async with snapshot(self.pool) as connection:
                return await compare(connection, job.org_id, trials)

        await do_job(self.pool, job, list[Trial], work)

    async def on_proof(self, job: ProofRequested) -> None:
        from repomesh_resolver.integrity.prove import prove_link

        async def work(link: tuple[UUID, Via | None]) -> str:
            async with snapshot(self.pool) as connection:
                proof = await prove_link(connection, job.org_id, job.repo_id, *link)
            return proof.model_dump_json() if proof else ""

        await do_job(self.pool, job, tuple[UUID, Via | None], work)

    async def on_fsck(self, job: FsckRequested) -> None:
        from repomesh_resolver.integrity.fsck import fsck

        await do_job(self.pool, job, bool, partial(fsck, self.pool, job.org_id, job.correlation_id))

    async def on_failed(self, event: ScanFailed) -> None:
        async with transaction(self.pool) as connection:
            if repo := await _locked_repo(connection, event):
                await staging.close(connection, event.scan_id, repo.id, "failed")
                # A failure that arrives after a later success says nothing of the present.
                if repo.generation == event.base_generation:
                    await lock_organisation(connection, repo.org_id)
                    await connection.execute(_SQL["record_failure"], repo.id, event.reason)
                    await mark_changed(connection, repo.org_id, [repo.id])

    async def on_repo_changed(self, event: RepoChanged) -> None:
        async with transaction(self.pool) as connection:
            await lock_repo(connection, event.repo_id)
            # Read under this lock, so that no edit slips in before the flag is cleared.
            await lock_organisation(connection, event.org_id)
            if repo := await get_repo(connection, event.org_id, event.repo_id):
                await _apply_registry(connection, repo, event.correlation_id)


async def _locked_repo(connection: Connection, event: Event) -> Repo | None:
    await lock_repo(connection, event.repo_id)
    return await get_repo(connection, event.org_id, event.repo_id)


async def _apply(
    connection: Connection, repo: Repo, event: ScanCompleted, staged: list[Staged]
) -> None:
    changes = [file.change for file in staged]
    entries = {file.change.path: file.entries for file in staged}
    removed = event.removed_paths
    if event.is_whole:
        sent = {REGISTRY_PATH, *(change.path for change in changes)}
        removed = [path for path in await facts.all_paths(connection, repo.id) if path not in sent]
    hashing = None
    if changes or removed or not await history.is_at(connection, repo, event):
        hashing = await history.start_hashing(connection, repo, changes, entries, removed)
    if repo.scanned_at is None:
        changes = [*changes, await registry_change(connection, repo, scanned=True)]
    difference = await facts.replace_files(connection, ref_of(repo), changes, removed)
    if hashing:
        await history.append(connection, event, await hashing, removed)

    await lock_organisation(connection, repo.org_id)
    await connection.execute(_SQL["record_scan"], repo.id, event.commit, event.scan_id)
    resolved = 0
    if hashing or repo.failure:
        resolved = await relink(connection, repo, difference, event.correlation_id)
    await staging.close(connection, event.scan_id, repo.id, "applied", resolved)


async def _apply_registry(connection: Connection, repo: Repo, correlation_id: str) -> None:
    # Its state and URL bear on every answer that it takes part in.
    names = await facts.all_names(connection, repo.id)
    if repo.state is RepoState.REMOVED:
        changes, removed = [], await facts.all_paths(connection, repo.id)
        await connection.execute(_SQL["forget_scans"], repo.id)
        await history.forget(connection, repo.id)
    else:
        changes, removed = (
            [await registry_change(connection, repo, scanned=repo.scanned_at is not None)],
            [],
        )
    difference = await facts.replace_files(connection, ref_of(repo), changes, removed)
    difference.names |= names
    await relink(
        connection,
        repo,
        difference,
        correlation_id,
        also_questions=await answers.questions_of(connection, repo.id),
        also_pairs=await pairs_of(connection, repo.id),
    )
    await connection.execute(_SQL["registry_seen"], repo.id)
