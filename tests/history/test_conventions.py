from repomesh_operations.history.conventions import conventions
from repomesh_operations.questions.code.graph import code_graph


async def test_conventions_are_counted_and_a_split_habit_is_none(mesh):
    view = "from flask import Flask\n\napp = Flask()\n\n\ndef get_{0}():\n    pass\n"
    files = {f"shop/{name}_view.py": view.format(name) for name in ("cart", "user", "item")}
    files |= {f"shop/{name}View.py": "import flask_like\n" for name in ("old", "older")}
    files |= {"shop/main.py": "def runAll():\n    pass\n\n\ndef run():\n    pass\n"}
    files |= {f"tests/test_{name}.py": "import pytest\n" for name in "abc"}
    mesh.write("shop", files | {"vendor/lib.py": "import django\n"})
    await mesh.scan()

    found = (await mesh.ask(conventions, repo="shop")).conventions

    assert [(each.statement, each.count, each.of) for each in found] == [
        ("files use Flask", 3, 9),
        ("files use pytest", 3, 9),
        ("tests are in folders of their own", 3, 3),
        ("test files are named test_*.py", 3, 3),
        ("functions are named in snake_case", 3, 4),
    ]
    nodes = (await mesh.ask(code_graph, target="shop", history=True)).nodes
    assert [n.doc for n in nodes if n.kind == "convention"] == [
        f"{each.count} of {each.of}" for each in found
    ]
