"""What a change to a schema does to the code that is generated from it, or is bound by it."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from uuid import UUID

from msgspec.structs import replace

from graphcore.contracts.compare import Difference, Problem, differences
from graphcore.facts import FileFacts, Provide, Use
from graphcore.facts.shapes import Field, Outside, Presence, Shape, unplaced
from graphcore.identity.services import schema_key, schema_name, spoken
from graphcore.store import Connection
from graphcore.trials import Provided, Reach, Shift, Trial
from graphcore.vocabulary import Role, Via
from repomesh_operations.contracts import ends
from repomesh_operations.contracts.ends import End, as_end
from repomesh_operations.contracts.schemas import Schemas
from repomesh_operations.contracts.types import SharedTypes, Types
from repomesh_operations.questions.check.comparisons.effects import Effect
from repomesh_operations.questions.check.comparisons.payloads import describe
from repomesh_operations.questions.check.comparisons.wording import subject_of
from repomesh_operations.questions.check.model import ChangeKind


def touches_schemas(trials: Sequence[Trial], gone: Iterable[Provided]) -> bool:
    layers = (layer for trial in trials for layer in (trial.base, trial.head))
    stated = (fact for layer in layers for facts in layer.values() for fact in facts.provides)
    return any(map(_is_schema, (*stated, *(each.fact for each in gone))))


async def schema_effects(
    connection: Connection,
    org_id: UUID,
    trials: Sequence[Trial],
    types: Types,
    schema_only: Set[UUID],
) -> list[tuple[Shift, Effect]]:
    provides = await ends.load_provides(connection, org_id)
    pairs = await ends.load_pairs(connection, org_id)
    stored = [*map(as_end, types.schemas.provided), *provides]
    base, head = (_overlaid(stored, trials, at_head=each) for each in (False, True))
    users = [(pair.use, pair.key, {p.repo_id for p in pair.provides}) for pair in pairs]
    users = [
        *_at_head(users, trials),
        *((e, e.fact.key, set()) for e in head if e.fact.via in ends.VIAS),
    ]
    found = []
    for trial in trials:
        change = _Change.of(trial.repo_id, base, head, types, trial.repo_id in schema_only)
        for end, key, reached in users:
            if not _is_schema(end.fact):
                found += [(_as_shift(end), each) for each in change.effects(end, key, reached)]
    return found


@dataclass(frozen=True)
class _Change:
    """One repository's schemas and documented routes, at the base and at the head."""

    repo_id: UUID
    before: Types
    after: Types
    everyone: Schemas
    documented: tuple[dict[str, End], ...]
    is_schema_only: bool

    @classmethod
    def of(
        cls, repo_id: UUID, base: list[End], head: list[End], types: Types, is_schema_only: bool
    ) -> "_Change":
        own = [
            [e for e in state if e.repo_id == repo_id and _is_schema(e.fact)]
            for state in (base, head)
        ]
        before, after = (Types(SharedTypes(), Schemas(_provided(state))) for state in own)
        routes = tuple({e.fact.key: e for e in state if e.fact.via is Via.HTTP} for state in own)
        return cls(repo_id, before, after, types.schemas, routes, is_schema_only)

    def effects(self, end: End, key: str, reached: Set[UUID]) -> Iterator[Effect]:
        for is_reader in (True, False):
            stated = end.stated(is_reader=is_reader)
            names = {o.name for inner in (stated.walk() if stated else ()) for o in inner.outside}
            found = (
                self.before.schemas.find(name, end.repo_id, end.path) for name in sorted(names)
            )
            bound = [each for each in found if each and self._binds(each, end, reached)]
            if schema := next(filter(self._is_altered, bound), None):
                # Of several ways to say what happens to a field, the last is the plainest.
                effects = self._generated(end, schema, is_reader=is_reader)
                yield from {each.subject: each for each in effects}.values()
            elif not bound and self.is_schema_only and self.repo_id not in reached:
                yield from self._described(end, key, is_reader=is_reader)

    def _is_altered(self, schema: Provided) -> bool:
        """Itself, or a schema that it holds."""
        named = Shape(outside=(Outside(_short_name(schema)),))
        states = (
            [unplaced(t.filled(named, *as_end(schema)[:2], is_reader=s)) for s in (False, True)]
            for t in (self.before, self.after)
        )
        return next(states) != next(states)

    def _binds(self, schema: Provided, end: End, reached: Set[UUID]) -> bool:
        """A client's copy of a schema binds nobody else."""
        usual = self.everyone.find(_short_name(schema), end.repo_id, end.path)
        is_shared = self.is_schema_only or self.repo_id in reached
        return is_shared or not usual or usual.repo_id == self.repo_id

    def _generated(self, end: End, schema: Provided, *, is_reader: bool) -> Iterator[Effect]:
        """Its code is built on the old schema, and those whom it talks to move to the new."""
        stated = end.stated(is_reader=is_reader)
        old, was, now = (
            types.filled(stated, self.repo_id, end.path, is_reader=side)
            for types, side in (
                (self.before, is_reader),
                (self.before, not is_reader),
                (self.after, not is_reader),
            )
        )
        if unplaced(was) == unplaced(now):
            return
        name = old.name or _short_name(schema)
        schema = self.before.schemas.find(name, self.repo_id, end.path) or schema
        if not now.is_known:
            # The loss of a method is found with the other things that are removed.
            if end.fact.via is not Via.GRPC:
                yield _effect(schema, name, f"schema {name} is removed", None, is_sure=True)
            return
        is_seen = any(field.is_read for field in old.fields)
        for each in _new(*((was, old, now, old) if is_reader else (old, was, old, now))):
            read = each.read
            # A protobuf field that is left out is read as zero, which only matters if it is read.
            is_soft = each.written is None and read and read.presence is not Presence.REQUIRED
            if not is_soft or (is_reader and not is_seen):
                change = describe(each, name, by_writer=is_reader)
                own = read if is_reader else each.written
                yield _effect(schema, f"{name}#{each.field}", change, own, is_sure=not is_soft)
        for each in _new(_by_name(was), _by_name(old), _by_name(now), _by_name(old)):
            if each.written is None and each.read and each.read.is_read:
                change = f"field {each.field} of {name} is removed"
                yield _effect(schema, f"{name}#{each.field}", change, each.read, is_sure=True)
        for each in _new(was, old, now, old):
            is_renumbered = each.read and each.read.is_read and _has(now, each.field)
            if each.written is None and is_renumbered:
                change = f"field {each.field} of {name} has another number"
                yield _effect(schema, f"{name}#{each.field}", change, each.read, is_sure=True)

    def _described(self, end: End, key: str, *, is_reader: bool) -> Iterator[Effect]:
        """Its own shape, against a document's entry for its route or a schema of its topic."""
        if end.fact.via is Via.HTTP and isinstance(end.fact, Use):
            old, new = (routes.get(key) for routes in self.documented)
        elif end.fact.via is Via.MESSAGE:
            named = (
                t.schemas.of_topic(spoken(key), self.repo_id) for t in (self.before, self.after)
            )
            old, new = (as_end(each) if each else None for each in named)
        else:
            return
        if not old or not new:
            return
        own, name = end.shape(self.before, is_reader=is_reader), subject_of(key)
        was = old.shape(self.before, is_reader=not is_reader)
        now = new.shape(self.after, is_reader=not is_reader)
        is_sure = own.is_known
        if not is_sure and end.fact.via is Via.MESSAGE and is_reader != isinstance(end.fact, Use):
            return
        own = own if is_sure else was
        for each in _new(*((was, own, now, own) if is_reader else (own, was, own, now))):
            if each.problem.breaks:
                change, field = (
                    describe(each, name, by_writer=is_reader),
                    each.read if is_reader else each.written,
                )
                place = next(_provided([new]))
                yield _effect(
                    place,
                    f"{name}#{each.field}",
                    change,
                    field if is_sure else None,
                    is_sure=is_sure,
                )


