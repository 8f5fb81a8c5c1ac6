"""Check a proof against trusted roots. It needs no store, and says only what the hashes prove."""

from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, UUID, uuid5

import msgspec

from graphcore.facts import Provide, Use
from graphcore.identity import merkle
from graphcore.snapshots.proofs import Absent, Depends, Header, Inclusion, Proof, Root
from graphcore.snapshots.records import FileLeaf, TreeName
from graphcore.vocabulary import Certainty
from repomesh_resolver.core.index import Index, Lookup
from repomesh_resolver.core.model import Offer, RepoRef
from repomesh_resolver.core.overlay import overlaid
from repomesh_resolver.core.registry import registry_facts
from repomesh_resolver.core.resolve import resolve
from repomesh_resolver.storage.facts import question_of

_ORGANISATION = UUID(int=0)
_STATEMENTS: dict[TreeName, type] = {"files": FileLeaf, "provides": Provide, "uses": Use}


class BadProofError(Exception):
    """The proof does not prove its claim. The message says why."""


class _Leaf(NamedTuple):
    url: str
    index_: int
    path: str
    says: Any


async def verify(proof: Proof, roots: Sequence[Root]) -> list[str]:
    """The statements that the proof proves. Raises `BadProofError`."""
    trusted = {root.url: root for root in roots}
    headers = {header.url: header for header in proof.snapshots}
    for header in proof.snapshots:
        if header.url not in trusted:
            raise BadProofError(f"the trusted roots have none for {header.url}")
        if header.root != trusted[header.url].root:
            raise BadProofError(f"its snapshot of {header.url} does not have the trusted root")
    leaves = [_opened(inclusion, headers) for inclusion in proof.leaves]
    claim = proof.claim
    if isinstance(claim, Absent):
        return _absence(claim, _header(headers, claim.repo), leaves, trusted[claim.repo].repo)
    _header(headers, claim.provider)
    return await _dependence(claim, leaves, trusted)


def _header(headers: Mapping[str, Header], url: str) -> Header:
    if url not in headers:
        raise BadProofError(f"it has no snapshot of {url}")
    return headers[url]


def _opened(inclusion: Inclusion, headers: Mapping[str, Header]) -> _Leaf:
    header = _header(headers, inclusion.url)
    leaf = inclusion.leaf.encode(errors="replace")
    try:
        name, path, raw = msgspec.json.decode(leaf, type=tuple[TreeName, str, msgspec.Raw])
        if inclusion.root() != header.tree(name).root:
            raise BadProofError(
                f"a leaf is not at place {inclusion.index} of {header.url}'s {name}"
            )
        return _Leaf(
            header.url, inclusion.index, path, msgspec.json.decode(raw, type=_STATEMENTS[name])
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadProofError("a leaf is not one that this version of repomesh writes") from error


def _absence(claim: Absent, header: Header, leaves: Sequence[_Leaf], name: str) -> list[str]:
    if any(leaf.url != claim.repo or isinstance(leaf.says, Provide) for leaf in leaves):
        raise BadProofError("it holds a leaf that has no part in its claim")
    wanted = merkle.key_hash(claim.key)
    uses = [(x.index_, merkle.key_hash(x.says.key)) for x in leaves if isinstance(x.says, Use)]
    before = max((index for index, key in uses if key < wanted), default=-1)
    after = min((index for index, key in uses if key > wanted), default=header.uses.count)
    if after != before + 1:
        raise BadProofError("its uses are not the two that stand next to where the key would")
    gaps = {
        leaf.index_: f"Gap: {leaf.path}: {leaf.says.problem or leaf.says.blind[0].reason}"
        for leaf in leaves
        if isinstance(leaf.says, FileLeaf) and (leaf.says.problem is not None or leaf.says.blind)
    }
    if len(gaps) != header.gaps:
        raise BadProofError(f"it shows {len(gaps)} of the scan's {header.gaps} gaps")
    found = f"The scan of {name} with root {header.root} has no use with the key {claim.key}."
    return [found, *sorted(gaps.values())]


async def _dependence(
    claim: Depends, leaves: Sequence[_Leaf], trusted: Mapping[str, Root]
) -> list[str]:
    uses = [leaf for leaf in leaves if not isinstance(leaf.says, Provide)]
    if len(uses) != 1 or uses[0].url != claim.dependent or not isinstance(uses[0].says, Use):
        raise BadProofError("it does not hold exactly one use, in the dependent")
    (used,) = uses
    provided = [leaf for leaf in leaves if leaf is not used]
    refs = {
        url: RepoRef(uuid5(NAMESPACE_URL, url), url, root.repo) for url, root in trusted.items()
    }
    offered = {
        refs[url]: [*registry_facts(root.repo, root, root.team_handle, scanned=False)]
        for url, root in trusted.items()
    }
    for leaf in provided:
        offered[refs[leaf.url]].append(leaf.says)

    questions = {0: question_of(refs[used.url], used.says)}
    load = overlaid(_nothing, _ORGANISATION, offered)
    links = (await resolve(questions, Index(_ORGANISATION), load))[0].answer.links
    claimed = (refs[claim.provider].id, claim.key, Certainty.CERTAIN)
    if used.says.via != claim.via or claimed not in [
        (x.repo_id, x.key, x.certainty) for x in links
    ]:
        raise BadProofError("its facts do not make the link that it claims")

    def stated(leaf: _Leaf, verb: str) -> str:
        return f"{refs[leaf.url].name} {verb} {leaf.says.key} at {leaf.path}:{leaf.says.line}."

    dependent, provider = refs[claim.dependent].name, refs[claim.provider].name
    return [
        f"These facts link {dependent} to {provider} via {claim.via}. "
        "The proof does not show that no other fact competes with them.",
        stated(used, "uses"),
        *(stated(leaf, "provides") for leaf in provided),
    ]


async def _nothing(lookups: Set[Lookup]) -> dict[Lookup, list[Offer]]:
    return {lookup: [] for lookup in lookups}
