import pytest

from tests.support.checks import (
    APP,
    BROKEN,
    KIT,
    RENAMED,
    brief,
    checked,
    found,
    publish,
    python,
    shop,
)
from tests.support.repos import commit, git, npm, write_files


async def test_a_removed_export_names_its_consumer_with_owner_and_version(mesh):
    await shop(mesh)

    result = await checked(mesh, kit=RENAMED)

    assert brief(result) == BROKEN
    (finding,) = result.findings
    assert (finding.repo, finding.path, finding.line) == ("kit", "kit/__init__.py", 1)
    assert (finding.consumers[0].owners, finding.consumers[0].version) == (["@acme/shop"], ">=1.0")


@pytest.mark.parametrize("stored", ["base", "head", "older", "newer"])
async def test_the_verdict_does_not_depend_on_what_was_last_scanned(mesh, stored):
    await shop(mesh)
    kit = mesh.folder / "kit"
    states = {"base": KIT, "head": RENAMED["kit/__init__.py"], "older": "", "newer": "x = 1\n"}
    write_files(kit, {"kit/__init__.py": states[stored]})
    await mesh.scan()

    assert await found(mesh, kit=RENAMED) == BROKEN
    assert await found(mesh, kit={"kit/__init__.py": KIT + "\nmore = 1\n"}) == []


async def test_a_check_changes_nothing_in_the_store(mesh):
    await shop(mesh)

    async def everything():
        # Any first question fills in the history of the commit that was scanned.
        tables = await mesh.pool.fetch(
            "select tablename from pg_tables"
            " where schemaname = 'public' and tablename <> 'histories'"
        )
        return {t: sorted(map(str, await mesh.pool.fetch(f"table {t}"))) for (t,) in tables}

    before = await everything()
    assert await found(mesh, kit=RENAMED) == BROKEN
    assert await everything() == before


async def test_harmless_edits_find_nothing(mesh):
    await shop(mesh)
    moved = {"kit/__init__.py": "from .money import pay\n", "kit/money.py": KIT}

    assert await found(mesh, kit={"kit/__init__.py": KIT.replace("spare", "other")}) == []
    assert await found(mesh, kit={"kit/__init__.py": KIT.replace("amount", "\n  sum")}) == []
    assert await found(mesh, kit={"kit/__init__.py": KIT.replace("'EUR'", "'EUR', at=0")}) == []
    assert await found(mesh, kit=moved) == []


async def test_a_coordinated_change_passes_and_half_of_one_does_not(mesh):
    await shop(mesh)
    wider = {"kit/__init__.py": KIT.replace("amount", "amount, payer")}

    assert await found(mesh, kit=RENAMED, app={"app.py": APP.replace("pay", "charge")}) == []
    assert await found(mesh, kit=wider, app={"app.py": APP.replace("(1)", "(1, 2)")}) == []
    assert await found(mesh, kit=wider, app={"app.py": "\n" + APP}) == [
        ("breaking", "kit.pay", "app/app.py:6")
    ]


@pytest.mark.parametrize(
    ("constraint", "version", "severity"),
    [
        (">=1,<2", "1.1.0", "breaking"),
        (">=1,<2", "2.0.0", "upgrade-needed"),
        (">=1", "2.0.0.dev0", "breaking"),
        (">=1,<2", "1.1.0a1", "breaking"),
        ("==0.9.0", "1.0.0", "upgrade-needed"),
        (" @ git+https://github.com/acme/kit@v1.0.0", "1.0.0", "upgrade-needed"),
        (" @ git+https://github.com/acme/kit@main", "2.0.0", "breaking"),
    ],
)
async def test_a_constraint_can_keep_a_consumer_off_the_change(mesh, constraint, version, severity):
    await shop(mesh, constraint)

    result = await found(mesh, kit=RENAMED | python("kit", version=version))

    assert [finding[:2] for finding in result] == [(severity, "kit.pay")]


async def test_a_renamed_package_is_one_finding(mesh):
    await shop(mesh)

    assert await found(mesh, kit=python("toolkit")) == [("breaking", "kit", "app/pyproject.toml:4")]


