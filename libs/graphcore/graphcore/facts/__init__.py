"""What a file says: the keys that it provides and the keys that it uses.

A fact has two optional attachments. Its `traits` bear on what it links to, so the resolver sees
them. Its `detail`, like its line and version, is only shown and compared: changing that
re-resolves nothing.
"""

from collections.abc import Iterator

from msgspec import Struct

from graphcore.facts.infra import Built, Charted, Input, OwnerRule, Sourced
from graphcore.facts.packages import Published, Required
from graphcore.facts.services import ServiceProvideTraits, ServiceUseTraits
from graphcore.facts.shapes import Shape
from graphcore.facts.symbols import Call, Exported, Implementer, Imported
from graphcore.vocabulary import Role, Scope, Via

ROOT = "."

ProvideTraits = Published | Required | Exported | ServiceProvideTraits | Built
UseTraits = Required | Imported | ServiceUseTraits | Sourced | Charted


class Detail(Struct, frozen=True, omit_defaults=True):
    signature: str | None = None
    # How the code around a use calls the symbol.
    calls: tuple[Call, ...] = ()
    # The methods that a type leaves to those who implement it, and what one of those defines.
    abstract: tuple[str, ...] = ()
    implementer: Implementer | None = None
    # The version that a lock file holds a required package at.
    locked: str | None = None
    # What a workflow, action, template or module declares, and what one caller passes to it.
    inputs: tuple[Input, ...] = ()
    passed: tuple[str, ...] = ()
    owners: tuple[OwnerRule, ...] = ()
    # The payload that this end sends, and the one that it takes in. None where that is not known.
    writes: Shape | None = None
    reads: Shape | None = None

    @classmethod
    def of_payloads(cls, writes: Shape, reads: Shape) -> "Detail | None":
        sent, taken = (shape if shape.is_structured else None for shape in (writes, reads))
        return cls(writes=sent, reads=taken) if sent or taken else None


class Provide(Struct, frozen=True, omit_defaults=True):
    via: Via
    key: str
    line: int
    # The folder of the package or deployable. The scanner fills in the nearest one if left empty.
    component: str = ""
    symbol: str | None = None
    version: str | None = None
    # Further names under which the resolver can find this when it does not know the key.
    buckets: tuple[str, ...] = ()
    traits: ProvideTraits | None = None
    detail: Detail | None = None


class Use(Struct, frozen=True, omit_defaults=True):
    via: Via
    key: str
    line: int
    component: str = ""
    symbol: str | None = None
    version: str | None = None
    scope: Scope = Scope.RUNTIME
    # The scanner replaces the default with the role of the file's path.
    role: Role = Role.PRODUCTION
    traits: UseTraits | None = None
    detail: Detail | None = None


class Blind(Struct, frozen=True, omit_defaults=True):
    """Something that a readable file states and that cannot be known from it."""

    reason: str
    line: int | None = None
    # The whole file is left out on purpose, as a generated or minified one is.
    skipped: bool = False


class FileFacts(Struct, frozen=True, omit_defaults=True):
    provides: tuple[Provide, ...] = ()
    uses: tuple[Use, ...] = ()
    blind: tuple[Blind, ...] = ()


class Afresh(Struct, frozen=True, omit_defaults=True):
    """A file as a first scan would find it, with no last good facts to build on."""

    facts: FileFacts = FileFacts()
    # Its symbols and local edges, which are stored nowhere else.
    graph: bytes | None = None
    problem: str | None = None


class FileChange(Struct, frozen=True):
    """A file as a scan found it."""

    path: str
    # None keeps the stored facts.
    facts: FileFacts | None
    # In hex, the hash of its stored value and that of the nodes and edges in the value.
    value_hash: str | None = None
    graph_hash: str | None = None
    problem: str | None = None
    stale: bool = False
    # Set where it differs. A snapshot commits to it instead.
    afresh: Afresh | None = None


def folders_around(folder: str) -> Iterator[str]:
    """The folder, then each one above it, ending with the root."""
    while folder != ROOT:
        yield folder
        folder = folder.rpartition("/")[0] or ROOT
    yield ROOT


def is_under(path: str, folder: str) -> bool:
    """Whether a path, such as a fact's component, is the folder or lies inside it."""
    return folder in (ROOT, path) or path.startswith(f"{folder}/")
