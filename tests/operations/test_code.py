import pytest

from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.code.calls import callees, callers
from repomesh_operations.questions.code.exports import exports
from repomesh_operations.questions.code.graph import code_graph
from repomesh_operations.questions.code.references import symbol_uses
from repomesh_operations.questions.impact.operation import impact

CORE = """\
class Money:
    def __init__(self, cents): ...
    def show(self): ...
def idle(): ...
def run(): ...
"""
BILLING = """\
import requests
from core import Money
class Price(Money):
    def show(self): ...
def charge():
    Money(1).show()
    Money(2).show()
    requests.session()
def run(unknown):
    unknown.show()
"""


def manifest(name, requires=""):
    return f'[project]\nname = "{name}"\ndependencies = [{requires}]'


@pytest.fixture
async def system(mesh):
    core = {"core/__init__.py": "from .money import Money", "core/money.py": CORE}
    mesh.write("core", core | {"pyproject.toml": manifest("core")})
    mesh.write(
        "billing",
        {
            "pyproject.toml": manifest("billing", '"core>=1.9"'),
            "billing.py": BILLING,
            "tests/test_it.py": "import core\ndef test_it():\n    core.Money(0)",
        },
    )
    shop = "import billing\ndef checkout():\n    billing.charge()"
    mesh.write("shop", {"pyproject.toml": manifest("shop", '"billing"'), "shop.py": shop})
    await mesh.scan()
    return mesh


def places(reply):
    return [(a.depth, a.repo, a.symbol, a.lines, a.relation) for a in reply.affected]


async def test_impact_follows_a_method_to_its_overrides_and_through_two_repositories(system):
    reply = await system.ask(impact, target="core.Money.show")

    assert places(reply) == [
        (1, "billing", "Price.show", [4], "overrides"),
        (1, "billing", "charge", [6, 7], "calls"),
        (2, "shop", "checkout", [3], "calls"),
    ]
    assert reply.affected[0].version == ">=1.9"
    assert reply.affected[-1].through == ["core:core/money.py:Money.show", "billing:charge"]
    assert [(gap.repo, gap.message[:6]) for gap in reply.gaps] == [("billing", "1 of i")]


async def test_a_constructor_reaches_those_who_construct_and_tests_come_last(system):
    reply = await system.ask(impact, target="Money.__init__", depth=1)

    assert [(a.symbol, a.role) for a in reply.affected] == [
        ("charge", "production"),
        ("test_it", "test"),
    ]


async def test_a_file_stands_for_all_that_it_defines(system):
    by_file = await system.ask(impact, target="core:core/money.py")

    assert places(by_file) == places(await system.ask(impact, target="core.money.Money"))
    assert (1, "billing", "Price", [3], "extends") in places(by_file)


async def test_an_ambiguous_name_lists_candidates_that_can_be_asked_for(system):
    with pytest.raises(RefusalError) as refusal:
        await system.ask(impact, target="run")

    candidates = [line.strip() for line in str(refusal.value).splitlines()[1:]]
    assert candidates == ["billing:billing.py:run", "core:core/money.py:run"]
    for candidate in candidates:
        assert (await system.ask(impact, target=candidate)).target == candidate


@pytest.mark.parametrize("name", ["nothing", "", "core:", "::", "(", "x." * 5000])
async def test_an_unknown_name_is_refused(mesh, name):
    with pytest.raises(RefusalError) as refusal:
        await mesh.ask(callers, symbol=name)

    assert refusal.value.code == "SYMBOL_NOT_FOUND"


async def test_callers_callees_and_third_party_uses(system):
    called = await system.ask(callers, symbol="core.Money.show")
    calling = await system.ask(callees, symbol="billing.charge")
    used = await system.ask(symbol_uses, symbol="requests")

    assert [(call.caller.symbol, call.line) for call in called.calls] == [
        ("charge", 6),
        ("charge", 7),
    ]
    assert {(call.callee.repo, call.callee.symbol) for call in calling.calls} == {
        ("core", "Money"),
        ("core", "Money.show"),
        (None, "requests.session"),
    }
    assert [(use.line, use.import_path) for use in used.uses] == [
        (1, "requests"),
        (8, "requests.session"),
    ]


async def test_exports_that_no_other_repository_uses(system):
    unused = await system.ask(exports, repo="core", unused=True)

    assert [export.import_path for export in unused.exports] == [
        "core.money.idle",
        "core.money.run",
    ]


async def test_the_typed_graph_keeps_its_ids_when_lines_move(system):
    before = await system.ask(code_graph, target="billing")
    system.write("billing", {"billing.py": "\n\n" + BILLING})
    await system.scan("billing")
    after = await system.ask(code_graph, target="billing")

    ids = {node.id for node in after.nodes}
    assert ids == {node.id for node in before.nodes}
    assert after.nodes != before.nodes
    assert {end for edge in after.edges for end in (edge.source, edge.target)} <= ids
    assert {"defines", "imports", "exports", "calls", "extends", "uses_shared"} | {
        "depends_on",
        "cross_repo_depends",
        "breaks_if_changed",
    } <= {edge.kind for edge in after.edges}
