"""Traits and detail as the JSON text that the store keeps."""

from functools import lru_cache

import msgspec

from graphcore.facts import Detail, ProvideTraits, UseTraits

_encode = msgspec.json.Encoder(order="deterministic").encode
_provide_traits = msgspec.json.Decoder(ProvideTraits).decode
_use_traits = msgspec.json.Decoder(UseTraits).decode
_detail = msgspec.json.Decoder(Detail).decode


def to_text(value: object) -> str | None:
    """Equal values give equal text."""
    return None if value is None else _encode(value).decode()


@lru_cache(maxsize=4096)
def provide_traits(text: str | None) -> ProvideTraits | None:
    return None if text is None else _provide_traits(text)


@lru_cache(maxsize=4096)
def use_traits(text: str | None) -> UseTraits | None:
    return None if text is None else _use_traits(text)


def detail(text: str | None) -> Detail | None:
    return None if text is None else _detail(text)


def holds_nul(json: bytes) -> bool:
    """Whether a string in some JSON has a NUL, which PostgreSQL's text cannot hold."""
    return b"\\u0000" in json and b"\\u0000" in json.replace(b"\\\\", b"")
