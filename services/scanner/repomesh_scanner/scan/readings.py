"""Run a reader, and put its result in the form that is cached."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec

from repomesh_scanner.reader import Reader, T, Unreadable

if TYPE_CHECKING:
    from repomesh_scanner.code.language import Language

_READ, _READ_ONE_LINE, _UNREADABLE = b"+", b"=", b"-"

# The name of a reader and the bytes to give it.
Job = tuple[str, bytes]


def take_reading(reader: Reader[Any], content: bytes) -> bytes:
    try:
        reading = reader.read(content)
        if not isinstance(reading, Unreadable):
            return (_READ if b"\n" in content else _READ_ONE_LINE) + msgspec.msgpack.encode(reading)
    except RecursionError:
        reading = Unreadable("it is nested too deeply")
    except Exception as error:
        # One reader's bug costs one file. The error's text may quote a secret, so it is left out.
        reading = Unreadable(f"the {reader.name} reader failed on it ({type(error).__name__})")
    return unreadable(reading.reason)


def take_readings(jobs: list[Job]) -> list[bytes]:
    return [take_reading(reader_named(name), content) for name, content in jobs]


def needs_isolation(job: Job) -> bool:
    return reader_named(job[0]).isolated


def load_all_readers(languages: Iterable["Language"]) -> None:
    for module in ("readers.catalog", "frameworks.triggers"):
        import_module(f"repomesh_scanner.{module}")
    for language in languages:
        _ = language.query


def load_source_readers() -> dict[str, Reader[Any]]:
    from repomesh_scanner.code import languages
    from repomesh_scanner.frameworks import readers

    return {reader.name: reader for reader in (*languages.READERS, *readers.READERS)}


@cache
def reader_named(name: str) -> Reader[Any]:
    """A scan that finds no change loads no reader, and a worker given only code loads few."""
    if found := load_source_readers().get(name):
        return found
    from repomesh_scanner.readers.catalog import BY_NAME

    return BY_NAME[name]


def unreadable(reason: str) -> bytes:
    return _UNREADABLE + reason.replace("\0", "").encode(errors="replace")


def is_of_one_line(value: bytes) -> bool:
    """Whether the file that was read has no line feed."""
    return value.startswith(_READ_ONE_LINE)


def decode_reading(reader: Reader[T], value: bytes) -> T | Unreadable:
    if value.startswith(_UNREADABLE):
        return Unreadable(value[1:].decode())
    reading: T = _decoder(reader).decode(memoryview(value)[1:])
    return reading


@cache
def _decoder(reader: Reader[Any]) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(reader.model)
