"""An impact with its picture."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

from graphcore.identity.wording import key_in_words
from graphcore.model import Model
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.pictures.compose import compose
from repomesh_operations.pictures.maps import Opening, atlas_of, kind_of, status_of
from repomesh_operations.pictures.model import Member, Picture, Shape, Tie
from repomesh_operations.questions.impact.model import Impact, ImpactRequest
from repomesh_operations.questions.impact.operation import impact


class BlastRequest(ImpactRequest, Opening):
    pass


class Blast(Model):
    # Its keys are spelled as people write them.
    impact: Impact
    picture: Picture


@operation("GET", "/impact/picture")
async def draw_impact(caller: Caller, request: BlastRequest, runtime: Runtime) -> Blast:
    """An impact, and a picture of the repositories that it reaches, each by its way."""
    found = await impact(caller, request, runtime)
    atlas = await atlas_of(runtime, caller.org_id)
    counts = Counter(entry.repo for entry in found.affected)
    repos = {
        repo.name: repo._replace(note=f"{count:,} place{'s' * (count > 1)}")
        for repo in atlas.repos.values()
        if (count := counts[repo.name])
    }
    home = _repo_in(found.target, {repo.name: repo for repo in atlas.repos.values()})
    # Of `REPO:PATH:SYMBOL`, the symbol says enough.
    name = re.sub(r"^[^:]+:[^:\s]+\.\w+:(?=.)", "", found.target)
    target = Member(Shape.TARGET, name, home.group if home else "", "changes", is_subject=True)
    ties = [
        Tie(
            repos[entry.repo],
            (entry.depth > 1 and _repo_in(entry.through[-1], repos)) or target,
            kind_of(entry.via, entry.scope, entry.key),
            status_of(entry.dismissed, entry.possible),
        )
        for entry in found.affected
        if entry.repo in repos
    ]
    affected = [replace(e, key=e.key and key_in_words(e.key)) for e in found.affected]
    return Blast(
        impact=found.model_copy(update={"affected": affected}),
        picture=compose([target, *repos.values()], ties, request.open, request.offset),
    )


def _repo_in(label: str, repos: Mapping[str, Member]) -> Member | None:
    """A label is `REPO` or `REPO:PLACE`, and either part may hold colons."""
    prefixes = accumulate(label.split(":"), lambda start, part: f"{start}:{part}")
    return next((repos[prefix] for prefix in prefixes if prefix in repos), None)
