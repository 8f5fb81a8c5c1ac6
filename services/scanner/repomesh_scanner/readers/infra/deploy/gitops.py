"""Argo CD, Flux and Helmfile."""

from msgspec import Struct, field

from graphcore.facts import Blind
from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Via
from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.infra.deploy.helm import add_chart, chart_use, registry_of
from repomesh_scanner.readers.infra.images.names import images_in
from repomesh_scanner.readers.infra.stated import Reference, Stated


class FluxSource(Struct, frozen=True):
    # A git repository's canonical URL, or a chart repository's address.
    address: str
    version: str | None


class FluxUse(Struct, frozen=True):
    # `Kind/name` of a source, which any file of the repository may define.
    source: str
    line: int
    # A chart's name, or a folder.
    what: str
    version: str | None


class Flux(Struct, omit_defaults=True):
    sources: dict[str, FluxSource] = field(default_factory=dict)
    uses: list[FluxUse] = field(default_factory=list)


def read_gitops(document: Node, stated: Stated, flux: Flux) -> None:
    group = (document["apiVersion"].text or "").partition("/")[0]
    if group == "argoproj.io" and document["kind"].text in ("Application", "ApplicationSet"):
        _argo(document, stated)
    elif group.endswith(".toolkit.fluxcd.io"):
        _flux(document, stated, flux)
    elif "releases" in document:
        _helmfile(document, stated)


def _argo(document: Node, stated: Stated) -> None:
    for source in document["spec"].walk():
        if not (address := source["repoURL"].text):
            continue
        line = source["repoURL"].line
        version = _plain(source["targetRevision"] or source["revision"])
        if "{{" in address:
            stated.blind.append(Blind("the application's repoURL is a template", line))
        elif _plain(source["chart"]):
            add_chart(source["chart"], address, version, stated)
        elif url := canonical_url(address):
            stated.references.append(
                Reference(Via.HELM, line, url, _plain(source["path"]), version)
            )


def _flux(document: Node, stated: Stated, flux: Flux) -> None:
    kind, spec = document["kind"].text, document["spec"]
    name, address = f"{kind}/{document['metadata']['name'].text}", _plain(spec["url"]) or ""
    version = next(filter(None, (_plain(value) for _, value in spec["ref"].items())), None)
    if kind == "GitRepository" and (url := canonical_url(address)):
        flux.sources[name] = FluxSource(url, version)
        stated.references.append(Reference(Via.HELM, spec["url"].line, url, None, version))
    elif kind == "HelmRepository" and address:
        flux.sources[name] = FluxSource(registry_of(address), None)
    elif kind == "OCIRepository" and address:
        registry, _, last = registry_of(address).rpartition("/")
        if "chart" in registry or "helm" in f"{registry}{spec['layerSelector']['mediaType'].text}":
            stated.uses.append(chart_use(last, spec["url"].line, registry, version))
        else:
            stated.images += images_in(spec["url"], {})
    elif kind in ("HelmRelease", "HelmChart", "Kustomization"):
        spec = spec["chart"]["spec"] or spec
        source, what = spec["sourceRef"], spec["chart"] or spec["path"]
        if source["kind"].text in ("GitRepository", "HelmRepository") and (text := _plain(what)):
            name = f"{source['kind'].text}/{source['name'].text}"
            flux.uses.append(FluxUse(name, what.line, text, _plain(spec["version"])))


def add_flux_use(use: FluxUse, sources: list[FluxSource], stated: Stated) -> None:
    """A source's name may mean different things in different clusters."""
    if not sources:
        stated.blind.append(Blind(f"{use.source} is not defined in this repository", use.line))
    for source in sources:
        if use.source.startswith("GitRepository/"):
            place = (source.address, use.what, source.version)
            stated.references.append(Reference(Via.HELM, use.line, *place))
        else:
            stated.uses.append(chart_use(use.what, use.line, source.address, use.version))


def _helmfile(document: Node, stated: Stated) -> None:
    addresses = {entry["name"].text: _plain(entry["url"]) for entry in document["repositories"]}
    for release in document["releases"]:
        chart = release["chart"]
        source, _, name = (_plain(chart) or "").rpartition("/")
        if source and not source.startswith((".", "/")):
            address = addresses.get(source) or source
            add_chart(Node(name, chart.line), address, _plain(release["version"]), stated)


def _plain(node: Node) -> str | None:
    return None if "{{" in (node.text or "") else node.text
