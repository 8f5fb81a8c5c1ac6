"""Where a rule's values are. A selector starts at the site, and each step moves on from there."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from graphcore.facts.text import Hole, HoleKind, Text, literal, text
from repomesh_scanner.evaluator import (
    calls,
    members,
    names,
    options,
    records,
    settings,
    texts,
    types,
)
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import Binding, Call, Kind, Scope, name_of
from repomesh_scanner.evaluator.formatting import path_joined
from repomesh_scanner.evaluator.values import (
    NOTHING,
    Class,
    Function,
    Instance,
    Invocation,
    Outside,
    Record,
    String,
    Value,
    following,
    given,
    is_null,
    string,
)


@dataclass
class Match:
    """A site that a rule applies to."""

    evaluator: Evaluator
    scope: Scope
    line: int
    name: str
    # The call or annotation with its arguments, or the base with its type arguments.
    site: Value = NOTHING
    call: Call | None = None
    # What an annotation stands on, or what is defined.
    subject: Binding | None = None


_FEW_STEPS = 1000

Step = Callable[[Match, Value], Iterable[Value]]


@dataclass(frozen=True)
class Selector:
    select: Callable[[Match], list[Value]]

    def __call__(self, match: Match) -> list[Value]:
        return [value for value in self.select(match) if not is_null(value)]

    def then(self, step: Step) -> "Selector":
        return Selector(
            lambda m: [v for value in self(m) for v in following(value, step(m, value))]
        )

    def __or__(self, other: "Selector | str") -> "Selector":
        """This, or the other if this selects nothing."""
        return Selector(lambda match: self(match) or as_selector(other)(match))

    def __and__(self, other: "Selector") -> "Selector":
        """All that either selects."""
        return Selector(lambda match: self(match) + other(match))

    def where(self, test: Callable[[Match, Value], object]) -> "Selector":
        return Selector(lambda match: [value for value in self(match) if test(match, value)])

    def of(self, pattern: str) -> "Selector":
        """Only values with the pattern in one of their import paths."""
        return self.where(
            lambda m, v: any(re.search(pattern, p) for p in types.paths_of(m.evaluator, v))
        )

    def arg(self, *where: int | str) -> "Selector":
        """An argument of the call that made each value, by keyword or else by position."""
        return self.then(
            lambda m, v: [
                each for made in _making(v) for each in calls.argument(m.evaluator, made, *where)
            ]
        )

    def args(self, start: int = 0, stop: int | None = None) -> "Selector":
        def step(match: Match, value: Value) -> Iterable[Value]:
            for call, frame in _making(value):
                for expr in call.arguments[start:stop]:
                    yield from match.evaluator.values(expr, frame)

        return self.then(step)

    def option(self, *wanted: str) -> "Selector":
        """What an object was given under one of these names, in any way: see `options.option`."""
        return self.then(lambda m, value: options.option(m.evaluator, value, wanted, m.scope))

    def member(self, name: str) -> "Selector":
        return self.then(lambda m, value: members.of(m.evaluator, value, name, None, None))

    def made_by(self, wanted: str) -> "Selector":
        """The nearest call of one of these names in the chain that led to each value."""
        return self.then(lambda _, value: options.links(value, wanted.split())[:1])

    def annotation(self, wanted: str) -> "Selector":
        """The annotations of these names on a function or class, or on its bases."""
        return self.then(lambda m, value: _annotations(m, value, wanted.split()))

    def type_arg(self, position: int = 0) -> "Selector":
        """A type argument of a call, or of the written type of a value."""

        def step(match: Match, value: Value) -> list[Value]:
            written = [each for call, _ in _making(value) for each in call.types]
            if isinstance(value, Outside) and value.type and not written:
                written = value.type.arguments
            return [v for each in written[position:][:1] for v in match.evaluator.values(each)]

        return self.then(step)

    def parameter(self, position: int = 0) -> "Selector":
        """The declared type of a function's parameter."""

        def step(match: Match, value: Value) -> list[Value]:
            listed = value.scope.parameters if isinstance(value, Function) else []
            return [v for each in listed[position:][:1] for v in match.evaluator.values(each.type)]

        return self.then(step)

    @property
    def briefly(self) -> "Selector":
        """Worked out in few steps, for a value that is simple wherever it matters."""

        def select(match: Match) -> list[Value]:
            with match.evaluator.within_steps(_FEW_STEPS):
                return self(match)

        return Selector(select)

    @property
    def each(self) -> "Selector":
        """The items of lists, and other values as they are."""
        return Selector(lambda match: records.flattened(match.evaluator, self(match)))

    @property
    def result(self) -> "Selector":
        """What functions give, and other values as they are."""
        return self.then(
            lambda m, v: calls.run(m.evaluator, v, None) if isinstance(v, Function) else [v]
        )

    @property
    def type_name(self) -> "Selector":
        return self.then(lambda _, value: [string(name)] if (name := types.name(value)) else [])

    @property
    def functions(self) -> "Selector":
        return self.where(lambda _, value: isinstance(value, Function))

    @property
    def not_objects(self) -> "Selector":
        """Leaves out maps, lists and functions, where an argument may be text or one of those."""
        return self.where(lambda _, value: not isinstance(value, Record | Function))

    @property
    def text(self) -> "Selector":
        return Selector(lambda match: [*texts.strings(match.evaluator, self(match))])

    @property
    def expanded(self) -> "Selector":
        """Text with its `${key:default}` as holes, as the JVM's annotations have them."""
        return self.text.then(lambda _, v: [settings.expanded(v)] if isinstance(v, String) else [])

    def changed(self, change: Callable[[Text], Text | None]) -> "Selector":
        """Text changed by a function, or left out where that gives None."""

        def step(_: Match, value: Value) -> list[Value]:
            result = change(value.text) if isinstance(value, String) else None
            return [] if result is None else [String(result)]

        return self.text.then(step)

    def matching(self, pattern: str) -> "Selector":
        """Literal text in which the pattern is found: its first group, if it has one."""

        def change(value: Text) -> Text | None:
            found = re.search(pattern, literal(value) or "")
            return text(found[found.re.groups and 1] or "") if found else None

        return self.changed(change)