async def test_a_new_major_version_of_a_go_module_needs_an_upgrade(mesh):
    source = 'package main\nimport "github.com/acme/log"\nfunc main() { log.Print(1) }\n'
    await publish(
        mesh,
        log={
            "go.mod": "module github.com/acme/log\n",
            "log.go": "package log\nfunc Print(a int) {}\n",
        },
        app={"go.mod": "module app\nrequire github.com/acme/log v1.2.0\n", "main.go": source},
    )

    assert await found(mesh, log={"log.go": "package log\nfunc Print(a, b int) {}\n"}) == [
        ("breaking", "github.com/acme/log.Print", "app/main.go:3")
    ]
    assert await found(mesh, log={"go.mod": "module github.com/acme/log/v2\n"}) == [
        ("upgrade-needed", "github.com/acme/log", "app/go.mod:2")
    ]
    assert await found(mesh, log={"go.mod": "module github.com/acme/logs\n"}) == [
        ("breaking", "github.com/acme/log", "app/go.mod:2")
    ]


async def test_a_class_stands_for_its_members_and_has_its_bases_constructor(mesh):
    kit = "class Base:\n    def __init__(self, a): pass\n"
    kit += "class Till(Base):\n    def open(self): pass\n"
    await shop(mesh, kit=kit, app="import kit\ntill = kit.Till(1)\ntill.open()\n")

    assert await found(mesh, kit={"kit/__init__.py": kit.replace("Till", "Desk")}) == [
        ("breaking", "kit.Till", "app/app.py:2", "app/app.py:3")
    ]
    assert await found(mesh, kit={"kit/__init__.py": kit.replace("self, a", "self, a, b")}) == [
        ("breaking", "kit.Till", "app/app.py:2")
    ]


async def test_a_dropped_result_type_is_not_called_a_break(mesh):
    kit = "class Till:\n    def open(self): pass\ndef make() -> Till: pass\n"
    await shop(mesh, kit=kit, app="import kit\nkit.make().open()\n")

    assert await found(mesh, kit={"kit/__init__.py": kit.replace(" -> Till", "")}) == [
        ("unknown", "kit.Till.open", "app/app.py:2")
    ]


async def test_another_component_of_the_same_repository_is_a_consumer(mesh):
    library = "export function pay(a: number) {}\nexport function own() {}\n"
    user = 'import { pay } from "kit";\npay(1);\n'
    await publish(
        mesh,
        mono={
            "package.json": {"workspaces": ["kit", "app"]},
            "kit/package.json": {"name": "kit", "main": "index.ts"},
            "kit/index.ts": library,
            "kit/other.ts": 'import { own } from "./index";\nown();\n',
            "app/package.json": npm("app", "kit")["package.json"],
            "app/main.ts": user,
        },
    )

    assert await found(mesh, mono={"kit/index.ts": library.replace("own", "mine")}) == []
    assert await found(mesh, mono={"kit/index.ts": library.replace("a: ", "b: string, a: ")}) == [
        ("breaking", "kit.pay", "mono/app/main.ts:2")
    ]
    assert await found(mesh, mono={"kit/index.ts": library.replace("pay", "charge")}) == [
        ("breaking", "kit.pay", "mono/app/main.ts:1", "mono/app/main.ts:2")
    ]
    assert await found(mesh, mono={"app/main.ts": user.replace("pay", "charge")}) == []


async def test_what_the_base_gained_since_the_fork_is_not_taken_for_removed(mesh):
    await shop(mesh, kit="x = 1\n")
    kit = mesh.folder / "kit"
    git(kit, "branch", "feature")
    write_files(kit, {"kit/__init__.py": KIT})
    commit(kit)
    await mesh.scan()

    assert await found(mesh, base="main", head="feature", kit={}) == BROKEN
    git(kit, "checkout", "-q", "feature")
    write_files(kit, {"kit/more.py": "y = 1\n"})
    commit(kit)
    assert await found(mesh, base="main", head="feature", kit={}) == []


async def test_an_export_is_its_name_and_not_that_of_the_function_behind_it(mesh):
    app = npm("app", "kit") | {"app.js": 'import { pay } from "kit";\n'}
    await publish(mesh, kit=npm("kit") | {"index.js": "export function pay() {}\n"}, app=app)

    assert await found(mesh, kit={"index.js": "function f() {}\nexport { f as pay };\n"}) == []
    for source in ("export default function pay() {}", "function pay() {}\nexport { pay as f };"):
        assert await found(mesh, kit={"index.js": source}) == [
            ("breaking", "kit.pay", "app/app.js:1")
        ]
