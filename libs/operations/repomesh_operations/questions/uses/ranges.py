"""Each ecosystem's rules for versions and ranges.

univers's common `vers` form loses some of them (npm's `1` and prereleases, PyPI's `~=`), so this
calls the native matchers that it ships or rests on. Cargo, Composer, Poetry and pub have none, and
are rewritten into npm's notation.
"""

import re
from collections.abc import Callable
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version as PythonVersion
from semantic_version import NpmSpec, Version
from univers import gem, maven, nuget

from graphcore.identity.keys import Ecosystem

_PLAIN = r"v?\d[\w.+!-]*"
_FULL = r"v?\d+\.\d+\.\d+[\w.+-]*"
# Go, Bazel and NuGet take the lowest version that is asked for, and never a newer one unasked.
_EXACT = {
    Ecosystem.NPM: rf"=?\s*({_FULL})",
    Ecosystem.PYPI: rf"(?:===?)?({_PLAIN})",
    Ecosystem.CARGO: rf"=\s*({_FULL})",
    Ecosystem.MAVEN: rf"\[?({_PLAIN})(?<!\+)(?<!!)(?:\]|!!)?",
    Ecosystem.NUGET: rf"\[?({_PLAIN})\s*(?:,.*|\])?",
}
_EXACT_ELSEWHERE = rf"(?:==?)?\s*({_PLAIN})"
# Where an entry without a constraint takes any version. In the rest, another file decides.
_OPEN_BY_DEFAULT = (Ecosystem.NPM, Ecosystem.PYPI, Ecosystem.CARGO, Ecosystem.GEM, Ecosystem.PUB)
_NOT_UNDERSTOOD = (ValueError, AttributeError, TypeError, IndexError, nuget.InvalidNuGetVersion)


def pinned_version(ecosystem: Ecosystem, constraint: str | None) -> str | None:
    """The one version that a constraint yields, if it yields only one."""
    found = re.fullmatch(_EXACT.get(ecosystem, _EXACT_ELSEWHERE), (constraint or "").strip())
    return found[1] if found and not re.search(r"\.[xX](\.|-dev|$)", found[1]) else None


def compare(ecosystem: Ecosystem, first: str, second: str) -> int | None:
    """-1, 0 or 1 as the first is older, the same or newer. None if one is not a version."""
    try:
        one, other = (_parsed(ecosystem, version) for version in (first, second))
        return int(one > other) - int(one < other)
    except _NOT_UNDERSTOOD:
        return None


def admits(ecosystem: Ecosystem, constraint: str | None, version: str) -> bool | None:
    """Whether a fresh install could yield the version. None if the constraint is not understood."""
    if not constraint:
        return True if ecosystem in _OPEN_BY_DEFAULT else None
    if pinned := pinned_version(ecosystem, constraint):
        order = compare(ecosystem, pinned, version)
        return None if order is None else order == 0
    if ecosystem not in _MATCHERS or "$" in constraint:
        return None
    try:
        return _MATCHERS[ecosystem](constraint.strip(), version.removeprefix("v"))
    except _NOT_UNDERSTOOD:
        return None


def _parsed(ecosystem: Ecosystem, version: str) -> Any:
    if not re.fullmatch(_PLAIN, version):
        raise ValueError("not a version")
    parsers: dict[Ecosystem, Callable[[str], Any]] = {
        Ecosystem.PYPI: PythonVersion,
        Ecosystem.MAVEN: maven.Version,
        Ecosystem.NUGET: nuget.Version.from_string,
        Ecosystem.GEM: gem.GemVersion,
    }
    return parsers.get(ecosystem, Version.coerce)(version.removeprefix("v"))


def _npm(constraint: str, version: str) -> bool:
    if constraint in ("latest", "any"):
        constraint = "*"
    tight = re.sub(r"(?<=[<>=~^])\s*v?", "", " ".join(constraint.replace(",", " ").split()))
    return bool(NpmSpec(tight).match(Version.coerce(version)))


def _python(constraint: str, version: str) -> bool:
    if re.search(r"\^|~(?!=)|\|", constraint):  # Poetry's notation
        return _npm(re.sub(r"\|+", "||", constraint).replace("==", ""), version)
    specifiers = "" if constraint == "*" else re.sub(r"^(?=\d)", "==", constraint)
    allowed = SpecifierSet(specifiers)
    return allowed.contains(version, prereleases=bool(allowed.prereleases))


def _cargo(constraint: str, version: str) -> bool:
    return _npm(re.sub(r"(^|,\s*)(?=\d[^,*]*(,|$))", r"\1^", constraint), version)


def _composer(constraint: str, version: str) -> bool:
    def up_to_next_major(found: re.Match[str]) -> str:
        return f">={found[1]}.{found[2]}.0 <{int(found[1]) + 1}.0.0"

    plain = re.sub(r"\|+", "||", re.sub(r"@\w+", "", constraint))
    return _npm(re.sub(r"~v?(\d+)\.(\d+)(?![\d.])", up_to_next_major, plain), version)


def _pub(constraint: str, version: str) -> bool:
    return _npm(constraint.replace("^0.0.", "~0.0."), version)


def _gem(constraint: str, version: str) -> bool:
    requirement = gem.GemRequirement.from_string(constraint)
    is_wanted = not gem.GemVersion(version).prerelease() or re.search("[a-zA-Z]", constraint)
    return bool(is_wanted and requirement.satisfied_by(version))


def _hex(constraint: str, version: str) -> bool:
    choices = constraint.replace("==", "=").replace(" and ", ", ").split(" or ")
    return any(_gem(choice, version) for choice in choices)


def _maven(constraint: str, version: str) -> bool:
    if constraint in ("LATEST", "RELEASE", "latest.release", "latest.integration"):
        return True
    if constraint.endswith("+"):  # Gradle's prefix
        return version.startswith(constraint[:-1])
    if not constraint.startswith(("[", "(")):
        raise ValueError("not a range")
    return maven.Version(version) in maven.VersionRange(constraint)


def _nuget(constraint: str, version: str) -> bool:
    prefix, floats, _ = constraint.lstrip("[").partition("*")
    if not floats:
        raise ValueError("the lowest version on the feed decides")
    return version.startswith(prefix) and ("-" in constraint or "-" not in version)


_MATCHERS: dict[Ecosystem, Callable[[str, str], bool]] = {
    Ecosystem.NPM: _npm,
    Ecosystem.SWIFT: _npm,
    Ecosystem.PYPI: _python,
    Ecosystem.CARGO: _cargo,
    Ecosystem.COMPOSER: _composer,
    Ecosystem.PUB: _pub,
    Ecosystem.GEM: _gem,
    Ecosystem.HEX: _hex,
    Ecosystem.MAVEN: _maven,
    Ecosystem.NUGET: _nuget,
}
