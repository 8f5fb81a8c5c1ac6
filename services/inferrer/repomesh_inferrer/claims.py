"""A model's answer is a list of claims. Each is checked alone, so a bad one costs no other."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

import pydantic_core

from graphcore.events import InferredEdge
from graphcore.prompts import flattened
from graphcore.vocabulary import Kind
from repomesh_inferrer.brief import Brief
from repomesh_inferrer.protocols import ModelError

MAX_CLAIMS = 20
MAX_REASON = 500
MAX_DROPPED_LISTED = 50


class Checked(NamedTuple):
    edges: list[InferredEdge]
    # Why each other claim was dropped.
    dropped: list[str]


def check_answer(answer: str, brief: Brief) -> Checked:
    try:
        claims = pydantic_core.from_json(answer)["edges"]
    except (ValueError, KeyError, TypeError):
        claims = None
    if not isinstance(claims, list):
        raise ModelError("the answer is not the JSON that was asked for")
    candidates = {candidate.name: candidate.id for candidate in brief.candidates}
    results = [_check(claim, brief.subject.name, candidates) for claim in claims]
    dropped = [result for result in results if isinstance(result, str)]
    best: dict[tuple[UUID, Kind], InferredEdge] = {}
    valid = (result for result in results if isinstance(result, InferredEdge))
    for edge in sorted(valid, key=lambda edge: -edge.confidence):
        best.setdefault((edge.to_repo_id, edge.kind), edge)
    if len(dropped) > MAX_DROPPED_LISTED:
        dropped[MAX_DROPPED_LISTED:] = [f"{len(dropped) - MAX_DROPPED_LISTED} more invalid claims"]
    if len(best) > MAX_CLAIMS:
        dropped.append(f"{len(best) - MAX_CLAIMS} beyond the {MAX_CLAIMS} most confident")
    return Checked(list(best.values())[:MAX_CLAIMS], dropped)


def _check(claim: object, subject: str, candidates: Mapping[str, UUID]) -> InferredEdge | str:
    if not isinstance(claim, dict) or not isinstance(name := claim.get("repo"), str):
        return "a claim names no repository"
    kind, confidence, reason = claim.get("kind"), claim.get("confidence"), claim.get("reason")
    shown = flattened(name, 80)
    # A model may change the letter case of a value that the schema lists.
    alike = [known for known in (subject, *candidates) if known.casefold() == name.casefold()]
    name = alike[0] if len(alike) == 1 else name
    kind = kind.lower() if isinstance(kind, str) else kind
    if name == subject:
        return f"{shown}: a repository cannot depend on itself"
    if name not in candidates:
        return f"{shown}: not among the candidates"
    if not isinstance(kind, str) or kind not in list(Kind):
        return f"{shown}: unknown kind"
    is_number = isinstance(confidence, int | float) and not isinstance(confidence, bool)
    if confidence is None or not is_number or not 0 <= confidence <= 1:
        return f"{shown}: the confidence is not a number from 0 to 1"
    return InferredEdge(
        to_repo_id=candidates[name],
        kind=Kind(kind),
        confidence=confidence,
        reason=flattened(reason, MAX_REASON) if isinstance(reason, str) else "",
    )