def _new(written: Shape, read: Shape, written_now: Shape, read_now: Shape) -> list[Difference]:
    known = {each[:2] for each in differences(written, read)}
    found = differences(written_now, read_now)
    return [each for each in found if each[:2] not in known and each.problem is not Problem.UNKNOWN]


def _by_name(shape: Shape) -> Shape:
    """As generated code has it, which knows a field by its name and not by its number."""
    fields = (replace(field, number=None, shape=_by_name(field.shape)) for field in shape.fields)
    return replace(shape, fields=tuple(fields), item=shape.item and _by_name(shape.item))


def _has(shape: Shape, way: str) -> bool:
    name, _, rest = way.replace("[]", "").partition(".")
    inner = [field.shape for field in (shape.item or shape).fields if field.name == name]
    return bool(inner) and (not rest or _has(inner[0], rest))


def _effect(
    schema: Provided, subject: str, change: str, field: Field | None, *, is_sure: bool
) -> Effect:
    placed = field if field and field.path else None
    return Effect(
        ChangeKind.PAYLOAD,
        subject,
        change,
        Reach(schema.repo_id, schema.fact.component, schema.fact.key),
        schema,
        is_sure,
        None if is_sure else "which fields it uses is not known",
        placed.line if placed else None,
        placed.path if placed else None,
    )


def _short_name(schema: Provided) -> str:
    return schema_name(schema.fact.key).rpartition(".")[2]


def _is_schema(fact: Provide | Use) -> bool:
    return fact.key.startswith(schema_key("")) or getattr(fact.traits, "documented", False)


def _provided(state: Iterable[End]) -> Iterator[Provided]:
    return (Provided(e.repo_id, e.path, e.fact) for e in state if isinstance(e.fact, Provide))


def _files(trials: Sequence[Trial], *, at_head: bool) -> dict[tuple[UUID, str], FileFacts]:
    return {
        (trial.repo_id, path): facts
        for trial in trials
        for path, facts in (trial.shared | (trial.head if at_head else trial.base)).items()
    }


def _overlaid(stored: list[End], trials: Sequence[Trial], *, at_head: bool) -> list[End]:
    files = _files(trials, at_head=at_head)
    whole = {trial.repo_id for trial in trials if trial.generation is None}
    kept = [end for end in stored if end[:2] not in files and end.repo_id not in whole]
    return kept + [End(*file, fact) for file, facts in files.items() for fact in facts.provides]


User = tuple[End, str, set[UUID]]


def _at_head(stored: list[User], trials: Sequence[Trial]) -> Iterator[User]:
    """A use in a changed file is taken to lead where its key did."""
    files = _files(trials, at_head=True)
    led = {(end.repo_id, end.fact.key): (key, reached) for end, key, reached in stored}
    yield from (user for user in stored if user[0][:2] not in files)
    for (repo_id, path), facts in files.items():
        for use in facts.uses:
            if use.via in ends.VIAS and use.role is Role.PRODUCTION:
                yield End(repo_id, path, use), *led.get((repo_id, use.key), (use.key, set()))


def _as_shift(end: End) -> Shift:
    """A server or a producer uses its schema as much as its clients do."""
    fact = end.fact
    use = (
        fact
        if isinstance(fact, Use)
        else Use(fact.via, fact.key, fact.line, fact.component, fact.symbol)
    )
    return Shift(end.repo_id, end.path, use, (), ())
