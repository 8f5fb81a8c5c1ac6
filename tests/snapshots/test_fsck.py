from repomesh_operations.decisions.edges import decide_edge
from repomesh_operations.questions.edges import edges
from repomesh_operations.snapshots.fsck import fsck
from repomesh_operations.snapshots.proofs import roots

ONE = "ctid = (select min(ctid) from {} where {})"

DERIVED = [
    ("files", "update files set problem = 'x'", "true"),
    ("provides", "update provides set line = line + 1", "path <> ''"),
    ("provides", "update provides set traits = 'junk'", "key = 'pypi:shop-money'"),
    ("buckets", "delete from buckets", "true"),
    ("uses", "delete from uses", "true"),
    ("questions", "update questions set outcome = 'ambiguous'", "true"),
    (
        "batched_lookups",
        "delete from batched_lookups",
        "batch = (select max(serial) / 256 * 256 from questions)",
    ),
    ("links", "update links set key = 'other'", "true"),
    ("repo_dependencies", "delete from repo_dependencies", "status = 'active'"),
    ("repo_dependencies", "update repo_dependencies set status = 'active'", "status = 'dismissed'"),
    ("repo_dependencies", "update repo_dependencies set confidence = 0.1", "to_ref is not null"),
]
ORIGINAL = [
    ("file_values", "update file_values set value = value || 'x'", "true"),
    ("file_values", "delete from file_values", "true"),
    ("file_versions", "update file_versions set record = 'junk'", "true"),
    ("file_versions", "update file_versions set uses = ''", "uses <> ''"),
    ("snapshots", "update snapshots set commit = 'abc'", "true"),
    ("snapshots", "update snapshots set header = '{}'", "true"),
    ("snapshots", "delete from snapshots", "true"),
]


async def plant(mesh, table, statement, condition):
    assert (await mesh.pool.execute(f"{statement} where {ONE.format(table, condition)}"))[
        -2:
    ] == " 1"


async def damaged_tables(mesh, **request):
    return {damage.table for damage in (await mesh.ask(fsck, **request)).damage}


async def test_a_healthy_store_is_clean_and_its_phantoms_are_no_damage(shop):
    shop.write("orders", {"pyproject.toml": "["})
    await shop.scan()
    feed = await shop.feed()

    reply = await shop.ask(fsck)

    assert (reply.repos, reply.damage) == (8, [])
    assert reply.outside_references > 0
    assert await shop.feed() == feed


async def test_damage_to_what_is_derived_is_found_and_repaired_with_the_veto_intact(shop):
    first = (await shop.ask(edges)).data[0]
    await shop.ask(decide_edge, id=first.to, edge_id=str(first.id), status="dismissed")
    healthy = await shop.ask(edges)

    for table, *damage in DERIVED:
        await plant(shop, table, *damage)
        assert table in await damaged_tables(shop), damage
        assert table in await damaged_tables(shop, repair=True), damage
        assert await shop.ask(edges) == healthy
    assert await damaged_tables(shop) == set()


async def test_damage_to_snapshots_is_found_and_mended_by_a_scan(shop):
    healthy = await shop.ask(roots)

    for table, *damage in ORIGINAL:
        await plant(shop, table, *damage)
        assert table in await damaged_tables(shop, repair=True), damage
        await shop.scan()
        assert await shop.ask(roots) == healthy
    assert await damaged_tables(shop) == set()


async def test_a_hole_in_the_feed_is_found(shop):
    await plant(shop, "outbox", "delete from outbox", "number = 2")

    assert await damaged_tables(shop) == {"outbox"}
