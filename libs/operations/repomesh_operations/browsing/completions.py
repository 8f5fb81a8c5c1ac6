"""Complete the target of an impact."""

import re

from pydantic import Field

from graphcore.identity.wording import key_in_words
from graphcore.model import Model
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller, Runtime, operation

MOST_OF_A_SORT = 8

_SQL = load_queries(__file__)


class CompletionsRequest(Model):
    text: str = Field(max_length=200)


class Completion(Model):
    # `repo`, `symbol`, or the mechanism of a route or a topic.
    sort: str
    name: str
    repo: str
    # As `impact` takes it.
    target: str


class Completions(Model):
    data: list[Completion]


@operation("GET", "/completions")
async def completions(caller: Caller, request: CompletionsRequest, runtime: Runtime) -> Completions:
    """Repositories, routes, topics and exported symbols that hold every word of a text."""
    # Keys have no names for a route's parameters, and each language has its own separator.
    words = re.findall(r"[^\W_]+", re.sub(r"{\w*}?|(?<=/):\w+", " ", request.text))
    patterns = [f"%{word}%" for word in words]
    rows = await runtime.pool.fetch(_SQL["matching"], caller.org_id, patterns, MOST_OF_A_SORT)
    data = []
    for sort, repo, key, path in rows:
        name = key if sort == "repo" else key_in_words(key)
        target = repo if sort == "repo" else ":".join(filter(None, (repo, path, name)))
        data.append(Completion(sort=sort, name=name, repo=repo, target=target))
    return Completions(data=data)
