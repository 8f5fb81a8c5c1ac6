"""The typed graph of a repository, a file or a symbol."""

from graphcore.code.model import FILE, Edge, FileCode
from graphcore.code.nodes import APPLIED, NodeKind, node_id, node_kind, repo_node_id, symbol_ids
from graphcore.identity import hashes
from graphcore.identity.services import spoken
from graphcore.identity.symbols import known_part, split_symbol_key
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Source
from repomesh_operations.code.crossing import Definition, definitions_behind, dependents_of, fitting
from repomesh_operations.code.gaps import code_gaps
from repomesh_operations.code.loading import CodeStore, Place, RepoCode
from repomesh_operations.code.naming import find_named
from repomesh_operations.contracts.ends import load_pairs
from repomesh_operations.contracts.survey import survey
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.graph.names import find_repo, lookup_repo
from repomesh_operations.history.conventions import conventions_of
from repomesh_operations.history.nodes import HistoryGraph
from repomesh_operations.questions.code.graph_model import GraphEdge, GraphNode
from repomesh_operations.questions.code.service_nodes import kind_of, service_edges
from repomesh_operations.services.ends import ServiceStore

_SQL = load_queries(__file__)


class GraphRequest(Model):
    # A repository, a folder, a file or a symbol.
    target: str
    # Also its commits, with their people, pull requests and tickets, and its conventions.
    history: bool = False


class CodeGraph(Model):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    gaps: list[Gap]


@operation("GET", "/graph")
async def code_graph(caller: Caller, request: GraphRequest, runtime: Runtime) -> CodeGraph:
    """A target's nodes, the edges that leave them, and what breaks if they change."""
    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id)
        if repo := await lookup_repo(connection, caller.org_id, request.target):
            code = await store.repo(repo.id)
            places = tuple(Place(repo.id, path) for path in code.files)
        else:
            places = (await find_named(store, request.target)).places
            code = await store.repo(places[0].repo)
        graph = _Graph(store, code)
        await graph.add_code(places)
        await graph.add_repo(with_dependencies=repo is not None)
        gaps = await code_gaps(store, [code.id])
    edges = [
        GraphEdge(kind=kind, source=a, target=b, resolver=by, confidence=trust, lines=sorted(lines))
        for (kind, a, b, by, trust), lines in graph.edges.items()
    ]
    if request.history:
        past = HistoryGraph(await find_repo(runtime.pool, caller.org_id, str(code.id)))
        await past.add_history(runtime, None if repo else {place.path for place in places})
        past.add_conventions(conventions_of(code.files) if repo else ())
        graph.nodes |= {id: node for id, node in past.nodes.items() if id not in graph.nodes}
        edges, gaps = [*edges, *past.edges.values()], [*gaps, *past.gaps]
    return CodeGraph(nodes=list(graph.nodes.values()), edges=edges, gaps=gaps)


