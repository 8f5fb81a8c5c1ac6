"""Start, share and stop the server.

Three file locks stand in for a counter, which a killed command would leave wrong. `control` is
held while starting or stopping. Each command holds `users` shared, so the one that can hold it
alone is the last. The server's processes inherit `server`, so it is free only once all are gone.
"""

import fcntl
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from graphcore.errors import RepomeshError
from repomesh_cli.embedded.programs import find_programs

START_SECONDS = 120
_SYNCS_AT_ONCE = 32

_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "wal_init_zero": "off",
    "min_wal_size": "32MB",
    "max_parallel_workers_per_gather": "0",
    "random_page_cost": "1.1",
    "work_mem": "32MB",
    "log_checkpoints": "off",
}


def store_folder(home: Path) -> Path:
    return home.absolute() / "postgres"


@contextmanager
def embedded_postgres(home: Path, programs: Path | None = None) -> Iterator[str]:
    """Yield the URL of the home's server, which runs for as long as any command needs it."""
    server = _Server(store_folder(home), programs)
    with server.lock_file("users") as users:
        try:
            with server.lock_file("control") as control:
                fcntl.flock(control, fcntl.LOCK_EX)
                fcntl.flock(users, fcntl.LOCK_SH)
                sockets = server.ensure_running()
            yield f"postgresql://repomesh@/postgres?host={quote(sockets)}&port=5432&sslmode=disable"
        finally:
            with server.lock_file("control") as control:
                fcntl.flock(control, fcntl.LOCK_EX)
                # Released first: two commands that leave together must not each see the other.
                fcntl.flock(users, fcntl.LOCK_UN)
                if _try_lock(users):
                    server.stop()
                    fcntl.flock(users, fcntl.LOCK_UN)


@contextmanager
def creating_store(home: Path, programs: Path | None = None) -> Iterator[bool]:
    """Create the home's store while the caller does other work. Yields whether it had none."""
    server = _Server(store_folder(home), programs)
    with server.lock_file("control") as control, server.lock_file("server") as lock:
        # A process that the caller forks would go on holding them.
        for file in (control, lock):
            os.register_at_fork(after_in_child=file.close)
        fcntl.flock(control, fcntl.LOCK_EX)
        is_new = not server.exists() and _try_lock(lock)
        with server.creating(lock) if is_new else nullcontext():
            yield is_new


