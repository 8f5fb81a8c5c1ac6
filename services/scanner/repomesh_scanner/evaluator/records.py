"""The items of lists and the entries of maps."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from graphcore.facts.text import literal
from repomesh_scanner.evaluator import members, texts
from repomesh_scanner.evaluator.expressions import (
    Collection,
    Literal,
    Pair,
    Spread,
    name_of,
)
from repomesh_scanner.evaluator.values import (
    Class,
    Frame,
    Record,
    String,
    Value,
    following,
    given,
    is_null,
    is_untraced,
    unknown,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

_ADDING = ("push", "append", "add", "Add")
_LIST_OF_NAMES = regex(r"(?i)topics|queues|channels|subjects")


def entry(evaluator: "Evaluator", record: Record, name: str) -> list[Value]:
    items, frame = record.collection.items, record.frame
    for item in reversed(items):
        if isinstance(item, Pair) and name in keys_of(evaluator, item, frame):
            return evaluator.values(item.value, frame)
        if isinstance(item, Spread):
            with _spreading(evaluator, item, frame) as spread:
                inner = members.of_each(evaluator, spread, name, None, None)
            if found := [each for each in inner if not is_null(each) and not is_untraced(each)]:
                return found
    if name.isdigit() and int(name) < len(items) and not isinstance(items[0], Pair):
        return evaluator.values(items[int(name)], frame)
    if name == "keys":
        keys = (item.key for item in items if isinstance(item, Pair))
        return [Record(Collection(list(keys)), frame)]
    return []


@contextmanager
def _spreading(evaluator: "Evaluator", item: Spread, frame: Frame | None) -> Iterator[list[Value]]:
    """Nothing the second time, since `a.b = {...a.b}` may spread the very map that it makes."""
    key = ("spreading", item, frame)
    if key in evaluator.notes:
        yield []
        return
    evaluator.notes[key] = True
    try:
        yield evaluator.values(item, frame)
    finally:
        del evaluator.notes[key]


def keys_of(evaluator: "Evaluator", pair: Pair, frame: Frame | None) -> list[str]:
    if isinstance(pair.key, Literal):
        return [pair.key.text]
    keys = texts.strings(evaluator, evaluator.values(pair.key, frame))
    return [name for key in keys if (name := literal(key.text)) is not None]


def entries(evaluator: "Evaluator", record: Record) -> Iterator[tuple[str, list[Value]]]:
    for item in record.collection.items:
        for key in keys_of(evaluator, item, record.frame) if isinstance(item, Pair) else ():
            yield key, evaluator.values(getattr(item, "value", None), record.frame)


def items(evaluator: "Evaluator", record: Record, *, of_maps: bool = False) -> list[list[Value]]:
    """Each item's alternatives. Those of a map are its keys, or with `of_maps` its values."""
    found = []
    for item in record.collection.items:
        if isinstance(item, Pair):
            takes_values = of_maps or getattr(record.collection.module, "family", "") != "python"
            found.append(evaluator.values(item.value if takes_values else item.key, record.frame))
        elif isinstance(item, Spread):
            with _spreading(evaluator, item, record.frame) as spread:
                found.append(flattened(evaluator, spread))
        else:
            found.append(evaluator.values(item, record.frame))
    return found + _added_later(evaluator, record)


def _added_later(evaluator: "Evaluator", record: Record) -> list[list[Value]]:
    """What its own file appends to a list of names."""
    module, found = record.collection.module, []
    for call in (c for name in _ADDING for c in (module.calls.get(name, ()) if module else ())):
        target = getattr(call.callee, "target", None)
        if len(call.arguments) == 1 and _LIST_OF_NAMES.search(name_of(target)):
            lists = (getattr(each, "collection", None) for each in evaluator.values(target))
            if record.collection in lists:
                found.append(evaluator.values(call.arguments[0]))
    return found


def flattened(evaluator: "Evaluator", values: list[Value]) -> list[Value]:
    """The values, with each list replaced by its items."""
    found: list[Value] = []
    for value in values:
        is_list = isinstance(value, Record) and not any(
            isinstance(item, Pair) for item in value.collection.items
        )
        if isinstance(value, Record) and is_list:
            found += following(value, (each for item in items(evaluator, value) for each in item))
        else:
            found.append(value)
    return found


def any_item(
    evaluator: "Evaluator", values: list[Value], chooser: object, *, of_maps: bool = False
) -> list[Value]:
    """Whichever item a loop is at. Values with one `chooser` agree on which that is."""
    found: list[Value] = []
    for value in values:
        # A loop over one of Python's enums is one over its members.
        if isinstance(value, Class) and value.scope.module.family == "python":
            value = next(iter(members.of(evaluator, value, "values", None, None)), value)
        if isinstance(value, Record):
            for position, item in enumerate(items(evaluator, value, of_maps=of_maps)):
                found += following(value, given(item, ((chooser, position),)))
        elif isinstance(value, String) and value.setting and value.setting.name and not of_maps:
            found.append(value)
    return found or [unknown()]
