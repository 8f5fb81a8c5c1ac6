"""What the registry says of a repository, as facts like any other."""

from graphcore.facts import ROOT, Provide
from graphcore.facts.deployment import Basis
from graphcore.facts.deployment_facts import known_as
from graphcore.identity.infra import team_key
from graphcore.identity.keys import PUBLISHED, bare_name_key, declared_name_key, repo_key
from graphcore.model import Repo
from graphcore.snapshots.proofs import Root
from graphcore.vocabulary import Via

# No file has this path.
REGISTRY_PATH = ""


def registry_facts(
    name: str, repo: Repo | Root, team_handle: str | None, *, scanned: bool
) -> tuple[Provide, ...]:
    keys = [repo_key(url) for url in (repo.url, *repo.former_urls)]
    if team_handle:
        keys.append(team_key(team_handle))
    # Before its first scan, nobody knows that a repository publishes nothing.
    if scanned:
        keys.append(bare_name_key(repo.url))
    names = dict.fromkeys((name, repo.url.rpartition("/")[2]))
    return (
        *(known_as((each,), Basis.PLACE, 0, ROOT) for each in names),
        *(Provide(Via.DECLARATION, key, 0, ROOT) for key in keys),
        *(
            Provide(Via.DECLARATION, declared_name_key(package), 0, ROOT, buckets=(PUBLISHED,))
            for package in repo.package_names
        ),
    )
