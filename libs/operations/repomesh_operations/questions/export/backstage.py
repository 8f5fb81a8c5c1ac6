"""The graph as Backstage entities: a Component for each repository."""

import re
from collections import Counter

from graphcore.identity.urls import LOCAL
from graphcore.vocabulary import Status
from repomesh_operations.questions.export.model import ExportedGraph, ExportedRepo

_MAX_NAME_LENGTH = 63


def as_backstage(graph: ExportedGraph) -> str:
    import yaml

    names = _entity_names([repo.name for repo in graph.repos])
    needs: dict[str, set[str]] = {}
    for edge in graph.edges:
        if edge.status is Status.ACTIVE:
            needs.setdefault(edge.from_, set()).add(f"component:default/{names[edge.to]}")
    entities = [_entity(r, names[r.name], sorted(needs.get(r.name, ()))) for r in graph.repos]
    return yaml.safe_dump_all(entities, sort_keys=False, allow_unicode=True, explicit_start=True)


def _entity(repo: ExportedRepo, name: str, needs: list[str]) -> dict[str, object]:
    metadata: dict[str, object] = {"name": name, "title": repo.name}
    if not repo.url.startswith(LOCAL):
        metadata["annotations"] = {"backstage.io/source-location": f"url:https://{repo.url}/"}
    return {
        "apiVersion": "backstage.io/v1alpha1",
        "kind": "Component",
        "metadata": metadata,
        # Backstage requires a type and a lifecycle, and the graph knows neither.
        "spec": {
            "type": "repository",
            "lifecycle": "unknown",
            "owner": _owner([*repo.owners, repo.team][0]),
            "dependsOn": needs,
        },
    }


def _owner(owner: str) -> str:
    """A reference to the group or user behind a handle, an address or a catalog's own reference."""
    if re.fullmatch(r"(\w+:)?[\w.-]+(/[\w.-]+)?", owner, re.ASCII):
        return owner
    is_user = "@" in owner and "/" not in owner
    name = owner.lstrip("@").rpartition("/")[2].partition("@")[0]
    return f"{'user' if is_user else 'group'}:default/{_valid(name)}"


def _entity_names(repos: list[str]) -> dict[str, str]:
    """Names that are valid, and distinct without regard to case."""
    counts = Counter(_valid(repo).lower() for repo in repos)
    return {
        repo: name if counts[name.lower()] == 1 else _valid(f"{name[:54]}-{number}")
        for number, repo in enumerate(repos, 1)
        for name in [_valid(repo)]
    }


def _valid(name: str) -> str:
    joined = re.sub(r"[^A-Za-z0-9]{2,}|[^A-Za-z0-9._-]", "-", name)
    return joined[:_MAX_NAME_LENGTH].strip("._-") or "unnamed"
