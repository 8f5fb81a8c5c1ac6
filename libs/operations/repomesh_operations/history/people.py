"""Who wrote and who reviewed some commits."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from graphcore.history.model import Person
from graphcore.history.timeline import Step
from graphcore.model import Model

# In the order of people, work counts half for each such span that it lies before the newest.
HALF_LIFE_SECONDS = 180 * 86400


class Contributor(Model):
    # A host's account is `@login`, and has no email.
    name: str
    email: str | None
    # Of an author, commits. Of a reviewer, pull requests, or commits that are in none.
    count: int
    last: datetime
    is_bot: bool = False


def authors_of(steps: Iterable[Step]) -> list[Contributor]:
    return _ranked(
        [
            (author, step.commit.sha, step.commit.time)
            for step in steps
            if len(step.commit.parents) < 2
            for author in step.authors
        ]
    )


def reviewers_of(steps: Iterable[Step]) -> list[Contributor]:
    return _ranked([review for step in steps for review in _reviews(step)])


def _reviews(step: Step) -> Iterator[tuple[Person, str, int]]:
    work = step.pull.commit if step.pull else step.commit.sha
    authors = {author.key for author in step.authors}
    yield from ((by, work, step.commit.time) for by in step.reviewers if by.key not in authors)
    if pull := step.pull:
        said = [(each.by, each.time) for each in pull.reviews]
        said += [(each.by, each.time) for each in pull.comments if each.path]
        yield from ((by, work, time) for by, time in said if by != pull.author)


def _ranked(deeds: Sequence[tuple[Person, str, int]]) -> list[Contributor]:
    """From each person, piece of work and time. People go by their newest name."""
    people: dict[str, Person] = {}
    times: dict[str, dict[str, int]] = {}
    for person, work, time in sorted(deeds, key=lambda deed: -deed[2]):
        people.setdefault(person.key, person)
        times.setdefault(person.key, {}).setdefault(work, time)
    # One commit that is dated far ahead must not wipe out all others.
    newest = min(max((time for _, _, time in deeds), default=0), datetime.now(UTC).timestamp())

    def weight(key: str) -> float:
        return sum(0.5 ** (max(newest - t, 0) / HALF_LIFE_SECONDS) for t in times[key].values())

    return [
        Contributor(
            name=people[key].name,
            email=people[key].email or None,
            count=len(times[key]),
            last=datetime.fromtimestamp(max(times[key].values()), UTC),
            is_bot=people[key].is_bot,
        )
        for key in sorted(people, key=lambda key: (-weight(key), key))
    ]
