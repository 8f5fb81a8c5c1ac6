from repomesh_operations.questions.status import status
from repomesh_scanner import cache

FILES = {
    "app.py": "from lib import helper\n",
    "lib.py": "def helper():\n    pass\n",
    "other.py": "def unrelated():\n    pass\n",
}
EDIT = {"app.py": "from lib import helper\nhelper()\n"}


async def test_a_rescan_loads_only_the_readings_that_it_looks_at(mesh, monkeypatch):
    mesh.write("app", FILES)
    await mesh.scan()
    load, loaded = cache.load_readings, []

    async def noting(*arguments):
        loaded.extend((found := await load(*arguments)).values())
        return found

    monkeypatch.setattr(cache, "load_readings", noting)
    mesh.write("app", EDIT)
    await mesh.scan()

    assert any(b"helper" in reading for reading in loaded)
    assert not any(b"unrelated" in reading for reading in loaded)


async def test_an_outage_while_linking_loads_a_reading_is_no_fault_of_the_file(mesh, monkeypatch):
    mesh.write("app", FILES)
    await mesh.scan()
    load, failures = cache.load_readings, [ConnectionError("the store is away")]

    async def failing_once(*arguments):
        found = await load(*arguments)
        if found and failures:
            raise failures.pop()
        return found

    monkeypatch.setattr(cache, "load_readings", failing_once)
    mesh.write("app", EDIT)
    await mesh.scan()

    assert not failures
    assert (await mesh.ask(status)).gaps == []
