import os
from contextlib import closing

import pytest

from graphcore.settings import Settings
from repomesh_cli.embedded.server import creating_store, store_folder
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.scan.workers import Workers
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


def test_a_scan_with_no_options_does_without_the_parser_and_finds_the_same(tmp_path):
    folder = write_repo(tmp_path / "app", GO)
    plain, parsed = (
        Command(REPOMESH_HOME=tmp_path / name, PYTHONPROFILEIMPORTTIME=1) for name in "ab"
    )

    assert " typer\n" not in plain("scan", folder).stderr
    assert " typer\n" in parsed("scan", "--", folder).stderr
    assert plain.json("roots") == parsed.json("roots")


def test_a_first_scan_of_no_folder_makes_no_home(tmp_path):
    refusal = Command(REPOMESH_HOME=tmp_path / "home")("scan", tmp_path / "typo", exits=2)

    assert "is not a folder" in refusal.stderr
    assert not (tmp_path / "home").exists()


def test_a_failure_while_the_store_is_created_leaves_no_half_of_it(tmp_path):
    with pytest.raises(LookupError), creating_store(tmp_path):
        raise LookupError

    assert [path for path in (tmp_path / "postgres").iterdir() if path.is_dir()] == []


def test_all_of_a_new_store_is_on_disk_before_it_gets_its_name(tmp_path, monkeypatch):
    data, synced, fsync = store_folder(tmp_path) / "data", set(), os.fsync

    def noting(descriptor):
        fsync(descriptor)
        synced.add((os.fstat(descriptor).st_ino, data.exists()))

    monkeypatch.setattr(os, "fsync", noting)
    with creating_store(tmp_path):
        pass

    inside = {(path.stat().st_ino, False) for path in (data, *data.rglob("*"))}
    assert len(inside) > 100
    assert synced == inside | {(data.parent.stat().st_ino, True)}


def test_a_head_start_begins_with_the_most_code_and_passes_over_what_is_gone(tmp_path):
    small = write_repo(tmp_path / "a", {"go.mod": "module a\n", "notes.txt": "word " * 999})
    large = write_repo(tmp_path / "b", GO)

    with closing(HeadStart(Workers(1))) as head_start:
        head_start.begin(dict.fromkeys((small, tmp_path / "c", large), "host.dev/acme/app"))
        found = [{f.path for f in b.changes.result().files} for b in head_start.begun.values()]

    assert found == [{"main.go", "pay/pay.go"}, {"go.mod"}]


def test_a_tilde_in_the_home_is_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("REPOMESH_HOME", "~/store")

    assert store_folder(Settings().home) == tmp_path / "store/postgres"
