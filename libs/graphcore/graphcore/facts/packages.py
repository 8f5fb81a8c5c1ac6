"""Traits of declared dependencies."""

from msgspec import Struct


class Published(Struct, frozen=True, omit_defaults=True, tag="published"):
    # The canonical URL that the manifest gives as its home. It tells an original from a fork.
    source_url: str | None = None
    # Marked as never published, so another repository cannot get it from a registry.
    private: bool = False
    # A further name of a package that the same file provides, such as a Gradle plugin id.
    alias: bool = False


class Required(Struct, frozen=True, omit_defaults=True, tag="required"):
    # The canonical URL of the repository that the manifest takes it from, and the folder there.
    url: str | None = None
    folder: str | None = None
    # Taken from a path or the workspace, so never from another repository's published name.
    # `folder` is then in the consumer's own repository.
    local: bool = False
