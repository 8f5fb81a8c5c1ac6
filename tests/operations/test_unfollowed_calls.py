from repomesh_operations.code import gaps
from repomesh_operations.questions.code.calls import callers
from repomesh_operations.questions.impact.operation import impact
from tests.support.checks import checked, publish, python
from tests.support.repos import write_files

KIT = "class Till:\n    def open(self): pass\ndef outer():\n    def inner(): pass\n"
UNTYPED = {"main.py": "def buy(till):\n    till.open()\n"}
RENAMED = {"kit/__init__.py": KIT.replace("open", "unlock")}


async def tills(mesh):
    await publish(
        mesh,
        kit=python("kit") | {"kit/__init__.py": KIT},
        app=python("app", "kit") | UNTYPED,
        bar=python("bar", "kit") | UNTYPED,
        stranger=python("stranger") | UNTYPED,
    )


def counts(reply):
    return [(gap.repo, gap.calls) for gap in reply.gaps if gap.calls]


async def test_callers_counts_them_in_dependents_with_no_known_call(mesh, monkeypatch):
    await tills(mesh)

    assert counts(await mesh.ask(callers, symbol="kit.Till.open")) == [("app", 1), ("bar", 1)]
    assert counts(await mesh.ask(callers, symbol="kit:outer.inner")) == []

    monkeypatch.setattr(gaps, "MAX_DEPENDENTS_COUNTED", 1)
    reply = await mesh.ask(callers, symbol="kit.Till")
    assert counts(reply) == [("app", 1)] and "1 more of its dependents" in reply.gaps[-1].message


async def test_impact_counts_them_where_it_found_nothing(mesh):
    await tills(mesh)

    assert counts(await mesh.ask(impact, target="kit.Till.open")) == [("app", 1), ("bar", 1)]


async def test_a_check_counts_them_only_when_an_export_changes(mesh, repomesh):
    await tills(mesh)

    assert counts(await checked(mesh, kit={"kit/__init__.py": KIT + "more = 1\n"})) == []
    assert counts(await checked(mesh, kit=RENAMED)) == [("app", 1), ("bar", 1)]

    write_files(mesh.folder / "kit", RENAMED)
    assert "1 in bar, 1 in app" in repomesh("check", mesh.folder / "kit", "--base", "HEAD").stderr
