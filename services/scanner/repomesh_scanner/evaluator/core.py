"""Evaluate an expression: choose by its form, remember the answer, and keep to the limits."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from operator import eq
from typing import Any

from repomesh_scanner.code.languages import reading_of
from repomesh_scanner.evaluator import calls, members, names, records, texts, types
from repomesh_scanner.evaluator.expressions import (
    NULL,
    Call,
    Cast,
    Changed,
    Collection,
    Either,
    Element,
    Expr,
    Index,
    Kind,
    Literal,
    Member,
    Module,
    Name,
    Output,
    Pair,
    Scope,
    Spread,
    Template,
    This,
    TypeName,
    name_of,
)
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.syntax import module_of
from repomesh_scanner.evaluator.values import (
    MAX_ALTERNATIVES,
    MAX_OBJECTS,
    NOTHING,
    Class,
    Frame,
    Function,
    Known,
    Record,
    String,
    Value,
    string,
    unknown,
    without_repeats,
)
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.programs.entries import may_run_together

MAX_STEPS = 20_000
MAX_FILE_STEPS, MAX_STEPS_PER_LINE = 150_000, 20
MAX_DEPTH = 70
# How many times one question goes from a parameter to the callers of its function.
MAX_HOPS = 5
MAX_FILES_SEARCHED = 60
_STEPS_PER_FILE = 25
_GLANCE_STEPS, _TRACING_STEPS = 300, 4000


Spelling = Callable[[Tree, str, str], bool]


class OutOfStepsError(Exception):
    """An allowance is used up."""


class Allowance:
    """The steps that all the sites of one file may take together."""

    def __init__(self, line_count: int) -> None:
        self.steps_left = MAX_FILE_STEPS + MAX_STEPS_PER_LINE * line_count

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfStepsError


class Evaluator:
    """Use one within a single query: the tree records what it looks at only the first time."""

    def __init__(self, tree: Tree, allowance: Allowance) -> None:
        self.tree, self.allowance = tree, allowance
        self.hops = MAX_HOPS
        self.steps_left = MAX_STEPS
        # The functions being run, and answers that other modules keep by their own keys.
        self.running: set[Scope] = set()
        self.notes: dict[tuple[object, ...], Any] = {}
        # The line of the site in hand, and for each limit that lost values the first such line.
        self.line = 1
        self.limits_passed: dict[str, int] = {}
        self._depth = 0
        self._modules_met: dict[str, Module | None] = {}
        self._answers: dict[tuple[Expr, Frame | None, int], list[Value]] = {}
        self._open: set[tuple[Expr, Frame | None]] = set()

    def values(self, expr: Expr | None, frame: Frame | None = None) -> list[Value]:
        """The alternatives. There are none for an expression that is worth only itself."""
        if expr is None or (expr, frame) in self._open:
            return []
        if isinstance(expr, Literal):
            return [string(expr.text)]
        key = (expr, frame, self.hops)
        if (known := self._answers.get(key)) is not None:
            return known
        if self.steps_left <= 0 or self._depth >= MAX_DEPTH:
            return [unknown(name_of(expr))]
        self.steps_left -= 1
        self._depth += 1
        self._open.add((expr, frame))
        try:
            found = self._within_limits(without_repeats(_FORMS[type(expr)](self, expr, frame)))
            self.steps_left -= len(found) // 2
            self.allowance.spend(1 + len(found) // 2)
        finally:
            self._depth -= 1
            self._open.discard((expr, frame))
        if self.steps_left > 0 and found:
            self._answers[key] = found
        return found

    def _within_limits(self, values: list[Value]) -> list[Value]:
        if len(values) < MAX_OBJECTS:
            return values
        strings: list[Value] = [each for each in values if isinstance(each, String)]
        objects = [each for each in values if not isinstance(each, String)]
        if len(objects) > MAX_OBJECTS:
            self.pass_limit(f"a value may be any of over {MAX_OBJECTS} objects")
        self.count_alternatives(len(strings))
        return strings[:MAX_ALTERNATIVES] + objects[:MAX_OBJECTS]

    def count_alternatives(self, count: int) -> None:
        if count >= MAX_ALTERNATIVES:
            self.pass_limit(f"a value has {MAX_ALTERNATIVES} alternatives or more")

    def pass_limit(self, reason: str) -> None:
        self.limits_passed.setdefault(reason, self.line)

    def at_a_glance(self, expr: Expr) -> list[Value]:
        """What an expression is worth without asking any caller. It sorts out most look-alikes."""
        with self.within_hops(0), self.within_steps(_GLANCE_STEPS):
            found = self.values(expr)
            return found if found or self.steps_left > 0 else [unknown(name_of(expr))]

    def traced(self, expr: Expr) -> list[Value]:
        """Where a receiver comes from, as far as that is worth finding out."""
        with self.within_steps(_TRACING_STEPS):
            found = self.values(expr)
            if self.steps_left <= 0:
                self.pass_limit("the receiver of a call takes too many steps to trace")
            return found

    @contextmanager
    def within_hops(self, hops: int) -> Iterator[None]:
        before, self.hops = self.hops, min(hops, self.hops)
        try:
            yield
        finally:
            self.hops = before

    @contextmanager
    def within_steps(self, steps: int) -> Iterator[None]:
        """For a question that is seldom worth much. What it leaves open is no gap."""
        kept = max(self.steps_left - steps, 0)
        self.steps_left -= kept
        try:
            yield
        finally:
            self.steps_left = max(self.steps_left, 0) + kept

    def module(self, path: str) -> Module | None:
        if path not in self._modules_met:
            self._modules_met[path] = module_of(self.tree, path)
        return self._modules_met[path]

    def modules_mentioning(
        self, near: Module, *words: str, that: Spelling | None = None
    ) -> Iterable[Module]:
        """The production files that hold all the words. Past a limit, those nearest to one.

        `that` is a test of how the first word stands there.
        """
        return self._modules(self._paths_mentioning(near, words), words[0], that)

    def modules_beside(
        self, near: Module, *words: str, that: Spelling | None = None
    ) -> list[Module]:
        """Likewise, but only those of the same component if it has any."""
        tree = self.tree
        paths = [p for p in self._paths_mentioning(near, words) if reading_of(tree, p).line_count]
        own = [path for path in paths if may_run_together(tree, path, near.path)]
        return list(self._modules(own or paths, words[0], that))

    def _modules(self, paths: list[str], word: str, that: Spelling | None) -> Iterable[Module]:
        wanted = (path for path in paths if not that or that(self.tree, path, word))
        return filter(None, map(self.module, wanted))

    def _paths_mentioning(self, near: Module, words: Iterable[str]) -> list[str]:
        first, *rest = (files_mentioning(self.tree, near.family, word) for word in words)
        paths = sorted(set(first).intersection(*rest))
        if len(paths) > MAX_FILES_SEARCHED:
            self.pass_limit(f"a name is in over {MAX_FILES_SEARCHED} files, too many to search")
            folders = near.path.split("/")
            paths.sort(key=lambda path: -sum(map(eq, path.split("/"), folders)))
        paths = paths[:MAX_FILES_SEARCHED]
        self.steps_left -= len(paths) * _STEPS_PER_FILE
        return paths if self.steps_left > 0 else []


def _either(evaluator: Evaluator, expr: Either, frame: Frame | None) -> list[Value]:
    groups = [evaluator.values(option, frame) for option in expr.options]
    return texts.first_set(evaluator, groups) if expr.is_fallback else texts.any_of(groups)


def _member(evaluator: Evaluator, expr: Member, frame: Frame | None) -> list[Value]:
    targets = evaluator.values(expr.target, frame)
    return members.of_each(evaluator, targets, expr.name, expr.scope, frame)


def _element(evaluator: Evaluator, expr: Element, frame: Frame | None) -> list[Value]:
    return records.any_item(evaluator, evaluator.values(expr.collection, frame), expr)


def _cast(evaluator: Evaluator, expr: Cast, frame: Frame | None) -> list[Value]:
    return types.declared_as(evaluator, evaluator.values(expr.value, frame), expr.type)


def _changed(evaluator: Evaluator, expr: Changed, frame: Frame | None) -> list[Value]:
    before = evaluator.values(expr.before, frame)
    is_text = any(isinstance(each, String) for each in before)
    return evaluator.values(expr.after, frame) if is_text else before


def _scope(_: Evaluator, scope: Scope, frame: Frame | None) -> list[Value]:
    return [Class(scope) if scope.kind is Kind.CLASS else Function(scope, frame)]


_FORMS: dict[type[Expr], Callable[[Evaluator, Any, Frame | None], list[Value]]] = {
    Expr: lambda _, expr, frame: [NOTHING if expr is NULL else unknown()],
    Name: names.lookup,
    This: names.this,
    Member: _member,
    Index: members.indexed,
    Call: calls.result,
    Output: calls.output,
    Changed: _changed,
    Template: lambda evaluator, expr, frame: texts.template(evaluator, expr.parts, frame),
    Either: _either,
    Collection: lambda _, expr, frame: [Record(expr, frame)],
    Pair: lambda _, expr, frame: [Record(Collection([expr]), frame)],
    Spread: lambda evaluator, expr, frame: evaluator.values(expr.value, frame),
    Element: _element,
    Scope: _scope,
    TypeName: lambda evaluator, expr, _: types.named(evaluator, expr),
    Cast: _cast,
    Known: lambda _, expr, frame: expr.values,
}
