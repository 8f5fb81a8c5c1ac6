"""The client for agent platforms."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from pydantic import ConfigDict

from graphcore.errors import RepomeshError
from graphcore.model import Model
from repomesh_operations.agents.checkout import checkout_plan
from repomesh_operations.agents.copies import CheckedOut, beside, place_copies
from repomesh_operations.agents.neighbours import Neighbours, neighbours
from repomesh_operations.agents.plans import MergedPlan, PlanRequest, Step, merge_plan
from repomesh_operations.agents.prompt import PromptContext, prompt_context
from repomesh_operations.client import Client
from repomesh_operations.registry.shown import RepoRequest


class Tiers(Model):
    """How much of other repositories a step of a workflow is given."""

    model_config = ConfigDict(extra="forbid")

    cross_repo_context: bool = True
    cross_repo_checkout: bool = False


class AgentClient(Client):
    """A repository goes by its id, name or URL. `tiers` are those of `Tiers`, in either case."""

    def __init__(self, url: str, token: str, *, timeout: float = 5.0, **tiers: bool) -> None:
        self.tiers = Tiers.model_validate(tiers)
        super().__init__(url, token, timeout=timeout)

    async def checkout(self, repo: str, workspace: Path) -> CheckedOut:
        """Put read-only copies of what is upstream beside a workspace, if that tier is on."""
        if not self.tiers.cross_repo_checkout:
            return CheckedOut()
        plan = await self.ask(checkout_plan, RepoRequest(id=repo))
        return await asyncio.to_thread(place_copies, plan, beside(workspace))

    async def neighbours(self, repo: str) -> Neighbours:
        return await self.ask(neighbours, RepoRequest(id=repo))

    async def merge_plan(self, steps: Sequence[Step]) -> MergedPlan:
        return await self.ask(merge_plan, PlanRequest(steps=list(steps)))

    async def context(self, repo: str | None) -> PromptContext:
        """Best effort: any failure gives an empty block, marked as unavailable, with the cause."""
        if not repo or not self.tiers.cross_repo_context:
            return PromptContext(block="")
        try:
            # httpx's time-out is for each read, which a trickle of bytes would never reach.
            async with asyncio.timeout(self._http.timeout.read):
                return await self.ask(prompt_context, RepoRequest(id=repo))
        except (RepomeshError, TimeoutError) as error:
            cause = str(error) or "The server did not answer in time."
            return PromptContext(block="", available=False, cause=cause)