class _Graph:
    def __init__(self, store: CodeStore, code: RepoCode) -> None:
        self._store, self._code = store, code
        self.nodes: dict[str, GraphNode] = {}
        self.edges: dict[tuple[str, str, str, str, float], set[int]] = {}

    async def add_repo(self, with_dependencies: bool) -> None:
        own = self._repo_node(self._code.url, self._code.name)
        rows = await self._store.connection.fetch(_SQL["dependencies"], self._code.id)
        for url, name, source, confidence in rows if with_dependencies else ():
            kind = "depends_on" if source == Source.MANIFEST else "cross_repo_depends"
            self._edge(kind, own, self._repo_node(url, name), source, confidence)

    async def add_code(self, places: tuple[Place, ...]) -> None:
        code, paths = self._code, {place.path for place in places}
        linked = await definitions_behind(self._store, code.id, paths)
        inside: set[Place] = set()
        for place in places:
            file, positions = code.files[place.path], code.positions_within(place)
            inside |= {place._replace(name=code.name_of(place.path, each)) for each in positions}
            ids = self._add_definitions(place.path, file, positions)
            for edge in file.edges:
                if sites := [site for site in edge.sites() if site[0] in positions]:
                    targets = await self._targets(edge, linked.get((place.path, edge.name), []))
                    self._add_edge(place.path, edge, [(ids[o], line) for o, line in sites], targets)
        for key, path, name in await self._store.connection.fetch(_SQL["shared"], code.id, paths):
            if Place(code.id, path, name or "") in inside:
                shared = self._virtual_node(key, NodeKind.SHARED_SYMBOL)
                self._edge("exports", code.node_id(path, name or ""), shared, "import")
        await self._add_services(inside)
        await self._add_contracts(inside)
        for each in await dependents_of(self._store, inside):
            if each.place not in inside:
                ends = code.node_id(*each.target[1:]), await self._node(each.place)
                self._edge("breaks_if_changed", *ends, each.relation, each.confidence, each.line)

    async def _add_services(self, inside: set[Place]) -> None:
        for kind, source, target, line in await service_edges(
            ServiceStore(self._store), self._code, inside
        ):
            self._edge(
                kind, self._service_node(source), self._service_node(target), "rule", line=line
            )

    async def _add_contracts(self, inside: set[Place]) -> None:
        """Those of the places, and of the other ends of their links."""
        pairs = [
            pair
            for pair in await load_pairs(self._store.connection, self._store.org_id)
            if any(
                Place(end.repo_id, end.path, end.fact.symbol or "") in inside
                for end in (pair.use, *pair.provides)
            )
        ]
        found = await survey(self._store, pairs)
        for each in found.contracts.values():
            self.nodes[each.contract] = GraphNode(
                id=each.contract,
                kind=NodeKind.PAYLOAD_CONTRACT,
                name=f"{each.subject} {each.part}, {each.side}",
                signature=", ".join(f"{field.name}: {field.type}" for field in each.fields),
                **each.model_dump(include={"repo", "path", "line"}),
            )
            on = self._service_node(each.key)
            self._edge("contract_on", each.contract, on, "rule", line=each.line)
        for drift in (each for each in found.findings.values() if each.problem.breaks):
            ends = drift.consumer.contract, drift.producer.contract
            self._edge("drifts_from", *ends, "rule", line=drift.consumer.line)

    def _service_node(self, end: Place | str) -> str:
        if isinstance(end, Place):
            return self._code.node_id(end.path, end.name)
        node = GraphNode(id=hashes.virtual_node_id(end), kind=kind_of(end), name=spoken(end))
        return self.nodes.setdefault(node.id, node).id

    def _add_definitions(self, path: str, file: FileCode, positions: set[int]) -> list[str]:
        ids = list(symbol_ids(self._code.url, path, file))
        for position in sorted(positions):
            self._add_node(self._code, path, file, position)
            if position == FILE:
                self._edge("defines", repo_node_id(self._code.url), ids[FILE], "scope")
                if file.module:
                    module = self._site_node(NodeKind.MODULE, path, file.module, file.module, 1)
                    self._edge("defines", ids[FILE], module, "scope")
            elif file.symbols[position].parent in positions:
                self._edge("defines", ids[file.symbols[position].parent], ids[position], "scope")
        return ids

    def _add_edge(
        self, path: str, edge: Edge, sites: list[tuple[str, int]], targets: list[str]
    ) -> None:
        # Among overloads that a call may mean, each is as likely as the others.
        definitions = sum(self.nodes[target].path is not None for target in set(targets))
        confidence = edge.resolver.confidence / max(definitions, 1)
        for source, line in sites:
            for target in targets:
                is_shared = self.nodes[target].kind is NodeKind.SHARED_SYMBOL
                kind = "uses_shared" if is_shared else edge.kind
                self._edge(kind, source, target, edge.resolver, confidence, line)
            if edge.kind in APPLIED:
                name, identity = self.nodes[targets[0]].name, f"{source}:{targets[0]}"
                applied = self._site_node(APPLIED[edge.kind], path, identity, name, line)
                self._edge("defines", source, applied, "scope")

    async def _targets(self, edge: Edge, definitions: list[Definition]) -> list[str]:
        if edge.path:
            places = self._code.meant_by(edge) or [Place(self._code.id, edge.path)]
            return [await self._node(place) for place in places]
        if not (definitions := await fitting(self._store, definitions, edge)):
            return [self._virtual_node(edge.name, NodeKind.EXTERNAL)]
        shared = [self._virtual_node(each.key, NodeKind.SHARED_SYMBOL) for each in definitions]
        return [*[await self._node(each.place) for each in definitions], *shared]

    async def _node(self, place: Place) -> str:
        code = await self._store.repo(place.repo)
        if (found := code.node_id(place.path, place.name)) not in self.nodes:
            file = code.files.get(place.path)
            self._add_node(code, place.path, file, code.position_of(place.path, place.name))
        return found

    def _add_node(self, code: RepoCode, path: str, file: FileCode | None, position: int) -> None:
        symbol = file.symbols[position] if file and position != FILE else None
        node = GraphNode(
            id=node_id(code.url, path, symbol),
            kind=node_kind(symbol) if symbol else NodeKind.FILE,
            name=symbol.unique_name if symbol else path,
            repo=code.name,
            path=path,
            line=symbol.line if symbol else 1,
            end_line=symbol.end_line if symbol else file.line_count if file else None,
            signature=symbol.signature if symbol else None,
            doc=symbol.doc or None if symbol else None,
        )
        self.nodes[node.id] = node

    def _site_node(self, kind: NodeKind, path: str, identity: str, name: str, line: int) -> str:
        found = hashes.node_id(self._code.url, path, identity, kind)
        where = {"repo": self._code.name, "path": path, "line": line, "end_line": line}
        return self.nodes.setdefault(found, GraphNode(id=found, kind=kind, name=name, **where)).id

    def _virtual_node(self, key: str, kind: NodeKind) -> str:
        node = GraphNode(
            id=hashes.virtual_node_id(key), kind=kind, name=known_part(split_symbol_key(key)[1])
        )
        return self.nodes.setdefault(node.id, node).id

    def _repo_node(self, url: str, name: str) -> str:
        node = GraphNode(id=repo_node_id(url), kind=NodeKind.REPO, name=name, repo=name)
        return self.nodes.setdefault(node.id, node).id

    def _edge(
        self,
        kind: str,
        source: str,
        target: str,
        resolver: str,
        confidence: float = 1.0,
        line: int = 0,
    ) -> None:
        lines = self.edges.setdefault((kind, source, target, resolver, confidence), set())
        lines.update([line] if line else [])
