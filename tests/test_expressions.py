"""Regular expressions that mean the same on every supported Python.

Before 3.11.5, `(?:ab)*+` goes on from wherever its last, failed turn stopped; `(?>ab)*+` does not.
Before 3.12.8 and 3.13.1, a group that captures inside a possessive repeat can keep a wrong span.
"""

import ast
import importlib
import pkgutil
import re
import warnings
from contextlib import suppress
from pathlib import Path
from re import _parser

import pytest

from repomesh_scanner.regexes import _Uncompiled

ROOT = Path(__file__).parents[1]
PACKAGES = [
    path.parent.name for top in ("libs", "services") for path in ROOT.glob(f"{top}/*/*/__init__.py")
]
ONE_STEP = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN, _parser.ATOMIC_GROUP)


def parts(tree):
    if isinstance(tree, _parser.SubPattern | list | tuple):
        yield tree
        for inner in tree:
            yield from parts(inner)


def arguments_of(operator, tree):
    return [
        part[1] for part in parts(tree) if isinstance(part, tuple) and part and part[0] is operator
    ]


def is_portable(pattern):
    for _, _, body in arguments_of(_parser.POSSESSIVE_REPEAT, _parser.parse(pattern)):
        captures = any(group for group, *_ in arguments_of(_parser.SUBPATTERN, body))
        if captures or len(body) != 1 or body[0][0] not in ONE_STEP:
            return False
    return True


def patterns_of(module):
    """Those that it holds compiled, and each of its literals, which may be one."""
    held = [x for value in vars(module).values() for x in [value, *parts(value)]]
    held += [x for value in held if isinstance(value, list | tuple) for x in value]
    yield from (value.pattern for value in held if isinstance(value, re.Pattern | _Uncompiled))
    for node in ast.walk(ast.parse(Path(module.__file__).read_text())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.value


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [(r"(?:\.\w+)*+", False), ("(?>(a)|b)*+", False), (r"(?>\.\w+)*+", True), ("([ab]++)", True)],
)
def test_a_possessive_group_is_portable_if_it_is_atomic_and_captures_nothing(pattern, expected):
    assert is_portable(pattern) is expected


@pytest.mark.parametrize("name", sorted(PACKAGES))
def test_every_expression_is_portable(name):
    unportable = []
    for found in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
        if found.name.endswith("__main__"):
            continue
        for pattern in patterns_of(importlib.import_module(found.name)):
            with suppress(re.error), warnings.catch_warnings(action="ignore"):
                if "+" in str(pattern) and not is_portable(pattern):
                    unportable.append((found.name, pattern))
    assert unportable == []
