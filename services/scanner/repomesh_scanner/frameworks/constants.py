"""Constants that other repositories may import as the names of topics, queues and addresses."""

import re
from collections.abc import Iterator
from functools import partial

from graphcore.facts import service_facts
from graphcore.identity.services import constant_name
from repomesh_scanner.evaluator import names, records
from repomesh_scanner.evaluator.expressions import Kind, Scope
from repomesh_scanner.evaluator.mentions import mentions_of
from repomesh_scanner.evaluator.spelling import may_define_constant
from repomesh_scanner.evaluator.values import Record, String
from repomesh_scanner.frameworks.rules import Finding, Found, files_with, rule
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.regexes import regex

_KINDS = (
    "subject|topic|queue|exchange|channel|routing|pattern|event|messag|kafka|rabbit|nats"
    "|const|enum|names|contract|endpoint"
)
_DECLARING = "const final enum Enum StrEnum readonly *TOPIC* *QUEUE* *EXCHANGE* *SUBJECT* *CHANNEL*"
_NAMED_SO = "TOPIC|QUEUE|EXCHANGE"
_OF_NAMES = regex(r"(?i)(topic|queue|subject|exchange)(s|_?names?)?\Z")


def _constants(found: Found, wanted: str = "") -> Iterator[Finding | None]:
    evaluator = found.match.evaluator
    for name, (binding, *others) in found.match.scope.module.definitions.items():
        is_named_so = binding.name[:1].isupper() or _OF_NAMES.search(binding.name)
        is_constant = is_named_so and binding.scope.kind is not Kind.FUNCTION
        is_constant = is_constant and bool(re.search(wanted, binding.name))
        if is_constant and binding.value and not others and not isinstance(binding.value, Scope):
            with evaluator.within_hops(0):
                values = names.of_binding(evaluator, binding, None)
                named = [(name, values)]
                # An enum of TypeScript's, or an object that stands in for one.
                if len(values) == 1 and isinstance(values[0], Record):
                    entries = records.entries(evaluator, values[0])
                    named = [(f"{name}.{key}", given) for key, given in entries]
            for label, given in named:
                if len(given) == 1 and isinstance(value := given[0], String) and value.text:
                    yield service_facts.constant(constant_name(label), value.text, binding.line)


def _may_define_one(tree: Tree, path: str) -> bool:
    words = (each for each in mentions_of(tree, path).triggers if re.search(_NAMED_SO, each))
    return may_define_constant(tree, path, *words)


RULES = (
    rule(
        "python javascript go jvm csharp rust php",
        # Only files named for such things are read, by their own name or their folder's.
        files_with(
            _DECLARING, in_paths=rf"(?i)({_KINDS})[^/]*(/(index|__init__|mod)\.\w+|/\w+\.go)?\Z"
        ),
        _constants,
    ),
    # Elsewhere, only the constants that are themselves named so.
    rule(
        "javascript go jvm csharp",
        files_with("*TOPIC* *QUEUE* *EXCHANGE*", only_if=_may_define_one),
        partial(_constants, wanted=_NAMED_SO),
    ),
)
