from graphcore.code.model import decode
from graphcore.store import file_values

FILES = {
    "tests/test_a.py": "from tests.z_support import Base\n\nclass TestA(Base):\n    pass\n",
    "tests/y_middle.py": "",
    "tests/z_support.py": "class Base:\n    pass\n",
}


async def test_a_test_that_needs_a_file_read_after_it_is_linked_all_the_same(mesh):
    mesh.write("app", FILES)

    await mesh.scan()

    async with mesh.pool.acquire() as connection:
        values = await file_values.load_all(connection, (await mesh.repo("app")).id)
    edges = {(e.kind, e.path, e.name) for value in values.values() for e in decode(value).edges}
    assert ("extends", "tests/z_support.py", "Base") in edges
