import random
import signal
import stat
import subprocess
from contextlib import suppress

import psutil
import pytest

from repomesh_cli.embedded import programs
from repomesh_cli.embedded.server import embedded_postgres
from tests.support.command import Command
from tests.support.repos import npm, write_repo


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Too long for a socket, and behind a folder that only its owner can enter."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    yield private / ("long " * 30) / "home"
    assert stat.S_IMODE(private.stat().st_mode) == 0o700


def server_of(home):
    with suppress(FileNotFoundError):
        return psutil.Process(int((home / "postgres/data/postmaster.pid").read_text().split()[0]))


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_commands_that_start_together_share_one_server_and_the_last_stops_it(home):
    running = [Command(REPOMESH_HOME=home).start("status") for _ in range(3)]

    assert [(process.communicate()[1], process.returncode) for process in running] == [("", 0)] * 3
    assert server_of(home) is None


def test_the_server_outlives_a_command_while_another_needs_it(home):
    with embedded_postgres(home):
        server = server_of(home)
        assert str(home / "postgres") in Command(REPOMESH_HOME=home)("status").stdout
        assert not is_gone(server)
        assert server.uids().real != 0

    assert server_of(home) is None


def test_a_server_that_was_killed_is_started_again(home):
    with embedded_postgres(home):
        server_of(home).kill()

        assert "Store:" in Command(REPOMESH_HOME=home)("status").stdout


def test_an_interrupted_scan_leaves_a_whole_graph_and_the_next_command_works(home, tmp_path):
    repomesh, rng = Command(REPOMESH_HOME=home), random.Random(1)
    for name in "abcd":
        write_repo(tmp_path / name, npm(name))
    states = [[("app", "a"), ("app", "b")], [("app", "c"), ("app", "d")]]
    write_repo(tmp_path / "app", npm("app", "a", "b"))
    repomesh("scan", tmp_path)

    for round_, number in enumerate(
        [signal.SIGKILL, signal.SIGINT, signal.SIGTERM, signal.SIGKILL]
    ):
        write_repo(tmp_path / "app", npm("app", *("ab" if round_ % 2 else "cd")))
        process = repomesh.start("scan", tmp_path)
        while not (home / "postgres/data/postmaster.pid").exists() and process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.005)
        with suppress(subprocess.TimeoutExpired):
            process.wait(rng.uniform(0, 0.2))
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]

        assert [(edge["from"], edge["to"]) for edge in repomesh.json("edges")] in states
        assert server_of(home) is None


def test_postgres_is_fetched_when_none_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "_candidates", list)

    with embedded_postgres(tmp_path):
        version = (tmp_path / "postgres/data/PG_VERSION").read_text()

    assert int(version) == programs.FETCHED_MAJOR
