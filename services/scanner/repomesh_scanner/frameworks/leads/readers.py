"""The readers of leads, for source files and for configuration."""

import re

from msgspec.structs import replace

from graphcore.facts import FileFacts, Provide, Use, deployment_facts, service_facts
from graphcore.facts.deployment import Layer, Setting
from graphcore.facts.services import Lead, LeadKind
from graphcore.vocabulary import Via
from repomesh_scanner.code.languages import (
    LANGUAGES,
    MAX_SOURCE_BYTES,
    is_source,
    language_of,
    reading_of,
)
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.frameworks.leads.code import Sighting, sightings_in
from repomesh_scanner.frameworks.leads.configuration import entries_in
from repomesh_scanner.frameworks.other_languages import EXTENSIONS as OTHER_LANGUAGES
from repomesh_scanner.frameworks.pages import EXTENSIONS as PAGES
from repomesh_scanner.frameworks.readers import ruled_facts
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.programs.owners import attributed
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import Kind, kind_at
from repomesh_scanner.readers.deploy.readers import MANIFESTS
from repomesh_scanner.readers.deploy.workloads import helm

_CONFIGURATION = "yml yaml json toml properties ini conf cfg xml config hcl vcl tmpl template tpl"
_ABOUT_ITSELF = re.compile(
    r"(?i)swagger|openapi|cors|postman|insomnia|prometheus|grafana|lock\.|(^|/)\.|mock|[-_]spec/|seed|migrat"
    r"|launchsettings|(^|/)(setup\.py|pom\.xml|package\.json|composer\.json)|(playwright|cypress|jest|karma)\."
    r"|\.pb\.|_pb2?[._]|\.generated\.|stories\.|\.min\.|(?-i:Tests?|IT)\.\w+\Z|(^|/)test(?-i:[A-Z_])|(^|/)(scripts?|tools|locales?|i18n)/"
)
_GENERATED = re.compile(r"(?i)do not edit|auto-?generated|@generated|\A\s*/\*!|@license")
_GRPC_LIBRARY = re.compile(
    "(?im)^(?![^\n]{0,300}(?:otlp|telemetry|// indirect))[^\n]{0,300}(?:grpc|tonic|connectrpc)"
)
_DEPLOYS = (Kind.KUBERNETES, Kind.KUSTOMIZATION, Kind.CONTRACT)
_MAX_BYTES = 200_000


def _read_code(content: bytes) -> list[Sighting]:
    source = decode_text(content) if len(content) <= _MAX_BYTES else ""
    return [] if _GENERATED.search(source, 0, 2000) else sightings_in(source)


def _link_code(tree: Tree, path: str, sightings: list[Sighting]) -> FileFacts:
    if not sightings or _ABOUT_ITSELF.search(path):
        return FileFacts()
    judged, uses = _lines_with_facts(tree, path), []
    speaks_grpc = _speaks_grpc(tree, tree.component_of(path))
    for sighted, line, unused_as in sightings:
        lead = replace(sighted, near_grpc=True) if speaks_grpc else sighted
        is_judged = line in judged and lead.kind in (LeadKind.PATH, LeadKind.METHOD)
        if is_judged or (unused_as and not _is_used_elsewhere(tree, path, unused_as)):
            continue
        symbol = _symbol_at(tree, path, line)
        # What an address serves is not known here, so it is asked about as either kind.
        if lead.kind is not LeadKind.METHOD:
            uses.append(service_facts.lead(Via.HTTP, lead, line, symbol))
        if lead.kind is not LeadKind.PATH and (lead.near_grpc or speaks_grpc is None):
            uses.append(service_facts.lead(Via.GRPC, lead, line, symbol))
    return attributed(tree, path, FileFacts(uses=tuple(uses)))


def _symbol_at(tree: Tree, path: str, line: int) -> str | None:
    around = [each for each in reading_of(tree, path).symbols if each.line <= line <= each.end_line]
    return around[-1].unique_name if around else None


def _lines_with_facts(tree: Tree, path: str) -> set[int]:
    facts = ruled_facts(tree, path) if is_source(path) else FileFacts()
    return {fact.line for facts in (facts.provides, facts.uses) for fact in facts}


def _is_used_elsewhere(tree: Tree, path: str, constant: str) -> bool:
    """A list of every service's address is often copied into each, which then uses a few."""
    return (
        not is_source(path) or len(files_mentioning(tree, language_of(path).family, constant)) > 1
    )


@query
def _speaks_grpc(tree: Tree, component: str) -> bool | None:
    """None if it has no manifest to say."""
    manifests = list(filter(matcher(MANIFESTS), tree.files_in(component)))
    return any(tree.parsed(path, _requires_grpc) for path in manifests) if manifests else None


def _requires_grpc(content: bytes) -> bool:
    return bool(_GRPC_LIBRARY.search(decode_text(content)))


def _link_configuration(tree: Tree, path: str, has_entries: bool) -> FileFacts:
    """The file may hold secrets, so its reading keeps nothing and it is gone through again."""
    if not has_entries or _ABOUT_ITSELF.search(path) or _is_a_deployment(tree, path):
        return FileFacts()
    provides: list[Provide | None] = []
    uses: list[Use] = []
    component = places.deployable_of(tree, path)
    for key, value, line, is_forwarded_to in entries_in(tree.parsed(path, decode_text) or ""):
        if is_forwarded_to:
            use = service_facts.lead(Via.HTTP, Lead(LeadKind.FORWARD, value, (key,)), line)
            uses.append(replace(use, component=component))
        else:
            provides.append(
                deployment_facts.sighted_setting(Setting(key, value, Layer.SAMPLE), line)
            )
    return FileFacts(tuple(filter(None, provides)), tuple(uses))


def _is_a_deployment(tree: Tree, path: str) -> bool:
    return path.endswith(("yml", "yaml", "tpl")) and (
        "compose" in path or kind_at(tree, path) in _DEPLOYS or helm.is_part_of_chart(tree, path)
    )


def _has_entries(content: bytes) -> bool:
    return len(content) <= _MAX_BYTES and bool(entries_in(decode_text(content)))


READERS = (
    Reader(
        name="leads.code",
        patterns=(
            *(pattern for language in LANGUAGES for pattern in language.patterns),
            *(f"*.{extension}" for extension in f"{OTHER_LANGUAGES} {PAGES} razor".split()),
        ),
        model=list[Sighting],
        read=_read_code,
        link=_link_code,
        production_only=True,
        max_bytes=MAX_SOURCE_BYTES,
    ),
    Reader(
        name="leads.configuration",
        patterns=(*(f"*.{extension}" for extension in _CONFIGURATION.split()), "Caddyfile*"),
        model=bool,
        read=_has_entries,
        link=_link_configuration,
        production_only=True,
    ),
)
