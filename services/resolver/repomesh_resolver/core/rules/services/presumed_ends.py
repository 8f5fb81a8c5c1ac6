"""How far a message link is trusted when words alone tell one of its ends."""

from collections.abc import Iterable

from msgspec.structs import replace

from graphcore.facts.services import SUREST_FIRST, Channel, Form, Presumption, Protocol
from graphcore.vocabulary import Certainty
from repomesh_resolver.core.model import Link


def may_pair(one: Channel, other: Channel) -> bool:
    """A weak end needs a sure one. A handler on AMQP only may reply, and so decides nothing."""
    grounds = {one.presumed, other.presumed}
    if Presumption.EITHER in grounds:
        is_sure = bool(grounds & {None, Presumption.CALL, Presumption.BESIDE})
        return is_sure and not (one.request and Protocol.AMQP in (one.protocol, other.protocol))
    return True


def weighed(link: Link, one: Channel, other: Channel) -> Link:
    if not one.presumed and not other.presumed:
        return link
    if Presumption.EITHER in (one.presumed, other.presumed) and not one.request:
        link = replace(link, certainty=Certainty.PROPOSED)
    by_kind = is_a_kind(one) or is_a_kind(other)
    return replace(link, presumed_by="message-kinds" if by_kind else "message-names")


def is_surest(end: Channel, rivals: Iterable[Channel]) -> bool:
    """A presumed end must not make ambiguous what a surer one decides."""
    return all(SUREST_FIRST.index(end.presumed) <= SUREST_FIRST.index(x.presumed) for x in rivals)


def is_a_kind(end: Channel) -> bool:
    """Known by what its messages are called, in whatever spelling, and by no channel."""
    return bool(end.presumed) and end.form is Form.EVENT
