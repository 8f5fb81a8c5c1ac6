"""Requests over RabbitMQ, which differ from events only by a queue to reply to."""

import re

from repomesh_scanner.evaluator.expressions import Scope
from repomesh_scanner.evaluator.mentions import mentions
from repomesh_scanner.frameworks.selectors import Match

_NAMES = ("replyTo", "reply_to", "ReplyTo")
_OTHER_NAMES = ("setReplyTo", "getReplyTo")


def asks_for_a_reply(sender: Match) -> bool:
    """Whether the function that sends also says where to reply."""
    if re.search("[sS]endAndReceive", sender.name):
        return True
    module = sender.scope.module
    if not _mentions_replies(sender):
        return False
    scopes = [scope for name in _NAMES for _, scope, _ in module.maps.get(name, ())]
    scopes += [store.scope for name in _NAMES for store in module.stores.get(name, ())]
    for call in (each for listed in module.calls.values() for each in listed):
        is_setter = call.name in (*_NAMES, *_OTHER_NAMES) and call.arguments
        if is_setter or not call.named.keys().isdisjoint(_NAMES):
            scopes.append(call.scope)
    return sender.scope in scopes


def may_reply(receiver: Match) -> bool:
    """Spring sends back what a listener returns."""
    listener = receiver.subject and receiver.subject.value
    if isinstance(listener, Scope) and receiver.scope.module.family == "jvm":
        return bool(listener.returns)
    return _mentions_replies(receiver)


def _mentions_replies(match: Match) -> bool:
    tree, path = match.evaluator.tree, match.scope.module.path
    return any(mentions(tree, path, name) for name in (*_NAMES, *_OTHER_NAMES))
