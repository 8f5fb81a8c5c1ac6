"""The text of source files, from a scanned folder of this machine or as kept from a host."""

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from graphcore.code.texts import is_configuration
from graphcore.facts.redaction import redacted_bytes
from graphcore.store import texts
from graphcore.store.repos import get_repo
from repomesh_operations.code.loading import CodeStore, RepoCode

MAX_FILE_BYTES = 2 * 2**20


async def texts_of(store: CodeStore, code: RepoCode, paths: Iterable[str]) -> dict[str, str]:
    """Lines end in `\\n`. Configuration is left out, as is a file whose length has changed."""
    wanted = {path for path in paths if path in code.files and not is_configuration(path)}
    repo = await get_repo(store.connection, store.org_id, code.id)
    if repo and repo.local_path and os.access(repo.local_path, os.F_OK):
        folder = Path(os.fsdecode(repo.local_path)).resolve()
        contents = await asyncio.to_thread(lambda: {path: _read(folder / path) for path in wanted})
    else:
        entries = (await texts.load_tree(store.connection, code.id)).entries
        contents = {
            path: await texts.load_text(store.connection, code.id, entries[path].blob_id)
            for path in wanted & entries.keys()
        }
    return {
        path: b"\n".join(lines).decode("utf-8-sig", "replace")
        for path, content in contents.items()
        if content and len(lines := content.splitlines()) == code.files[path].line_count
    }


def _read(file: Path) -> bytes | None:
    # It may have become a link or a pipe since the scan.
    with suppress(OSError, RuntimeError):
        if file.resolve() == file and file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
            return redacted_bytes(file.read_bytes())
    return None
