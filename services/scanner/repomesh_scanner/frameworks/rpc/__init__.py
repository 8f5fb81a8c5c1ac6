"""Rules for gRPC, Connect and GraphQL."""

from repomesh_scanner.frameworks.rpc import graphql, grpc_clients, grpc_servers

RULES = (*graphql.RULES, *grpc_clients.RULES, *grpc_servers.RULES)
