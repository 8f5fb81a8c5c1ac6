"""Answer, at the base and at the head, every question that some trials can bear on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from uuid import UUID

from msgspec.structs import replace

from graphcore.facts import Use
from graphcore.facts.symbols import Exported
from graphcore.store import Connection
from graphcore.trials import Comparison, EdgeShift, Provided, Reach, Shift, Trial
from graphcore.vocabulary import Certainty, HostBasis, Role, Via, edge_class
from repomesh_resolver.core.index import Index, Lookup
from repomesh_resolver.core.model import Offer, Question, RepoRef
from repomesh_resolver.core.overlay import overlaid
from repomesh_resolver.core.resolve import Resolution, resolve
from repomesh_resolver.storage import answers
from repomesh_resolver.storage.facts import id_of, question_of
from repomesh_resolver.storage.offers import load_offers
from repomesh_resolver.trial import stored
from repomesh_resolver.trial.overloads import fronts_of
from repomesh_resolver.trial.reaches import class_of_constructor, first_base, reaches_of
from repomesh_resolver.trial.states import State, States, load_states
from repomesh_resolver.trial.stored import EdgeKey, Keyed, Used

Answers = Mapping[Question, Resolution]

_CALLS = (Via.HTTP, Via.GRPC, Via.GRAPHQL)


async def compare(
    connection: Connection, org_id: UUID, trials: Sequence[Trial]
) -> list[Comparison]:
    """One, or none if a repository has moved on from what its trial was made against.

    Give it a snapshot's connection.
    """
    known = await stored.repos_among(connection, org_id, [trial.repo_id for trial in trials])
    for trial in trials:
        if trial.repo_id not in known or trial.generation not in (None, known[trial.repo_id][1]):
            return []
    states = await load_states(connection, trials)
    repos = {repo_id: repo for repo_id, (repo, _) in known.items()}
    return [await _Comparer(connection, org_id, repos, states).run()]


@dataclass
class _Comparer:
    connection: Connection
    org_id: UUID
    repos: dict[UUID, RepoRef]
    states: States

    def __post_init__(self) -> None:
        _, base, head = self.states
        self.gone, self.came = base.beyond(head), head.beyond(base)
        was, now = (
            {(p.repo_id, p.fact.key, p.fact.detail) for p in s.provided} for s in (base, head)
        )
        # With one of several overloads, a key can gain or lose a detail and keep the others.
        self.altered = {each[:2] for each in was ^ now} & {each[:2] for each in was}
        self._offers: dict[Lookup, list[Offer]] = {}

    async def run(self) -> Comparison:
        _, base, head = self.states
        asked = await self._stored_questions()
        self.repos |= {question.repo.id: question.repo for question in asked.values()}
        own = {self._question(used) for state in self.states for used in state.used()}
        ids = asked.keys() | set(map(id_of, own))
        kept = await stored.uses_of(self.connection, ids)
        at_base, at_head = base.with_stored(kept), head.with_stored(kept)
        before = await self._resolve(base, [*at_base, *at_head])
        after = await self._resolve(head, at_head) if self.gone or self.came else before

        made_before, made_after = self._edges(at_base, before), self._edges(at_head, after)
        resting = await stored.edges_resting_on(self.connection, ids, made_before | made_after)
        edges = [
            EdgeShift(*edge, edge in made_before, tuple(made_after.get(edge, ())))
            for edge in resting
        ]
        shifts = await self._shifts(at_head, before, after)
        return Comparison(
            await self._with_versions(shifts), edges, self.gone, self.came, bool(self.altered)
        )

    def _question(self, used: Used) -> Question:
        return question_of(self.repos[used[0]], used[2])

    async def _stored_questions(self) -> dict[UUID, Question]:
        """Those whose answer may differ from the stored one, and those whose provider changes."""
        kept, base, head = self.states
        names: dict[UUID, set[str]] = defaultdict(set)
        for state in (base, head):
            for each in (*kept.beyond(state), *state.beyond(kept)):
                names[each.repo_id].update((each.fact.key, *each.fact.buckets))
        found: dict[UUID, Question] = {}
        for repo_id, wanted in names.items():
            found |= await answers.questions_that_looked_up(
                self.connection, self.org_id, repo_id, wanted
            )
        came = {(each.repo_id, each.fact.key) for each in self.came}
        changed = self.altered | await self._classes_built_by(self.altered | came)
        gone = {(each.repo_id, each.fact.key) for each in self.gone}
        changed |= await fronts_of(self.connection, self.altered | came | gone)
        routed = {each.repo_id for each in self.gone if each.fact.via is Via.HTTP}
        described = {key for p in base.provided if (key := p.describes)} - {
            p.describes for p in head.provided
        }
        return found | await stored.questions_linked_to(
            self.connection, self.org_id, changed, described, routed
        )

    async def _classes_built_by(self, changed: Set[Keyed]) -> set[Keyed]:
        """The classes that have one of these as their constructor, their own or inherited."""
        classes = {(r, owner) for r, key in changed if (owner := class_of_constructor(key))}
        heirs = defaultdict(set)
        for each in await stored.heirs_in(self.connection, {r for r, _ in classes}):
            heirs[each.repo_id, first_base(each)].add((each.repo_id, each.fact.key))
        pending = list(classes)
        for keyed in pending:
            pending += heirs.pop(keyed, ())
        return set(pending)

    async def _resolve(self, state: State, uses: Iterable[Used]) -> Answers:
        load = overlaid(self._load, self.org_id, state.provides_by_repo(self.repos))
        questions = {question: question for question in map(self._question, uses)}
        return await resolve(questions, Index(self.org_id), load)

    async def _load(self, lookups: Set[Lookup]) -> dict[Lookup, list[Offer]]:
        """The offers of the files that neither state replaces."""
        if missing := lookups - self._offers.keys():
            hidden = self.states.base.files
            self._offers |= await load_offers(self.connection, self.org_id, missing, hidden)
        return {lookup: self._offers[lookup] for lookup in lookups}

    def _edges(self, uses: list[Used], found: Answers) -> dict[EdgeKey, list[tuple[str, Use]]]:
        edges = defaultdict(list)
        for repo_id, path, use in uses:
            links = found[self._question((repo_id, path, use))].answer.links
            for target in {x.repo_id for x in links if x.certainty is Certainty.CERTAIN}:
                edges[repo_id, target, *edge_class(use.via, use.scope)].append((path, use))
        return edges

    async def _shifts(self, uses: list[Used], before: Answers, after: Answers) -> list[Shift]:
        questions = set(map(self._question, uses))
        was = await self._reaches(self.states.base, questions, before)
        now = await self._reaches(self.states.head, questions, after)
        gone = defaultdict(list)
        for each in self.gone:
            for name in (each.fact.key, *each.fact.buckets):
                gone[self.org_id, name].append(each)
                gone[each.repo_id, name].append(each)
        shifts = []
        for repo_id, path, use in uses:
            question = self._question((repo_id, path, use))
            earlier = self._earlier(repo_id, path, use)
            is_new = earlier is not None and all(x.detail != use.detail for x in earlier)
            hosts = _hosts(before[question]), _hosts(after[question])
            is_shifted = _substance(was[question]) != _substance(now[question])
            # A call may reach, or be described by, something that it is not linked to.
            if (
                is_shifted
                or hosts[0] != hosts[1]
                or use.via in _CALLS
                or (is_new and now[question])
            ):
                causes = {x for name in before[question].lookups for x in gone.get(name, ())}
                ordered = tuple(sorted(causes, key=lambda x: (x.path, x.fact.line, x.fact.key)))
                links = was[question], now[question]
                shifts.append(Shift(repo_id, path, use, *links, *hosts, earlier, ordered))
        return shifts

    async def _reaches(
        self, state: State, questions: Set[Question], found: Answers
    ) -> dict[Question, tuple[Reach, ...]]:
        links = {(q.via, link) for q in questions for link in found[q].answer.links}
        reaches = await reaches_of(self.connection, state, links)
        return {q: tuple(reaches[q.via, x] for x in found[q].answer.links) for q in questions}

    def _earlier(self, repo_id: UUID, path: str, use: Use) -> tuple[Use, ...] | None:
        base, head = (state.files.get((repo_id, path)) for state in self.states[1:])
        if base is None or head is None or base == head:
            return None
        return tuple(each for each in base.uses if each.key == use.key)

    async def _with_versions(self, shifts: list[Shift]) -> list[Shift]:
        head = self.states.head
        packages = [next(_packages(shift), None) for shift in shifts]
        wanted = {(s.repo_id, p[1]) for s, p in zip(shifts, packages, strict=True) if p}
        required = defaultdict(list)
        for repo_id, _, use in head.with_stored(await stored.uses_keyed(self.connection, wanted)):
            required[repo_id, use.key].append(use)
        published = await head.provides_of(self.connection, set(filter(None, packages)))
        # A package that the head no longer publishes ended at the base's version.
        last = await self.states.base.provides_of(self.connection, published.keys())

        def completed(shift: Shift, package: Keyed) -> Shift:
            own = [shift.use] if shift.use.via is Via.PACKAGE else []
            entries = own or required[shift.repo_id, package[1]]
            versions = (each.fact.version for each in published[package] or last[package])
            return replace(
                shift,
                requirement=min(entries, key=lambda x: _remoteness(x, shift.use), default=None),
                version=next(filter(None, versions), None) or self._next_major(package),
            )

        return [completed(s, p) if p else s for s, p in zip(shifts, packages, strict=True)]

    def _next_major(self, package: Keyed) -> str | None:
        """A Go module states no version, but for the major one at the end of its path."""
        stem = re.sub(r"/v\d+$", "", package[1])
        came = (
            x.fact.key for x in self.came if x.repo_id == package[0] and x.fact.via == "package"
        )
        majors = (re.fullmatch(rf"{re.escape(stem)}/(v\d+)", key) for key in came)
        return next((found[1] for found in majors if found and found[0] != package[1]), None)


def _hosts(found: Resolution) -> dict[str, HostBasis]:
    """Of several deployments in one environment, the weakest."""
    return dict(sorted(found.answer.environments, reverse=True))


def _substance(reaches: Iterable[Reach]) -> set[object]:
    """All of some links that matters to their user, which lines and files do not."""

    def facts(provides: Iterable[Provided]) -> frozenset[object]:
        return frozenset((each.fact.traits, each.fact.detail) for each in provides)

    return {
        (replace(x, provides=(), companions=()), facts(x.provides), facts(x.companions))
        for x in reaches
    }


def _packages(shift: Shift) -> Iterator[Keyed]:
    """The package through which a use gets what it reaches."""
    for reach in shift.before:
        if shift.use.via is Via.PACKAGE:
            yield reach.repo_id, reach.key
        for each in reach.provides:
            if isinstance(each.fact.traits, Exported) and each.fact.traits.package:
                yield reach.repo_id, each.fact.traits.package


def _remoteness(entry: Use, use: Use) -> tuple[bool, ...]:
    """The entry of the use's own component speaks for it, and one that ships before others."""
    is_foreign = entry.component != use.component
    return entry.role is not Role.PRODUCTION, is_foreign, not entry.version, not entry.scope.ships
