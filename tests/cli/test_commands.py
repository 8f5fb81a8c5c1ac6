import json

import pytest

from repomesh_cli import session
from repomesh_operations.questions.edges import EdgesRequest, edges
from tests.support.repos import git, npm, write_repo


@pytest.fixture
def scanned(repomesh, tmp_path):
    write_repo(tmp_path / "money", npm("@acme/money"))
    write_repo(tmp_path / "ledger", npm("@acme/ledger", "@acme/money", "@acme/audit", "left-pad"))
    write_repo(tmp_path / "shop", npm("@acme/shop", "@acme/ledger"))
    return repomesh("scan", tmp_path)


def test_every_question_answers_in_text_and_json(repomesh, scanned):
    assert "Scanned 3 repositories" in scanned.stdout
    assert "repomesh impact" in scanned.stdout

    edge = repomesh.json("edges")[0]
    assert (edge["from"], edge["to"], edge["kind"]) == ("ledger", "money", "code")
    assert (edge["source"], edge["status"], edge["confidence"]) == ("manifest", "active", 1.0)
    place = {"via": "package", "key": "npm:@acme/money", "repo": "ledger", "version": "^1.0.0"}
    assert edge["evidence"][0].items() >= (place | {"path": "package.json", "line": 5}).items()

    assert "shop/package.json:5" in repomesh("deps", "ledger").stdout
    assert "money <- ledger" in repomesh("impact", "money").stdout
    waves = repomesh.json("order")["waves"]
    assert [[release["repo"] for release in wave] for wave in waves] == [
        ["money"],
        ["ledger"],
        ["shop"],
    ]
    suggested = repomesh("suggestions").stdout
    assert "npm:@acme/audit" in suggested
    assert "left-pad" not in suggested
    assert len(json.loads(repomesh("export").stdout)["edges"]) == 2

    repomesh("remove", "money")
    assert [repo["name"] for repo in repomesh.json("status")["repos"]] == ["ledger", "shop"]
    assert "npm:@acme/money" in repomesh("suggestions").stdout


def test_an_unknown_name_gets_the_nearest_names(repomesh, scanned):
    done = repomesh("deps", "legder", "--json", exits=2)

    assert done.stdout == ""
    assert "Did you mean ledger?" in done.stderr


def test_a_malformed_manifest_is_a_warning(repomesh, tmp_path):
    write_repo(tmp_path / "good", npm("good"))
    write_repo(tmp_path / "bad", {"package.json": '{"name": '})

    assert "warning: bad/package.json: " in repomesh("scan", tmp_path).stderr


def test_a_path_that_is_no_folder_is_an_error(repomesh, tmp_path):
    assert "is not a folder" in repomesh("scan", tmp_path / "absent", exits=2).stderr


def test_an_unreachable_database_is_an_error_that_keeps_the_password(repomesh, tmp_path):
    repomesh.env["REPOMESH_DATABASE_URL"] = f"postgresql://me:hunter2@/db?host={tmp_path}"

    message = repomesh("status", exits=2).stderr

    assert "Cannot connect to PostgreSQL" in message
    assert "hunter2" not in message


def test_a_scan_that_finds_no_change_loads_no_reader(repomesh, tmp_path):
    folder = write_repo(tmp_path / "sdk", npm("sdk"))
    git(folder, "init")
    repomesh.env["PYTHONPROFILEIMPORTTIME"] = "1"

    first, second = (repomesh("scan", folder).stderr for _ in range(2))

    assert "repomesh_scanner.readers" in first
    assert "repomesh_scanner.readers" not in second


def test_an_edited_source_file_loads_no_reader_of_manifests(repomesh, tmp_path):
    folder = write_repo(tmp_path / "sdk", {"pyproject.toml": "[project]", "sdk.py": "A = 1\n"})
    repomesh.env["PYTHONPROFILEIMPORTTIME"] = "1"
    first = repomesh("scan", folder).stderr
    (folder / "sdk.py").write_text("B = 1\n")

    second = repomesh("scan", folder).stderr

    assert "readers.packages.nuget" in first
    assert "readers.packages.nuget" not in second


def test_a_missing_file_is_named_plainly(repomesh, tmp_path):
    assert repomesh("verify", "proof", "--roots", "roots", exits=2, cwd=tmp_path).stderr == (
        "error: roots: No such file or directory\n"
    )
    assert "docs/owners-and-rules.md" in repomesh("rules", exits=2, cwd=tmp_path).stderr


def test_dependencies_on_what_is_not_scanned_are_no_edges(repomesh, scanned):
    status = repomesh("status").stdout

    assert "Edges: 2 active\nDependencies on what is not scanned: 2;" in status
    assert "repomesh suggestions" in repomesh("edges", "--status", "unresolved").stdout
    assert repomesh("edges", "--kind", "api").stdout == "No edge matches.\n"


@pytest.mark.parametrize("scans_before", [0, 1])
def test_a_scan_from_inside_a_repository_runs_none_of_its_modules(repomesh, tmp_path, scans_before):
    folder = write_repo(tmp_path / "app", {"app.py": "import json"})
    for _ in range(scans_before):
        repomesh("scan", folder)
    for name in ("signal", "socket", "pickle", "json"):
        (folder / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")

    scanned = repomesh("scan", ".", "--json", cwd=folder)

    assert not (tmp_path / "ran").exists()
    assert json.loads(scanned.stdout)["gaps"] == []


def test_impact_lists_code_and_other_dependents_of_one_file_apart(repomesh, tmp_path):
    base = {
        "Dockerfile": "FROM node\nENV ORDERS_URL=http://orders\n",
        "compose.yaml": "services: {base: {build: ., image: acme/base}}\n",
        "buy.js": "function buy() { fetch(`${process.env.ORDERS_URL}/orders`) }\n",
    }
    write_repo(tmp_path / "base", npm("base") | base)
    write_repo(tmp_path / "web", {"Dockerfile": "FROM acme/base\n"})
    repomesh("scan", tmp_path)

    lines = repomesh("impact", "base:Dockerfile").stdout.splitlines()

    assert [" ".join(line.split()) for line in lines[2:8]] == [
        "base",
        "production: 1 place",
        "1 buy.js:1 buy possibly http",
        "",
        "DEPTH AFFECTED AT THROUGH",
        "1 web Dockerfile:1 base:Dockerfile",
    ]


def test_pages_that_are_asked_for_at_once_hold_each_edge_once(repomesh, tmp_path, monkeypatch):
    names = [f"app{number}" for number in range(6)]
    for name in names:
        write_repo(tmp_path / name, npm(name, "sdk"))
    write_repo(tmp_path / "sdk", npm("sdk"))
    repomesh("scan", tmp_path)
    monkeypatch.setenv("REPOMESH_DATABASE_URL", repomesh.env["REPOMESH_DATABASE_URL"])

    for size in (1, 2, 4, 6):
        monkeypatch.setattr(session, "MAX_PAGE", size)
        pages = session.ask_pages(edges, EdgesRequest())

        assert [edge.from_ for page in pages for edge in page.data] == names
        assert all(page.data for page in pages)
