"""Where an organisation's code uses an import path, whoever defines it."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from graphcore.code.model import FILE
from graphcore.facts.codec import use_traits
from graphcore.facts.symbols import Imported
from graphcore.identity.symbols import dotted, known_part, split_symbol_key, spoken
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role
from repomesh_operations.code.gaps import code_gaps
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.naming import MAX_NAME_LENGTH, files_mentioning
from repomesh_operations.core.fields import pattern_means
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap

PAGE_SIZE = 2000

_SQL = load_queries(__file__)


class SymbolUsesRequest(Model):
    # An import path. A module's or a class's takes in all their members.
    symbol: Annotated[
        str,
        Field(pattern=r"^[^\x00]*\w[^\x00]*$", max_length=MAX_NAME_LENGTH),
        pattern_means("an import path, such as os.path"),
    ]
    offset: int = Field(default=0, ge=0)


class SymbolUse(Model):
    repo: str
    path: str
    line: int
    # The symbol around the use.
    symbol: str | None
    import_path: str
    relation: str
    role: str
    # The file opens several namespaces, and does not say that the name comes from this one.
    possible: bool


class SymbolUses(Model):
    uses: list[SymbolUse]
    # The offset of the next page, if there is one.
    next: int | None
    gaps: list[Gap]


@operation("GET", "/symbol-uses")
async def symbol_uses(caller: Caller, request: SymbolUsesRequest, runtime: Runtime) -> SymbolUses:
    """Every line that uses a symbol from outside its repository, such as a third party's."""
    wanted = spoken(request.symbol)
    last = wanted.rpartition(".")[2]
    found, repos = [], set()
    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id)
        namespaces = {
            (repo, path, key): traits.within
            for repo, path, key, text in await connection.fetch(
                _SQL["candidates"], caller.org_id, last
            )
            if isinstance(traits := use_traits(text), Imported)
        }
        for repo, repo_name, path, code in await files_mentioning(store, None, last):
            for edge in (edge for edge in code.edges if not edge.path and last in edge.name):
                written = split_symbol_key(edge.name)[1]
                within = namespaces.get((repo, path, edge.name), ())
                if import_path := _meaning(wanted, written, within):
                    repos.add(repo)
                    found += [
                        SymbolUse(
                            repo=repo_name,
                            path=path,
                            line=line,
                            symbol=None if owner == FILE else code.symbols[owner].unique_name,
                            import_path=import_path,
                            relation=edge.kind,
                            role=code.role,
                            possible=bool(within),
                        )
                        for owner, line in edge.sites()
                    ]
        gaps = await code_gaps(store, repos)
    found = sorted(
        dict.fromkeys(found),
        key=lambda use: (
            use.repo,
            use.role != Role.PRODUCTION,
            use.path,
            use.line,
            use.import_path,
        ),
    )
    end = request.offset + PAGE_SIZE
    following = end if len(found) > end else None
    return SymbolUses(uses=found[request.offset : end], next=following, gaps=gaps)


def _meaning(wanted: str, written: str, within: Iterable[str]) -> str | None:
    """The import path behind a use, if it is the wanted one or lies in it."""
    name = known_part(written)
    # That a file opens a namespace does not make every unknown name in it a member.
    paths = [dotted(prefix, name) for prefix in within if len(spoken(prefix)) < len(wanted)]
    starts = (f"{wanted}.", f"{wanted}/")
    return next((p for p in paths or [written] if f"{spoken(p)}.".startswith(starts)), None)
