"""Answer a lead, unless a call that the rules read already links the two components."""

from msgspec.structs import replace

from graphcore.facts.services import Lead, LeadKind
from graphcore.vocabulary import Certainty, Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Question
from repomesh_resolver.core.rules.services import answers
from repomesh_resolver.core.rules.services.answers import IGNORED
from repomesh_resolver.core.rules.services.leads import ruled
from repomesh_resolver.core.rules.services.leads.addresses import follow_address
from repomesh_resolver.core.rules.services.leads.methods import follow_method
from repomesh_resolver.core.rules.services.leads.paths import follow_path
from repomesh_resolver.core.rules.services.sites import Site, runs

_FOLLOW = {LeadKind.PATH: follow_path, LeadKind.METHOD: follow_method}


def resolve_lead(question: Question, index: Index) -> Answer:
    """A lead that goes nowhere is no gap: most never were calls."""
    lead, caller = question.traits, answers.caller_of(question)
    assert isinstance(lead, Lead)
    found = _FOLLOW.get(lead.kind, follow_address)(index, caller, question.via, lead)
    links = [
        replace(link, presumed_by=f"text-{lead.kind}")
        for link in (found.links if found.outcome is Outcome.LINKED else ())
        if not _is_its_own(index, caller, lead, link) and not ruled.is_linked(index, caller, link)
    ]
    if not any(link.certainty in (Certainty.CERTAIN, Certainty.PROPOSED) for link in links):
        return IGNORED
    return replace(found, links=tuple(links))


def _is_its_own(index: Index, caller: Site, lead: Lead, link: Link) -> bool:
    """Shared code spells the address of each program that runs it. A proxy above them calls."""
    target = ruled.target_of(index, link)
    return target == caller if lead.kind is LeadKind.FORWARD else runs(index, caller, target)
