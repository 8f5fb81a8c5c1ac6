"""The template functions that bear on names, labels and variables in a chart."""

import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import yaml

from repomesh_scanner.formats.go_template import printed

_MAX_INDENT = 200


def deep_merged(base: Any, over: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(over, dict):
        return base if over is None else over
    return base | {name: deep_merged(base.get(name), value) for name, value in over.items()}


def _printf(pattern: str, *values: object) -> str:
    remaining = iter(values)
    return re.sub(r"%[-.\d]*[a-z]", lambda _: printed(next(remaining, "")), pattern)


def _indent(width: int, value: object) -> str:
    padding = " " * min(width, _MAX_INDENT)
    return padding + printed(value).replace("\n", f"\n{padding}")


def _quote(*values: object) -> str:
    return "'" + " ".join(map(printed, values)).replace("'", "''").replace("\n", " ") + "'"


def _to_yaml(value: object, **style: Any) -> str:
    return (
        ""
        if value is None
        else re.sub(
            r"\n(\.\.\.\n)?$", "", yaml.dump(value, Dumper=yaml.CSafeDumper, width=2**20, **style)
        )
    )


def _merge(target: dict[str, Any], *sources: object) -> object:
    target.update(reduce(deep_merged, (*reversed(sources), target)))
    return target


def _kind(value: object) -> str:
    return {dict: "map", list: "slice", str: "string", bool: "bool", int: "float64"}.get(
        type(value), "invalid"
    )


def _undefined(name: str, data: Any) -> str:
    """A helper of a library chart that is not here. Those for names give the release's."""
    if name.lower().endswith("name"):
        return str(data["Values"].get("fullnameOverride") or data["Release"]["Name"])
    return ""


def _on_text(method: Callable[..., Any]) -> Callable[..., Any]:
    """Templates pass the subject last, where a method takes it first."""
    return lambda *given: method(printed(given[-1]), *map(printed, given[:-1]))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "undefined": _undefined,
    "and": lambda *values: next((value for value in values if not value), values[-1]),
    "or": lambda *values: next(filter(None, values), values[-1]),
    "coalesce": lambda *values: next(filter(None, values), None),
    "not": lambda value: not value,
    "empty": lambda value: not value,
    "default": lambda fallback, value=None: value or fallback,
    "ternary": lambda yes, no, condition: yes if condition else no,
    "eq": lambda value, *others: printed(value) in map(printed, others),
    "ne": lambda one, other: printed(one) != printed(other),
    "gt": lambda one, other: one > other,
    "ge": lambda one, other: one >= other,
    "lt": lambda one, other: one < other,
    "le": lambda one, other: one <= other,
    "len": len,
    "printf": _printf,
    "print": lambda *values: "".join(map(printed, values)),
    "quote": _quote,
    "squote": _quote,
    "indent": _indent,
    "nindent": lambda width, value: f"\n{_indent(width, value)}",
    "toYaml": _to_yaml,
    "toJson": lambda value: _to_yaml(value, default_flow_style=True),
    "trunc": lambda length, value: printed(value)[:length],
    "join": lambda separator, values: separator[:20].join(map(printed, values)),
    "splitList": _on_text(str.split),
    "trim": _on_text(str.strip),
    "trimSuffix": _on_text(str.removesuffix),
    "trimPrefix": _on_text(str.removeprefix),
    "replace": lambda old, new, value: printed(value).replace(old, new[:100], 1000),
    "upper": _on_text(str.upper),
    "lower": _on_text(str.lower),
    "contains": _on_text(str.__contains__),
    "hasPrefix": _on_text(str.startswith),
    "hasSuffix": _on_text(str.endswith),
    "list": lambda *values: list(values),
    "tuple": lambda *values: list(values),
    "append": lambda values, value: [*values, value],
    "concat": lambda *lists: [value for values in lists for value in values or ()],
    "first": lambda values: values[0],
    "has": lambda value, values: value in values,
    "dict": lambda *pairs: dict(zip(pairs[::2], pairs[1::2], strict=False)),
    "index": lambda value, *steps: reduce(lambda found, step: found[step], steps, value),
    "get": dict.get,
    "set": lambda target, name, value: target.update({name: value}) or target,
    "hasKey": lambda target, name: name in target,
    "keys": list,
    "deepCopy": lambda value: deep_merged({}, value),
    "merge": _merge,
    "mergeOverwrite": lambda *values: reduce(deep_merged, values),
    "kindIs": lambda kind, value: _kind(value) == kind,
    "typeIs": lambda kind, value: _kind(value) == kind,
    **dict.fromkeys(("lookup", "fail", "b64enc", "b64dec", "sha256sum", "until"), lambda *_: None),
}
