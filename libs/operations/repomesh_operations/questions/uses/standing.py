"""Where one consumer stands with a package's versions."""

import re
from dataclasses import dataclass
from enum import StrEnum

from graphcore.identity.keys import Ecosystem
from repomesh_operations.questions.uses.ranges import admits, compare, pinned_version

# These take a range of tags from a git URL. Elsewhere a URL comes with a ref.
_RANGES_OF_TAGS = (Ecosystem.SWIFT, Ecosystem.COMPOSER)
_TAG = re.compile(r"v?\d+(\.\d+)+([-+][\w.]+)?|v\d+")
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_NUMBERS = re.compile(r"v?(\d+!)?\d+(\.\d+)*")


class Hold(StrEnum):
    PINNED = "pinned"
    FLOATING = "floating"
    LOCAL = "local"  # built from the consumer's own repository
    UNKNOWN = "unknown"


class Uptake(StrEnum):
    """What it takes for a consumer to get a version."""

    CURRENT = "current"
    AUTOMATIC = "automatic"
    UPDATE_LOCK = "update-lock"
    EDIT_MANIFEST = "edit-manifest"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Standing:
    ecosystem: Ecosystem
    constraint: str | None
    locked: str | None = None
    from_git: bool = False
    local: bool = False

    @property
    def _is_ref(self) -> bool:
        is_range = self.ecosystem in _RANGES_OF_TAGS or re.match("[~^<>=]", self.constraint or "")
        return self.from_git and not is_range

    @property
    def _pinned(self) -> str | None:
        if self._is_ref:
            return self.constraint if _TAG.fullmatch(self.constraint or "") else None
        return pinned_version(self.ecosystem, self.constraint)

    @property
    def version(self) -> str | None:
        """The version that it is on, where its files settle that."""
        return None if self.local else self.locked or self._pinned

    @property
    def hold(self) -> Hold:
        if self.local:
            return Hold.LOCAL
        if self._pinned or (self.from_git and _COMMIT.fullmatch(self.constraint or "")):
            return Hold.PINNED
        is_understood = self._is_ref or admits(self.ecosystem, self.constraint, "1.0.0") is not None
        return Hold.FLOATING if is_understood else Hold.UNKNOWN

    def accepts(self, version: str) -> bool | None:
        """Whether the manifest, as it stands, allows a version."""
        if self.local:
            return True
        if not self._is_ref:
            return admits(self.ecosystem, self.constraint, version)
        if self._pinned:
            return compare(self.ecosystem, self._pinned, version) == 0
        return False if self.hold is Hold.PINNED else None

    def uptake(self, version: str) -> Uptake:
        if any(order == 0 for order in self._orders(version)):
            return Uptake.CURRENT
        match self.accepts(version):
            case None:
                return Uptake.UNKNOWN
            case False:
                return Uptake.EDIT_MANIFEST
        return Uptake.UPDATE_LOCK if self.version else Uptake.AUTOMATIC

    def is_behind(self, newest: str) -> bool | None:
        """Whether it is held below the provider's version."""
        if orders := self._orders(newest):
            return None if None in orders else -1 in orders
        release = release_of(newest)
        accepted = self.accepts(newest) or self.accepts(release)
        floor = re.search(r"\d+(\.\d+)*", self.constraint or "")
        if accepted is False and floor and not self._is_ref:
            return compare(self.ecosystem, floor[0], release) != 1
        return False if accepted else None

    def _orders(self, version: str) -> list[int | None]:
        # A lock may hold one version for each platform.
        held = self.version.split(", ") if self.version else []
        return [compare(self.ecosystem, each, version) for each in held]


def release_of(version: str) -> str:
    """`2.1.0.dev0` on a provider's main branch stands for the 2.1.0 to come, as any suffix does."""
    numbers = _NUMBERS.match(version)
    return numbers[0] if numbers else version
