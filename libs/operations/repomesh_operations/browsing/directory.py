"""What every page needs to know: the repositories, and where the event stream stands."""

from urllib.parse import quote
from uuid import UUID

from graphcore.hosts import Hosts
from graphcore.identity.urls import LOCAL
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.operation import Caller, Runtime, operation

_SQL = load_queries(__file__)

# By the kind of a configured host, or else by the host's name.
_LINE_PAGES = {
    "github": "/blob/{commit}/{path}#L{line}",
    "gitlab": "/-/blob/{commit}/{path}#L{line}",
    "gitea": "/src/commit/{commit}/{path}#L{line}",
    "bitbucket.org": "/src/{commit}/{path}#lines-{line}",
    "dev.azure.com": "?version=GC{commit}&path=/{path}&line={line}&lineEnd={line}",
}
_ALIKE = {"forgejo": "gitea", "codeberg.org": "gitea", "gitlab.com": "gitlab"}


class Listed(Model):
    name: str
    team: str
    team_id: UUID
    # The git host's page for a `{path}` and `{line}` at the scanned commit. Null with no origin.
    line_url: str | None


class Directory(Model):
    repos: list[Listed]
    # Follow `/events` after this number to hear of every later change.
    event_number: int


@operation("GET", "/directory")
async def directory(caller: Caller, request: Nothing, runtime: Runtime) -> Directory:
    """Every active repository in brief, and the number of the newest event."""
    async with snapshot(runtime.pool) as connection:
        ((organisation, number),) = await connection.fetch(_SQL["organisation"], caller.org_id)
        rows = await connection.fetch(_SQL["repos"], caller.org_id)
    repos = [
        Listed(**row, line_url=line_url(runtime.hosts, organisation, row["url"], row["commit"]))
        for row in rows
    ]
    return Directory(repos=repos, event_number=number)


def line_url(hosts: Hosts, organisation: str, url: str, commit: str | None) -> str | None:
    if url.startswith(LOCAL):
        return None
    kind, _, path = url.partition("/")
    site = f"https://{quote(kind)}"
    # A canonical URL has neither scheme nor port, and a configured host has both.
    if (place := hosts.place_of(organisation, url)) and place.config.kind != "git":
        kind, site, path = place.config.kind, place.config.url.rstrip("/"), place.path
    if kind == "dev.azure.com":
        path = "/_git/".join(path.rsplit("/", 1))
    page = _LINE_PAGES.get(_ALIKE.get(kind, kind), _LINE_PAGES["github"])
    return f"{site}/{quote(path)}{page.replace('{commit}', quote(commit or 'HEAD'))}"
