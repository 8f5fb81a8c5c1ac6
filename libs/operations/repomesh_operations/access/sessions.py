"""A browser's session. It stands for a token, so it has that token's roles and ends with it."""

import secrets
from datetime import timedelta

from graphcore.identity.hashes import token_hash
from graphcore.store import Pool
from graphcore.store.queries import load_queries
from repomesh_operations.access.callers import holder_of_token
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller

LIFETIME = timedelta(days=14)

_SQL = load_queries(__file__)


async def open_session(pool: Pool, token: str) -> str:
    """Returns the session's secret, of which only the hash is stored."""
    digest = token_hash(token.strip())
    await holder_of_token(pool, digest)
    secret = secrets.token_urlsafe(32)
    await pool.execute(_SQL["open"], token_hash(secret), digest, LIFETIME)
    return secret


async def holder_of_session(pool: Pool, secret: str) -> Caller:
    digest = await pool.fetchval(_SQL["token"], token_hash(secret))
    if digest is None:
        raise RefusalError(401, "UNAUTHORIZED", "The session has ended. Sign in again.")
    return await holder_of_token(pool, digest)


async def close_session(pool: Pool, secret: str) -> None:
    await pool.execute(_SQL["close"], token_hash(secret))
