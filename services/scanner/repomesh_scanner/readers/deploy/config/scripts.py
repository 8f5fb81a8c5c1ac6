"""The variables that a shell script, a Makefile or an npm script gives to what it starts."""

from collections.abc import Iterable, Iterator

from graphcore.facts import Blind, Provide, Use
from graphcore.facts.deployment import Layer
from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy.config.files import Scope, config_facts
from repomesh_scanner.regexes import regex

_ENDING = "_(?:UR[IL]|HOST|ADDR|ADDRESS|ENDPOINT|TOPIC|QUEUE|EXCHANGE)"
_NAME = rf"[A-Z][A-Z\d_]{{0,60}}{_ENDING}"
_VALUE = r"""["']?([\w:/.${}-]{1,300}+)["']?"""
# `export A=b`, Make's `export A ?= b`, `docker run -e A=b`, and `A=b command`.
_GIVEN = regex(
    rf"""(?:\bexport +|\s-e +|--env[= ])["']?({_NAME}) ?[?:]?= ?{_VALUE}(?=[\s;]|\Z)"""
    rf"|(?<!\S)({_NAME})={_VALUE} +[\w.\\$]"
)
_ANY_NAME = regex(f"{_ENDING} ?[?:]?=")


def sets_variables(content: bytes) -> bool:
    return bool(_ANY_NAME.search(decode_text(content)))


def script_facts(lines: Iterable[tuple[int, str]]) -> Iterator[Provide | Use | Blind]:
    """A script is one way to start the code among others, so it says as much as a sample does."""
    given: dict[str, dict[str, int]] = {}
    for number, line in lines:
        for found in _GIVEN.finditer(line.partition("#")[0]):
            given.setdefault(found[1] or found[3], {}).setdefault(found[2] or found[4], number)
    # A name with several values is given to several programs, and which gets which is not known.
    entries = {
        name: Node(value, number)
        for name, values in given.items()
        if len(values) == 1
        for value, number in values.items()
    }
    return config_facts([Node(entries, 1)], Scope(Layer.SAMPLE))
