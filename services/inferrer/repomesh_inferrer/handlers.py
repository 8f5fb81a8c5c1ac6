"""The inferrer's handler: from `inference.requested` to checked claims."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from graphcore.bus import Bus, Subscription, each
from graphcore.events import InferenceCompleted, InferenceRequested
from graphcore.inference import NOT_CONFIGURED, InferenceSettings
from graphcore.logs import get_logger
from graphcore.model import Repo
from graphcore.store import Pool, is_outage
from graphcore.store.queries import load_queries
from graphcore.store.repos import get_repo
from repomesh_inferrer.protocols import ModelError, Question

if TYPE_CHECKING:
    from repomesh_inferrer.claims import Checked

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class Inferrer:
    pool: Pool
    bus: Bus
    settings: InferenceSettings = field(default_factory=InferenceSettings)

    def subscriptions(self) -> list[Subscription[Any]]:
        return [Subscription(InferenceRequested, each(self.on_requested), concurrency=4)]

    async def on_requested(self, request: InferenceRequested) -> None:
        repo = await get_repo(self.pool, request.org_id, request.repo_id)
        # A repeated event must not pay for the model again.
        if not repo or not await self.pool.fetchval(_SQL["is_running"], request.run_id, repo.id):
            return
        checked, failure = None, None
        try:
            checked = await self._infer(repo)
        except ModelError as error:
            failure = str(error)
        except Exception as error:
            if is_outage(error):
                raise
            # As a dead letter, it would hold its repository until the lease ran out.
            get_logger().exception("inference failed", correlation_id=request.correlation_id)
            failure = f"the inferrer failed with {type(error).__name__}; its log has more"
        completed = InferenceCompleted(
            **request.model_dump(),
            **(checked._asdict() if checked else {}),
            threshold=self.settings.auto_promote_threshold,
            failure=failure,
        )
        await self.bus.publish([completed])

    async def resume(self) -> None:
        """Ask again for the runs whose event was lost with the process that held it."""
        rows = await self.pool.fetch(_SQL["running"])
        await self.bus.publish([InferenceRequested(**row) for row in rows])

    async def _infer(self, repo: Repo) -> "Checked | None":
        # Imported here so that a scan does not pay for loading them.
        from repomesh_inferrer.brief import gather_brief
        from repomesh_inferrer.claims import check_answer
        from repomesh_inferrer.model import ask_model
        from repomesh_inferrer.prompt import INSTRUCTIONS, answer_schema, document

        if not self.settings.model:
            raise ModelError(NOT_CONFIGURED)
        brief = await gather_brief(self.pool, repo)
        if not brief.candidates:
            return None
        question = Question(INSTRUCTIONS, document(brief), answer_schema(brief))
        return check_answer(await ask_model(self.settings, question), brief)
