"""The rules of HTTP servers, clients and proxies, by language."""

from repomesh_scanner.frameworks.http import (
    csharp,
    dapr,
    go,
    javascript_clients,
    javascript_servers,
    jvm_clients,
    jvm_servers,
    php,
    python_clients,
    python_servers,
    registries,
    ruby,
    rust,
    shared_clients,
)

RULES = (
    *csharp.RULES,
    *dapr.RULES,
    *go.RULES,
    *javascript_clients.RULES,
    *javascript_servers.RULES,
    *jvm_clients.RULES,
    *jvm_servers.RULES,
    *php.RULES,
    *python_clients.RULES,
    *python_servers.RULES,
    *registries.RULES,
    *ruby.RULES,
    *rust.RULES,
    *shared_clients.RULES,
)
