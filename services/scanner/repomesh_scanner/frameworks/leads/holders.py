"""The variable or client that holds an address, and what code does with it."""

import re

from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.leads.purposes import is_handed_on, is_shown
from repomesh_scanner.frameworks.readers import DEFAULT_EXPORT

_MAX_USES = 8
IMPORT = re.compile(r"\s*(import|from|using|use|package|namespace|require|#include)\s|\s*<[a-z]")
_GIVEN_TO = re.compile(
    r"""(?<![\w.])([\w.]++)["']?\s*+(?::\s*+[\w&' ]++(?==))?(?:=>?|:=|:)(?![=/])"""
)
_INSTANCE = re.compile(r"(?:(?:export )?const (\w++) =|export default) \w++\.(?:create|extend)\(")
_EXPORTS_NAMES = re.compile(r"(?:export(?: default)?|module\.exports =) (?:(\w++)|\{[\w, ]*+\});?")


def unused_client(lines: Lines, number: int) -> str:
    """The name of the instance that a line configures, if its file does no more than export it."""
    made = _INSTANCE.match(next(reversed(lines.openers(number)), lines[number]))
    if not made or not (name := made[1]):
        return DEFAULT_EXPORT if made else ""
    word = re.compile(rf"(?<!\w){name}(?!\w)")
    others = list(filter(word.search, map(lines.__getitem__, lines.holding([name.encode()]))))[1:]
    exported = [_EXPORTS_NAMES.fullmatch(line) for line in others]
    if not all(exported):
        return ""
    return DEFAULT_EXPORT if any(each and each[1] for each in exported) else name


def holder_in(line: str) -> str:
    """The variable or key that a statement gives a value."""
    given = _GIVEN_TO.search(line.partition("://")[0])
    return given[1] if given else ""


def uses_of(lines: Lines, variable: str, definition: str = "") -> list[bool]:
    """For each other statement with a variable, whether it may call it. Showing it is no use."""
    word = re.compile(rf"(?<!\w){re.escape(variable)}(?!\w)")
    return [
        not is_handed_on(line, lines.openers(number))
        for number in lines.holding([variable.encode()])[:_MAX_USES]
        for line in lines.statements(number)
        if line != definition
        and word.search(line)
        and not is_shown(line)
        and not IMPORT.match(line)
    ]
