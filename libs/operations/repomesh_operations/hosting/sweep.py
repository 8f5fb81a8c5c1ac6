"""On a schedule, pick up what is new on the hosts and scan every hosted repository."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import uuid4

from pydantic import field_validator
from pydantic_settings import SettingsConfigDict

from graphcore.environment import FromEnvironment
from graphcore.events import ScanRequested
from graphcore.hosts.model import HostError
from graphcore.logs import correlated, get_logger
from graphcore.store import is_outage, transaction
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller, Runtime
from repomesh_operations.hosting.notices import refresh
from repomesh_operations.hosting.onboard import take_owner

_SQL = load_queries(__file__)


class Schedule(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="REPO_DEPENDENCY_SCAN_")

    enabled: bool = True
    # In UTC.
    cron: str = "0 4 * * *"

    @field_validator("cron")
    @classmethod
    def _comes_round(cls, cron: str) -> str:
        try:
            _next_time(cron, datetime(2000, 1, 1))
        except ValueError:
            raise ValueError(f"REPO_DEPENDENCY_SCAN_CRON ({cron}) is no cron schedule") from None
        return cron


def _next_time(cron: str, after: datetime) -> datetime:
    from croniter import croniter

    return croniter(cron, after).get_next(datetime)


async def sweep_if_due(runtime: Runtime, schedule: Schedule) -> bool:
    """One replica fires. A time that was missed, or a sweep that was cut short, is made up for."""
    await runtime.pool.execute(_SQL["start_clock"])
    async with transaction(runtime.pool) as connection:
        clock = await connection.fetchrow(_SQL["take_clock"])
        if clock is None or _next_time(schedule.cron, clock["fired_at"]) > clock["now"]:
            return False
        await sweep(runtime)
        await connection.execute(_SQL["fired"])
    return True


async def sweep(runtime: Runtime) -> None:
    correlation_id = uuid4().hex
    with correlated(correlation_id):
        requests = []
        for org_id, organisation in await runtime.pool.fetch(_SQL["organisations"]):
            caller = Caller(org_id, "sweep", is_admin=True)
            await _look_at_hosts(runtime, caller, organisation, correlation_id)
            requests += [
                ScanRequested(org_id=org_id, repo_id=repo_id, correlation_id=correlation_id)
                for repo_id, url, was_read in await runtime.pool.fetch(_SQL["repos"], org_id)
                # One that was read from a host that is no longer configured must show as stale.
                if was_read or runtime.hosts.place_of(organisation, url)
            ]
        await runtime.bus.publish(requests)
        get_logger().info("swept", repos=len(requests))


async def _look_at_hosts(
    runtime: Runtime, caller: Caller, organisation: str, correlation_id: str
) -> None:
    for (url,) in await runtime.pool.fetch(_SQL["owners"], caller.org_id):
        if place := runtime.hosts.place_of(organisation, url):
            with _alone(url):
                for warning in (await take_owner(caller, runtime, place)).warnings:
                    get_logger().warning(warning, url=url)
    for url, host_id in await runtime.pool.fetch(_SQL["single_repos"], caller.org_id):
        place = runtime.hosts.place_of(organisation, url)
        if place and place.config.kind != "git":
            which = {place.path} if host_id is None else {host_id}
            with _alone(url):
                await refresh(runtime, caller, place.host, which, correlation_id, may_add=False)


@contextmanager
def _alone(url: str) -> Iterator[None]:
    """One owner's or repository's failure does not end the sweep."""
    try:
        yield
    except HostError as error:
        get_logger().warning("cannot ask the host", url=url, cause=str(error))
    except Exception as error:
        if is_outage(error):
            raise
        get_logger().exception("cannot update from the host", url=url)
