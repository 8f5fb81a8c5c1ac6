"""Files that change together: in one commit or, across repositories, for one ticket."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from graphcore.history.model import BULK_FILES
from graphcore.history.timeline import Step, Timeline
from graphcore.model import Model

MIN_COMMITS = 3
MIN_TICKETS = 2
MIN_SHARE = 0.3
MAX_TICKETS_NAMED = 5


class CoChange(Model):
    """Of the `changes` commits or tickets that touch `source`, `together` touch `path` too."""

    repo: str
    path: str
    source: str
    together: int
    changes: int
    # Across repositories: some of the shared tickets.
    tickets: list[str] = []

    @property
    def share(self) -> float:
        return self.together / self.changes


def inside(repo: str, timeline: Timeline, paths: Collection[str]) -> Iterator[CoChange]:
    commits: dict[str, list[frozenset[str]]] = defaultdict(list)
    for step in timeline.steps:
        for path in step.paths.intersection(paths) if step.is_telling else ():
            commits[path].append(step.paths)
    for source, touching in commits.items():
        changes = len(touching)
        for path, count in Counter(path for each in touching for path in each).items():
            if path != source and count >= max(MIN_COMMITS, MIN_SHARE * changes):
                yield CoChange(repo=repo, path=path, source=source, together=count, changes=changes)


def across(own: Timeline, paths: Collection[str], repo: str, other: Timeline) -> Iterator[CoChange]:
    mine, theirs = _files_by_ticket(own.steps), _files_by_ticket(other.steps)
    tickets: dict[str, list[str]] = defaultdict(list)
    for ticket, files in mine.items():
        for path in files.intersection(paths):
            tickets[path].append(ticket)
    for source, touching in tickets.items():
        shared: dict[str, list[str]] = defaultdict(list)
        for ticket in touching:
            for path in theirs.get(ticket, ()):
                shared[path].append(ticket)
        changes = _pieces_of_work(own, source, touching)
        for path, keys in shared.items():
            if len(keys) < MIN_TICKETS:
                continue
            count = min(_pieces_of_work(own, source, keys), _pieces_of_work(other, path, keys))
            if count >= max(MIN_TICKETS, MIN_SHARE * changes):
                yield CoChange(
                    repo=repo,
                    path=path,
                    source=source,
                    together=count,
                    changes=changes,
                    tickets=sorted(keys)[:MAX_TICKETS_NAMED],
                )


def strongest(found: Iterable[CoChange]) -> list[CoChange]:
    """Each file once, for the source that it goes with most."""
    best: dict[tuple[str, str], CoChange] = {}
    for each in sorted(found, key=lambda x: (-x.together * x.share, x.repo, x.path, x.source)):
        best.setdefault((each.repo, each.path), each)
    return list(best.values())


def _files_by_ticket(steps: Iterable[Step]) -> dict[str, set[str]]:
    """A ticket under which very many files change is as bulky as such a commit."""
    found: dict[str, set[str]] = defaultdict(set)
    for step in steps:
        for ticket in sorted(step.references) if step.is_telling else ():
            found[ticket] |= step.paths
    return {ticket: files for ticket, files in found.items() if len(files) <= BULK_FILES}


def _pieces_of_work(timeline: Timeline, path: str, tickets: Collection[str]) -> int:
    """How many the tickets are for a file, counting once those that a commit names together."""
    pieces: list[frozenset[str]] = []
    for step in timeline.steps:
        if (
            path in step.paths
            and step.is_telling
            and (own := step.references.intersection(tickets))
        ):
            joined = own.union(*(piece for piece in pieces if piece & own))
            pieces = [*(piece for piece in pieces if not piece & own), joined]
    return len(pieces)
