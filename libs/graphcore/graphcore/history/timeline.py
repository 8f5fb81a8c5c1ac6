"""A history as it bears on today's files: under today's paths, names and pull requests."""

from dataclasses import dataclass
from functools import cached_property

from graphcore.history.mailmap import Mailmap
from graphcore.history.model import Commit, History, Person, Pull
from graphcore.identity.history import ticket_key


@dataclass(frozen=True)
class Step:
    """A commit, through the mailmap and later renames."""

    commit: Commit
    paths: frozenset[str]
    authors: tuple[Person, ...]
    reviewers: tuple[Person, ...]
    pull: Pull | None
    # The keys of the tickets that it or its pull request names, and of that pull request.
    tickets: frozenset[str]
    pull_key: str | None

    @property
    def is_telling(self) -> bool:
        """Whether its files changed together because a person found that they had to."""
        return not self.commit.is_bulk and not self.commit.authors[0].is_bot

    @property
    def references(self) -> frozenset[str]:
        """All that another repository's commits may know it by."""
        return self.tickets | {self.pull_key} if self.pull_key else self.tickets


class Timeline:
    def __init__(self, url: str, history: History) -> None:
        self.url, self.history = url, history
        self.present = frozenset(history.present)
        self._mailmap = Mailmap(history.mailmap)

    @cached_property
    def steps(self) -> list[Step]:
        """The newest first."""
        pulls, steps = self._pulls_by_commit(), []
        # What each old path is called today. Empty for a file whose path another has taken.
        today: dict[str, str] = {}
        for commit in self.history.commits:
            paths = self.present.intersection(today.get(path, path) for path in commit.paths)
            steps.append(self._step(commit, paths, pulls.get(commit.sha)))
            earlier = {old: today.get(new, new) for old, new in commit.moved}
            today.update((new, "") for _, new in commit.moved)
            today.update(earlier)
        return steps

    def _step(self, commit: Commit, paths: frozenset[str], pull: Pull | None) -> Step:
        written = (*commit.tickets, *(pull.tickets if pull else ()))
        tickets = frozenset(ticket_key(self.url, each) for each in written)
        pull_key = None
        if pull:
            # GitLab counts merge requests apart from issues.
            as_request = ticket_key(self.url, f"!{pull.number}")
            pull_key = (
                as_request if as_request in tickets else ticket_key(self.url, f"#{pull.number}")
            )
        people = self._proper(commit.authors), self._proper(commit.reviewers)
        return Step(commit, paths, *people, pull, tickets - {pull_key}, pull_key)

    def _proper(self, people: tuple[Person, ...]) -> tuple[Person, ...]:
        return tuple({each.key: each for each in map(self._mailmap.proper, people)}.values())

    def _pulls_by_commit(self) -> dict[str, Pull]:
        """A merge's pull request holds the commits that its branch brought to the main line."""
        commits = {commit.sha: commit for commit in self.history.commits}
        own = {
            commit.sha: Pull(commit.pull, commit.sha, commit.subject, tickets=commit.tickets)
            for commit in commits.values()
            if commit.pull
        } | {pull.commit: pull for pull in self.history.pulls}
        line, sha = [], next(iter(commits), None)
        while sha in commits:
            line.append(commit := commits.pop(sha))
            sha = next(iter(commit.parents), None)
        found = {}
        for merge in reversed(line):
            branch = list(merge.parents[1:])
            for sha in branch:
                if brought := commits.pop(sha, None):
                    branch += brought.parents
                    if merge.sha in own:
                        found[sha] = own[merge.sha]
        return found | own
