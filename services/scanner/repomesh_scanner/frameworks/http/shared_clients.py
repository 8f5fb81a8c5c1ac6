"""Feign clients that one package declares and the services which depend on it call.

The package exports each method's URL as a constant, and a call of the method uses that constant.
"""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.services import HttpCall
from graphcore.facts.text import UNKNOWN, Hole, HoleKind, text
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.expressions import Call, Member, name_of
from repomesh_scanner.evaluator.values import Outside
from repomesh_scanner.frameworks.conditions import is_of_another_component
from repomesh_scanner.frameworks.http.jvm_clients import FEIGN_URL
from repomesh_scanner.frameworks.http.jvm_servers import MAPPINGS
from repomesh_scanner.frameworks.rules import (
    Finding,
    Found,
    annotations,
    files_with,
    rule,
    symbol_at,
)
from repomesh_scanner.frameworks.selectors import OWNER, SUBJECT, SUBJECT_NAME, Match, concat
from repomesh_scanner.regexes import regex

_CLIENT = regex(r"\w+(Client|Api|Proxy|Feign\w*)|Remote\w+")
_LIBRARIES = regex(r"(javax?|jakarta|org\.springframework|feign|okhttp3)\.")


def _exports(found: Found) -> Iterator[Finding | None]:
    pieces = (
        piece
        for part in found.text("url") or ()
        for piece in (re.split(r"(\{.*?\})", part) if isinstance(part, str) else [part])
    )
    url = text(*(UNKNOWN if isinstance(p, str) and p.startswith("{") else p for p in pieces))
    yield service_facts.constant(found.literal("name") or "", url, found.line)


def _calls(found: Found) -> Iterator[Finding]:
    match = found.match
    for call in (each for listed in match.scope.module.calls.values() for each in listed):
        if client := _client_called(match, call):
            url = (Hole(HoleKind.CONSTANT, f"{client}.{call.name}"),)
            symbol = symbol_at(match, call.scope, call.line)
            yield service_facts.http_call(HttpCall(url, weak=True), call.line, symbol)


def _client_called(match: Match, call: Call) -> str | None:
    """The type of the field that a method is called on, if it is a client from elsewhere."""
    owner = call.scope.enclosing_class
    if not owner or not isinstance(call.callee, Member):
        return None
    for field in owner.bindings.get(name_of(call.callee.target), ()):
        if field.type and _CLIENT.fullmatch(field.type.short_name):
            for kind in types.instances(match.evaluator, field.type):
                is_shared = isinstance(kind, Outside) and not all(map(_LIBRARIES.match, kind.paths))
                if is_shared or is_of_another_component(match, kind):
                    return field.type.short_name
    return None


RULES = (
    rule(
        "jvm",
        annotations(MAPPINGS, needs=r"org\.springframework", in_files_with="FeignClient"),
        _exports,
        url=FEIGN_URL,
        name=concat(OWNER.type_name, ".", SUBJECT_NAME),
        when=SUBJECT.functions,
    ),
    rule("jvm", files_with("*Client *Api *Proxy *Feign* Remote*", needs=".*[Ff]eign"), _calls),
)
