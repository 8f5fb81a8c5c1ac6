"""What a pipeline or an infrastructure file states, and how that becomes facts."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import parse_qs

from msgspec import Struct, field
from msgspec.structs import replace

from graphcore.facts import ROOT, Blind, Detail, FileFacts, Provide, Use
from graphcore.facts.infra import Input, Sourced
from graphcore.identity.infra import source_key
from graphcore.identity.urls import LOCAL, canonical_url
from graphcore.vocabulary import Role, Scope, Via
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.readers.infra.images.names import Image, image_facts
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

# The start of a URL on the host of the repository that states it.
SAME_HOST = "<host>/"

_DOWNLOAD = regex(
    r"(?P<home>https?://[^/]++/[^/]++/[^?#]+?)/(?:-/)?"
    r"(?:raw/(?:refs/(?:heads|tags)/)?(?P<ref>[^/]++)/(?P<path>[^?#]++)"
    r"|releases/(?:latest/download|download/(?P<release>[^/]++))/)"
)


class Reference(Struct, frozen=True, omit_defaults=True):
    """A use of a file, a folder or a whole repository."""

    via: Via
    line: int
    # None for this repository. The path then starts from the file's folder, or with `/`.
    url: str | None = None
    path: str | None = None
    version: str | None = None
    passed: tuple[str, ...] = ()
    tentative: bool = False


class Stated(Struct, omit_defaults=True):
    references: list[Reference] = field(default_factory=list)
    # Those whose keys need nothing from the repository.
    uses: list[Use] = field(default_factory=list)
    provides: list[Provide] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    blind: list[Blind] = field(default_factory=list)
    # None unless others can call or include the file.
    inputs: list[Input] | None = None


def facts_of(
    tree: Tree,
    path: str,
    stated: Stated,
    *offered: Provide,
    component: str = "",
    scope: Scope = Scope.BUILD,
) -> FileFacts:
    images = image_facts(tree, path, stated.images, component, scope)
    uses, blind = [*stated.uses, *images.uses], [*stated.blind, *images.blind]
    for reference in stated.references:
        if (source := _source(tree, path, reference)) is None:
            blind.append(Blind("the path leads out of the repository", reference.line))
            continue
        key, line, version = source_key(source.url, source.path), reference.line, reference.version
        detail = Detail(passed=reference.passed) if reference.passed else None
        uses.append(Use(reference.via, key, line, version=version, traits=source, detail=detail))
    return FileFacts(
        (*offered, *stated.provides, *images.provides),
        tuple(replace(use, component=component, scope=scope) for use in uses),
        tuple(blind) if role_of(path) in (Role.PRODUCTION, Role.TEST) else (),
    )


def link_plainly(tree: Tree, path: str, stated: Stated) -> FileFacts:
    return facts_of(tree, path, stated)


def offer(tree: Tree, via: Via, path: str, inputs: Iterable[Input] | None = None) -> Provide:
    """A file or folder that others can take. It is a component of its own."""
    detail = None if inputs is None else Detail(inputs=tuple(inputs))
    return Provide(via, source_key(tree.url, path), 1, path, detail=detail)


def _source(tree: Tree, path: str, reference: Reference) -> Sourced | None:
    inside = posixpath.normpath((reference.path or "").lstrip("/"))
    url, fallback = reference.url, None
    if url is None:
        url = tree.url
        if not (reference.path or "").startswith("/"):
            inside = join(folder_of(path), inside)
    elif url.startswith(SAME_HOST):
        host = "github.com" if tree.url.startswith(LOCAL) else tree.url.partition("/")[0]
        project = url.removeprefix(SAME_HOST)
        url = f"{host}/{project}"
        if host != "github.com" and path.startswith((".github/", ".gitea/", "action.")):
            fallback = f"github.com/{project}"
    if inside.partition("/")[0] == "..":
        return None
    return Sourced(url, None if inside == ROOT else inside, fallback, reference.tentative)


def on_same_host(project: str) -> str | None:
    """The URL of `group/project` on the stating repository's host."""
    project = project.strip("/").lower().removesuffix(".git")
    return SAME_HOST + project if re.fullmatch(r"[\w.-]+(/[\w.-]+)+", project) else None


def remote(via: Via, line: int, address: str) -> Reference | None:
    """Read `URL//folder?ref=version`, as Terraform and Kustomize write it."""
    address, _, query = address.strip().removeprefix("git::").partition("?")
    if re.match(r"[\w-]+(\.[\w-]+)+/", address):
        address = "https://" + address
    scheme, _, rest = address.rpartition("://")
    repo, marked, folder = rest.partition("//")
    if not marked:
        # The folder may follow a single slash where the end of the repository is plain.
        plain = r"(.*?\.git|(?:.*@)?(?:github\.com|bitbucket\.org)[/:][^/]+/[^/]+)/(.*)"
        if found := re.fullmatch(plain, rest):
            repo, folder = found.groups()
    url = canonical_url(f"{scheme}://{repo}" if scheme else repo)
    if url is None:
        return None
    options = parse_qs(query.partition("//")[0])
    version = next(iter(options.get("ref") or options.get("version") or ()), None)
    return Reference(via, line, url, folder or query.partition("//")[2], version)


def downloaded(via: Via, line: int, address: str) -> Reference | None:
    """Read a git host's link to a raw file or to a release's asset."""
    address = re.sub(
        r"//raw\.githubusercontent\.com/([^/]+/[^/]+)/", r"//github.com/\1/raw/", address
    )
    found = _DOWNLOAD.match(address)
    if not found or not (url := canonical_url(found["home"])):
        return None
    return Reference(via, line, url, found["path"], found["ref"] or found["release"])
