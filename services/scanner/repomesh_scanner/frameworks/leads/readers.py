"""The readers of leads, for configuration and for code that has no grammar here."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from graphcore.facts import Blind, FileFacts, Provide, Use, deployment_facts, service_facts
from graphcore.facts.deployment import Layer, Setting
from graphcore.facts.services import Lead, LeadKind
from graphcore.vocabulary import Via
from repomesh_scanner.code.languages import MAX_SOURCE_BYTES
from repomesh_scanner.evaluator.mentions import words_of
from repomesh_scanner.formats import Malformed
from repomesh_scanner.frameworks.leads.configuration import (
    Entry,
    Unread,
    entries_in,
    entries_of,
    may_have_entries,
)
from repomesh_scanner.frameworks.leads.linking import CUT_SHORT, is_of_no_calls, with_leads
from repomesh_scanner.frameworks.other_languages import EXTENSIONS as OTHER_LANGUAGES
from repomesh_scanner.frameworks.pages import EXTENSIONS as PAGES
from repomesh_scanner.frameworks.readers import Sighting
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import Kind, kind_at, load
from repomesh_scanner.readers.deploy.workloads import helm

_CONFIGURATION = "yml yaml toml properties ini conf cfg config hcl vcl tmpl template tpl"
# Most JSON and XML is data, of any size.
_CONFIGURING = "onf ateway oute roxy etting ervice ndpoint url env app web context wiring ocelot"
_DEPLOYS = (Kind.KUBERNETES, Kind.KUSTOMIZATION, Kind.CONTRACT)
_MAX_BYTES = 200_000
_MAX_ENTRIES = 300


def _read_code(content: bytes) -> list[Sighting]:
    from repomesh_scanner.frameworks.leads.code import sightings_in

    return sightings_in(content, words_of(content)[1])


def _link_code(tree: Tree, path: str, sightings: list[Sighting]) -> FileFacts:
    return with_leads(tree, path, FileFacts(), sightings)


def _link_configuration(tree: Tree, path: str, has_entries: bool) -> FileFacts:
    """The file may hold secrets, so its reading keeps nothing and it is gone through again."""
    if not has_entries or is_of_no_calls(tree, path) or _is_a_deployment(tree, path):
        return FileFacts()
    provides: list[Provide | None] = []
    uses: list[Use] = []
    component = places.deployable_of(tree, path)
    rest = _entries(tree, path)
    found = list(islice(rest, _MAX_ENTRIES))
    unread = [*(x for x in found if isinstance(x, Unread)), *islice(rest, 1)]
    for key, value, line, is_forwarded_to in (x for x in found if isinstance(x, Entry)):
        if is_forwarded_to:
            use = service_facts.lead(Via.HTTP, Lead(LeadKind.FORWARD, value, (key,)), line)
            uses.append(replace(use, component=component))
        else:
            provides.append(
                deployment_facts.sighted_setting(Setting(key, value, Layer.SAMPLE), line)
            )
    blind = tuple(Blind(CUT_SHORT, first.line) for first in unread[:1])
    return FileFacts(tuple(filter(None, provides)), tuple(uses), blind)


def _entries(tree: Tree, path: str) -> Iterator[Entry | Unread]:
    """A template, or a file that is malformed, still has its lines."""
    source = tree.parsed(path, decode_text) or ""
    if len(source) > _MAX_BYTES:
        # Most such files are data, so only one with an address in it is a gap.
        return (Unread(first.line) for first in islice(entries_in(source), 1))
    if path.endswith((".json", ".yml", ".yaml", ".toml")):
        with suppress(Malformed):
            if documents := load(tree, path):
                return entries_of(documents)
    return entries_in(source)


def _is_a_deployment(tree: Tree, path: str) -> bool:
    return path.endswith(("yml", "yaml", "tpl")) and (
        "compose" in path or kind_at(tree, path) in _DEPLOYS or helm.is_part_of_chart(tree, path)
    )


def _has_entries(content: bytes) -> bool:
    return may_have_entries(decode_text(content))


READERS = (
    Reader(
        name="leads.code",
        patterns=(*(f"*.{extension}" for extension in f"{OTHER_LANGUAGES} {PAGES} razor".split()),),
        model=list[Sighting],
        read=_read_code,
        link=_link_code,
        production_only=True,
        max_bytes=MAX_SOURCE_BYTES,
    ),
    Reader(
        name="leads.configuration",
        patterns=(
            *(f"*.{extension}" for extension in _CONFIGURATION.split()),
            "Caddyfile*",
            *(f"*{word}*.{x}" for word in _CONFIGURING.split() for x in ("json", "xml")),
        ),
        model=bool,
        read=_has_entries,
        link=_link_configuration,
        production_only=True,
    ),
)
