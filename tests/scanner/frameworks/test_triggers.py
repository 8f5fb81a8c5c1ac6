import pytest

from repomesh_scanner.frameworks.triggers import read
from tests.support.frameworks import facts_of

PROSE = {
    "a line comment": "x = 1\n  // axios is not used\n",
    "a doc comment": "x = 1\n/**\n * axios is not used\n */\n",
    "a docstring": 'def f():\n    """\n    axios is not used\n    """\n',
}
CODE = {
    "after a comment on its line": "x = 1\n/* why */ axios(url)\n",
    "after a comment's end": "x = 1\n/*\n * why */ axios(url)\n",
    "through a pointer": "x = 1\n*out = axios(url)\n",
    "between two docstrings": 'def f():\n    """a"""\n    axios(url)\ndef g():\n    """b"""\n',
}


@pytest.mark.parametrize("source", PROSE.values(), ids=PROSE)
def test_prose_starts_no_rule(source):
    assert "axios" not in read(source.encode()).triggers


@pytest.mark.parametrize("source", CODE.values(), ids=CODE)
def test_code_beside_prose_starts_its_rule(source):
    assert "axios" in read(source.encode()).triggers


def test_a_module_of_the_repository_does_not_wake_the_rules_of_its_namesake():
    app = 'from flask import Flask\n\ndef add(app):\n    app.add_url_rule("/a", view_func=add)\n'

    assert facts_of({"app.py": app})
    assert not facts_of({"app.py": app, "flask/__init__.py": "class Flask:\n    pass\n"})
