"""Scans that never complete, retention, and the relay that retention must wait for."""

from uuid import uuid4

from graphcore.bus.relay import relay_once
from graphcore.events import DependencyDetected
from graphcore.facts import FileFacts
from repomesh_operations.questions.status import status
from repomesh_operations.registry.shown import get_repository
from repomesh_resolver.housekeeping import Retention, keep_house
from tests.support.repos import npm


class Recorder(list):
    async def publish(self, events):
        self.extend(events)


async def scanned(mesh):
    mesh.write("lib", npm("lib"))
    mesh.write("app", npm("app", "lib"))
    await mesh.scan()


async def age(pool, *tables, by="30 days"):
    for table in tables:
        await pool.execute(f"update {table} set created_at = created_at - interval '{by}'")


async def test_a_scan_that_never_completes_is_given_up_and_owed_again(mesh):
    await scanned(mesh)
    await mesh.pool.execute("update repos set local_path = null where name = 'app'")
    for name in ("app", "lib"):
        ids = {"org_id": mesh.org_id, "repo_id": (await mesh.repo(name)).id, "scan_id": uuid4()}
        await mesh.session.handle(
            [DependencyDetected(**ids, path="package.json", facts=FileFacts())]
        )
    await keep_house(mesh.pool, Retention())
    assert await mesh.pool.fetchval("select count(*) from staged_files") == 2

    # One that is still sending may take as long as it needs.
    await age(mesh.pool, "scans", by="1 hour")
    await mesh.pool.execute("update repos set scanned_at = scanned_at - interval '1 hour'")
    await keep_house(mesh.pool, Retention())
    assert await mesh.pool.fetchval("select count(*) from staged_files") == 2

    await mesh.pool.execute("update scans set heard_at = created_at")
    await keep_house(mesh.pool, Retention())

    assert await mesh.pool.fetchval("select count(*) from staged_files") == 0
    assert await mesh.pairs() == {("app", "lib")}
    # `lib` is a folder, which only its own machine can scan again.
    assert [gap.repo for gap in (await mesh.ask(status)).gaps] == ["app"]
    assert [row[0] for row in await mesh.pool.fetch("table owed_scans")] == [
        (await mesh.repo("app")).id
    ]


async def test_old_scans_go_and_the_newest_of_each_repo_stays(mesh):
    await scanned(mesh)
    await mesh.scan()
    await mesh.pool.execute(
        "insert into scan_states select gen_random_uuid(), id, false, '' from repos"
    )
    await age(mesh.pool, "scans", "scan_states")

    await keep_house(mesh.pool, Retention())

    assert await mesh.pool.fetchval("select count(*) from scans") == 2
    assert [row[0] for row in await mesh.pool.fetch("select applied from scan_states")] == [
        True
    ] * 2


async def test_retention_waits_for_the_relay(mesh):
    await scanned(mesh)
    await relay_once(mesh.pool, published := Recorder())
    mesh.write("app", npm("app"))
    await mesh.scan()
    await age(mesh.pool, "outbox")

    await keep_house(mesh.pool, Retention())
    await relay_once(mesh.pool, published)
    await relay_once(mesh.pool, published)
    await keep_house(mesh.pool, Retention())

    assert [(event.number, bool(event.after)) for event in published] == [(1, True), (2, False)]
    assert await mesh.pool.fetch("table outbox") == []


async def test_a_first_relay_after_changes_expired_starts_with_the_current_edges(mesh):
    await scanned(mesh)
    await age(mesh.pool, "outbox")
    await keep_house(mesh.pool, Retention())

    await relay_once(mesh.pool, published := Recorder())

    assert [(e.from_repo, e.to_repo, e.before) for e in published] == [("app", "lib", None)]


async def test_an_interrupted_scan_is_pending_only_until_another_applies(mesh):
    await scanned(mesh)
    ids = {"org_id": mesh.org_id, "repo_id": (await mesh.repo("app")).id, "scan_id": uuid4()}
    await mesh.session.handle([DependencyDetected(**ids, path="a.py", facts=FileFacts())])
    assert (await mesh.ask(get_repository, id="app")).scan_pending

    await mesh.scan()

    assert not (await mesh.ask(get_repository, id="app")).scan_pending
