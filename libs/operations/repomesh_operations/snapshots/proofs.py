"""Roots and proofs."""

import re

from graphcore.events import ProofRequested
from graphcore.identity.keys import Ecosystem, package_key, split_key
from graphcore.model import Model
from graphcore.snapshots.proofs import Proof, Root
from graphcore.store import snapshot, snapshots
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_operations.core.errors import RefusalError, invalid
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.jobs import ask_service
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.names import find_repo

NOT_PROVABLE = "NOT_PROVABLE"

_SQL = load_queries(__file__)


class Roots(Model):
    data: list[Root]


@operation("GET", "/roots")
async def roots(caller: Caller, request: Nothing, runtime: Runtime) -> Roots:
    """The root of each active repository's newest snapshot."""
    return Roots(data=await snapshots.roots_of(runtime.pool, caller.org_id))


class LinkProofRequest(Model):
    dependent: str
    provider: str
    via: Via | None = None


@operation("GET", "/proofs/depends")
async def prove_depends(caller: Caller, request: LinkProofRequest, runtime: Runtime) -> Proof:
    """A proof that one repository's code depends on another's."""
    dependent = await find_repo(runtime.pool, caller.org_id, request.dependent)
    provider = await find_repo(runtime.pool, caller.org_id, request.provider)
    job = ProofRequested(org_id=caller.org_id, repo_id=dependent.id)
    if proof := await ask_service(runtime, job, (provider.id, request.via), str):
        return Proof.model_validate_json(proof)
    link = f"{request.via} link" if request.via else "link"
    raise RefusalError(
        409,
        NOT_PROVABLE,
        f"The snapshots show no {link} from {dependent.name} to {provider.name}. Only what "
        "readable files state for certain can be proved, not a declared, inferred or stale edge.",
    )


class AbsenceProofRequest(Model):
    repo: str
    key: str


@operation("GET", "/proofs/absent")
async def prove_absent(caller: Caller, request: AbsenceProofRequest, runtime: Runtime) -> Proof:
    """A proof that a repository's scan has no use of a key."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        key = _key(request.key)
        prover = await snapshots.prover_of(connection, repo.id)
        # A call whose address has holes has another key than the route that it reaches.
        is_used = await connection.fetchval(_SQL["is_used"], repo.id, key)
    if prover is None:
        raise RefusalError(409, NOT_PROVABLE, f"{repo.name} has no snapshot. Scan it first.")
    if is_used or (proof := prover.absence(key)) is None:
        raise RefusalError(409, NOT_PROVABLE, f"{repo.name} does use {key}.")
    return proof


def _key(typed: str) -> str:
    """Any misspelling is absent, and a proof of that would mislead."""
    family, name = split_key(typed)
    if name and family in list(Ecosystem):
        return package_key(Ecosystem(family), name)
    if not re.match(r"[a-z]+:.|__[a-z]+__.", typed):
        raise invalid(
            f"key: {typed[:200]!r} is not a key. Write it as `repomesh edges --json` does, "
            "such as npm:left-pad or pypi:requests."
        )
    return typed
