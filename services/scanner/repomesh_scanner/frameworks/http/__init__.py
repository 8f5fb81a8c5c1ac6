"""The rules of HTTP servers, clients and proxies, by language."""

from repomesh_scanner.frameworks.http import python

RULES = (*python.RULES,)
