"""Run the real command."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("repomesh")


class Command:
    def __init__(self, **settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("REPOMESH_")}
        self.env = inherited | {name: str(value) for name, value in settings.items()}

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([PROGRAM, *map(str, arguments)], env=self.env, **pipes | options)

    def __call__(self, *arguments, exits=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate()
        assert process.returncode == exits, stderr
        return subprocess.CompletedProcess(arguments, exits, stdout, stderr)

    def json(self, *arguments, exits=0):
        return json.loads(self(*arguments, "--json", exits=exits).stdout)
