"""Who owns a file."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from uuid import UUID

from graphcore.facts import ROOT
from graphcore.facts.codec import detail
from graphcore.facts.infra import OwnerRule
from graphcore.identity.infra import CATALOG_OWNERS, CODEOWNERS
from graphcore.model import Model
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries
from repomesh_operations.access.teams import DEFAULT_TEAM

_SQL = load_queries(__file__)


class Notified(Model):
    # None for the repositories whose affected places have no owner.
    owner: str | None
    repos: list[str]


@dataclass(slots=True)
class Ownership:
    """What one repository says of its owners."""

    team: str | None = None
    codeowners: list[OwnerRule] = field(default_factory=list)
    catalog: list[OwnerRule] = field(default_factory=list)
    _known: dict[str | None, list[str]] = field(default_factory=dict, compare=False)

    def of(self, path: str | None) -> list[str]:
        """By CODEOWNERS, or else the nearest catalog entry, or else the repository's team.

        A folder ends with `/`. With no path, the owners of the repository as a whole.
        The list is shared, so leave it as it is.
        """
        if path not in self._known:
            self._known[path] = self._find(path)
        return self._known[path]

    def _find(self, path: str | None) -> list[str]:
        names = ("" if path in (None, ROOT) else str(path)).split("/")
        for rules in (self.codeowners, self.catalog):
            if rules and (found := _owners(rules, names)):
                return found
        return [self.team] if self.team else []


async def ownership(
    store: Pool | Connection, org_id: UUID, repos: Collection[str]
) -> dict[str, Ownership]:
    """By the name of each repository."""
    found = {name: Ownership() for name in repos}
    keys = [CODEOWNERS, CATALOG_OWNERS]
    for row in await store.fetch(_SQL["rules"], org_id, list(found), keys, DEFAULT_TEAM):
        owned = found[row["name"]]
        owned.team = row["team"]
        if stated := detail(row["detail"]):
            (owned.codeowners if row["key"] == CODEOWNERS else owned.catalog).extend(stated.owners)
    return found


def to_notify(places: Iterable[tuple[str, Sequence[str]]]) -> list[Notified]:
    """From the repository and the owners of each place."""
    repos: dict[str | None, list[str]] = defaultdict(list)
    for repo, owners in places:
        for owner in owners or (None,):
            repos[owner].append(repo)
    ordered = sorted(repos, key=lambda owner: (owner is None, owner))
    return [Notified(owner=owner, repos=sorted(set(repos[owner]))) for owner in ordered]


def _owners(rules: Sequence[OwnerRule], names: list[str]) -> list[str]:
    """The last match of each section wins, and the sections add up."""
    last: dict[str, OwnerRule] = {}
    for rule in rules:
        is_excluded = rule.section in last and last[rule.section].excludes
        if not is_excluded and _matches(rule.glob.split("/"), names):
            last[rule.section] = rule
    owners = (owner for rule in last.values() if not rule.excludes for owner in rule.owners)
    return list(dict.fromkeys(owners))


def _matches(globs: list[str], names: list[str]) -> bool:
    # How many names the globs so far can have taken. A regular expression could backtrack here.
    taken = {0}
    for glob in [*globs, "*"] if globs[-1] == "**" else globs:
        if glob == "**":
            taken = set(range(min(taken), len(names) + 1))
        else:
            taken = {n + 1 for n in taken if n < len(names) and fnmatchcase(names[n], glob)}
        if not taken:
            return False
    return len(names) in taken
