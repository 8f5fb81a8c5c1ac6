"""Search, and the overview."""

import subprocess
import sys
from dataclasses import replace

import pytest

from repomesh_operations.agents.overview import overview
from repomesh_operations.search import building
from repomesh_operations.search.model import Stage
from repomesh_operations.search.operation import search
from repomesh_operations.search.terms import terms_of
from tests.support.agents import write_shop


@pytest.fixture
def mesh(mesh):
    mesh.session = replace(mesh.session, caches={})
    return mesh


async def found(mesh, query, **more):
    return [hit.id for hit in (await mesh.ask(search, query=query, **more)).hits]


def test_the_spellings_of_a_name_give_the_same_terms():
    assert terms_of("parseHTTPHeaders") == terms_of("parse_http_headers")
    assert set(terms_of("parsing the HTTP header")) < set(terms_of("ParseHttpHeaders"))


async def test_names_routes_paths_and_comments_are_found_and_phantoms_are_not(mesh):
    await write_shop(mesh)
    firsts = {
        "round_cents": "sdk:money.js:roundCents",
        "pay": "sdk:index.js:pay",
        "charged cards": "sdk:index.js:pay",
        "POST /orders/checkout": "web:POST /orders/checkout",
        "money.js": "sdk:money.js",
    }

    assert {query: (await found(mesh, query))[0] for query in firsts} == firsts
    assert await found(mesh, "express") == ["web:server.js"]
    assert await found(mesh, "?! the") == await found(mesh, "zebra") == []

    mesh.write("sdk", {"animals.js": "export class Zebra {}\n"})
    await mesh.scan()
    assert await found(mesh, "zebra") == ["sdk:animals.js:Zebra"]


async def test_a_name_that_is_a_stop_word_is_found(mesh):
    mesh.write("app", {"a.py": "class Promise:\n    def then(self): ...\n", "b.py": "A = 1\n"})
    mesh.write("other", {"b.py": "def into(): ...\n"})
    await mesh.scan()

    assert await found(mesh, "then") == ["app:a.py:Promise.then"]
    assert await found(mesh, "into", repo="other") == ["other:b.py:into"]


async def test_another_process_uses_the_stored_index_until_a_file_is_edited(mesh, monkeypatch):
    mesh.session = replace(mesh.session, caches=None)
    mesh.write("app", {"a.py": "def run():\n    pass  # zebra\n"})
    mesh.write("other", {"b.py": "def walk(): ...\n"})
    await mesh.scan()
    assert await found(mesh, "zebra") == ["app:a.py"]
    stored = await mesh.pool.fetchval("select string_agg(value, '') from search_indexes")
    assert b"zebra" not in stored

    with monkeypatch.context() as patch:
        patch.delattr(building, "contents_of")
        await mesh.scan()
        await mesh.pool.execute("update repos set changed_generation = changed_generation + 1")
        for _ in range(2):
            assert await found(mesh, "zebra") == ["app:a.py"]
            assert await found(mesh, "wolk") == ["other:b.py:walk"]

    mesh.write("app", {"a.py": "def run():\n    pass  # horse\n"})
    await mesh.scan()
    assert (await found(mesh, "zebra"), await found(mesh, "horse")) == ([], ["app:a.py"])


async def test_a_large_repository_does_not_drown_a_small_one(mesh):
    many = {f"invoice_{n}.py": "def send_invoice_email(): ...\n" for n in range(30)}
    mesh.write("large", many | {f"other_{n}.py": "def other(): ...\n" for n in range(30)})
    mesh.write("small", {"mail.py": "def send_invoice(): ...\n"})
    mesh.write("unrelated", {"mail.py": "def send_report(): ...\n"})
    mesh.write("empty", {})
    await mesh.scan()

    first = await found(mesh, "send invoice", limit=3)

    assert {name.split(":")[0] for name in first} == {"large", "small"}


async def test_the_graph_ranks_files_and_parts_them(mesh):
    def part(name):
        user = f"from {name}.core import run\n\ndef {name}_job():\n    run()\n"
        return {f"{name}/core.py": "def run(): ...\n"} | {f"{name}/{n}.py": user for n in "abc"}

    mesh.write("app", part("billing") | part("mail"))
    await mesh.scan()
    core = "app:mail/core.py"

    async def score(*stages):
        hits = (await mesh.ask(search, query="mail work", stages=stages)).hits
        return next(hit.score for hit in hits if hit.id.startswith(core))

    assert core not in await found(mesh, "job", stages=[])
    assert core in await found(mesh, "job", stages=[Stage.WALK])
    assert await score(Stage.HITS) > await score()
    parts = (await mesh.ask(overview, repo="app")).shape.parts
    assert [(p.name, p.files, p.key_files[0]) for p in parts] == [
        ("billing", 4, "app:billing/core.py"),
        ("mail", 4, core),
    ]


def test_the_commands_start_without_the_numeric_libraries_or_the_sdk():
    modules = "repomesh_cli.commands.agents.questions, repomesh_api.mcp.http"
    program = f"import sys, {modules}; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert not {"numpy", "bm25s", "networkx", "mcp"} & set(loaded)


async def test_words_in_a_body_are_found_only_by_those_who_may_read_it(mesh):
    mesh.write("app", {"a.py": "def run():\n    return 'zebra'\n", "settings.py": "# zebra\n"})
    await mesh.scan()
    assert await found(mesh, "zebra") == ["app:a.py"]

    mesh.session = replace(mesh.session, caller=replace(mesh.caller, is_admin=False))

    assert await found(mesh, "zebra") == await found(mesh, "zebro") == []
