"""Run a reader, and put its result in the form that is cached."""

from functools import cache
from typing import Any

import msgspec

from repomesh_scanner.reader import Reader, T, Unreadable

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
    readers = _readers()
    return [take_reading(readers[name], content) for name, content in jobs]


def needs_isolation(jobs: list[Job]) -> bool:
    return any(_readers()[name].isolated for name, _ in jobs)


def _readers() -> dict[str, Reader[Any]]:
    # Imported here so that a scan which finds no change does not load them.
    from repomesh_scanner.readers import BY_NAME

    return BY_NAME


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
