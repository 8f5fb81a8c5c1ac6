"""Keep the planner's statistics in step with tables that grow quickly."""

from graphcore.store import Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


async def analyse_grown_tables(pool: Pool) -> None:
    """Autovacuum wakes once a minute, which a command's server may never see.

    Until it does, queries run on plans that were made for empty tables.
    """
    if tables := await pool.fetchval(_SQL["grown"]):
        await pool.execute(_SQL["analyse"].format(tables=tables))
