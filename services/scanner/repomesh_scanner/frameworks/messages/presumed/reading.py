"""All the presumed ends of one file."""

from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.frameworks.messages.presumed.calls import act_of
from repomesh_scanner.frameworks.messages.presumed.events import events_in
from repomesh_scanner.frameworks.messages.presumed.gate import may_hold_messages
from repomesh_scanner.frameworks.messages.presumed.packaged import calls_in
from repomesh_scanner.frameworks.messages.presumed.sites import ends_in
from repomesh_scanner.frameworks.messages.presumed.tags import tags_in
from repomesh_scanner.frameworks.rules import Presumed


def presumed_in(evaluator: Evaluator, path: str) -> list[tuple[str, Presumed]]:
    """Each with the path of the file that it belongs in."""
    module = evaluator.module(path) if may_hold_messages(evaluator.tree, path) else None
    if not module:
        return []
    acts = {call: act_of(evaluator, call) for same in module.calls.values() for call in same}
    return [
        each
        for read in (ends_in, events_in, tags_in, calls_in)
        for each in read(evaluator, module, acts)
    ]
