from textwrap import dedent

from repomesh_scanner.code import lookup
from repomesh_scanner.linking.tree import Tree
from tests.support.linking import DictFiles

FILES = {
    "settings.py": "class Topics:\n    CREATED = 'created'",
    "client.py": dedent("""
        import httpx
        from settings import Topics
        class Api(httpx.Client):
            def fetch(self, path):
                session = httpx.Client()
                session.get(Topics.CREATED)
    """),
    "main.py": "from client import Api as A\ndef run():\n    A().fetch('/x')\n    x.fetch('/y')",
}


def test_a_dotted_name_resolves_through_an_import():
    tree = Tree(DictFiles(FILES, "github.com/acme/app"))

    constant = lookup.resolve_name(tree, "client.py", "Topics.CREATED", inside="Api.fetch")

    assert (constant.place, constant.name) == ("settings.py", "Topics.CREATED")


def test_bases_and_callers():
    tree = Tree(DictFiles(FILES, "github.com/acme/app"))

    api = lookup.resolve_name(tree, "main.py", "A")

    assert [target.name for target in lookup.ancestry_of(tree, api)] == ["Api", "httpx.Client"]
    assert lookup.callers_of(tree, "client.py", "Api.fetch") == [("main.py", "run", 3)]
    assert lookup.callers_of(tree, "client.py", "Api") == [("main.py", "run", 3)]
