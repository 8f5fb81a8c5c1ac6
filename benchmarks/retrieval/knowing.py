"""What knowing's `context -task` ranks, on a fresh index of the parent commit."""

import hashlib
import json
import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing

from benchmarks.workspaces import git

# Its answer names symbols, and in some languages a name holds no file.
_FILES = "select qualified_name, path from nodes join files using (file_hash) order by path"


def ranked_files(program, checkout, task):
    """The list is kept beside the checkout, so that a run that was cut short goes on."""
    digest = hashlib.sha256(f"{task.parent}{task.message}".encode()).hexdigest()[:16]
    kept = checkout.with_name(f"{checkout.name}.{digest}.txt")
    if not kept.exists():
        git(checkout, "checkout", "-q", "--force", "--detach", task.parent)
        kept.write_text("\n".join(_ask(program, checkout, task.message)))
    return kept.read_text().splitlines()


def _ask(program, checkout, message):
    files = {}
    with tempfile.TemporaryDirectory() as home:

        def run(command, *arguments):
            return subprocess.run(
                [program, command, "-db", f"{home}/graph.db", *arguments],
                env=os.environ | {"HOME": home},
                cwd=checkout,
                capture_output=True,
                check=True,
            ).stdout

        run("index", "-no-enrich", "-skip-blame", "-url", "example.com/repo", checkout)
        symbols = json.loads(run("context", "-format", "json", "-task", message)).get("symbols")
        with closing(sqlite3.connect(f"{home}/graph.db")) as graph:
            for name, path in graph.execute(_FILES):
                files.setdefault(name, []).append(path)
    return [path for symbol in symbols or () for path in files.get(symbol["qualified_name"], ())]
