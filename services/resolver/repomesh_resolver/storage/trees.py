"""Keep a large repository's trees in parts, so that a new root costs only the parts that changed.

They are a cache. Any that do not give the last snapshot's root are made again from the facts.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from graphcore.identity import merkle
from graphcore.identity.merkle import Part
from graphcore.snapshots.proofs import Header, Tree, header_from, parts_of, tree_of
from graphcore.snapshots.records import TREES, Entries, TreeName, unpack
from graphcore.store import Connection, copy_rows
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


class Trees(NamedTuple):
    header: Header
    # All of them, or else just those that changed. Each has its tree and its prefix.
    parts: list[tuple[TreeName, int, Part]]
    is_whole: bool


def are_kept(header: Header | None) -> bool:
    return header is not None and any(merkle.prefix_bits(header.tree(t).count) for t in TREES)


def whole(url: str, files: Sequence[Entries]) -> Trees:
    parts = parts_of(files)
    rows = [(tree, *each) for tree in TREES for each in parts[tree].items()]
    return Trees(header_from(url, files, parts), rows, is_whole=True)


async def amended(
    connection: Connection,
    repo_id: UUID,
    last: Header,
    old: Sequence[Entries],
    new: Sequence[Entries],
) -> Trees | None:
    """With some files' entries replaced. None if the trees have to be made again."""
    gaps = last.gaps + sum(file.is_gap for file in new) - sum(file.is_gap for file in old)
    update: dict[str, object] = {"gaps": gaps}
    rows = []
    for name in TREES:
        change = Counter(unpack(b"".join(getattr(file, name) for file in new)))
        change.subtract(unpack(b"".join(getattr(file, name) for file in old)))
        if any(change.values()):
            found = await _amended_tree(connection, repo_id, name, last.tree(name), change)
            if found is None:
                return None
            update[name] = found[0]
            rows += [(name, *each) for each in found[1].items()]
    return Trees(last.model_copy(update=update), rows, is_whole=False)


async def _amended_tree(
    connection: Connection, repo_id: UUID, name: TreeName, last: Tree, change: Counter[bytes]
) -> tuple[Tree, dict[int, Part]] | None:
    bits = merkle.prefix_bits(last.count)
    if bits != merkle.prefix_bits(last.count + change.total()):
        return None
    touched = merkle.by_prefix(sorted(entry for entry, times in change.items() if times), bits)
    rows = await connection.fetch(_SQL["parts"], repo_id, name, list(touched))
    stored = {prefix: Part(*part) for prefix, *part in rows}
    if tree_of(stored) != last:
        return None
    changed = {}
    for prefix, differing in touched.items():
        entries = unpack(stored[prefix].entries) if prefix in stored else []
        if prefix in stored and merkle.part_of(entries) != stored[prefix]:
            return None
        now = Counter(entries)
        now.update({entry: change[entry] for entry in differing})
        changed[prefix] = merkle.part_of(sorted(now.elements()))
    return tree_of(stored | changed), changed


async def save(connection: Connection, repo_id: UUID, trees: Trees, last: Header | None) -> None:
    rows = [(repo_id, tree, prefix, *part) for tree, prefix, part in trees.parts]
    if not trees.is_whole:
        await connection.executemany(_SQL["save"], rows)
        return
    if are_kept(last) or are_kept(trees.header):
        await forget(connection, repo_id)
    if are_kept(trees.header):
        await copy_rows(connection, "tree_parts", rows)


async def forget(connection: Connection, repo_id: UUID) -> None:
    await connection.execute(_SQL["forget"], repo_id)
