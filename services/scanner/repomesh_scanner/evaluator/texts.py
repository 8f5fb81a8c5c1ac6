"""Values as text, and how texts and alternatives are combined."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphcore.facts.text import UNKNOWN, Hole, HoleKind, Text, text
from repomesh_scanner.code.languages import FAMILIES
from repomesh_scanner.evaluator import calls, library, members, settings
from repomesh_scanner.evaluator.expressions import (
    ENUM_NAME,
    Call,
    Expr,
    Member,
    Name,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.values import (
    NOTHING,
    Class,
    Frame,
    Function,
    Instance,
    Outside,
    Place,
    String,
    Value,
    combinations,
    following,
    given,
    is_null,
    is_untraced,
    string,
    unknown,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

from msgspec.structs import replace as with_fields

from graphcore.identity.services import constant_name

MAX_TEXT_PARTS = 60
_MAX_LITERAL = 20_000
_TO_TEXT = ("toString", "__str__", "String", "ToString", "to_s", "__toString")
_CONSTANT = regex(r"(\A|[.#])[A-Z]\w*(\.\w+)?\Z|(?i:topic|queue|subject|channel|url)")
_SEGMENT = regex(r"(?<!/)/[\w-]+/\Z")
_PATH_NAME = regex(r"(?i)(path|endpoint|route|resource|ur[il])\Z")
# What a bundler puts into a page from the environment, as SvelteKit's `$env/static` does.
_BUILT_IN_VARIABLE = regex(r"((NEXT_)?PUBLIC|VITE|(REACT|VUE)_APP)_[A-Z\d_]+")
_TYPE_PARAMETER = regex(r"T([A-Z][a-z]\w*)?\.(Full)?Name\Z")
_WORD = regex(r"[A-Za-z]")


def strings(evaluator: "Evaluator", values: Iterable[Value]) -> list[String]:
    """Each value as text. What has none is a hole, and a null is left out."""
    return distinct(s for value in values for s in following(value, _as_text(evaluator, value)))


def _as_text(evaluator: "Evaluator", value: Value) -> list[String]:
    if isinstance(value, String):
        return [value]
    if isinstance(value, Outside):
        is_empty = any(path.lower().endswith("string.empty") for path in value.paths)
        return [string() if is_empty else settings.guessed(value) or string(_hole(value))]
    if isinstance(value, Class):
        return [string(value.scope.name)]
    if isinstance(value, Instance):
        for name in _TO_TEXT:
            for binding in members.declared(evaluator, value.scope, name)[:1]:
                if isinstance(binding.value, Scope):
                    shown = calls.run(evaluator, Function(binding.value, this=value), None)
                    return strings(evaluator, (v for v in shown if not isinstance(v, Instance)))
        if value.made and ENUM_NAME in value.made.call.named:
            return strings(evaluator, evaluator.values(value.made.call.named[ENUM_NAME]))
    return [] if is_null(value) else [string(UNKNOWN)]


def _hole(value: Outside) -> Hole:
    # `.value` of a shared enum's member is that member.
    while value.name in ("value", "Value", "toString") and isinstance(value.parent, Outside):
        value = value.parent
    if value.is_untraced and _BUILT_IN_VARIABLE.fullmatch(value.name):
        return Hole(HoleKind.ENV, value.name)
    if (target := value.imported) and _CONSTANT.search(target.name):
        language = FAMILIES[target.language]
        paths = [path for path in target.import_paths if not language.is_standard(path)]
        if paths and not _TYPE_PARAMETER.match(target.name):
            path = paths[0] if len(target.import_paths) == 1 else target.name
            return Hole(HoleKind.CONSTANT, constant_name(path))
    return Hole(HoleKind.UNKNOWN, value.label or value.name)


def distinct(values: Iterable[String]) -> list[String]:
    return list({(each.text, each.trail, each.place): each for each in values}.values())


def template(evaluator: "Evaluator", parts: list[Expr], frame: Frame | None) -> list[Value]:
    groups: list[list[String]] = []
    hops = evaluator.hops
    for part in parts:
        before = groups[-1][0].text[-1:] if groups else ()
        # What follows `/orders/` is mostly an id, and seldom worth a search of the repository.
        is_segment = any(isinstance(each, str) and _SEGMENT.search(each) for each in before)
        is_segment = is_segment or (before == ("/",) and len(groups) > 2)
        is_segment = is_segment and not _is_called_a_path(part)
        with evaluator.within_hops(min(hops, isinstance(part, Name)) if is_segment else hops):
            groups.append(strings(evaluator, evaluator.values(part, frame)) or [string(UNKNOWN)])
        # What callers put in a query string does not change where a request goes.
        if any(isinstance(p, str) and "?" in p for each in groups[-1] for p in each.text):
            hops = 0
    return [*combined(groups, lambda pieces: text(*pieces))]


def _is_called_a_path(part: Expr) -> bool:
    """`path` and `endpoint.lstrip("/")` are, whatever stands before them."""
    holder = (
        part.callee.target if isinstance(part, Call) and isinstance(part.callee, Member) else part
    )
    return bool(_PATH_NAME.search(name_of(holder)))


def combined(groups: list[list[String]], build: Callable[[list[Text]], Text]) -> list[String]:
    """A text built from one alternative of each group, in every way that can arise."""
    found = []
    for values, trail in combinations(*groups):
        built = build([value.text for value in values])
        size = sum(len(part) for part in built if isinstance(part, str))
        built = (UNKNOWN,) if len(built) > MAX_TEXT_PARTS or size > _MAX_LITERAL else built
        found.append(String(built, trail=trail, place=_supplier(values)))
    return distinct(found)


def _supplier(values: Iterable[String]) -> Place | None:
    """Who gave the last piece that has a word in it, or failing that anything known."""
    worded, known = [], []
    for value in values:
        literals = "".join(part for part in value.text if isinstance(part, str))
        worded += [value] if _WORD.search(literals.partition("?")[0]) else []
        known += [value] if value.place else []
        if "?" in literals:
            break
    return next((value.place for value in (worded or known)[-1:]), None)


def any_of(groups: list[list[Value]]) -> list[Value]:
    """All the alternatives. A literal beside one setting is that setting's default."""
    values = [value for group in groups for value in group]
    if len(values) < 2:
        return values
    values = [value for value in values if not is_null(value)] or values[:1]
    texts = list({(v.text, v.trail): v for v in values if isinstance(v, String)}.values())
    others = [value for value in values if not isinstance(value, String)]
    if any(each.setting for each in texts):
        texts = [each for each in texts if each.text]
    unset = [each for each in texts if each.setting and each.setting.default is None]
    if (
        len(texts) == 2
        and unset
        and texts[0].trail == texts[1].trail
        and not all(t.setting for t in texts)
    ):
        fallback = next(each for each in texts if each is not unset[0])
        texts = [with_default(unset[0], fallback.text)]
    return [*texts, *dict.fromkeys(others)]


