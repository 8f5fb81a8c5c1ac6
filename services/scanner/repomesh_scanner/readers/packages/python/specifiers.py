"""One requirement, as pip takes it: by name, from a URL or from a path."""

import re
from urllib.parse import parse_qsl

from msgspec import Struct
from msgspec.structs import replace

from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Scope
from repomesh_scanner.formats import Malformed
from repomesh_scanner.readers.packages.model import Manifest, Requirement, archived_url
from repomesh_scanner.regexes import regex

# Looser than `packaging`, which refuses versions that files in use still hold, such as `>=1.0.*`.
_NAME = r"(?P<name>[A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+"
_CLAUSE = r"\s*+(?:[<>]=?|[=!~]==?)\s*+[\w.*+!${}-]++\s*+"
_BY_NAME = regex(
    rf"{_NAME}\(?(?P<version>(?>{_CLAUSE},?)*+)\)?\s*+(?:;.*)?",
    re.S,
)
_BY_ADDRESS = regex(rf"(?:{_NAME}@\s*+(?![\w.-]+:[^/]+/))?(?P<address>[^\s;]++)\s*+(?:;.*)?")
_ARCHIVE = regex(r"\.(whl|zip|tar\.\w+|tgz)$")
_FILE_URL = regex(r"^(?:\{root:uri\}/?|(?:git\+)?file:(?://)?(?:/?\$\{\w+\}/)?)")


class Include(Struct, frozen=True, omit_defaults=True):
    """A requirements file that a manifest pulls in."""

    path: str
    line: int
    scope: Scope = Scope.RUNTIME
    # Only mentioned by a script, so it may not be a file at all.
    is_guess: bool = False


class PythonFile(Struct, frozen=True, omit_defaults=True):
    manifest: Manifest
    includes: tuple[Include, ...] = ()
    # Where uv takes packages from, by key.
    sources: dict[str, Requirement] = {}
    is_workspace: bool = False
    # The constant of the package's own code that holds its name, where the manifest loads that.
    name_constant: str | None = None


def parse_requirement(text: str, line: int, scope: Scope = Scope.RUNTIME) -> Requirement:
    text = re.sub(r"^(-e\s*|--editable[\s=]+)", "", text.strip())
    if (named := _BY_NAME.fullmatch(text)) and not _ARCHIVE.search(named["name"]):
        return Requirement(named["name"], line, "".join(named["version"].split()) or None, scope)
    found = _BY_ADDRESS.fullmatch(text)
    if not found or not re.search(r"[/\\.]|^\{root", found["address"]):
        raise Malformed("invalid requirement", line)
    return at_address(Requirement(found["name"] or "", line, scope=scope), found["address"])


def at_address(requirement: Requirement, address: str) -> Requirement:
    """Add what a URL or a path says to a requirement."""
    address, _, fragment = address.partition("#")
    options = dict(parse_qsl(fragment))
    name = requirement.name or re.split(r"[\[=<>]|-\d+\.", options.get("egg", ""))[0]
    file_name = address.partition("?")[0].rpartition("/")[2]
    is_archive = bool(_ARCHIVE.search(file_name))
    if is_archive and (
        built := re.match(r"([A-Za-z][\w.-]*?)-(\d[\w.]*?)(-|\.zip|\.t)", file_name)
    ):
        requirement, name = replace(requirement, version=f"=={built[2]}"), name or built[1]
    requirement = replace(requirement, name=name)
    if _FILE_URL.match(address) or not re.search(r"://|^[^@]*+@.*:", address):
        path = _FILE_URL.sub("", address).partition("[")[0] or "."
        # A wheel kept in the repository was built from source that lives elsewhere.
        return requirement if is_archive else replace(requirement, path=path)
    if archived := archived_url(address):
        return replace(requirement, url=archived, folder=options.get("subdirectory"))
    if is_archive:
        return requirement
    # The ref follows an `@` in the path, and may itself hold slashes.
    ref = re.fullmatch(r"((?:[^/]*://)?[^/]*/[^@]*)@(.+)", address)
    return replace(
        requirement,
        url=canonical_url(ref[1] if ref else address),
        folder=options.get("subdirectory"),
        version=ref[2] if ref else requirement.version,
    )
