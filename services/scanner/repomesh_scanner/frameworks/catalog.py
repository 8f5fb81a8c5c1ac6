"""Every rule."""

from repomesh_scanner.frameworks import constants, entities, http, messages, rpc
from repomesh_scanner.frameworks.rules import Rule

RULES: tuple[Rule, ...] = (
    *http.RULES,
    *rpc.RULES,
    *messages.RULES,
    *entities.RULES,
    *constants.RULES,
)
