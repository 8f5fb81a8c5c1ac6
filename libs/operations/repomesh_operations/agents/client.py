"""The client for agent platforms."""

import asyncio
from collections.abc import Sequence

from graphcore.errors import RepomeshError
from repomesh_operations.agents.neighbours import Neighbours, neighbours
from repomesh_operations.agents.plans import MergedPlan, PlanRequest, Step, merge_plan
from repomesh_operations.agents.prompt import PromptContext, prompt_context
from repomesh_operations.client import Client
from repomesh_operations.registry.shown import RepoRequest


class AgentClient(Client):
    """A repository goes by its id, name or URL."""

    async def neighbours(self, repo: str) -> Neighbours:
        return await self.ask(neighbours, RepoRequest(id=repo))

    async def merge_plan(self, steps: Sequence[Step]) -> MergedPlan:
        return await self.ask(merge_plan, PlanRequest(steps=list(steps)))

    async def context(self, repo: str | None) -> PromptContext:
        """Best effort: any failure gives an empty block, marked as unavailable, with the cause."""
        if not repo:
            return PromptContext(block="")
        try:
            # httpx's time-out is for each read, which a trickle of bytes would never reach.
            async with asyncio.timeout(self._http.timeout.read):
                return await self.ask(prompt_context, RepoRequest(id=repo))
        except (RepomeshError, TimeoutError) as error:
            cause = str(error) or "The server did not answer in time."
            return PromptContext(block="", available=False, cause=cause)
