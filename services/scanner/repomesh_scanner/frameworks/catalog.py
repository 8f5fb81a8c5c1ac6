"""Every rule."""

from repomesh_scanner.frameworks import http
from repomesh_scanner.frameworks.rules import Rule

RULES: tuple[Rule, ...] = (*http.RULES,)
