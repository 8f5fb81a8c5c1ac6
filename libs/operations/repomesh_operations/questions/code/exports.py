"""What a repository exports, and which of it no other repository uses."""

from collections import defaultdict

from graphcore.code.model import plain_name
from graphcore.code.walk import parent_of
from graphcore.facts.codec import detail
from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import split_symbol_key
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.code.gaps import code_gaps
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.graph.names import find_repo

_SQL = load_queries(__file__)


class ExportsRequest(Model):
    repo: str
    # Only those that no other repository uses.
    unused: bool = False
    # Methods and fields too, and not only top-level names.
    members: bool = False


class Export(Model):
    import_path: str
    component: str
    path: str
    line: int
    symbol: str
    signature: str | None
    # The other repositories that use it or any of its members.
    used_by: list[str]


class Exports(Model):
    repo: str
    exports: list[Export]
    gaps: list[Gap]


@operation("GET", "/exports")
async def exports(caller: Caller, request: ExportsRequest, runtime: Runtime) -> Exports:
    """A repository's exported symbols, each with the other repositories that use it."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        rows = await connection.fetch(_SQL["exports"], repo.id)
        store = CodeStore(runtime, connection, caller.org_id)
        gaps = await code_gaps(store, [repo.id])
        # Who calls a method may mean an overload that its type inherits.
        through_heirs = defaultdict(set)
        for row in (each for each in rows if each["users"] and each["symbol"].endswith(")")):
            overloads = (await store.repo(repo.id)).overloads
            for path, symbol in overloads.inherited(row["path"], row["symbol"]):
                through_heirs[path, symbol.unique_name].update(row["users"])
    users: dict[str, set[str]] = {split_symbol_key(row["key"])[1]: set() for row in rows}
    for row in rows:
        import_path = split_symbol_key(row["key"])[1]
        while import_path in users:
            users[import_path].update(row["users"], through_heirs[row["path"], row["symbol"]])
            import_path = parent_of(import_path)[0]
    found = []
    for row in rows:
        (ecosystem, import_path), name = split_symbol_key(row["key"]), plain_name(row["symbol"])
        # The members of a private type are reached only through values of it.
        is_private = any(part.startswith("_") for part in name.split(".")) or (
            ecosystem == Ecosystem.GO and name[:1].islower()
        )
        is_wanted = request.members or "." not in name or parent_of(import_path)[0] not in users
        if is_wanted and not (users[import_path] if request.unused else False):
            if is_private and not users[import_path]:
                continue
            shown = detail(row["detail"])
            found.append(
                Export(
                    import_path=import_path,
                    signature=shown.signature if shown else None,
                    used_by=sorted(users[import_path]),
                    **{field: row[field] for field in ("component", "path", "line", "symbol")},
                )
            )
    return Exports(repo=repo.name, exports=found, gaps=gaps)
