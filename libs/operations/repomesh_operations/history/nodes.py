"""History and conventions as nodes and edges of the typed graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from graphcore.code.nodes import NodeKind, node_id, repo_node_id
from graphcore.history.model import Person, Pull
from graphcore.history.timeline import Step, Timeline
from graphcore.identity import hashes
from graphcore.identity.history import history_key
from graphcore.model import Repo
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.history.conventions import Convention
from repomesh_operations.history.loading import current_timeline, timelines_sharing
from repomesh_operations.history.people import authors_of
from repomesh_operations.history.together import CoChange, across, inside
from repomesh_operations.questions.code.graph_model import GraphEdge, GraphNode

# The part of a file's commits by people from which one of them counts as its owner.
OWNER_SHARE = 0.25


class HistoryGraph:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self.nodes: dict[str, GraphNode] = {}
        self.edges: dict[tuple[str, str, str], GraphEdge] = {}
        self.gaps: list[Gap] = []

    async def add_history(self, runtime: Runtime, paths: Collection[str] | None) -> None:
        """Of some files, or with None of the whole repository."""
        timeline, self.gaps = await current_timeline(runtime, self._repo)
        files = timeline.present if paths is None else timeline.present.intersection(paths)
        steps = [step for step in timeline.steps if paths is None or step.paths & files]
        for step in steps:
            self._add_commit(step, files)
        self._add_owners(steps, files)
        self._add_partners(timeline, inside(self._repo.name, timeline, files))
        others, gaps = await timelines_sharing(runtime, self._repo, steps)
        self.gaps += gaps
        for name, other in others.items():
            self._add_partners(other, across(timeline, files, name, other))

    def add_conventions(self, conventions: Iterable[Convention]) -> None:
        for each in conventions:
            name = f"{each.language}: {each.statement}"
            node = self._node(NodeKind.CONVENTION, name, doc=f"{each.count} of {each.of}")
            self._edge("follows", repo_node_id(self._repo.url), node, each.count / each.of)

    def _add_commit(self, step: Step, files: frozenset[str]) -> None:
        commit = self._node(NodeKind.COMMIT, step.commit.sha, step.commit.time, step.commit.subject)
        for path in sorted(step.paths & files):
            self._edge("changes", commit, self._file(path))
        for author in step.authors:
            self._edge("authored_by", commit, self._person(author))
        for reviewer in step.reviewers:
            self._edge("reviewed_by", commit, self._person(reviewer))
        for ticket in sorted(step.tickets):
            self._edge("mentions", commit, self._virtual(NodeKind.TICKET, ticket, ticket))
        if step.pull:
            self._edge("part_of", commit, self._add_pull(step.pull))

    def _add_pull(self, pull: Pull) -> str:
        node = self._node(NodeKind.PR, f"#{pull.number}", doc=pull.title)
        if pull.author:
            self._edge("authored_by", node, self._person(pull.author))
        said = [(NodeKind.REVIEW, r.id, r.by, r.time, r.state) for r in pull.reviews]
        said += [(NodeKind.COMMENT, c.id, c.by, c.time, c.path or "") for c in pull.comments]
        for kind, number, by, time, doc in said:
            part = self._node(kind, f"#{pull.number}/{number}", time, doc or None)
            self._edge("part_of", part, node)
            self._edge("authored_by", part, self._person(by))
        return node

    def _add_owners(self, steps: Iterable[Step], files: frozenset[str]) -> None:
        touching: dict[str, list[Step]] = defaultdict(list)
        for step in steps:
            for path in step.paths & files if not step.authors[0].is_bot else ():
                touching[path].append(step)
        for path, own in sorted(touching.items()):
            for author in authors_of(own):
                if (share := author.count / len(own)) >= OWNER_SHARE and not author.is_bot:
                    person = self._person(Person(author.name, author.email or ""))
                    self._edge("owned_by", self._file(path), person, share)

    def _add_partners(self, theirs: Timeline, found: Iterable[CoChange]) -> None:
        for each in sorted(found, key=lambda each: (each.source, each.path)):
            partner = self._file(each.path, each.repo, theirs.url)
            self._edge("co_changes_with", self._file(each.source), partner, each.share)

    def _file(self, path: str, repo: str | None = None, url: str | None = None) -> str:
        found, repo = node_id(url or self._repo.url, path), repo or self._repo.name
        return self._add(GraphNode(id=found, kind=NodeKind.FILE, name=path, repo=repo, path=path))

    def _person(self, person: Person) -> str:
        kind = NodeKind.BOT if person.is_bot else NodeKind.AUTHOR
        return self._virtual(kind, person.key, person.name, person.email or None)

    def _virtual(self, kind: NodeKind, key: str, name: str, doc: str | None = None) -> str:
        found = hashes.virtual_node_id(history_key(kind, key))
        return self._add(GraphNode(id=found, kind=kind, name=name, doc=doc))

    def _node(
        self, kind: NodeKind, name: str, time: int | None = None, doc: str | None = None
    ) -> str:
        found, repo = hashes.node_id(self._repo.url, "", name, kind), self._repo.name
        moment = None if time is None else datetime.fromtimestamp(time, UTC)
        return self._add(GraphNode(id=found, kind=kind, name=name, repo=repo, doc=doc, time=moment))

    def _add(self, node: GraphNode) -> str:
        return self.nodes.setdefault(node.id, node).id

    def _edge(self, kind: str, source: str, target: str, share: float = 1.0) -> None:
        self.edges[kind, source, target] = GraphEdge(
            kind=kind, source=source, target=target, resolver="history", confidence=share, lines=[]
        )
