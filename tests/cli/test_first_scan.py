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
