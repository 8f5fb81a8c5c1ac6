"""One repository's facts as a file: gzipped JSON, with no source text."""

import asyncio
import gzip
import io
import zlib
from typing import Literal

import msgspec
from msgspec import Struct
from pydantic import Base64Bytes

from graphcore.errors import RepomeshError
from graphcore.facts.codec import holds_nul
from graphcore.identity.hashes import value_hash
from graphcore.model import Model
from graphcore.snapshots import records
from graphcore.snapshots.proofs import header_of
from graphcore.snapshots.records import Record
from graphcore.store import file_values, snapshot, snapshots
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.names import find_repo

MAX_UNPACKED_BYTES = 2**30


class Bundle(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal["repomesh-bundle/1"]
    name: str
    url: str
    root: str
    commit: str | None
    dirty: bool
    files: list[Record]
    # Nodes and edges, by their hash.
    graphs: dict[str, bytes]


class BundleRequest(Model):
    repo: str


class PackedBundle(Model):
    repo: str
    root: str
    content: Base64Bytes


@operation("GET", "/bundle")
async def export_bundle(caller: Caller, request: BundleRequest, runtime: Runtime) -> PackedBundle:
    """A repository's newest snapshot, for another store to import."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        if (found := await snapshots.latest(connection, repo.id)) is None:
            raise RefusalError(404, "SNAPSHOT_NOT_FOUND", f"{repo.name} has no snapshot yet.")
        stored = await snapshots.current_records(connection, repo.id)
        values = await file_values.load_all(connection, repo.id)
    newest, header = found

    def packed() -> bytes:
        files = list(map(records.decode, stored))
        graphs = {
            file.graph: records.graph_of(values[file.value])
            for file in files
            if file.graph and file.value and not file.problem and not file.afresh
        }
        afresh = (file.afresh.graph for file in files if file.afresh and not file.afresh.problem)
        graphs |= {value_hash(graph).hex(): graph for graph in afresh if graph}
        covered = [each for file in files if (each := file.covered)]
        about = (repo.name, header.url, newest.root, newest.commit, newest.dirty)
        bundle = Bundle("repomesh-bundle/1", *about, covered, graphs)
        return gzip.compress(records.encode(bundle), compresslevel=3, mtime=0)

    content = await asyncio.to_thread(packed)
    return PackedBundle.model_construct(repo=repo.name, root=newest.root, content=content)


def open_bundle(packed: bytes, trusted_root: str | None) -> Bundle:
    """Unpack a bundle, and refuse it unless its facts give its root."""
    try:
        # Seeking unpacks and keeps nothing, so the refusal takes no memory.
        if (
            gzip.GzipFile(fileobj=io.BytesIO(packed)).seek(MAX_UNPACKED_BYTES + 1)
            > MAX_UNPACKED_BYTES
        ):
            raise RepomeshError(f"The bundle unpacks to over {MAX_UNPACKED_BYTES >> 20:,} MiB.")
        text = gzip.decompress(packed)
        bundle = msgspec.json.decode(text, type=Bundle)
        are_graphs_whole = all(
            value_hash(graph).hex() == name and records.graph_of(graph) == graph
            for name, graph in bundle.graphs.items()
        )
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise RepomeshError(f"The bundle is truncated, altered or not a bundle: {error}") from error
    paths = {file.path for file in bundle.files}
    is_whole = (
        are_graphs_whole
        and not holds_nul(text)
        and "" not in (bundle.name, bundle.url, *paths)
        and len(paths) == len(bundle.files)
        and all(file == file.covered for file in bundle.files)
        and bundle.graphs.keys() == {file.graph for file in bundle.files if file.graph}
    )
    entries = (records.entries_of(records.encode(file)) for file in bundle.files)
    if not is_whole or header_of(bundle.url, entries).root != bundle.root:
        raise RepomeshError(
            "The bundle's facts do not give its root. It was altered, or another version of "
            "repomesh made it."
        )
    if trusted_root not in (None, bundle.root):
        raise RepomeshError(f"The bundle has the root {bundle.root}, not {trusted_root}.")
    return bundle
