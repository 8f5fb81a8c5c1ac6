"""Cross-repo references in Go, by go/packages. It downloads the modules' dependencies."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.references.model import Oracle, Reference


def oracle(workspace):
    modules = sorted(file.parent for file in workspace.rglob("go.mod"))
    # Examples are modules that nothing requires, and several of them share a name.
    modules = [module for module in modules if not any("example" in part for part in module.parts)]
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "gotypes")
        subprocess.run(
            ["go", "build", "-o", program], cwd=Path(__file__).with_name("gotypes"), check=True
        )
        # One workspace, so that each module's imports lead to the checkouts and not to releases.
        subprocess.run(["go", "work", "init", *modules], cwd=scratch, check=True)
        output = subprocess.run(
            [program, workspace, *(f"{module}/..." for module in modules)],
            cwd=scratch,
            env=os.environ | {"GOWORK": str(Path(scratch, "go.work"))},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
    found = json.loads(output)
    rows = sorted(found["references"], key=lambda row: row[4])
    return Oracle({Reference(*row[:4]): row[4] for row in rows}, set(found["paths"]))
