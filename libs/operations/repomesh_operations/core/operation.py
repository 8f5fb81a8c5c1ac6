"""An operation is declared once. Routes, tools, commands and the remote client derive from it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar, get_type_hints
from uuid import UUID

from graphcore.bus import Bus
from graphcore.model import Model
from graphcore.store import Pool
from repomesh_operations.core.errors import RefusalError

Request = TypeVar("Request", bound=Model)
Reply = TypeVar("Reply", bound=Model)


class Permission(Enum):
    READ = auto()
    # Changes something. The operation itself checks the caller's part in the teams concerned.
    DECIDE = auto()
    ADMIN = auto()


@dataclass(frozen=True)
class Caller:
    org_id: UUID
    name: str
    is_admin: bool = False
    read_only: bool = False


@dataclass(frozen=True)
class Runtime:
    """What operations work with, for the life of a process."""

    pool: Pool
    bus: Bus
    caches: dict[object, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Operation(Generic[Request, Reply]):
    name: str
    method: str
    # Under `/api/v1`. Each `{placeholder}` is a field of the request.
    path: str
    permission: Permission
    request: type[Request]
    reply: type[Reply]
    function: Callable[[Caller, Request, Runtime], Awaitable[Reply]]

    async def __call__(self, caller: Caller, request: Request, runtime: Runtime) -> Reply:
        if self.permission is not Permission.READ and caller.read_only:
            raise RefusalError(403, "FORBIDDEN", "This token is read-only.")
        if self.permission is Permission.ADMIN and not caller.is_admin:
            raise RefusalError(403, "FORBIDDEN", "Only an ADMIN may do this.")
        return await self.function(caller, request, runtime)


def operation(
    method: str, path: str, permission: Permission = Permission.READ
) -> Callable[[Callable[[Caller, Request, Runtime], Awaitable[Reply]]], Operation[Request, Reply]]:
    """Declare a function of `(caller, request, runtime)` as an operation."""

    def declare(
        function: Callable[[Caller, Request, Runtime], Awaitable[Reply]],
    ) -> Operation[Request, Reply]:
        hints = get_type_hints(function)
        name = function.__name__
        return Operation(
            name, method, path, permission, hints["request"], hints["return"], function
        )

    return declare
