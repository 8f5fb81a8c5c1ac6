"""Traits and detail of pipelines, infrastructure code, images and ownership."""

from msgspec import Struct


class Sourced(Struct, frozen=True, omit_defaults=True, tag="sourced"):
    """A use of a file or folder of a repository, or of all of it."""

    url: str
    path: str | None = None
    # Tried next: GitHub Enterprise takes an action that it lacks from github.com.
    fallback_url: str | None = None
    # Fetched, perhaps only to be tested against or written to.
    tentative: bool = False


class Charted(Struct, frozen=True, omit_defaults=True, tag="charted"):
    # The host and path of the chart repository, or its local alias.
    registry: str


class Built(Struct, frozen=True, omit_defaults=True, tag="built"):
    pushed: bool


class Input(Struct, frozen=True, omit_defaults=True):
    """A parameter of a workflow, action, template or module. A secret is `secrets.NAME`."""

    name: str
    required: bool = False


class OwnerRule(Struct, frozen=True, omit_defaults=True):
    # From the root. `**` stands for any number of folders, and for at least a name at the end.
    glob: str
    owners: tuple[str, ...]
    section: str = ""
    # No other rule of the section applies to what this one matches.
    excludes: bool = False
