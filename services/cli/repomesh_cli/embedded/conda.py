"""Fetch a program from conda-forge, once, into a cache that all homes share."""

import fcntl
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from graphcore.errors import RepomeshError


def cache_folder() -> Path:
    if os.geteuid() == 0:
        # The server runs as another user, who cannot reach anything under /root.
        return Path("/var/cache/repomesh")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "repomesh"


def installed(name: str) -> list[Path]:
    """The `bin` folders of the fetched programs whose name matches a glob."""
    return [marker.with_name("bin") for marker in cache_folder().glob(f"{name}/.complete")]


def fetch(name: str, *specs: str) -> Path:
    """Install packages under a name of the cache, unless they are there. Returns their `bin`."""
    import asyncio  # slow to load

    prefix = cache_folder() / name
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not installed(name):
                print(f"Fetching {name} from conda-forge, once, into {prefix} ...", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                # In a thread, since the caller may be inside an event loop.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, _install(specs, prefix)).result()
                (prefix / ".complete").touch()
    finally:
        os.umask(umask)
    return prefix / "bin"


async def _install(specs: tuple[str, ...], prefix: Path) -> None:
    import rattler

    downloads = prefix.parent / "downloads"
    try:
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, downloads, show_progress=sys.stderr.isatty())
    except Exception as error:  # rattler's errors share no base class
        raise RepomeshError(f"Cannot fetch {', '.join(specs)} from conda-forge: {error}") from error
