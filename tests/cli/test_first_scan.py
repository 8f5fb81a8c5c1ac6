import pytest

from graphcore.settings import Settings
from repomesh_cli.embedded.server import creating_store, store_folder
from tests.support.command import Command
from tests.support.repos import write_repo

GO = {
    "src/.keep": "",
    "main.go": 'package main\nimport "host.dev/acme/app/pay"\nfunc main() { pay.Charge() }\n',
    "pay/pay.go": "package pay\nfunc Charge() {}\n",
}


def test_a_scan_that_creates_its_store_finds_what_any_other_does(tmp_path):
    # The second is registered under another address than its name suggests.
    folders = [write_repo(tmp_path / group / "app", GO) for group in ("a", "b")]
    first, later = (Command(REPOMESH_HOME=tmp_path / name) for name in ("first", "later"))
    later("status")

    for repomesh in (first, later):
        repomesh("scan", *folders)

    assert len(first.json("status")["repos"]) == 2
    assert first.json("roots") == later.json("roots")


def test_a_first_scan_of_no_folder_makes_no_home(tmp_path):
    refusal = Command(REPOMESH_HOME=tmp_path / "home")("scan", tmp_path / "typo", exits=2)

    assert "is not a folder" in refusal.stderr
    assert not (tmp_path / "home").exists()


def test_a_failure_while_the_store_is_created_leaves_no_half_of_it(tmp_path):
    with pytest.raises(LookupError), creating_store(tmp_path):
        raise LookupError

    assert [path for path in (tmp_path / "postgres").iterdir() if path.is_dir()] == []


def test_a_tilde_in_the_home_is_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("REPOMESH_HOME", "~/store")

    assert store_folder(Settings().home) == tmp_path / "store/postgres"
