"""What was decided: the vetoes that stand, and the audit log."""

from datetime import datetime

from graphcore.model import Model
from graphcore.store.queries import load_queries
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.decisions.dependencies import Dismissal
from repomesh_operations.graph.names import find_repo

_SQL = load_queries(__file__)


class DismissedPair(Dismissal):
    from_repo: str
    to_repo: str


class Dismissals(Model):
    data: list[DismissedPair]
    next: int | None


@operation("GET", "/dismissals")
async def list_dismissals(caller: Caller, request: PageRequest, runtime: Runtime) -> Dismissals:
    """The vetoes that stand, those whose dependency is gone included."""
    rows = await runtime.pool.fetch(_SQL["dismissals"], caller.org_id, *request.window)
    page, following = request.cut(rows)
    return Dismissals(data=[DismissedPair(**row) for row in page], next=following)


class LogRequest(PageRequest):
    # Only what concerns this repository.
    repo: str | None = None


class LogEntry(Model):
    at: datetime
    actor: str
    action: str
    subject: str
    detail: str
    reason: str | None


class AuditLog(Model):
    data: list[LogEntry]
    next: int | None


@operation("GET", "/audit-log")
async def audit_log(caller: Caller, request: LogRequest, runtime: Runtime) -> AuditLog:
    """Who decided what, when and why, newest first. Only an ADMIN sees entries about tokens."""
    repo = await find_repo(runtime.pool, caller.org_id, request.repo) if request.repo else None
    arguments = caller.org_id, repo and repo.id, caller.is_admin, *request.window
    page, following = request.cut(await runtime.pool.fetch(_SQL["log"], *arguments))
    return AuditLog(data=[LogEntry(**row) for row in page], next=following)
