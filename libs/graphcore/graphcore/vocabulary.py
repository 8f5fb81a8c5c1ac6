"""The closed sets of words that facts, links and edges are described in."""

from enum import IntEnum, StrEnum


class Via(StrEnum):
    """The mechanism through which one place depends on another."""

    PACKAGE = "package"
    SUBMODULE = "submodule"
    CODEOWNERS = "codeowners"
    CI = "ci"
    IMAGE = "image"
    TERRAFORM = "terraform"
    HELM = "helm"
    CATALOG = "catalog"
    SYMBOL = "symbol"
    HTTP = "http"
    GRPC = "grpc"
    GRAPHQL = "graphql"
    MESSAGE = "message"
    DATA = "data"
    # Provided only: what the resolver consults, such as a repository's URL or a setting's value.
    DECLARATION = "declaration"


class Scope(StrEnum):
    """When a dependency is needed."""

    RUNTIME = "runtime"
    OPTIONAL = "optional"
    PEER = "peer"
    BUILD = "build"
    DEV = "dev"
    TEST = "test"
    # Named in a manifest without being depended on: Go's `// indirect`, Maven's managed versions.
    INDIRECT = "indirect"
    MANAGED = "managed"

    @property
    def ships(self) -> bool:
        """Whether the dependency reaches those who depend on the dependent."""
        return self in (Scope.RUNTIME, Scope.OPTIONAL, Scope.PEER, Scope.BUILD)


class Role(StrEnum):
    """What a file is to its repository."""

    PRODUCTION = "production"
    TEST = "test"
    FIXTURE = "fixture"
    EXAMPLE = "example"
    DOCS = "docs"
    VENDORED = "vendored"
    GENERATED = "generated"


class Certainty(StrEnum):
    """How far a link is trusted."""

    CERTAIN = "certain"  # makes an active edge
    PROPOSED = "proposed"  # makes an edge that waits for people to confirm it
    POSSIBLE = "possible"  # one of several candidates: no edge, but impact lists it
    INDIRECT = "indirect"  # reached through a gateway: no edge, but impact lists it
    INERT = "inert"  # real but not a dependency, as in an example: no edge


class Outcome(StrEnum):
    """What became of a use."""

    LINKED = "linked"
    AMBIGUOUS = "ambiguous"
    UNRESOLVED = "unresolved"  # something stopped it; reported as a gap
    EXTERNAL = "external"  # no repository provides it
    IGNORED = "ignored"


class HostBasis(IntEnum):
    """What vouches for the host of an address. A higher one is firmer."""

    OUTSIDE = -1  # it is none of the organisation's
    NONE = 0  # nothing, or only a like name
    NAMED = 1  # a component goes by the name
    DEPLOYED = 2  # a deployment runs something under it


class Kind(StrEnum):
    CODE = "code"
    RUNTIME = "runtime"
    BUILD = "build"
    API = "api"
    DATA = "data"


class Source(StrEnum):
    MANUAL = "manual"
    MANIFEST = "manifest"
    GIT_SIGNAL = "git_signal"
    STATIC = "static"
    INFERRED = "inferred"


class Status(StrEnum):
    ACTIVE = "active"
    PROPOSED = "proposed"
    DISMISSED = "dismissed"
    UNRESOLVED = "unresolved"


_EDGE_OF_VIA = {
    Via.PACKAGE: (Kind.CODE, Source.MANIFEST),
    Via.SUBMODULE: (Kind.CODE, Source.GIT_SIGNAL),
    Via.CODEOWNERS: (Kind.CODE, Source.GIT_SIGNAL),
    Via.CI: (Kind.BUILD, Source.MANIFEST),
    Via.IMAGE: (Kind.BUILD, Source.MANIFEST),
    Via.TERRAFORM: (Kind.BUILD, Source.MANIFEST),
    Via.HELM: (Kind.BUILD, Source.MANIFEST),
    Via.CATALOG: (Kind.RUNTIME, Source.MANIFEST),
    Via.SYMBOL: (Kind.CODE, Source.STATIC),
    Via.HTTP: (Kind.API, Source.STATIC),
    Via.GRPC: (Kind.API, Source.STATIC),
    Via.GRAPHQL: (Kind.API, Source.STATIC),
    Via.MESSAGE: (Kind.RUNTIME, Source.STATIC),
    Via.DATA: (Kind.DATA, Source.STATIC),
}


def edge_class(via: Via, scope: Scope) -> tuple[Kind, Source]:
    """The kind and source of the edge that a use rolls up into."""
    if via is Via.PACKAGE and scope in (Scope.BUILD, Scope.DEV, Scope.TEST):
        return Kind.BUILD, Source.MANIFEST
    return _EDGE_OF_VIA[via]