def as_selector(field: Selector | str) -> Selector:
    return field if isinstance(field, Selector) else Selector(lambda _: [string(field)])


def combine(build: Callable[[list[Text]], Text], *parts: Selector | str) -> Selector:
    """A text built from one value of each part. Nothing if a part selects nothing."""

    def select(match: Match) -> list[Value]:
        groups = [texts.strings(match.evaluator, as_selector(part)(match)) for part in parts]
        return [*texts.combined(groups, build)]

    return Selector(select)


def concat(*parts: Selector | str) -> Selector:
    return combine(lambda pieces: text(*pieces), *parts)


def path(*parts: Selector | str) -> Selector:
    """The parts with one slash between each two."""
    return combine(lambda pieces: path_joined(*pieces), *parts)


def setting(key: Selector | str, default: Selector | str | None = None) -> Selector:
    """The value of a configuration key, which the resolver fills in."""

    def build(pieces: list[Text]) -> Text:
        return (Hole(HoleKind.CONFIG, literal(pieces[0]) or "", *pieces[1:]),)

    return combine(build, key, *([] if default is None else [default]))


def _making(value: Value) -> list[Invocation]:
    made = value.made if isinstance(value, Instance) else getattr(value, "invocation", None)
    return [made] if made else []


def as_value(annotation: Call) -> Outside:
    return Outside((annotation.name,), annotation.name, invocation=Invocation(annotation, None))


def at(call: Call) -> Selector:
    """Starts at another call than the site."""
    return Selector(lambda _: [as_value(call)])


def _annotations(match: Match, value: Value, wanted: list[str]) -> list[Value]:
    if not isinstance(value, Function | Class | Instance):
        return []
    for scope in types.lineage(match.evaluator, value.scope):
        if found := [as_value(each) for each in scope.annotations if each.name in wanted]:
            return [*found]
    return []


def _receiver(match: Match) -> list[Value]:
    callee = match.site.parent if isinstance(match.site, Outside) else None
    if isinstance(callee, Outside) and callee.parent and not callee.invocation:
        return following(match.site, [callee.parent])
    if isinstance(callee, Function) and callee.this:
        return following(match.site, [callee.this])
    return following(match.site, [callee]) if isinstance(callee, Outside) else []


def _called_on(match: Match) -> list[Value]:
    target = getattr(match.call and match.call.callee, "target", None)
    return [string(name_of(target))] if target else []


def _subject(match: Match) -> list[Value]:
    return names.of_binding(match.evaluator, match.subject, None) if match.subject else []


def _owner(match: Match) -> list[Value]:
    owner = match.scope.enclosing_class
    return [Instance(types.class_of(match.evaluator, owner))] if owner else []


def _function(match: Match) -> list[Value]:
    scopes = (each for each in match.scope.outwards() if each.kind is Kind.FUNCTION and each.name)
    return [Function(each) for each in islice(scopes, 1)]


def _chained(match: Match) -> list[Value]:
    call = match.call
    while call and call.then:
        call = call.then
    return match.evaluator.values(call)


SITE = Selector(lambda match: [match.site])
NAME = Selector(lambda match: given([string(match.name)], match.site.trail))
# What the called method belongs to. For a value that is called itself, that value.
RECEIVER = Selector(_receiver)
# Likewise, where that is text or a collection.
TARGET = Selector(lambda m: m.evaluator.values(getattr(m.call and m.call.callee, "target", None)))
# The name that it is written with.
TARGET_NAME = Selector(_called_on)
# The end of the chain of calls that the site is in: in `a.site().b().c()`, the result of `c`.
CHAIN = Selector(_chained)
# The function, class, field or parameter that is annotated or defined, and its name.
SUBJECT = Selector(_subject)
SUBJECT_NAME = Selector(lambda match: [string(match.subject.name)] if match.subject else [])
# Any instance of the class around the site, and the named function around it.
OWNER = Selector(_owner)
FUNCTION = Selector(_function)
FILE_PATH = Selector(lambda match: [string(match.scope.module.path)])
arg = SITE.arg
args = SITE.args
option = SITE.option
type_arg = SITE.type_arg
