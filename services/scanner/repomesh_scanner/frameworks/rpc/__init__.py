"""Rules for gRPC, Connect, Dubbo, Thrift and GraphQL."""

from repomesh_scanner.frameworks.rpc import graphql, grpc_clients, grpc_servers, interfaces

RULES = (*graphql.RULES, *grpc_clients.RULES, *grpc_servers.RULES, *interfaces.RULES)
