"""Gather what the model is shown: one repository, and a shortlist of those it may depend on."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from graphcore.model import Repo
from graphcore.prompts import flattened
from graphcore.store import Pool
from graphcore.store.queries import load_queries
from repomesh_inferrer.readme import readme_excerpt

MAX_CANDIDATES = 50
MAX_REFERENCES = 100
MAX_PUBLISHED = 10

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class Profile:
    id: UUID
    name: str
    description: str
    publishes: Sequence[str]
    same_team: bool = False

    @property
    def text(self) -> str:
        return " ".join([self.name, self.description, *self.publishes])


@dataclass(frozen=True)
class Brief:
    subject: Profile
    readme: str
    unresolved: Sequence[str]
    candidates: Sequence[Profile]


async def gather_brief(pool: Pool, repo: Repo) -> Brief:
    profiles = {
        repo_id: Profile(
            repo_id,
            flattened(name, 200),
            flattened(description, 300),
            [flattened(package, 100) for package in publishes[:MAX_PUBLISHED]],
            team_id == repo.team_id,
        )
        for repo_id, name, description, team_id, publishes in await pool.fetch(
            _SQL["profiles"], repo.org_id, repo.id, MAX_PUBLISHED
        )
    }
    subject = profiles.pop(repo.id)
    rows = await pool.fetch(_SQL["unresolved"], repo.id, MAX_REFERENCES)
    unresolved = [flattened(row[0], 150) for row in rows]
    readme = await readme_excerpt(pool, repo)
    clues = " ".join([subject.text, readme, *unresolved])
    return Brief(subject, readme, unresolved, shortlist(clues, list(profiles.values())))


def shortlist(clues: str, profiles: Sequence[Profile]) -> list[Profile]:
    """Those that share the rarest words with the clues. The same team's come next."""
    wanted = _words(clues)
    shared = {profile.id: _words(profile.text) & wanted for profile in profiles}
    holders = Counter(word for words in shared.values() for word in words)

    def rank(profile: Profile) -> tuple[float, bool, str]:
        named = _words(profile.name)
        score = math.fsum(
            math.log(len(profiles) / holders[word]) * (3 if word in named else 1)
            for word in shared[profile.id]
        )
        return -score, not profile.same_team, profile.name

    # The model answers by name, so a name that two share once flattened would be a guess.
    names = Counter(profile.name for profile in profiles)
    return sorted((p for p in profiles if names[p.name] == 1), key=rank)[:MAX_CANDIDATES]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", text.lower()))
