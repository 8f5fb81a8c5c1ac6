from repomesh_scanner.linking import memo

MODULES = {f"pkg/m{n}.py": f"from pkg.m0 import f0\n\ndef f{n}():\n    f0()\n" for n in range(40)}


async def depths(mesh):
    return [row[0] for row in await mesh.pool.fetch("select depth from scan_states order by 1")]


async def provided(mesh):
    return set(map(tuple, await mesh.pool.fetch("select path, key, line from provides")))


async def edit(mesh, number):
    mesh.write("app", {f"pkg/m{number}.py": f"def g{number}(): ...\n"})
    await mesh.scan()


async def test_an_edit_stores_a_small_patch_until_there_are_too_many(mesh, monkeypatch):
    monkeypatch.setattr(memo, "MAX_AMENDMENTS", 2)
    mesh.write("app", MODULES | {"pyproject.toml": '[project]\nname = "pkg"\n'})
    await mesh.scan()

    await edit(mesh, 1)
    await edit(mesh, 2)

    assert await depths(mesh) == [0, 1, 2]
    sizes = await mesh.pool.fetch("select length(value) from scan_states order by depth")
    assert sizes[2][0] * 5 < sizes[0][0]

    await edit(mesh, 3)

    assert await depths(mesh) == [0]
    assert await mesh.pool.fetchval("select count(*) from memos") == 1


async def test_without_its_memo_a_scan_still_finds_what_an_edit_reaches(mesh):
    init = {"pkg/__init__.py": "from .m1 import g1", "pyproject.toml": '[project]\nname = "pkg"\n'}
    mesh.write("app", MODULES | init)
    await mesh.scan()
    await mesh.pool.execute("delete from memos")
    assert not any(key.endswith("pkg.g1") for _, key, _ in await provided(mesh))

    await edit(mesh, 1)

    assert any(key.endswith("pkg.g1") for _, key, _ in await provided(mesh))
    assert await depths(mesh) == [0]


async def test_patches_whose_state_is_lost_lead_to_a_whole_scan(mesh):
    mesh.write("app", MODULES | {"pyproject.toml": '[project]\nname = "pkg"\n'})
    await mesh.scan()
    await edit(mesh, 1)
    facts = await provided(mesh)
    await mesh.pool.execute("delete from scan_states where depth = 0")

    await mesh.scan()

    assert (await depths(mesh), await provided(mesh)) == ([0], facts)
