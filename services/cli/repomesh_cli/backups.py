"""Backups: `pg_dump`'s custom format, followed by the schema's migrations and a checksum.

`pg_restore` ignores what follows a dump, and would not notice every change to one.
"""

import hashlib
import os
import re
import subprocess
from pathlib import Path
from typing import IO
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from graphcore.errors import RepomeshError
from graphcore.store import open_store
from graphcore.store.migrate import known_migrations
from graphcore.store.queries import load_queries
from repomesh_cli.embedded.programs import find_programs
from repomesh_cli.files import replacing

_SQL = load_queries(__file__)
_TRAILER = re.compile(rb"\nrepomesh-backup/1 ([0-9,]+) ([0-9a-f]{64})\n\Z")
_CHECKSUM_BYTES = 65


async def back_up(url: str, path: Path, programs: Path | None) -> None:
    async with open_store(url) as pool:
        major = await pool.fetchval(_SQL["major"])
    with replacing(path) as file:
        _run(find_programs(programs, major) / "pg_dump", url, "--format=custom", stdout=file)
        size = file.seek(0, os.SEEK_END)
        size += file.write(
            f"\nrepomesh-backup/1 {','.join(map(str, sorted(known_migrations())))} ".encode()
        )
        file.write(_checksum(file, size) + b"\n")


def check(path: Path) -> set[int]:
    """Refuse a backup that is not whole. Returns the migrations that its schema has."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 8192))
        trailer = _TRAILER.search(file.read())
        if not trailer:
            raise RepomeshError(f"{path} is truncated, or is not a repomesh backup.")
        if _checksum(file, size - _CHECKSUM_BYTES) != trailer[2]:
            raise RepomeshError(f"{path} was altered: its checksum does not match.")
    schema = set(map(int, filter(None, trailer[1].split(b","))))
    if not schema <= known_migrations().keys():
        raise RepomeshError(f"A newer repomesh wrote {path}. Upgrade repomesh to restore it.")
    return schema


async def restore(url: str, path: Path, schema: set[int], programs: Path | None) -> None:
    async with open_store(url, migrated=False) as pool:
        major = await pool.fetchval(_SQL["major"])
        if await pool.fetchval(_SQL["has_schema"]):
            applied, is_used = (await pool.fetch(_SQL["contents"]))[0]
            if is_used or set(applied) != schema:
                raise RepomeshError(
                    "This store is not empty. Restore into a new database or REPOMESH_HOME."
                )
    options = ("--single-transaction", "--clean", "--if-exists", "--no-owner", str(path.absolute()))
    _run(find_programs(programs, major) / "pg_restore", url, *options)
    async with open_store(url) as pool:
        await pool.execute(_SQL["analyse"])


def _checksum(file: IO[bytes], size: int) -> bytes:
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(min(2**20, size - file.tell())):
        digest.update(block)
    return digest.hexdigest().encode()


def _run(program: Path, url: str, *options: str, stdout: IO[bytes] | None = None) -> None:
    # The password goes through the environment, since any user can list a process's arguments.
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    password = query.pop("password", None) or unquote(parts.password or "")
    address = re.sub(r":[^@]*(?=@[^@]*$)", "", parts.netloc, count=1)
    public = f"postgresql://{address}{parts.path}?{urlencode(query, quote_via=quote)}"
    done = subprocess.run(
        [program, "--no-password", "--no-privileges", f"--dbname={public}", *options],
        env={**os.environ, **({"PGPASSWORD": password} if password else {})},
        stdout=stdout,
        stderr=subprocess.PIPE,
    )
    if done.returncode:
        raise RepomeshError(
            f"{program.name} failed: {done.stderr.decode(errors='replace').strip()}"
        )
