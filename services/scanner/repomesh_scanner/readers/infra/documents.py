"""YAML files of any name, told apart by what they hold."""

from msgspec import Struct, field
from msgspec.structs import replace

from graphcore.facts import FileFacts
from graphcore.vocabulary import Role, Scope
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.templates import parse_templated_yaml
from repomesh_scanner.linking.tree import Tree, folder_of, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.deploy.workloads.helm import chart_of
from repomesh_scanner.readers.infra.ci import github, gitlab, precommit
from repomesh_scanner.readers.infra.deploy import kustomize
from repomesh_scanner.readers.infra.deploy.gitops import Flux, FluxSource, add_flux_use, read_gitops
from repomesh_scanner.readers.infra.images import documents as images
from repomesh_scanner.readers.infra.stated import Stated, facts_of
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

_WORTH_PARSING = regex(
    r"mage(?:s|_templates)?:|repoURL:|fluxcd\.io/|script:|extends:|trigger:|include:|inputs:"
    r"|releases:|kos:|docker (?:push|build)"
)
_TEMPLATE = regex(r"\{\{|\{%|<%|#@")
_HAS_ITS_OWN_READER = matcher(
    tuple(
        pattern
        for module in (github, gitlab, precommit, kustomize)
        for reader in module.READERS
        for pattern in reader.patterns
    )
)


class Documents(Struct, omit_defaults=True):
    """Only a GitLab template has inputs."""

    stated: Stated = field(default_factory=Stated)
    services: list[images.Service] = field(default_factory=list)
    flux: Flux = field(default_factory=Flux)


def _read(content: bytes) -> Documents:
    found, text = Documents(), decode_text(content)
    if not _WORTH_PARSING.search(text):
        return found
    try:
        documents = parse_templated_yaml(content)
    except Malformed:
        # It need not be YAML until it is rendered.
        if _TEMPLATE.search(text):
            return found
        raise
    if documents and gitlab.is_pipeline(documents):
        return Documents(gitlab.read_pipeline(documents))
    for document in documents:
        if images.is_compose(document):
            found.services += images.services_in(document)
        else:
            found.stated.images += images.images_in_document(document)
            read_gitops(document, found.stated, found.flux)
    return found


@query
def _flux_sources(tree: Tree) -> dict[str, list[FluxSource]]:
    sources: dict[str, list[FluxSource]] = {}
    for path in tree.glob(*_READER.patterns):
        reading = tree.read(path, _READER) if role_of(path) is Role.PRODUCTION else None
        for name, source in reading.flux.sources.items() if reading else ():
            sources.setdefault(name, []).append(source)
    return sources


def _link(tree: Tree, path: str, found: Documents) -> FileFacts:
    if found == Documents() or _HAS_ITS_OWN_READER(path):
        return FileFacts()
    stated = found.stated
    if stated.inputs is not None:
        return gitlab.link_pipeline(tree, path, stated)
    stated = replace(
        stated,
        references=[*stated.references],
        uses=[*stated.uses],
        blind=[*stated.blind],
        images=stated.images + images.images_of_services(tree, path, found.services),
    )
    for use in found.flux.uses:
        own = found.flux.sources.get(use.source)
        # Bootstrapping creates this source, for the repository itself.
        if own or use.source != "GitRepository/flux-system":
            add_flux_use(use, [own] if own else _flux_sources(tree).get(use.source, []), stated)
    # A Compose file or a pipeline runs beside the code, and is no part of what others take.
    scope = Scope.DEV if found.services or path.startswith(".") else Scope.BUILD
    return facts_of(
        tree, path, stated, component=chart_of(tree, folder_of(path)) or "", scope=scope
    )


_READER: Reader[Documents] = Reader(
    "infra-yaml", ("*.yaml", "*.yml"), Documents, or_unreadable(_read), _link
)
READERS = (_READER,)
