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


def test_any_expression_node_can_be_resolved():
    tree = Tree(DictFiles(FILES, "github.com/acme/app"))
    syntax = lookup.syntax_of(tree, "client.py")
    start = syntax.source.index(b"session.get")
    call = syntax.root.descendant_for_byte_range(start, start + len("session.get("))

    argument = lookup.resolve(tree, "client.py", call.child_by_field_name("arguments").child(1))

    assert lookup.resolve_callee(tree, "client.py", call).import_paths == ("httpx.Client.get",)
    assert (argument.place, argument.name) == ("settings.py", "Topics.CREATED")
    assert syntax.owner_of(call).name == "Api.fetch"


def test_bases_and_callers():
    tree = Tree(DictFiles(FILES, "github.com/acme/app"))

    api = lookup.resolve_name(tree, "main.py", "A")

    assert [target.name for target in lookup.ancestry_of(tree, api)] == ["Api", "httpx.Client"]
    assert lookup.callers_of(tree, "client.py", "Api.fetch") == [("main.py", "run", 3)]
    assert lookup.callers_of(tree, "client.py", "Api") == [("main.py", "run", 3)]
