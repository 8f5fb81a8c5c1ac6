"""Readers of what a service serves or stores, where that is not written in a parsed language."""

from typing import Any

from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.schemas import graphql, grpc_servers, prisma

READERS: tuple[Reader[Any], ...] = (*graphql.READERS, *grpc_servers.READERS, *prisma.READERS)
