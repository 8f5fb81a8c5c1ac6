"""Compare the two ends of links."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from graphcore.code.nodes import NodeKind
from graphcore.contracts.compare import Difference, Problem, differences, explain
from graphcore.facts.shapes import Field, Presence, Shape
from graphcore.identity import hashes
from graphcore.identity.services import spoken
from graphcore.store.queries import load_queries
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.contracts import ends
from repomesh_operations.contracts.ends import End, Flow
from repomesh_operations.contracts.model import ContractField, Drift, PayloadContract, Side
from repomesh_operations.contracts.types import SharedTypes, Types
from repomesh_operations.graph.gaps import Gap, GapKind
from repomesh_operations.graph.owners import Ownership, ownership

_SQL = load_queries(__file__)


async def survey(code: CodeStore, pairs: Sequence[ends.Pair]) -> "Survey":
    connection, org_id = code.connection, code.org_id
    repos = {row[0]: (row[1], row[2]) for row in await connection.fetch(_SQL["repos"], org_id)}
    involved = [end for pair in pairs for end in (pair.use, *pair.provides)]
    types = Types(SharedTypes(), await ends.load_schemas(connection, org_id))
    await types.shared.load(code, ends.stated_shapes(involved))
    owners = await ownership(connection, org_id, {repos[end.repo_id][0] for end in involved})
    found = Survey(repos, owners)
    for pair in pairs:
        for flow in ends.flows(pair.use, pair.provides, types):
            found.add(pair.key, flow)
    return found


@dataclass
class Survey:
    # Each one's name and URL.
    repos: Mapping[UUID, tuple[str, str]]
    owners: Mapping[str, Ownership]
    findings: dict[tuple[object, ...], Drift] = field(default_factory=dict)
    contracts: dict[str, PayloadContract] = field(default_factory=dict)
    gaps: dict[tuple[object, ...], Gap] = field(default_factory=dict)
    compared: set[tuple[object, ...]] = field(default_factory=set)

    def add(self, key: str, flow: Flow) -> None:
        producer = self._contract(key, flow.part, "producer", flow.writer, flow.written)
        consumer = self._contract(key, flow.part, "consumer", flow.reader, flow.read)
        if not (flow.written.is_known and flow.read.is_known):
            return
        self.compared.add((producer.contract, consumer.contract))
        for difference in differences(flow.written, flow.read):
            message = explain(difference, _called(producer), _called(consumer))
            if difference.problem is Problem.UNKNOWN:
                self._gap(key, self._at(consumer, difference.read), message)
            else:
                found = self._drift(key, flow.part, difference, message, producer, consumer)
                place = (found.consumer.path, found.consumer.line, found.producer.path)
                self.findings.setdefault((key, message, *place, found.producer.line), found)

    def _drift(
        self,
        key: str,
        part: str,
        difference: Difference,
        message: str,
        producer: Side,
        consumer: Side,
    ) -> Drift:
        return Drift(
            severity="breaking" if difference.problem.breaks else "info",
            problem=difference.problem,
            key=key,
            subject=spoken(key),
            part=part,
            field=difference.field,
            message=message,
            producer=self._at(producer, difference.written),
            consumer=self._at(consumer, difference.read),
        )

    def _at(self, side: Side, found: Field | None) -> Side:
        if not found or not found.path:
            return side
        owners = self.owners[side.repo].of(found.path)
        return side.model_copy(update={"path": found.path, "line": found.line, "owners": owners})

    def _contract(
        self, key: str, part: str, role: Literal["producer", "consumer"], end: End, shape: Shape
    ) -> Side:
        (repo, url), fact = self.repos[end.repo_id], end.fact
        side = Side(
            contract=_contract_id(url, end, key, part, shape),
            repo=repo,
            component=fact.component,
            path=end.path,
            line=fact.line,
            symbol=fact.symbol,
            owners=self.owners[repo].of(end.path),
        )
        if shape.is_known:
            self.contracts[side.contract] = PayloadContract(
                **dict(side),
                key=key,
                subject=spoken(key),
                part=part,
                side=role,
                rejects_unknown=shape.closed,
                fields=list(_listed(shape, "")),
            )
        else:
            verb = "sends" if role == "producer" else "reads"
            self._gap(key, side, f"the shape of the {part} that it {verb} is not known")
        return side

    def _gap(self, key: str, at: Side, message: str) -> None:
        place = {"repo": at.repo, "path": at.path, "line": at.line}
        gap = Gap(kind=GapKind.UNKNOWN_SHAPE, message=message, key=key, **place)
        self.gaps[key, message, *place.values()] = gap


def _contract_id(url: str, end: End, key: str, part: str, shape: Shape) -> str:
    name = f"{end.fact.symbol or ''} {key} {part} {shape.name} {type(end.fact).__name__.lower()}"
    return hashes.node_id(url, end.path, name, NodeKind.PAYLOAD_CONTRACT)


def _called(side: Side) -> str:
    return side.repo if side.component == "." else f"{side.repo}/{side.component}"


def _listed(shape: Shape, prefix: str) -> Iterator[ContractField]:
    if shape.item:
        yield from _listed(shape.item, f"{prefix}[]")
    for each in shape.fields:
        name = f"{prefix}.{each.name}" if prefix else each.name
        required = each.presence is not Presence.OPTIONAL
        yield ContractField(
            name=name, type=each.shape.kind, required=required, nullable=each.shape.nullable
        )
        yield from _listed(each.shape, name)
