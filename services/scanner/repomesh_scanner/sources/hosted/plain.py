"""A commit on a plain git server, which is fetched only if it is new or a file of it is needed."""

import asyncio
from uuid import UUID

from graphcore.hosts.model import Entry, Tree
from graphcore.store import Pool, texts
from repomesh_scanner.sources import Listing
from repomesh_scanner.sources.hosted.mirror import Mirror
from repomesh_scanner.sources.hosted.texts import keep_texts, listing_of
from repomesh_scanner.sources.objects import Blobs, committed_files


class PlainGitSource:
    """`load` runs in the event loop, and the rest in the scan's thread."""

    def __init__(self, pool: Pool, repo_id: UUID, mirror: Mirror) -> None:
        self._pool = pool
        self._repo_id = repo_id
        self._mirror = mirror
        self._blobs = Blobs(mirror.git)
        self._tree = Tree()
        self._is_fetched = False

    async def load(self, rev: str | None, keep: bool = True) -> None:
        self._tree = earlier = await texts.load_tree(self._pool, self._repo_id)
        wanted = rev or await asyncio.to_thread(self._mirror.head)
        if wanted == earlier.commit:
            return
        self._tree = await asyncio.to_thread(self._fetch, wanted) if wanted else Tree()
        if keep:
            await keep_texts(self._pool, self._repo_id, self._tree, earlier, self._blobs.read)

    def _fetch(self, rev: str) -> Tree:
        commit = self._mirror.fetch(rev, depth=1)
        self._is_fetched = True
        files = committed_files(self._mirror.git, commit, "--long")
        return Tree(commit, {path: Entry(blob_id, size) for path, blob_id, size in files})

    def listing(self) -> Listing:
        return listing_of(self._tree)

    def blob_id(self, path: str) -> str:
        return self._tree.entries[path].blob_id

    def content(self, path: str) -> bytes:
        blob_id = self.blob_id(path)
        if self._tree.commit and not self._is_fetched:
            self._fetch(self._tree.commit)
        return self._blobs.read(blob_id)

    def close(self) -> None:
        try:
            self._blobs.close()
        finally:
            self._mirror.close()
