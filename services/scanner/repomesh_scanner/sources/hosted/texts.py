"""Choose the files whose text is kept, and keep it."""

import asyncio
import re
from collections.abc import Callable
from uuid import UUID

from graphcore.facts.secrets import is_secret_name
from graphcore.hosts.model import Tree
from graphcore.identity.urls import without_credentials
from graphcore.store import Pool, texts
from repomesh_scanner.code.languages import MAX_SOURCE_BYTES, is_source

_README_OR_SCHEMA = re.compile(r"(?i)(^|/)readme(\.\w+)?$|\.(proto|graphqls?|gql)$")
# Configuration is often written as code: settings.py, config/database.php, app.config.ts.
_CONFIGURATION = re.compile(
    r"(?i)(^|[/._-])(conf|configs?|settings|secrets?|credentials?|env|environments?)[/._-]"
)
_URL = re.compile(r"://[^\s\"'`<>]+")
_PARAMETER = re.compile(r"(?<=[?&;])([\w.-]+)=[\w%][^&;#]*")
# A long run of letters and digits, such as the end of a webhook's URL.
_TOKEN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+\d)[A-Za-z0-9]{20,}")


def is_kept(path: str) -> bool:
    is_text = is_source(path) or bool(_README_OR_SCHEMA.search(path))
    return is_text and not _CONFIGURATION.search(path)


def without_url_secrets(content: bytes) -> bytes:
    """Every line keeps its number."""

    def parameter(found: re.Match[str]) -> str:
        is_secret = is_secret_name(found[1]) or found[1] == "sig"
        return f"{found[1]}=HIDDEN" if is_secret else found[0]

    def url(found: re.Match[str]) -> str:
        return _TOKEN.sub("HIDDEN", _PARAMETER.sub(parameter, without_credentials(found[0])))

    # Latin-1 carries any bytes through unchanged.
    return _URL.sub(url, content.decode("latin-1")).encode("latin-1")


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
            blob: texts.compress(without_url_secrets(content))
            for blob in blobs
            if (content := read(blob)) is not None
        }

    await texts.save(pool, repo_id, tree, await asyncio.to_thread(compressed))
