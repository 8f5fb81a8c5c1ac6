"""Choose the files whose text is kept, and keep it."""

import asyncio
import re
from collections.abc import Callable
from uuid import UUID

from graphcore.code.texts import is_configuration
from graphcore.facts.redaction import redacted_bytes
from graphcore.hosts.model import Tree
from graphcore.store import Pool, texts
from repomesh_scanner.code.languages import MAX_SOURCE_BYTES, is_source
from repomesh_scanner.sources import Listing

_README_OR_SCHEMA = re.compile(r"(?i)(^|/)readme(\.\w+)?$|\.(proto|graphqls?|gql)$")


def is_kept(path: str) -> bool:
    is_text = is_source(path) or bool(_README_OR_SCHEMA.search(path))
    return is_text and not is_configuration(path)


def listing_of(tree: Tree) -> Listing:
    sizes = {path: entry.size for path, entry in tree.entries.items()}
    blobs = {path: entry.blob_id for path, entry in tree.entries.items()}
    return Listing(sizes, dict(tree.unlisted), tree.commit, blobs)


def changed_paths(tree: Tree, earlier: Tree) -> list[str]:
    return [
        path
        for path, entry in tree.entries.items()
        if path not in earlier.entries or earlier.entries[path].blob_id != entry.blob_id
    ]


async def keep_texts(
    pool: Pool, repo_id: UUID, tree: Tree, earlier: Tree, read: Callable[[str], bytes | None]
) -> None:
    """Store a tree, and the text of its files that changed. `read` takes a blob id."""

    def compressed() -> dict[str, bytes]:
        entries = (tree.entries[path] for path in changed_paths(tree, earlier) if is_kept(path))
        blobs = {entry.blob_id for entry in entries if entry.size <= MAX_SOURCE_BYTES}
        return {
            blob: texts.compress(redacted_bytes(content))
            for blob in blobs
            if (content := read(blob)) is not None
        }

    await texts.save(pool, repo_id, tree, await asyncio.to_thread(compressed))
