"""Prove a link: the use, and every fact that its answer looked up."""

from contextlib import suppress
from functools import partial
from uuid import UUID

import msgspec

from graphcore.facts import Provide, Use
from graphcore.snapshots.proofs import Depends, Inclusion, Proof
from graphcore.snapshots.prover import Prover
from graphcore.store import Connection, snapshots
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Offer, Question
from repomesh_resolver.core.resolve import resolve
from repomesh_resolver.integrity.verify import BadProofError, verify
from repomesh_resolver.storage.answers import questions_in
from repomesh_resolver.storage.facts import question_of
from repomesh_resolver.storage.offers import load_offers

_SQL = load_queries(__file__)


async def prove_link(
    connection: Connection, org_id: UUID, dependent: UUID, provider: UUID, via: Via | None
) -> Proof | None:
    """The first link that the snapshots bear out. One that rests on stale facts is not."""
    roots = await snapshots.roots_of(connection, org_id)
    provers: dict[UUID, Prover | None] = {}
    for row in await connection.fetch(_SQL["links"], dependent, provider, via):
        (question,) = questions_in([row]).values()
        offers = await _looked_up(connection, org_id, question)
        for repo_id in {dependent, provider, *(offer.repo.id for offer in offers)} - provers.keys():
            provers[repo_id] = await snapshots.prover_of(connection, repo_id)
        start, end = provers[dependent], provers[provider]
        if not (start and end):
            return None
        leaves = _use(start, question)
        for offer in offers:
            if prover := provers[offer.repo.id]:
                leaves += _provides(prover, offer)
        urls = {start.header.url, end.header.url, *(leaf.url for leaf in leaves)}
        headers = {p.header.url: p.header for p in provers.values() if p}
        proof = Proof(
            format="repomesh-proof/1",
            claim=Depends(
                kind="depends",
                dependent=start.header.url,
                provider=end.header.url,
                via=question.via,
                key=row["link_key"],
            ),
            snapshots=[headers[url] for url in sorted(urls)],
            leaves=leaves,
        )
        with suppress(BadProofError):
            await verify(proof, roots)
            return proof
    return None


async def _looked_up(connection: Connection, org_id: UUID, question: Question) -> list[Offer]:
    index = Index(org_id)
    resolved = await resolve({0: question}, index, partial(load_offers, connection, org_id))
    offers = {offer for lookup in list(resolved[0].lookups) for offer in index.find_in(*lookup)}
    return sorted(offers, key=lambda o: (o.repo.url, o.key, o.component, repr(o.traits)))


def _use(prover: Prover, question: Question) -> list[Inclusion]:
    return [
        found
        for found in prover.under("uses", question.key)
        for _, _, use in [msgspec.json.decode(found.leaf, type=tuple[str, str, Use])]
        if question_of(question.repo, use) == question
    ][:1]


def _provides(prover: Prover, offer: Offer) -> list[Inclusion]:
    """One place for each set of buckets that the offer is filed under."""
    by_buckets = {
        fact.buckets: found
        for found in prover.under("provides", offer.key)
        for _, _, fact in [msgspec.json.decode(found.leaf, type=tuple[str, str, Provide])]
        if (fact.via, fact.component, fact.traits) == (offer.via, offer.component, offer.traits)
    }
    return list(by_buckets.values())
