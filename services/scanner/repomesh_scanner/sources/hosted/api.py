"""A commit read over a host's API: an archive at first, then only the blobs that changed."""

import asyncio
import errno
import tempfile
from uuid import UUID

from graphcore.hosts.api import MAX_BODY_BYTES
from graphcore.hosts.client import HostClient, all_of
from graphcore.hosts.model import Entry, HostError, TooLargeError, Tree
from graphcore.identity.hashes import blob_id
from graphcore.store import Pool, is_outage, texts
from repomesh_scanner.code.languages import MAX_SOURCE_BYTES
from repomesh_scanner.readers.catalog import readers_for
from repomesh_scanner.sources import Listing, SourceError
from repomesh_scanner.sources.hosted.spool import Spool
from repomesh_scanner.sources.hosted.texts import changed_paths, is_kept, keep_texts, listing_of

# With more blobs to fetch than this, one archive is cheaper.
MAX_SINGLE_BLOBS = 100
# Linking may ask for any small file, and taking it from the archive saves a request.
SMALL_FILE_BYTES = 128 * 1024


def _limit_of(path: str) -> int:
    """The size up to which a file is sure to be needed. 0 if it is not."""
    limits = [reader.max_bytes for reader in readers_for(path)]
    return max([*limits, MAX_SOURCE_BYTES if is_kept(path) else 0])


class ApiSource:
    """`load` runs in the event loop, and the rest in the scan's thread."""

    def __init__(self, pool: Pool, repo_id: UUID, client: HostClient, path: str) -> None:
        self._pool = pool
        self._repo_id = repo_id
        self._client = client
        self._path = path
        self._loop = asyncio.get_running_loop()
        self._tree = Tree()
        self._spool = Spool()
        self._asked_singly = 0
        self._has_tried_archive = False

    async def load(self, rev: str | None, keep: bool = True) -> None:
        commit = await self._client.head(self._path, rev)
        self._tree = earlier = await texts.load_tree(self._pool, self._repo_id)
        if commit and commit == earlier.commit:
            return
        tree = self._tree = (
            await self._client.tree(self._path, commit, earlier) if commit else Tree()
        )
        for blob, content in tree.contents.items():
            if blob_id(content) == blob:
                self._spool.add(blob, content)
        needed = [
            path
            for path in changed_paths(tree, earlier)
            if (limit := _limit_of(path)) and tree.entries[path].size <= limit
        ]
        if len(self._missing(needed)) > (MAX_SINGLE_BLOBS if earlier.entries else 0):
            await self._take_archive()
        await all_of(map(self._take_blob, self._missing(needed)))
        if keep:
            await keep_texts(self._pool, self._repo_id, tree, earlier, self._spool.get)

    def _missing(self, paths: list[str]) -> list[str]:
        return [path for path in paths if self.blob_id(path) not in self._spool]

    async def _take_archive(self) -> None:
        self._has_tried_archive = True
        with tempfile.TemporaryFile() as archive:
            try:
                await self._client.archive(self._path, self._tree.commit or "HEAD", archive)
            except HostError as error:
                if error.wait is not None:
                    raise
                return
            await asyncio.to_thread(
                self._spool.unpack, archive, self._tree, lambda p: _limit_of(p) or SMALL_FILE_BYTES
            )

    async def _take_blob(self, path: str) -> None:
        blob = self.blob_id(path)
        try:
            content = await self._client.blob(self._path, blob)
        except TooLargeError:
            if not self._tree.entries[path].size:
                self._tree.entries[path] = Entry(blob, MAX_BODY_BYTES + 1)
        else:
            self._spool.add(blob, content)
            self._tree.entries[path] = Entry(blob, len(content))

    async def _obtain(self, path: str) -> bytes | None:
        blob = self.blob_id(path)
        kept = await texts.load_text(self._pool, self._repo_id, blob) if is_kept(path) else None
        # Text that lost a secret is no longer the file.
        if kept is not None and blob_id(kept) == blob:
            return kept
        self._asked_singly += 1
        if self._asked_singly > MAX_SINGLE_BLOBS and not self._has_tried_archive:
            await self._take_archive()
        if blob not in self._spool:
            await self._take_blob(path)
        return self._spool.get(blob)

    def listing(self) -> Listing:
        return listing_of(self._tree)

    def blob_id(self, path: str) -> str:
        return self._tree.entries[path].blob_id

    def content(self, path: str) -> bytes:
        if (content := self._spool.get(self.blob_id(path))) is not None:
            return content
        try:
            content = asyncio.run_coroutine_threadsafe(self._obtain(path), self._loop).result()
        except Exception as error:
            # These must fail the scan, which is tried again, rather than pass for one bad file.
            if isinstance(error, HostError) or is_outage(error):
                raise SourceError(str(error)) from error
            raise
        if content is None:
            raise OSError(errno.EFBIG, "it is larger than the host's API serves")
        return content

    def close(self) -> None:
        self._spool.close()
