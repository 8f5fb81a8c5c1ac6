"""Find a repository by what people call it."""

import difflib
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

from graphcore.identity.urls import canonical_url
from graphcore.model import Repo
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries
from repomesh_operations.core.errors import RefusalError

NOTHING_SCANNED = "Nothing is scanned yet. Run `repomesh scan PATH`, or `repomesh onboard URL`."

_SQL = load_queries(__file__)


async def lookup_repo(store: Pool | Connection, org_id: UUID, reference: str) -> Repo | None:
    """The repository with this name, id or URL in any spelling."""
    if "\0" in reference:
        return None
    repo_id = None
    with suppress(ValueError):
        repo_id = UUID(reference)
    url = canonical_url(reference) or reference
    row = await store.fetchrow(_SQL["repo"], org_id, reference.rstrip("/"), repo_id, url)
    return Repo.model_validate(dict(row)) if row else None


async def lookup_path(
    store: Pool | Connection, org_id: UUID, reference: str
) -> tuple[Repo | None, str]:
    """The repository and the normalised path of `REPO:PATH`."""
    name, _, path = reference.rpartition(":")
    repo = await lookup_repo(store, org_id, name) if name and path.isprintable() else None
    return repo, posixpath.normpath(path.strip("/"))


async def find_repo(
    store: Pool | Connection, org_id: UUID, reference: str, what: str = "repository"
) -> Repo:
    if repo := await lookup_repo(store, org_id, reference):
        return repo
    names = [row["name"] for row in await store.fetch(_SQL["names"], org_id)]
    raise RefusalError(404, "REPO_NOT_FOUND", unknown(what, reference, names))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that is not there, with the nearest ones."""
    name = name[:200]
    by_folded = {candidate.lower(): candidate for candidate in sorted(known)}
    if not by_folded:
        return f"There is no {what} {name!r}: nothing is scanned yet. Run `repomesh scan PATH`."
    nearest = difflib.get_close_matches(name.lower(), by_folded, n=5)
    nearest += [folded for folded in by_folded if name.lower() in folded and folded not in nearest]
    hint = f" Did you mean {', '.join(by_folded[n] for n in nearest[:5])}?" if nearest else ""
    return f"There is no {what} {name!r}.{hint}"
