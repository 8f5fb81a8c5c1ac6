"""The tools. Each is an operation, with defaults that suit a model's context."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import Field

from graphcore.model import Model
from repomesh_operations.agents.neighbours import Neighbours, neighbours
from repomesh_operations.agents.overview import overview
from repomesh_operations.agents.symbols import symbol
from repomesh_operations.core.operation import Asker, Operation
from repomesh_operations.packs.operation import context
from repomesh_operations.questions.check.diffs import check_diff
from repomesh_operations.questions.impact.model import ImpactRequest
from repomesh_operations.questions.impact.operation import impact
from repomesh_operations.questions.order.operation import Order, OrderRequest, order
from repomesh_operations.questions.services.trace import trace
from repomesh_operations.questions.uses.operation import UsesRequest, uses
from repomesh_operations.registry.shown import RepoRequest
from repomesh_operations.search.operation import offering_candidates, search


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    request: type[Model]
    reply: type[Model]
    run: Callable[[Asker, Any], Awaitable[Model]]


class ImpactArguments(ImpactRequest):
    limit: int | None = Field(default=25, ge=1, description="The most places to list.")


class UsesArguments(UsesRequest):
    limit: int = Field(default=50, ge=1, le=5000)


class NeighboursArguments(Model):
    repo: str = Field(min_length=1, max_length=2000)


def _tool(operation: Operation[Any, Any], hint: str, request: type[Model] | None = None) -> Tool:
    async def run(asker: Asker, arguments: Model) -> Model:
        # Every field is set, so that a tool's defaults reach a server too.
        reply: Model = await asker.ask(operation, operation.request(**dict(arguments)))
        return reply

    description = f"{operation.function.__doc__} {hint}"
    return Tool(operation.name, description, request or operation.request, operation.reply, run)


def _with_candidates(tool: Tool) -> Tool:
    async def run(asker: Asker, arguments: Any) -> Model:
        async with offering_candidates(arguments.target, partial(asker.ask, search)):
            return await tool.run(asker, arguments)

    return replace(tool, run=run)


async def _neighbours(asker: Asker, arguments: NeighboursArguments) -> Neighbours:
    return await asker.ask(neighbours, RepoRequest(id=arguments.repo))


async def _order(asker: Asker, arguments: OrderRequest) -> Order:
    reply = await asker.ask(order, arguments)
    if not reply.waves:
        # This says how to scan, if an empty store is the cause.
        await asker.ask(overview, overview.request(limit=1))
    return reply


CHECK_HINT = "`diff` is the output of `git diff BASE`, and `base` that commit's id."

TOOLS = (
    _tool(overview, "Start here if you do not know the repositories."),
    _tool(search, "Each hit's `id` is a target for the other tools."),
    _tool(symbol, "For every kind of use, at any distance, ask `impact`."),
    replace(
        _tool(neighbours, "Upstream is what it depends on.", NeighboursArguments), run=_neighbours
    ),
    _with_candidates(
        _tool(
            impact,
            "`target` is an id, a repository, a symbol, REPO:PATH, `POST /orders` or a topic.",
            ImpactArguments,
        )
    ),
    _with_candidates(_tool(trace, "`target` is `POST /orders`, `Service/Method` or a topic.")),
    _tool(uses, "Give `version` to see who would take that release.", UsesArguments),
    replace(_tool(check_diff, CHECK_HINT), name="check"),
    replace(_tool(order, "With `target`, only what is downstream of it."), run=_order),
    _tool(
        context,
        "The best first call for a piece of work. Modes: planning (where the work lies), debug "
        "(source and call paths), fix (source and tests), review (users, tests and owners), "
        "change-impact (all that it reaches).",
    ),
)
