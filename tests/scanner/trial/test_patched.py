"""A diff, applied in memory, gives what git has at its head."""

import subprocess
from contextlib import closing

import pytest

from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.local import open_local
from repomesh_scanner.trial.patched import PatchedSource
from tests.support.repos import commit, write_repo

LONG = "".join(f"line {number}\n" for number in range(30))
BASE = {
    "edited.py": LONG,
    "old name.py": LONG.upper(),
    "gone.py": "gone\n",
    "windows.py": "\ufeffa\r\nb\r\n",
    "é.py": "no end",
    "b/empty.py": "",
}
HEAD = {
    "edited.py": "first\n" + LONG.replace("line 20\n", "-- x\n"),
    "old name.py": None,
    "new name.py": LONG.upper(),
    "gone.py": None,
    "windows.py": "\ufeffa\r\nc\r\n",
    "é.py": "no end\nmore",
    "b/empty.py": "filled\n",
    "added.py": "added\n",
}


@pytest.fixture
def folder(tmp_path):
    commit(write_repo(tmp_path, BASE, "https://git.acme.test/a/b"))
    commit(write_repo(tmp_path, HEAD))
    return tmp_path


def lines_of(source):
    return {path: source.content(path).splitlines() for path in source.listing().sizes}


@pytest.mark.parametrize("context", ["-U0", "-U3"])
def test_every_kind_of_change_applies(folder, context):
    diff = subprocess.check_output(["git", "-C", folder, "diff", context, "HEAD~", "HEAD"]).decode()

    with (
        closing(open_local(folder, "HEAD~", {})) as base,
        closing(open_local(folder, "HEAD", {})) as head,
    ):
        patched = PatchedSource(base, diff)

        assert lines_of(patched) == lines_of(head)
        listing = patched.listing()
        assert listing.blobs == {path: patched.blob_id(path) for path in listing.sizes}


@pytest.mark.parametrize(
    ("diff", "cause"),
    [
        ("words", "names no file"),
        ("--- a/gone.py\n+++ b/gone.py\n@@ -1,5 +1,5 @@\n gone\n", "damaged"),
        ("--- a/gone.py\n+++ b/gone.py\n@@ -1 +1 @@\n-other\n+new\n", "does not apply"),
        ("--- a/none.py\n+++ b/none.py\n@@ -1 +1 @@\n-a\n+b\n", "does not have"),
        ("--- /dev/null\n+++ b/../out.py\n@@ -0,0 +1 @@\n+a\n", "not a path"),
    ],
)
def test_a_diff_that_does_not_fit_is_refused(folder, diff, cause):
    with closing(open_local(folder, "HEAD~", {})) as base, pytest.raises(SourceError, match=cause):
        PatchedSource(base, diff)
