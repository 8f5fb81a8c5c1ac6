"""docker-compose.yml, as Compose itself reads it."""

import json
import subprocess
from functools import cache
from pathlib import Path

from tests.support.parts.programs import from_conda

ROOT = Path(__file__).parents[3]
PASSWORDS = {"POSTGRES_PASSWORD": "postgres-password", "REDIS_PASSWORD": "redis-password"}


def read_compose(**environment):
    """Of the folder's own files, none but the Compose file is read."""
    program = from_conda("docker-compose", "docker-compose")
    options = ["-f", "-", "--env-file", "/dev/null", "--project-directory", ROOT / "deploy"]
    return subprocess.run(
        [program, *options, "config", "--format", "json"],
        input=(ROOT / "docker-compose.yml").read_text(),
        env=environment,
        capture_output=True,
        text=True,
    )


@cache
def compose():
    done = read_compose(**PASSWORDS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def on_loopback(text, addresses):
    """Put ports of this machine in place of the addresses of Compose's network."""
    for address, port in addresses.items():
        text = text.replace(address, f"127.0.0.1:{port}")
    return text
