"""The rules of HTTP servers, clients and proxies, by language."""

from repomesh_scanner.frameworks.http import (
    addresses,
    csharp,
    dapr,
    go,
    javascript_clients,
    javascript_servers,
    jvm,
    php,
    python,
    ruby,
    rust,
)

_MODULES = (
    python,
    javascript_servers,
    javascript_clients,
    go,
    jvm,
    csharp,
    rust,
    ruby,
    php,
    dapr,
    addresses,
)
RULES = tuple(rule for module in _MODULES for rule in module.RULES)
