"""Make uses of the leads in a source file."""

import re

from msgspec.structs import replace

from graphcore.facts import Blind, FileFacts, service_facts
from graphcore.facts.services import LeadKind
from graphcore.vocabulary import Via
from repomesh_scanner.code.languages import is_source, language_of, reading_of
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.frameworks.leads.holders import uses_of
from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.readers import DEFAULT_EXPORT, Sighting
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.reader import decode_text

_OF_NO_CALLS = re.compile(
    r"(?i)swagger|openapi|\bcors|postman|insomnia|prometheus|grafana|[-.]lock\.|mock|[-_]spec/"
    r"|\bseed|migrat|launchsettings|(playwright|cypress|jest|karma|stories)\.|\.(pb|min|generated)\."
    r"|_pb2?[._]|(?-i:Tests?|IT)\.\w+\Z"
    r"|(^|/)(\.|test(?-i:[A-Z_])|setup\.py|(scripts?|tools|locales?|i18n)/)"
)
CUT_SHORT = "it is too long to search for the calls of unknown clients, from here on"
_GRPC_LIBRARY = re.compile(
    r"(?im)^(?![^\n]{0,300}(?:otlp|telemetry|// indirect))[^\n]{0,300}(?:grpc|tonic|connectrpc)"
)


def with_leads(tree: Tree, path: str, ruled: FileFacts, sightings: list[Sighting]) -> FileFacts:
    """What the rules found in a file, and its leads."""
    if not sightings or is_of_no_calls(tree, path):
        return ruled
    judged = {fact.line for facts in (ruled.provides, ruled.uses) for fact in facts}
    may_speak_grpc = _may_speak_grpc(tree, tree.component_of(path))
    uses, blind = list(ruled.uses), list(ruled.blind)
    for each in sightings:
        if (lead := each.lead) is None:
            blind.append(Blind(CUT_SHORT, each.line))
            continue
        is_judged = each.line in judged and lead.kind in (LeadKind.PATH, LeadKind.METHOD)
        if is_judged or (each.unused_as and not _is_used_elsewhere(tree, path, each.unused_as)):
            continue
        if each.held_in and _is_only_handed_on(tree, path, each.held_in):
            continue
        place = each.line, reading_of(tree, path).symbol_around(each.line)
        # What an address serves is not known here, so it is asked about as either kind.
        if lead.kind is not LeadKind.METHOD:
            uses.append(service_facts.lead(Via.HTTP, lead, *place))
        if lead.kind is not LeadKind.PATH and (lead.near_grpc or may_speak_grpc):
            uses.append(service_facts.lead(Via.GRPC, lead, *place))
    return replace(ruled, uses=tuple(uses), blind=tuple(blind))


def is_of_no_calls(tree: Tree, path: str) -> bool:
    """Whether its path within its component shows a file to be about the application, or a tool."""
    return bool(_OF_NO_CALLS.search(path.removeprefix(f"{tree.component_of(path)}/")))


def _is_used_elsewhere(tree: Tree, path: str, constant: str) -> bool:
    """A list of every service's address is often copied into each, which then uses a few."""
    if not is_source(path):
        return True
    if constant == DEFAULT_EXPORT:
        constant = path.rpartition(".")[0].removesuffix("/index").rpartition("/")[2]
    return any(each != path for each in files_mentioning(tree, language_of(path).family, constant))


def _is_only_handed_on(tree: Tree, path: str, name: str) -> bool:
    """A module of settings holds an address that another file may only allow as an origin."""
    is_used = False
    for other in files_mentioning(tree, language_of(path).family, name) if is_source(path) else ():
        uses = uses_of(tree.parsed(other, _lines_of) or Lines(""), name) if other != path else []
        if any(uses):
            return False
        is_used = is_used or bool(uses)
    return is_used


def _lines_of(content: bytes) -> Lines:
    return Lines(decode_text(content))


@query
def _may_speak_grpc(tree: Tree, component: str) -> bool:
    # Imported here because it loads every manifest's reader, and most edits have no lead.
    from repomesh_scanner.readers.deploy.readers import MANIFESTS

    manifests = list(filter(matcher(MANIFESTS), tree.files_in(component)))
    return not manifests or any(tree.parsed(path, _requires_grpc) for path in manifests)


def _requires_grpc(content: bytes) -> bool:
    return bool(_GRPC_LIBRARY.search(decode_text(content)))
