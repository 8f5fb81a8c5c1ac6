"""Check what cannot be derived again: snapshots, and the values that they name."""

from collections.abc import Iterator, Mapping, Sequence

import asyncpg
import msgspec
from pydantic import ValidationError

from graphcore.code import model as code
from graphcore.identity.hashes import value_hash
from graphcore.identity.merkle import chain_id
from graphcore.snapshots import records
from graphcore.snapshots.proofs import Header, header_of
from graphcore.snapshots.records import Entries, Record


def history_faults(
    chain: Sequence[asyncpg.Record], versions: Sequence[asyncpg.Record]
) -> Iterator[tuple[str, str]]:
    """Each damaged table, and how. Every kept snapshot's root is computed again from its facts."""
    entries = [Entries(*(row[name] for name in Entries._fields)) for row in versions]
    for row, stored in zip(versions, entries, strict=True):
        try:
            is_whole = records.entries_of(row["record"]) == stored
            is_whole &= records.decode(row["record"]).path == row["path"]
        except (msgspec.DecodeError, UnicodeDecodeError):
            is_whole = False
        if not is_whole:
            yield "file_versions", f"the facts of {row['path']} do not have their hashes"
    if not chain:
        yield "snapshots", "it was scanned and has no snapshot"
    for before, row in zip([None, *chain], chain, strict=False):
        number = row["number"]
        identity = chain_id(row["parent"], row["root"], row["commit"], row["dirty"])
        if row["id"] != identity or (before and row["parent"] != before["id"]):
            yield "snapshots", f"the chain is broken at snapshot {number}"
        # Since the newest snapshot, a version may have changed in what no root covers.
        at = 2**31 if row is chain[-1] else number
        alive = [
            found
            for version, found in zip(versions, entries, strict=True)
            if version["since"] <= at < (version["until"] or 2**32)
        ]
        if not _has_root(row, alive):
            yield "snapshots", f"the facts of snapshot {number} do not give its root"


def _has_root(snapshot: asyncpg.Record, entries: Sequence[Entries]) -> bool:
    try:
        header = Header.model_validate_json(snapshot["header"])
    except ValidationError:
        return False
    return bool(header.root == snapshot["root"] == header_of(header.url, entries).root)


def bad_values(current: Sequence[Record], values: Mapping[str, bytes]) -> list[Record]:
    """The files whose nodes and edges are missing or altered."""
    return [
        record
        for record in current
        if record.value
        if (value := values.get(record.value)) is None
        or value_hash(value).hex() != record.value
        or records.graph_hash(value) != record.graph
    ]


def references(current: Sequence[Record], values: Mapping[str, bytes]) -> tuple[int, list[str]]:
    """How many references leave the repository, and those inside it that lead nowhere."""
    files = {record.path: code.decode(values[record.value]) for record in current if record.value}
    # What a file that cannot be read defines, or refers to, is not known for now.
    unknown = {record.path for record in current if record.problem}
    outside, dangling = 0, []
    for path, file in files.items():
        for edge in file.edges:
            if not edge.path:
                outside += 1
                continue
            is_defined = edge.path in files and edge.name in files[edge.path].answering
            if edge.name and not is_defined and unknown.isdisjoint((path, edge.path)):
                dangling.append(f"{path} refers to {edge.name}, which {edge.path} lacks")
    return outside, dangling
