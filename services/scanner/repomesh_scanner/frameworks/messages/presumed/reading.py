"""All the presumed ends of one file."""

from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.frameworks.messages.presumed.calls import act_of
from repomesh_scanner.frameworks.messages.presumed.events import events_in
from repomesh_scanner.frameworks.messages.presumed.gate import (
    may_hold_messages,
    may_report_through_a_package,
)
from repomesh_scanner.frameworks.messages.presumed.packaged import calls_in
from repomesh_scanner.frameworks.messages.presumed.sites import ends_in
from repomesh_scanner.frameworks.messages.presumed.tags import tags_in
from repomesh_scanner.frameworks.rules import Presumed


def presumed_in(evaluator: Evaluator, path: str) -> list[tuple[str, Presumed]]:
    """Each with the path of the file that it belongs in."""
    tree = evaluator.tree
    is_a_client = may_hold_messages(tree, path)
    is_read = is_a_client or may_report_through_a_package(tree, path)
    if not (module := evaluator.module(path) if is_read else None):
        return []
    if not is_a_client:
        calls = (call for same in module.calls.values() for call in same)
        return [*calls_in(evaluator, module, dict.fromkeys(calls))]
    acts = {call: act_of(evaluator, call) for same in module.calls.values() for call in same}
    return [
        each
        for read in (ends_in, events_in, tags_in, calls_in)
        for each in read(evaluator, module, acts)
    ]
