"""Obtain the real servers, once a machine, and run them on loopback."""

import fcntl
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from graphcore.errors import RepomeshError
from repomesh_cli.embedded import conda


@contextmanager
def needing(part):
    """Skip the test where a part cannot be had. Under CI that is a failure."""
    try:
        yield
    except (RepomeshError, OSError, subprocess.CalledProcessError) as error:
        detail = getattr(error, "stdout", None) or error
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{part} cannot be had: {detail}")


def from_conda(program, spec):
    with needing(program):
        return conda.fetch(spec.split()[0], spec) / program


def java():
    if found := shutil.which("java"):
        said = subprocess.run([found, "-version"], capture_output=True, text=True).stderr
        if (major := re.search(r'version "(\d+)', said)) and int(major[1]) >= 17:
            return Path(found)
    return from_conda("java", "openjdk 17.*")


def kafka_jars():
    folder = conda.cache_folder() / "kafka-4.1.1"
    with needing("Kafka"):
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / ".complete").exists():
                maven = shutil.which("mvn") or from_conda("mvn", "maven 3.*")
                pom = shutil.copy(Path(__file__).with_name("pom.xml"), folder)
                goal = ["dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
                subprocess.run(
                    [maven, "-q", "-B", "-f", pom, *goal],
                    env={"JAVA_HOME": str(java().resolve().parents[1]), **os.environ},
                    check=True,
                    capture_output=True,
                    text=True,
                )
                (folder / ".complete").touch()
    return folder


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A process with a folder and a port of its own, which can be stopped and started again."""

    # Gitea and PostgreSQL refuse to run as root.
    drops_root = False

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="repomesh-test-"))
        self.process = None
        self._options = {"cwd": self.folder}
        if self.drops_root and os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            self._options["env"] = {"PATH": os.defpath, "HOME": self.folder, "USER": "nobody"}

    def command(self):
        raise NotImplementedError

    def run(self, *command):
        done = subprocess.run(command, capture_output=True, text=True, **self._options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self):
        with (self.folder / "output").open("ab") as log:
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, **self._options)
        deadline = time.monotonic() + 180
        while not self.is_ready():
            alive = self.process.poll() is None and time.monotonic() < deadline
            assert alive, (self.folder / "output").read_text()[-3000:]
            time.sleep(0.1)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self, number=signal.SIGKILL):
        if self.process:
            self.process.send_signal(number)
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
