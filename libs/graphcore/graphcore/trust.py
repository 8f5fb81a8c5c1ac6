"""How far an edge is trusted."""

from graphcore.vocabulary import Status

# A link that rests on a repository's bare name alone.
BARE_NAME_CONFIDENCE = 0.5


def edge_status(*, established: bool, agreed: bool, dismissed: bool) -> Status:
    """`established` edges are stated by code or were promoted; `agreed` ones have both halves."""
    if dismissed:
        return Status.DISMISSED
    return Status.ACTIVE if established or agreed else Status.PROPOSED
