"""An operation is declared once. Routes, tools, commands and the remote client derive from it."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, Protocol, TypeVar, get_type_hints
from uuid import UUID

from graphcore.bus import Bus
from graphcore.hosts import Hosts
from graphcore.model import Model
from graphcore.store import Pool
from repomesh_operations.core.errors import forbidden
from repomesh_operations.core.fields import refuse_unstorable_text

API_PREFIX = "/api/v1"
MAX_BODY = 1024 * 1024

Request = TypeVar("Request", bound=Model)
Reply = TypeVar("Reply", bound=Model)


class Permission(Enum):
    READ = auto()
    # Changes something. The operation itself checks the caller's part in the teams concerned.
    DECIDE = auto()
    ADMIN = auto()
    # Reaches beyond one organisation.
    OPERATOR = auto()


@dataclass(frozen=True)
class Caller:
    org_id: UUID
    name: str
    is_admin: bool = False
    read_only: bool = False
    is_operator: bool = False
    # None for a service token, and for the local command.
    member_id: UUID | None = None
    # The teams that the caller is in, and those of them as a LEAD.
    teams: frozenset[UUID] = frozenset()
    led_teams: frozenset[UUID] = frozenset()

    def leads(self, team_id: UUID) -> bool:
        """Whether the caller may decide for a team."""
        return self.is_admin or team_id in self.led_teams


@dataclass(frozen=True)
class Runtime:
    """What operations work with, for the life of a process."""

    pool: Pool
    bus: Bus
    caches: dict[object, Any] = field(default_factory=dict)
    hosts: Hosts = field(default_factory=Hosts)


@dataclass(frozen=True)
class Operation(Generic[Request, Reply]):
    name: str
    method: str
    # Under `/api/v1`. Each `{placeholder}` is a field of the request, spelled as on the wire.
    path: str
    permission: Permission
    request: type[Request]
    reply: type[Reply]
    function: Callable[[Caller, Request, Runtime], Awaitable[Reply]]
    # The HTTP status of success.
    status: int = 200
    # In bytes.
    max_body: int = MAX_BODY

    @property
    def placeholders(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @property
    def has_body(self) -> bool:
        """Whether the other fields travel as a JSON body, rather than in the query."""
        return self.method not in ("GET", "DELETE")

    def authorise(self, caller: Caller) -> None:
        if caller.read_only and self.permission is not Permission.READ and self.method != "GET":
            raise forbidden("This token is read-only.")
        if self.permission is Permission.ADMIN and not caller.is_admin:
            raise forbidden("Only an ADMIN may do this.")
        if self.permission is Permission.OPERATOR and not caller.is_operator:
            raise forbidden("Only an operator of this installation may do this.")

    async def __call__(self, caller: Caller, request: Request, runtime: Runtime) -> Reply:
        self.authorise(caller)
        refuse_unstorable_text(request)
        return await self.function(caller, request, runtime)


class Asker(Protocol):
    async def ask(self, operation: Operation[Request, Reply], request: Request) -> Reply: ...


def operation(
    method: str,
    path: str,
    permission: Permission = Permission.READ,
    *,
    status: int = 200,
    max_body: int = MAX_BODY,
) -> Callable[[Callable[[Caller, Request, Runtime], Awaitable[Reply]]], Operation[Request, Reply]]:
    """Declare a function of `(caller, request, runtime)` as an operation."""

    def declare(
        function: Callable[[Caller, Request, Runtime], Awaitable[Reply]],
    ) -> Operation[Request, Reply]:
        hints = get_type_hints(function)
        models = hints["request"], hints["return"]
        name = function.__name__
        return Operation(name, method, path, permission, *models, function, status, max_body)

    return declare