class _Server:
    def __init__(self, folder: Path, programs: Path | None) -> None:
        self._folder = folder
        self._data = folder / "data"
        self._programs = programs
        self._process: subprocess.Popen[bytes] | None = None
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise RepomeshError(
                f"Cannot use {folder.parent} as REPOMESH_HOME: {error.strerror}."
            ) from error

    def lock_file(self, name: str) -> IO[bytes]:
        return open(self._folder / f"{name}.lock", "ab", opener=_not_through_symlink)

    def exists(self) -> bool:
        return (self._data / "PG_VERSION").exists()

    @contextmanager
    def creating(self, lock: IO[bytes]) -> Iterator[None]:
        """It is made under another name, so that an interruption leaves no half of a store."""
        initdb = find_programs(self._programs, None) / "initdb"
        self._hand_over(self._folder)
        shutil.rmtree(self._folder / "new", ignore_errors=True)
        options = ["-U", "repomesh", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        try:
            with self._spawn(initdb, "new", options, lock) as process:
                yield
            if process.returncode:
                raise self._failure("could not create its store")
            _sync_tree(self._folder / "new")
            (self._folder / "new").rename(self._data)
            _sync(self._folder)
        finally:
            shutil.rmtree(self._folder / "new", ignore_errors=True)

    def ensure_running(self) -> str:
        """Adopt the server that is there, or start one. Returns the folder of its socket."""
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            with self.lock_file("server") as lock:
                if _try_lock(lock):
                    if self._process:
                        raise self._failure("did not start")
                    self._start(lock)
            _, sockets, is_ready = self._announced()
            if is_ready and _answers(sockets):
                return sockets
            if is_ready and not Path(sockets).exists():
                self.stop()  # Something cleaned its socket away.
            time.sleep(0.002)
        raise self._failure(f"was not ready within {START_SECONDS} seconds")

    def stop(self) -> None:
        pid, sockets, _ = self._announced()
        with self.lock_file("server") as lock:
            if not _try_lock(lock):
                if pid := pid or (self._process.pid if self._process else 0):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGINT)
                fcntl.flock(lock, fcntl.LOCK_EX)
        if self._process:
            self._process.wait()
            self._process = None
        if sockets:
            with suppress(OSError):
                Path(sockets).rmdir()

    def _announced(self) -> tuple[int, str, bool]:
        """The server's process id, its socket's folder and whether it is ready, as it says."""
        try:
            lines = (self._data / "postmaster.pid").read_text(errors="replace").split("\n")
            return abs(int(lines[0])), lines[4], lines[7].strip() == "ready"
        except (FileNotFoundError, IndexError, ValueError):
            return 0, "", False

    def _start(self, lock: IO[bytes]) -> None:
        if not self.exists():
            with self.creating(lock):
                pass
        programs = find_programs(self._programs, int((self._data / "PG_VERSION").read_text()))
        self._hand_over(self._folder)
        # No process holds the lock, so this file is left from a crash.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        # Not in the home, whose path may be too long for a socket.
        sockets = tempfile.mkdtemp(prefix="repomesh-", dir="/tmp")
        self._hand_over(Path(sockets))
        settings = {**_SETTINGS, "unix_socket_directories": sockets}
        options = [f"--{name}={value}" for name, value in settings.items()]
        self._process = self._spawn(programs / "postgres", "data", options, lock)

    def _spawn(
        self, program: Path, data: str, options: list[str], lock: IO[bytes]
    ) -> "subprocess.Popen[bytes]":
        user = self._user()
        folder = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        # The server's user may not pass through root's folders, but can use one that is open.
        through_descriptor = Path(f"/proc/self/fd/{folder}")
        base = through_descriptor if user and through_descriptor.exists() else self._folder
        try:
            with open(self._folder / "log", "wb", opener=_not_through_symlink) as log:
                return subprocess.Popen(
                    [program, "-D", base / data, *options],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                    pass_fds=(folder, lock.fileno()),
                    # Ctrl-C is for the command. The server may have other users.
                    start_new_session=True,
                    user=user and user[0],
                    group=user and user[1],
                    extra_groups=[] if user else None,
                )
        finally:
            os.close(folder)

    def _user(self) -> tuple[int, int] | None:
        """As root, the user and group to run as: PostgreSQL refuses root itself."""
        if os.geteuid() != 0:
            return None
        owner = self._folder.stat()
        if owner.st_uid != 0:
            return owner.st_uid, owner.st_gid
        try:
            account = pwd.getpwnam("postgres")
        except KeyError:
            account = pwd.getpwnam("nobody")
        return account.pw_uid, account.pw_gid

    def _hand_over(self, folder: Path) -> None:
        """As root, give a folder to the server's user. A store that root copied needs it too."""
        if (user := self._user()) and folder.stat().st_uid == 0:
            for path in [*folder.rglob("*"), folder]:
                os.chown(path, *user, follow_symlinks=False)

    def _failure(self, what: str) -> RepomeshError:
        log = (self._folder / "log").read_text(errors="replace").strip().splitlines()[-5:]
        return RepomeshError("\n".join([f"PostgreSQL in {self._folder} {what}:", *log]))


def _sync_tree(root: Path) -> None:
    """initdb would wait for its thousand files one by one, which takes seconds on busy cores."""
    paths = [f"{folder}/{name}" for folder, _, names in os.walk(root) for name in (*names, ".")]
    with ThreadPoolExecutor(_SYNCS_AT_ONCE) as threads:
        list(threads.map(lambda at: _sync(*paths[at::_SYNCS_AT_ONCE]), range(_SYNCS_AT_ONCE)))


def _sync(*paths: str | Path) -> None:
    for path in paths:
        descriptor = _not_through_symlink(str(path), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _not_through_symlink(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _answers(sockets: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(f"{sockets}/.s.PGSQL.5432") == 0
