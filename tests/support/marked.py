"""Source files whose comments say which facts each line must give.

`send(...)  # => sends kafka orders` expects that fact on that line, and `;` separates several.
A line with no mark must give none, so each sample holds its own look-alikes.
"""

import re

from graphcore.facts.services import Binding, Channel, Entity, GraphqlCall, GrpcCall, GrpcServer
from graphcore.facts.text import shown, with_defaults
from graphcore.vocabulary import Via
from tests.support.linking import link_repo
from tests.support.look_alikes import with_look_alikes

_MARK = re.compile(r"(?:#|//) => (.*)")


def expected(files):
    return sorted(
        (path, line, fact.strip())
        for path, source in files.items()
        for line, content in enumerate(source.split("\n"), 1)
        for mark in _MARK.findall(content)
        for fact in mark.split(";")
    )


def found(files):
    with with_look_alikes(files):
        return facts_in(files)


def facts_in(files):
    return sorted(
        {
            (path, fact.line, description)
            for path, facts in link_repo(files).items()
            for provided, group in ((True, facts.provides), (False, facts.uses))
            for fact in group
            if (description := _described(fact, provided, facts))
        }
    )


def _described(fact, provided, facts):
    name = fact.key.rpartition("__")[2]
    match fact.traits:
        case Channel() as end if end.is_stated:
            verbs = ("requests", "handles") if end.request else ("receives", "sends")
            where = "/".join(filter(None, map(_plain, (end.exchange, end.name))))
            return f"{verbs[provided]} {end.protocol} {'~' * end.regex}{where}"
        case Binding() as bound:
            source = "/".join(filter(None, map(_plain, (bound.exchange, bound.pattern))))
            return f"binds {source} to {_plain(bound.queue)}"
        case GrpcCall() | GraphqlCall():
            return f"calls {name}"
        case GrpcServer():
            return f"serves {name}"
        case Entity() as stored if provided:
            return f"maps {name}" + (f" in {_plain(stored.database)}" if stored.database else "")
        case Entity():
            defined = any((each.key, each.line) == (fact.key, fact.line) for each in facts.provides)
            return None if defined else f"persists {name}"
    return f"serves {name}" if fact.via is Via.GRAPHQL else None


def _plain(value):
    return shown(with_defaults(value or ()))
