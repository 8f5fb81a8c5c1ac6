"""Which methods of a type's bases stand beside its own of the same name, and are not overridden."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_ARGUMENTS = re.compile(r"<[^<>]*>")
_IN_BRACKETS = re.compile(r"<([^<>]*)")
_QUALIFIER = re.compile(r"\w+\.(?=\w)|\?")


class Method(NamedTuple, Generic[T]):
    # Whatever the caller knows it by.
    value: T
    # With its parameter types, as in `Store.put(int,String)`.
    unique_name: str
    signature: str


def inherited_overloads(
    types: Iterable[tuple[str, Sequence[Method[T]]]], is_csharp: bool
) -> Iterator[T]:
    """Give a type and then its bases, nearest first, each as its signature and its methods."""
    (own_header, own), *bases = types
    nearer = [_parameters(each.unique_name) for each in own]
    # A C# class has none of its interfaces' methods but those that it declares.
    sees_interfaces = not is_csharp or "interface" in own_header.split()
    for header, methods in bases if own else ():
        if "interface" in header.split() and not sees_interfaces:
            continue
        kept = [each for each in methods if not _is_hidden(each, header, nearer)]
        nearer += (_parameters(each.unique_name) for each in kept)
        yield from (each.value for each in kept)


def beyond(start: T, steps: Mapping[T, Sequence[T]]) -> Iterator[T]:
    """A type's bases or its heirs at any distance, depth first."""
    seen, pending = {start}, list(reversed(steps.get(start, ())))
    while pending:
        if (each := pending.pop()) not in seen:
            seen.add(each)
            pending += reversed(steps.get(each, ()))
            yield each


def _is_hidden(method: Method[T], header: str, nearer: list[list[str]]) -> bool:
    start = method.signature.partition("(")[0]
    if "private" in start.split():
        return True
    # Type arguments are not worked out, so a type parameter may be any type.
    variables = re.findall(r"\w+", " ".join(_IN_BRACKETS.findall(f"{header} {start}")).lower())
    types = _parameters(method.unique_name)
    return any(
        all(a == b or a.rstrip("[].") in variables for a, b in zip(types, other, strict=True))
        for other in nearer
        if len(other) == len(types)
    )


def _parameters(unique_name: str) -> list[str]:
    """Their types, as far as an override must spell them alike, be it in Kotlin for Java."""
    written, replaced = unique_name.partition("(")[2][:-1], 1
    while replaced:
        written, replaced = _ARGUMENTS.subn("", written)
    return _QUALIFIER.sub("", written).lower().split(",") if written else []
