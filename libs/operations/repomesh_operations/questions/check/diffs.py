"""Check a change that comes as a diff. The scanner applies it to its base commit."""

from typing import Annotated

from pydantic import Field

from graphcore.errors import RepomeshError
from graphcore.events import DiffReceived
from graphcore.store.jobs import JobFailedError
from graphcore.trials import Diff, ScannedDiff
from repomesh_operations.agents.sharing import readable
from repomesh_operations.core.errors import RefusalError, forbidden
from repomesh_operations.core.fields import pattern_means
from repomesh_operations.core.jobs import ask_service
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.questions.check.model import WAIVERS_NAME, Checked, CheckRequest
from repomesh_operations.questions.check.operation import PATIENCE_SECONDS, check
from repomesh_operations.questions.check.preparing import prepared
from repomesh_operations.questions.check.target import TargetRequest, check_target
from repomesh_operations.questions.rules.file import DEFAULT_NAME

MAX_DIFF = 4 * 2**20
MAX_BODY = 2 * MAX_DIFF


class DiffRequest(TargetRequest):
    base: Annotated[
        str,
        Field(pattern="^[0-9a-f]{7,64}$", description="A commit that the host has."),
        pattern_means("a commit's id, as `git rev-parse` prints it"),
    ]
    diff: str = Field(min_length=1, max_length=MAX_DIFF, description="A unified diff.")


@operation("POST", "/check/diff", max_body=MAX_BODY)
async def check_diff(caller: Caller, request: DiffRequest, runtime: Runtime) -> Checked:
    """What a change would break in other repositories and components. It saves nothing."""
    target = await check_target(caller, request, runtime)
    # Whether a diff applies tells what the lines around it say.
    if not await readable(runtime.pool, caller, None, [target.id]):
        raise forbidden(
            f"A diff is held against the source of {target.name}, which needs a token of someone "
            "in its team, or an agreed edge. `repomesh check` in a checkout needs neither."
        )
    job = DiffReceived(org_id=caller.org_id, repo_id=target.id)
    diff = Diff(request.base, request.diff, (DEFAULT_NAME, WAIVERS_NAME))
    try:
        (scan,) = await ask_service(
            runtime, job, diff, list[ScannedDiff | str], PATIENCE_SECONDS, "scanner"
        )
    except JobFailedError as error:
        scan = f"its scan failed ({error})"
    try:
        if isinstance(scan, str):
            raise RepomeshError(scan)
        repo, gaps = prepared(target.name, scan.trial, scan.unreadable, scan.doubtful, scan.files)
    except RepomeshError as error:
        raise RefusalError(422, "UNUSABLE_DIFF", f"{target.name}: {error}") from None
    checked = await check(caller, CheckRequest(repos=[repo]), runtime)
    return checked.model_copy(update={"gaps": gaps + checked.gaps})
