"""Keys and facts as a finding names them."""

import re

from graphcore.facts.deployment import Named, Setting, Workload
from graphcore.facts.symbols import Exported
from graphcore.facts.text import shown
from graphcore.identity.symbols import readable
from graphcore.trials import Provided
from graphcore.vocabulary import Via

_SPELLINGS = {
    r"__route__(\w+?)__(.*)": r"\1 \2",
    r"__(?:grpc|graphql|entity)__(.*?)(?:/\*\*)?": r"\1",
    r"__(?:topic|queue|subject|stream|event)__[a-z]+__(.*)": r"\1",
    r"source:.*?[^:]//(.*)": r"\1",
    r"__.*": "",
    r"\w+:(.*)": r"\1",
}
_NOUNS = {
    Via.HTTP: "route",
    Via.CI: "workflow or action",
    Via.TERRAFORM: "module",
    Via.HELM: "chart",
    Via.CATALOG: "entity",
}


def subject_of(key: str) -> str:
    for pattern, spelling in _SPELLINGS.items():
        if found := re.fullmatch(pattern, key):
            return found.expand(spelling) or readable(key)
    return key


def noun_of(provided: Provided) -> str:
    fact = provided.fact
    if isinstance(fact.traits, Exported):
        return "module" if fact.traits.is_module else "export"
    family = re.match(r"__([a-z]+)__", provided.describes or fact.key)
    if family:
        return {"grpc": "RPC", "graphql": "GraphQL field"}.get(family[1], family[1])
    return _NOUNS.get(fact.via, fact.via)


def cause_of(provided: Provided) -> str:
    """A declaration by its name. A setting's value is left out."""
    match provided.fact.traits:
        case Setting(name=name):
            return f"setting {name}"
        case Workload(name=name):
            return f"service {name}"
        case Named(name=text):
            return f"service name {shown(text)}"
    return subject_of(provided.fact.key)
