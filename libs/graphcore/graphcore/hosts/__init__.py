"""Git hosts. A set of credentials belongs to one organisation, and goes to its own host alone."""

import importlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from graphcore.hosts.model import HostError
from graphcore.serving.shared import MemoryState, RedisState, SharedState
from graphcore.settings import Settings
from graphcore.store import Connection, Pool
from graphcore.store.repos import organisation_name

if TYPE_CHECKING:
    from graphcore.hosts.client import HostClient
    from graphcore.hosts.settings import HostConfig, HostSettings

_CLIENTS = {
    "github": "github:GitHub",
    "gitlab": "gitlab:GitLab",
    "gitea": "gitea:Gitea",
    "forgejo": "gitea:Gitea",
}


@dataclass(frozen=True)
class Place:
    """An owner or a repository, and the host that an organisation reads it from."""

    host: str
    config: "HostConfig"
    path: str


class Hosts:
    """Nothing is read or loaded until a host is wanted, since most commands want none."""

    def __init__(self, settings: "HostSettings | None" = None, home: Path | None = None) -> None:
        self._clients: dict[str, HostClient] = {}
        if settings:
            self.settings = settings
        if home:
            self.home = home

    @cached_property
    def home(self) -> Path:
        """Where mirrors are kept."""
        return Settings().home

    @cached_property
    def settings(self) -> "HostSettings":
        from graphcore.hosts.settings import HostSettings

        return HostSettings()

    @cached_property
    def shared(self) -> SharedState:
        url = self.settings.redis_url
        return RedisState(url.get_secret_value()) if url else MemoryState()

    async def locate(self, store: Pool | Connection, org_id: UUID, url: str) -> Place | None:
        """Where an organisation may read a canonical URL."""
        if not self.settings.hosts:
            return None
        return self.place_of(await organisation_name(store, org_id), url)

    def place_of(self, organisation: str, url: str) -> Place | None:
        places = [
            Place(name, config, path)
            for name, config in sorted(self.settings.hosts.items())
            if config.organisation == organisation and (path := config.path_of(url))
        ]
        # Credentials for named owners come before those for a whole host.
        return min(places, key=lambda place: not place.config.owners, default=None)

    def client(self, host: str) -> "HostClient":
        if host not in self._clients:
            config = self.settings.hosts[host]
            if config.kind not in _CLIENTS:
                raise HostError(f"the host {host} is plain git, which has no API to ask")
            module, _, name = _CLIENTS[config.kind].partition(":")
            kind = getattr(importlib.import_module(f"{__name__}.{module}"), name)
            self._clients[host] = kind(host, config, self.shared)
        return self._clients[host]

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.api.close()
        if "shared" in vars(self):
            await self.shared.close()


def not_configured(url: str) -> str:
    return (
        f"this organisation has no git host for {url}; the operator sets "
        "REPOMESH_HOSTS__NAME__KIND, __URL and __TOKEN"
    )
