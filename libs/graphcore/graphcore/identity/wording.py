"""Keys as people read them."""

from graphcore.identity.services import spoken
from graphcore.identity.symbols import readable


def key_in_words(key: str) -> str:
    return spoken(readable(key))
