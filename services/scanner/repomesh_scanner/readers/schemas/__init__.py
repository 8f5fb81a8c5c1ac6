"""Readers of what a service serves, sends or stores, outside its code."""

from typing import Any

from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.schemas import (
    avro,
    graphql,
    grpc_servers,
    json_schema,
    prisma,
    protobuf,
)

READERS: tuple[Reader[Any], ...] = (
    *graphql.READERS,
    *grpc_servers.READERS,
    *prisma.READERS,
    avro.READER,
    *json_schema.READERS,
    protobuf.READER,
)