def first_set(evaluator: "Evaluator", groups: list[list[Value]]) -> list[Value]:
    """`a ?? b`: the later alternatives count only where an earlier one may be missing."""
    first, *rest = groups
    later = first_set(evaluator, rest) if len(rest) > 1 else rest[0] if rest else []
    later = [value for value in later if not is_null(value)]
    found: list[Value] = []
    for value in first or [NOTHING]:
        if isinstance(value, String) and value.setting and value.setting.name:
            defaults = [each for each in later if isinstance(each, String)]
            found += [with_default(value, each.text) for each in defaults] or [value]
        elif is_null(value) or is_untraced(value) or getattr(value, "text", None) == ():
            found += given(later, value.trail)
            if not later or (is_untraced(value) and settings.guessed(value)):
                found.append(value)
        elif isinstance(value, Outside):
            found += [value, *(each for each in later if isinstance(each, String))]
        else:
            found.append(value)
    return any_of([found])


def with_default(value: String, default: Text) -> String:
    hole = value.setting
    if hole is None:
        return value
    if hole.default is not None:
        default = with_default(String(hole.default), default).text if hole.default else default
    return replace(value, text=(with_fields(hole, default=default),))


def member(evaluator: "Evaluator", value: String, name: str, scope: Scope | None) -> list[Value]:
    if found := settings.below(evaluator, value, name, scope):
        return found
    if name in ("Path", "pathname"):
        # A URL's own path is only read to be added to, and the URL already holds it.
        return [string()]
    return [value] if library.keeps_text(name) else [unknown(name)]
