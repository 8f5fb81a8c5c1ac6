"""What packs choose, and whose text they show."""

from pathlib import Path

import pytest

from repomesh_cli.scanning import scan_folders
from repomesh_operations.agents.symbols import symbol
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.packs.model import Mode, Reason
from repomesh_operations.packs.operation import context
from repomesh_operations.questions.impact.operation import impact
from repomesh_operations.search.operation import search
from tests.support.agents import PAY as PAY_TEXT
from tests.support.agents import decide, part_teams, write_shop

PAY = "sdk:index.js:pay"
ORDER = "web:server.js:placeOrder"


def ids(pack, section):
    return [item.id for item in pack.items if item.section == section]


async def test_each_mode_chooses_its_own_things_and_every_id_can_be_passed_back(mesh):
    commit = await write_shop(mesh)

    packs = {mode: await mesh.ask(context, target="pay", mode=mode) for mode in Mode}

    assert {mode: {i.section for i in p.items} - {"target"} for mode, p in packs.items()} == {
        "planning": {"downstream", "repos"},
        "debug": {"source", "callees", "callee-source"},
        "fix": {"source", "tests", "downstream"},
        "review": {"source", "tests", "downstream"},
        "change-impact": {"tests", "downstream"},
    }
    fix = packs[Mode.FIX]
    assert fix.commits == {"sdk": commit, "web": None}
    assert (ORDER, 7) in [(item.id, item.line) for item in fix.items]
    assert [item.source for item in fix.items if item.source] == [PAY_TEXT.split("*/\n")[1].strip()]
    for name in {item.id for pack in packs.values() for item in pack.items}:
        assert ids(await mesh.ask(context, target=name), "target")[0] == name


async def test_a_route_a_task_and_a_repository_all_lead_to_what_is_upstream(mesh):
    await write_shop(mesh)

    for subject in (
        {"target": "POST /orders/checkout"},
        {"task": "place orders"},
        {"target": "web"},
    ):
        pack = await mesh.ask(context, **subject)

        (upstream,) = [item for item in pack.items if item.id == PAY]
        assert (upstream.section, upstream.line) == ("upstream", 4)
        assert "pay(amount)" in upstream.summary and "used at server.js:" in upstream.summary


async def test_another_teams_text_needs_an_agreed_edge_and_a_dismissed_pair_stays_out(mesh):
    await write_shop(mesh)
    await part_teams(mesh)
    asked = {"target": PAY, "repo": "web", "mode": "fix"}

    withheld = await mesh.ask(context, **asked)
    await decide(mesh, "active")
    agreed = await mesh.ask(context, **asked)
    await decide(mesh, "dismissed")

    assert [(each.reason, each.counts) for each in withheld.omitted] == [
        (Reason.NOT_AGREED, {"source": 1})
    ]
    assert (ids(withheld, "source"), ids(agreed, "source")) == ([], [PAY])
    dismissed = await mesh.ask(context, **asked)
    assert ids(dismissed, "source") == ids(dismissed, "downstream") == []
    assert ids(await mesh.ask(context, target=ORDER), "upstream") == []


async def test_secrets_and_files_that_changed_since_the_scan_are_not_shown(mesh, tmp_path):
    fetch = 'def fetch():\r\n    return "https://ada:hunter2@db.test/?token=hunter2"\r\n'
    files = {"client.py": fetch, "settings.py": 'PASSWORD = "hunter2"\n'}
    folder = mesh.write("app", files | dict.fromkeys(("a.py", "b.py"), "def run(): ...\n"))
    await mesh.scan()
    mesh.write("app", {"a.py": "# hunter2\ndef run(): ...\n", "b.py": None})
    (tmp_path / "private").write_text("def run(): hunter2\n")
    (folder / "b.py").symlink_to(tmp_path / "private")

    targets = ("fetch", "PASSWORD", "app:a.py:run", "app:b.py:run")
    packs = [await mesh.ask(context, target=target, mode="fix") for target in targets]

    assert [len(ids(pack, "source")) for pack in packs] == [1, 0, 0, 0]
    assert not any("hunter2" in pack.model_dump_json() for pack in packs)
    for operation in (context, symbol):
        with pytest.raises(RefusalError, match=r"app:a\.py:run\n  app:b\.py:run"):
            await mesh.ask(operation, target="run")


async def test_the_ids_of_topics_consumers_and_manifests_can_be_passed_back(mesh):
    await scan_folders(mesh.session, [Path(__file__).parents[3] / "examples" / "shop"])

    hits = (await mesh.ask(search, query="placed orders", limit=40)).hits
    pack = await mesh.ask(context, target="money", mode="change-impact")

    assert {"topic", "consumer"} <= {hit.kind for hit in hits}
    assert "orders" in ids(pack, "downstream")
    for name in {each.id for each in (*hits, *pack.items)}:
        assert ids(await mesh.ask(context, target=name), "target")[0] == name


async def test_a_task_is_looked_for_in_the_repository_at_hand_before_its_neighbours(mesh):
    await write_shop(mesh)

    anywhere = await mesh.ask(context, task="pay an amount by card")
    in_web = await mesh.ask(context, task="pay an amount by card", repo="web")

    assert (anywhere.items[0].repo, in_web.items[0].repo) == ("sdk", "web")
    assert PAY in ids(in_web, "related")


async def test_a_limit_on_impact_is_shared_among_repositories_and_reported(mesh):
    await write_shop(mesh)
    users = {f"{n}.js": 'import { pay } from "./index.js";\npay(1);\n' for n in range(5)}
    mesh.write("sdk", users)
    await mesh.scan()

    cut = await mesh.ask(impact, target="pay", limit=2)

    assert [each.repo for each in cut.affected] == ["sdk", "web"]
    assert cut.gaps[0].message.startswith("2 of 8 places")
