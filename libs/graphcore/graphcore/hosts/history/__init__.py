"""Commits and merged pull requests, from a host's API."""

from graphcore.hosts.client import HostClient
from graphcore.hosts.history.base import HostHistory
from graphcore.hosts.history.github import GiteaHistory, GitHubHistory
from graphcore.hosts.history.gitlab import GitLabHistory

_KINDS: dict[str, type[HostHistory]] = {
    "github": GitHubHistory,
    "gitlab": GitLabHistory,
    "gitea": GiteaHistory,
    "forgejo": GiteaHistory,
}


def history_on(client: HostClient, path: str) -> HostHistory:
    return _KINDS[client.config.kind](client.api, path)
