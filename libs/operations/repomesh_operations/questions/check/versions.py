"""Whether a consumer runs the code that is changed, or an earlier release of it."""

import re
from typing import NamedTuple

from graphcore.facts.packages import Required
from graphcore.identity.keys import Ecosystem, split_key
from graphcore.trials import Shift
from graphcore.vocabulary import Via
from repomesh_operations.questions.uses.standing import Hold, Standing, release_of

# A version that these name is a minimum, which any other dependency can raise.
_BY_MINIMUM = (Ecosystem.GO, Ecosystem.MAVEN, Ecosystem.NUGET)
# A full version, a commit or a digest. A branch, `latest` and `v1` move.
_FIXED_REF = re.compile(r"=? ?(.*[/-])?v?\d+\.\d+\.\d+[\w.+-]*|(.*sha256:)?[0-9a-f]{7,64}")
_BY_REF = (Via.CI, Via.TERRAFORM, Via.HELM, Via.IMAGE)


class Holding(NamedTuple):
    version: str | None = None
    constraint: str | None = None
    # Whether it must be upgraded before it meets the change.
    is_apart: bool = False


def holding_of(shift: Shift) -> Holding:
    entry = shift.requirement
    if shift.use.via in _BY_REF:
        ref = shift.use.version
        return Holding(ref, ref, bool(_FIXED_REF.fullmatch(ref or "")))
    if entry is None:
        return Holding()
    required = entry.traits if isinstance(entry.traits, Required) else Required()
    locked = entry.detail.locked if entry.detail else None
    ecosystem = Ecosystem(split_key(entry.key)[0])
    standing = Standing(ecosystem, entry.version, locked, bool(required.url), required.local)
    is_apart = _is_apart(standing, shift)
    return Holding(standing.version or entry.version, entry.version, is_apart)


def _is_apart(standing: Standing, shift: Shift) -> bool:
    if standing.local:
        return False
    if standing.ecosystem is Ecosystem.GO:
        # Its import path holds its major version, so it is apart only if the head has moved on.
        return shift.use.via is Via.PACKAGE and shift.version is not None
    if standing.from_git and standing.hold is Hold.PINNED:
        return True
    if shift.version is None:
        return standing.hold is Hold.PINNED and standing.ecosystem not in _BY_MINIMUM
    release = release_of(shift.version)
    if standing.ecosystem in _BY_MINIMUM and (standing.constraint or "")[:1].isdigit():
        majors = (re.match(r"\d+", text or "") for text in (standing.constraint, release))
        return len({found[0] for found in majors if found}) > 1
    return standing.accepts(release) is False and not standing.accepts(shift.version)
