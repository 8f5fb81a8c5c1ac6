"""The meanings of library functions that build text and URLs."""

import re
from collections.abc import Callable
from typing import cast

from graphcore.facts.text import Text, literal, marked, text
from repomesh_scanner.evaluator import (
    formatting,
    records,
    texts,
)
from repomesh_scanner.evaluator.expressions import (
    Call,
    Literal,
    Pair,
    name_of,
)
from repomesh_scanner.evaluator.library.call import LibraryCall, Meaning
from repomesh_scanner.evaluator.values import (
    Record,
    String,
    Value,
    combinations,
    given,
    listed,
    string,
    unknown,
)


def as_text(call: LibraryCall) -> list[Value]:
    return [*call.strings(0, "url", "uriString")]


def _past_locale(call: LibraryCall, groups: list[list[Value]]) -> list[list[Value]]:
    """Java and C# take a locale before the pattern."""
    first = next(iter(call.invocation.call.arguments), None)
    member = first.callee if isinstance(first, Call) else first
    is_locale = name_of(getattr(member, "target", None)) in ("Locale", "CultureInfo")
    return groups[1:] if is_locale and not isinstance(call.receiver, String) else groups


def _formatted(fill: Callable[[Text, list[Text], dict[str, Text]], Text]) -> Meaning:
    def meaning(call: LibraryCall) -> list[Value]:
        groups, named = call.operands(), {k: call.argument(k) for k in call.invocation.call.named}
        groups = _past_locale(call, groups)
        for value in groups[1] if len(groups) == 2 else ():
            named |= (
                dict(records.entries(call.evaluator, value)) if isinstance(value, Record) else {}
            )
        for position, pair in enumerate(call.invocation.call.arguments):
            if isinstance(pair, Pair) and isinstance(pair.key, Literal):
                named[pair.key.text] = groups[position + 1]
        count = len(groups)
        return call.build(
            [*groups, *named.values()] if groups else [[]],
            lambda t: fill(t[0], t[1:count], dict(zip(named, t[count:], strict=False))),
        )

    return meaning


percent, braces = _formatted(formatting.percent_format), _formatted(formatting.brace_format)


def either_format(call: LibraryCall) -> list[Value]:
    """Either style, by what the pattern holds."""
    patterns = texts.strings(call.evaluator, next(iter(_past_locale(call, call.operands())), []))
    has_braces = any(
        isinstance(part, str) and "{" in part and "%" not in part
        for each in patterns
        for part in each.text
    )
    return (braces if has_braces else percent)(call)


def concatenated(call: LibraryCall) -> list[Value]:
    return call.build(call.operands(), lambda pieces: text(*pieces))


def path(call: LibraryCall) -> list[Value]:
    return call.build(call.operands(), lambda pieces: formatting.path_joined(*pieces))


def url(base: int, reference: int) -> Meaning:
    def meaning(call: LibraryCall) -> list[Value]:
        groups = call.operands()
        if len(groups) < 2 or "UriKind" in str(getattr(next(iter(groups[1]), None), "paths", "")):
            return call.build(groups[:1] or [call.argument("url")], lambda pieces: pieces[0])
        if len(groups) > 2 and base == 0:  # scheme, host, port and path
            return call.build(groups, lambda p: text(p[0], "://", p[1], ":", *p[2:]))
        return call.build(groups[:2], lambda p: formatting.resolved(p[base], p[reference]))

    return meaning


def url_of_fields(call: LibraryCall) -> list[Value]:
    groups = [call.argument(name) or [string()] for name in ("Host", "Path")]
    if not call.argument("Host"):
        return groups[1]
    return call.build(
        groups, lambda parts: formatting.path_joined(text("http://", parts[0]), parts[1])
    )


def join(call: LibraryCall) -> list[Value]:
    """A list and a separator, in either order."""
    groups = [[call.receiver]] * isinstance(call.receiver, String | Record) + call.all_arguments()
    lists = [value for group in groups for value in group if isinstance(value, Record)]
    rest = [group for group in groups if not any(value in lists for value in group)]
    if not lists and len(rest) == 2:
        return (
            url(0, 1)(call) if call.invocation.call.scope.module.family != "python" else [unknown()]
        )
    pieces = records.items(call.evaluator, lists[0]) if lists else rest[1:]
    separator: list[Value] = rest[0] if rest else [string()]
    return call.build([separator, *pieces], lambda parts: formatting.joined(parts[1:], parts[0]))


def trimmed(*, start: bool, end: bool) -> Meaning:
    def trim(parts: list[Text]) -> Text:
        characters = literal(parts[1]) if len(parts) > 1 else " \n"
        is_word = len(characters or "") > 2
        return (
            parts[0]
            if is_word
            else formatting.stripped(parts[0], characters or "", start=start, end=end)
        )

    return lambda call: call.build(call.operands()[:2] or [[]], trim)


def without_affix(*, start: bool) -> Meaning:
    def remove(parts: list[Text]) -> Text:
        affix = literal(parts[1]) if len(parts) > 1 else "\n"
        # An address says the same with its scheme, and is known for one by it.
        if not affix or "://" in affix:
            return parts[0]
        string, unmarked = marked(parts[0])
        return unmarked(string.removeprefix(affix) if start else string.removesuffix(affix))

    return lambda call: call.build(call.operands()[:2] or [[]], remove)


def replaced(call: LibraryCall) -> list[Value]:
    groups = call.operands()[:3]
    return call.build(groups, lambda parts: formatting.replaced(*parts)) if len(groups) == 3 else []


def split(call: LibraryCall) -> list[Value]:
    found: list[Value] = []
    groups = [texts.strings(call.evaluator, group) for group in call.operands()[:2]]
    for values, trail in combinations(*groups) if len(groups) == 2 else ():
        whole, separator = (literal(value.text) for value in values)
        items = map(string, whole.split(separator)) if whole and separator else values[:1]
        found += given([listed([each] for each in items)], trail)
    return found


def service(call: LibraryCall) -> list[Value]:
    """A service that a registry is asked for stands for its own address."""
    return call.build([call.argument(0)], lambda name: text("http://", name[0]))


def host(call: LibraryCall) -> list[Value]:
    """Of a registry's instance. On a setting it is a getter, and on any other URL not known."""
    found = re.fullmatch(r"http://([\w-]+)", literal(getattr(call.receiver, "text", ())) or "")
    return (
        [string(found[1])]
        if found
        else texts.member(call.evaluator, cast("String", call.receiver), "host", None)
    )


def prefixed(prefix: str) -> Meaning:
    return lambda call: call.build(
        call.operands()[:2], lambda parts: text(parts[0], prefix, *parts[1:])
    )
