"""How far an edge is trusted, and who may decide on it."""

from typing import NamedTuple

from graphcore.vocabulary import Source, Status

# A link that rests on a repository's bare name alone.
BARE_NAME_CONFIDENCE = 0.5
# Of an active edge whose links all rest on indirect evidence.
PRESUMED_CONFIDENCE = 0.8


def edge_status(*, established: bool, agreed: bool, dismissed: bool) -> Status:
    """`established` edges are stated by code or were promoted; `agreed` ones have both halves."""
    if dismissed:
        return Status.DISMISSED
    return Status.ACTIVE if established or agreed else Status.PROPOSED


class Standing(NamedTuple):
    """For which ends of an edge a person may decide. An ADMIN may for both."""

    dependent: bool
    target: bool


def may_consent(standing: Standing, *, dismissed: bool) -> bool:
    """Consent to a dismissed edge lifts the veto, which only its holder may."""
    return may_veto(standing) if dismissed else any(standing)


def may_veto(standing: Standing) -> bool:
    return standing.target


def may_delete(standing: Standing, *, dismissed: bool) -> bool:
    return may_consent(standing, dismissed=dismissed)


def is_claim(source: Source) -> bool:
    """Whether an edge rests on someone's word, rather than on the code."""
    return source in (Source.MANUAL, Source.INFERRED)


def is_promoted(*, confidence: float, threshold: float, same_team: bool) -> bool:
    """Promotion skips a confirmation, and a team may waive only its own."""
    return same_team and confidence >= threshold
