"""The schemas of an organisation, by the names that code knows them under."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from graphcore.identity.services import fold, schema_name
from graphcore.trials import Provided


class Schemas:
    def __init__(self, provided: Iterable[Provided]) -> None:
        self.provided = list(provided)
        self._named: dict[str, list[Provided]] = defaultdict(list)
        for each in self.provided:
            self._named[fold(schema_name(each.fact.key).rpartition(".")[2])].append(each)

    def find(self, name: str, repo_id: UUID, path: str) -> Provided | None:
        """A repository's own, nearest to a file, or else that of the only repository with one."""
        named = self._named.get(fold(name), [])
        own = [each for each in named if each.repo_id == repo_id]
        if not own and len({each.repo_id for each in named}) > 1:
            return None
        return max(own or named, key=lambda each: _nearness(each.path, path), default=None)

    def of_topic(self, topic: str, repo_id: UUID) -> Provided | None:
        """One that is named after a topic, as a registry's subject is."""
        return self.find(topic, repo_id, "") or self.find(f"{topic}-value", repo_id, "")


def _nearness(one: str, other: str) -> tuple[bool, int]:
    return one == other, len(posixpath.commonprefix([one.split("/"), other.split("/")]))
