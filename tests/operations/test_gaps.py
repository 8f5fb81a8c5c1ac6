from repomesh_operations.agents.overview import overview
from repomesh_operations.graph.gaps import MAX_GAPS_OF_A_KIND
from repomesh_operations.questions.code.audit import audit
from repomesh_operations.questions.impact.operation import impact
from tests.support.repos import npm

CALLER = "import os, requests\nrequests.get(os.environ['SOMEWHERE'] + '/health')"
SERVER = "import flask\napp = flask.Flask(__name__)\n@app.get('/levels')\ndef levels(): ..."


async def gaps(mesh, target):
    return [(gap.repo, gap.elsewhere) for gap in (await mesh.ask(impact, target=target)).gaps]


async def test_an_unresolved_call_bears_on_its_own_repository_and_on_servers(mesh):
    mesh.write("caller", {"src/call.py": CALLER})
    mesh.write("server", {"src/app.py": SERVER})
    mesh.write("library", npm("library"))
    await mesh.scan()

    assert await gaps(mesh, "caller") == [("caller", False)]
    assert await gaps(mesh, "server") == [("caller", True)]
    assert await gaps(mesh, "library") == []


async def test_an_unreadable_file_could_hide_a_dependent_of_anything(mesh):
    mesh.write("bad", {"package.json": "{"})
    mesh.write("library", npm("library"))
    await mesh.scan()

    assert await gaps(mesh, "library") == [("bad", True)]
    assert await gaps(mesh, "bad") == [("bad", False)]


async def test_an_empty_store_is_no_clean_bill(mesh):
    assert [gap.kind for gap in (await mesh.ask(audit)).gaps] == ["not-scanned"]


async def test_the_gaps_of_other_repositories_do_not_crowd_out_those_of_the_one_asked_about(mesh):
    mesh.write("bad", {f"part{n}/package.json": "{" for n in range(MAX_GAPS_OF_A_KIND + 2)})
    mesh.write("worse", {"package.json": "{"})
    await mesh.scan()

    assert (await gaps(mesh, "worse"))[:2] == [("worse", False), ("bad", True)]
    assert (await mesh.ask(overview, repo="worse")).gaps[0].repo == "worse"
