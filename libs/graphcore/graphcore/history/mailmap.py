"""Git's `.mailmap`, read here because a repository on a host has no git to apply it."""

import re
from collections.abc import Iterable

from graphcore.history.model import Alias, Person

MAILMAP = ".mailmap"
MAX_MAILMAP_BYTES = 2**20

_LINE = re.compile(r"([^<]*)<([^<>]*)>(?:([^<#]*)<([^<>]*)>)?")


def parse_mailmap(content: bytes) -> tuple[Alias, ...]:
    aliases = []
    for line in content[:MAX_MAILMAP_BYTES].decode("utf-8-sig", "replace").splitlines():
        if not line.lstrip().startswith("#") and (found := _LINE.match(line)):
            name, email, old_name, old_email = (part.strip() for part in found.groups(""))
            if found[4] is None:
                aliases.append(Alias(Person("", email), Person(name)))
            else:
                aliases.append(Alias(Person(old_name, old_email), Person(name, email)))
    return tuple(aliases)


class Mailmap:
    def __init__(self, aliases: Iterable[Alias]) -> None:
        self._proper: dict[tuple[str, str], Person] = {}
        for alias in aliases:
            key = alias.written.name.lower(), alias.written.email.lower()
            # One line may give an address its name, and another its proper address.
            self._proper[key] = _over(alias.proper, self._proper.get(key, alias.proper))

    def proper(self, person: Person) -> Person:
        email = person.email.lower()
        found = self._proper.get((person.name.lower(), email)) or self._proper.get(("", email))
        return _over(found, person) if found and email else person


def _over(upper: Person, lower: Person) -> Person:
    return Person(upper.name or lower.name, upper.email or lower.email)
