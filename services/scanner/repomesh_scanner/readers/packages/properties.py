"""The properties that build files put into names and versions."""

import re
from collections.abc import Callable, Iterable

from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex

MAX_LENGTH = 300
_MAX_ROUNDS = 10
_SECRET_NAME = regex(r"(?i)pass|pwd|psw|secret|token|key|credential|login|auth|private|salt")
_RANDOM_RUN = regex(r"(?=[A-Za-z]*+\d)[A-Za-z\d]{16}")
_COORDINATE_NAME = regex(
    r"(?i)version|group|artifact(?!ory)|(project|module|archives?|base)[._]?name"
)
# `keycloakVersion` and `version.keycloak` are versions. `codeArtifactToken` is no artifact.
_SECRET_ENDING = regex(
    r"(?i)(pass(word|wd|phrase)?|pwd|psw|secret|token|key|credentials?|login|user(name)?)$"
)
_VERSION_OR_COORDINATES = regex(
    r"\d{1,3}|v?\d+\.\d+[\w.+-]*"
    r"|[a-z]+(\.[\w-]+)+:[\w.-]+(:\S+)?|(com|org|io|net|dev)(\.[a-z-]+)+"
)
_PART_OF_COORDINATES = regex(r"[\w.:+*,${}()\[\] -]*")
_CONSTANT = regex(r"""(?m)^ *+(\w++)(?:: str)? *= *["']([\w.+-]++)["'](?:\.freeze)? *(?:#|$)""")


def may_keep(name: str, value: str) -> bool:
    """Whether a property can be part of a name or a version. Readings hold no others.

    The same files hold registry passwords and signing keys.
    """
    if len(value) > MAX_LENGTH or not _PART_OF_COORDINATES.fullmatch(value):
        return False
    looks_secret = _SECRET_NAME.search(name) or _RANDOM_RUN.search(value)
    return not looks_secret or is_coordinate(name, value)


def is_coordinate(name: str, value: str) -> bool:
    """Whether a property shows by its name or its shape that it is part of coordinates."""
    by_name = _COORDINATE_NAME.search(name) and not _SECRET_ENDING.search(name)
    return bool(by_name or _VERSION_OR_COORDINATES.fullmatch(value))


def expand(text: str, reference: re.Pattern[str], look_up: Callable[[str], str | None]) -> str:
    """Fill in references, whose first group is a name. Unknown and runaway ones stay as written."""

    def value_of(found: re.Match[str]) -> str:
        value = look_up(found[1])
        return found[0] if value is None else value

    filled = text
    for _ in range(_MAX_ROUNDS):
        filled, before = reference.sub(value_of, filled), filled
        if filled == before:
            return filled
        if len(filled) > MAX_LENGTH:
            break
    return text


def constant_in(tree: Tree, paths: Iterable[str], name: str) -> str | None:
    """The one value that these Python or Ruby files give to `NAME` or `__name__`."""
    wanted = name.strip("_").lower()
    constants = (constant for path in paths for constant in tree.parsed(path, _constants) or ())
    values = {value for found, value in constants if found.strip("_").lower() == wanted}
    return values.pop() if len(values) == 1 else None


def _constants(content: bytes) -> list[tuple[str, str]]:
    return _CONSTANT.findall(decode_text(content))
