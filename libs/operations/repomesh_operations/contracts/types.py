"""Fill in the types that a payload takes from a shared package or from a schema."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID

from msgspec.structs import replace

from graphcore.code.model import SymbolKind, plain_name
from graphcore.contracts.declared import Shapes
from graphcore.contracts.members import Declaration
from graphcore.contracts.styles import styled
from graphcore.contracts.usage import with_usage
from graphcore.facts.codec import provide_traits
from graphcore.facts.shapes import ANY, Is, Outside, Shape, merged, unplaced
from graphcore.facts.symbols import Exported
from graphcore.identity.symbols import split_symbol_key, spoken, symbol_key
from graphcore.store.queries import load_queries
from repomesh_operations.code.loading import CodeStore, RepoCode
from repomesh_operations.contracts.schemas import Schemas

_SQL = load_queries(__file__)
_MAX_DEPTH = 6
_MAX_TYPES = 200


@dataclass
class SharedTypes:
    """The declarations of exported types, by the keys under which they are imported."""

    declared: dict[str, tuple[RepoCode, Declaration] | None] = field(default_factory=dict)

    async def load(self, code: CodeStore, shapes: Iterable[Shape]) -> None:
        """Those that the shapes refer to, and those that these refer to in turn."""
        wanted = _keys_in(shapes)
        for _ in range(_MAX_DEPTH):
            if not (wanted := wanted - self.declared.keys()):
                return
            self.declared |= await _declarations(code, wanted)
            wanted = _keys_in(self.shape(Outside("", (key,)), is_reader=True) for key in wanted)

    def shape(self, outside: Outside, *, is_reader: bool) -> Shape:
        for repo, declared in filter(None, map(self.declared.get, outside.keys)):
            return Shapes(_StoredNames(repo), is_reader).of(declared, [], outside.styles)
        return ANY


@dataclass(frozen=True)
class Types:
    shared: SharedTypes
    schemas: Schemas

    def filled(self, shape: Shape | None, repo_id: UUID, path: str, *, is_reader: bool) -> Shape:
        """A shape that is stated in a file, with all that is known of its types from outside."""
        return _Filling(self, is_reader).filled(shape or ANY, repo_id, path, ())


@dataclass
class _Filling:
    types: Types
    is_reader: bool
    count: int = 0

    def filled(self, shape: Shape, repo_id: UUID, path: str, within: tuple[str, ...]) -> Shape:
        own = replace(
            shape,
            fields=tuple(
                replace(f, shape=self.filled(f.shape, repo_id, path, within)) for f in shape.fields
            ),
            item=shape.item and self.filled(shape.item, repo_id, path, within),
            outside=(),
        )
        bases = [self._outside(each, repo_id, path, within) for each in shape.outside]
        if len(bases) == 1 and shape.kind is Is.ANY:
            return replace(bases[0], nullable=shape.nullable, name=bases[0].name or shape.name)
        return replace(merged([*bases, own]), nullable=shape.nullable) if bases else own

    def _outside(
        self, outside: Outside, repo_id: UUID, path: str, within: tuple[str, ...]
    ) -> Shape:
        self.count += 1
        if outside.name in within or len(within) > _MAX_DEPTH or self.count > _MAX_TYPES:
            return ANY
        shape = self.types.shared.shape(outside, is_reader=self.is_reader)
        schema = None if shape.is_known else self.types.schemas.find(outside.name, repo_id, path)
        if schema and (detail := schema.fact.detail):
            stated = (detail.reads if self.is_reader else detail.writes) or ANY
            shape, repo_id, path = styled(stated, outside.styles), schema.repo_id, schema.path
        whole = self.filled(shape, repo_id, path, (*within, outside.name))
        # A field's place is in the repository of its end, so one from another has none.
        return with_usage(unplaced(whole), outside.usage)


def _keys_in(shapes: Iterable[Shape]) -> set[str]:
    inner = (each for shape in shapes for each in shape.walk())
    return {key for each in inner for outside in each.outside for key in outside.keys}


async def _declarations(
    code: CodeStore, keys: set[str]
) -> dict[str, tuple[RepoCode, Declaration] | None]:
    found: dict[str, tuple[RepoCode, Declaration] | None] = dict.fromkeys(keys)
    pending = {(key, key) for key in keys}
    for _ in range(_MAX_DEPTH):
        asked = list({spelling for _, spelling in pending})
        rows = await code.connection.fetch(_SQL["exports"], code.org_id, asked) if asked else []
        by_key, others = {row["key"]: row for row in rows}, set()
        for key, row in (
            (key, by_key[spelling]) for key, spelling in pending if spelling in by_key
        ):
            if row["symbol"]:
                repo = await code.repo(row["repo_id"])
                declared = _declaration(repo, row["path"], row["symbol"])
                found[key] = (repo, declared) if declared else None
            elif isinstance(traits := provide_traits(row["traits"]), Exported):
                ecosystem = split_symbol_key(key)[0]
                others |= {(key, symbol_key(ecosystem, path)) for path in traits.same_as}
        pending = others
    return found


def _declaration(repo: RepoCode, path: str, name: str) -> Declaration | None:
    file = repo.files.get(path)
    if file is None or not (positions := file.answering.get(plain_name(name))):
        return None
    # A schema and the type inferred from it may share a name.
    position = min(positions, key=lambda at: file.symbols[at].kind is not SymbolKind.VARIABLE)
    return Declaration(file.language, path, file.symbols, position)


@dataclass(frozen=True)
class _StoredNames:
    """Finds a type by the edges that the scanner made for its name."""

    repo: RepoCode

    def find(self, path: str, inside: str, name: str) -> Declaration | Outside | None:
        short = name.rpartition(".")[2]
        for own in (f"{inside}.{name}", name):
            found = _declaration(self.repo, path, own)
            if found and (own == name or found.symbol.kind is not SymbolKind.VARIABLE):
                return found
        edges = [e for e in self.repo.files[path].edges if spoken(e.name).split(".")[-1] == short]
        if inner := next((edge for edge in edges if edge.path), None):
            return _declaration(self.repo, inner.path, inner.name)
        return Outside(short, tuple({edge.name: None for edge in edges})) if edges else None
