"""What a rule is made of: a kind of site, the values to take from it, and the facts to state."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import translate
from functools import cached_property
from zlib import crc32

from msgspec import Struct

from graphcore.facts import Blind, Detail, Provide, Use
from graphcore.facts.services import Channel
from graphcore.facts.text import Text, literal
from repomesh_scanner.code.languages import reading_of
from repomesh_scanner.evaluator import texts
from repomesh_scanner.evaluator.expressions import Call, Scope
from repomesh_scanner.evaluator.values import Place, Value, is_null
from repomesh_scanner.frameworks.selectors import Match, Selector, as_selector
from repomesh_scanner.linking.tree import Tree


class On(Enum):
    # A call, a construction or a struct literal.
    CALL = auto()
    # An annotation, attribute or decorator, on a class, function, field or parameter.
    ANNOTATION = auto()
    # A class, by the name of a base or interface that it lists.
    BASE = auto()
    # A function, class or variable, by its own name.
    DEFINITION = auto()
    # A file as a whole. Its names are words that the file must hold.
    FILE = auto()


@dataclass(frozen=True)
class Site:
    on: On
    # The last names that it may have, parted by spaces. `*` stands for any letters.
    names: str
    # A pattern to find in one of the import paths of the callee, annotation or base.
    of: str = ""
    # A pattern that starts something that the repository imports. Until it does, the rule sleeps.
    needs: str = ""
    # Whether the file of the site must itself import that.
    in_importers: bool = False
    # A pattern for the written name of a callee that cannot be traced, such as `app.get`.
    # It counts only in a component that imports what the rule needs.
    loosely: str = ""
    # Words that a file must hold one of, where the names are too common to choose files by.
    in_files_with: str = ""
    # A pattern to find on a line that holds one of those words.
    in_text: str = ""
    # A pattern to find in the file's path.
    in_paths: str = ""
    # A test of a file, by its path, that is quicker than parsing it.
    only_if: Callable[[Tree, str], bool] | None = None
    # A test of a call as it is written, which is quicker than working out its callee.
    only_at: Callable[[Call], object] | None = None
    # False where the names are common and the rule's selectors choose: the callee is not worked
    # out, so there is no `RECEIVER`.
    is_traced: bool = True

    @cached_property
    def is_named(self) -> Callable[[str], bool]:
        return _is_one_of(self.names)

    @cached_property
    def is_started_by(self) -> Callable[[str], bool]:
        return _is_one_of(self.text_trigger or self.in_files_with or self.names)

    @cached_property
    def text_trigger(self) -> str:
        """What a file's reading holds, in place of a word, when `in_text` is found in it."""
        return f"text:{crc32(self.in_text.encode())}" if self.in_text else ""


def _is_one_of(names: str) -> Callable[[str], bool]:
    """Most need no regular expression, which is slow to compile as well as to try."""
    if "*" not in names:
        return frozenset(names.split()).__contains__
    pattern = re.compile("|".join(map(translate, names.split())))
    return lambda name: bool(pattern.match(name))


class Served(Struct, frozen=True, tag=True):
    """A route, before the prefixes under which its router is mounted are known."""

    # The identities of what it is declared on.
    routers: tuple[str, ...]
    path: Text
    method: str | None
    line: int
    symbol: str | None
    version: str | None = None
    forwards_to: Text | None = None
    detail: Detail | None = None


class Mounted(Struct, frozen=True, tag=True):
    """One router under another. No child stands for all the routes of the component."""

    routers: tuple[str, ...]
    child: str
    prefix: Text


class Presumed(Struct, frozen=True, tag=True):
    """One end of a message, which counts unless another rule says more of it."""

    # None for a call that only shows on which side its component is.
    end: Channel | None
    # None for a name that nothing near it tells the side of.
    is_sender: bool | None
    line: int
    symbol: str | None
    # The call is given a name, which could not be worked out.
    is_open: bool = False
    # It is a member of an enum, and a table elsewhere leads to it.
    is_routed_to: bool = False


Finding = Provide | Use | Blind | Served | Mounted | Presumed


@dataclass
class Found:
    """One set of a rule's values that can arise together."""

    match: Match
    values: Mapping[str, Value]
    # Where the facts belong: the site, or the caller that supplied the rule's first value.
    place: Place

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def symbol(self) -> str | None:
        return symbol_at(self.match, self.place.scope, self.place.line)

    def text(self, field: str) -> Text | None:
        """None for a field that the rule or the site does not have."""
        value = self.values.get(field)
        if value is None or is_null(value):
            return None
        return next((each.text for each in texts.strings(self.match.evaluator, [value])), None)

    def literal(self, field: str) -> str | None:
        value = self.text(field)
        return None if value is None else literal(value)


def symbol_at(match: Match, scope: Scope, line: int) -> str | None:
    """The code graph's name for the innermost symbol around a line of a scope."""
    reading = reading_of(match.evaluator.tree, scope.module.path)
    for outer in scope.outwards():
        named = [reading.symbols[at] for at in reading.positions.get(outer.qualified_name, ())]
        if named and outer.name:
            return next(
                (s for s in named if s.line <= outer.line <= s.end_line), named[0]
            ).unique_name
    return reading.symbol_around(line)


Gives = Callable[[Found], Iterable[Finding | None]]


@dataclass(frozen=True, eq=False)
class Rule:
    families: tuple[str, ...]
    site: Site
    gives: Gives
    # The first is the rule's key: with no value for it, the rule says nothing.
    fields: Mapping[str, Selector]
    # The rule applies only where the first selects something and the second nothing.
    when: Selector | None = None
    unless: Selector | None = None


def rule(
    families: str,
    site: Site,
    gives: Gives,
    *,
    when: Selector | None = None,
    unless: Selector | None = None,
    **fields: Selector | str,
) -> Rule:
    """`families` are parted by spaces. A field given as a string is that text."""
    selectors = {name: as_selector(each) for name, each in fields.items()}
    return Rule(tuple(families.split()), site, gives, selectors, when, unless)


def _site(on: On) -> Callable[..., Site]:
    return lambda names, of="", **conditions: Site(on, names, of, **conditions)


calls = _site(On.CALL)
annotations = _site(On.ANNOTATION)
bases = _site(On.BASE)
definitions = _site(On.DEFINITION)
files_with = _site(On.FILE)
