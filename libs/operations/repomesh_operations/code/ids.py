"""The ids and summaries that agents are given. An id holds no line, and is a valid target."""

from graphcore.code.model import Symbol
from graphcore.identity.services import split_service_key, spoken
from graphcore.prompts import flattened
from graphcore.vocabulary import Via
from repomesh_operations.services.ends import End

MAX_SUMMARY = 240


def place_id(repo: str, path: str, name: str = "") -> str:
    return ":".join(filter(None, (repo, path, name)))


def service_id(repo: str, via: str, key: str) -> str:
    """A topic or table says so, since a file or a symbol may have its name."""
    form = f"{split_service_key(key)[0]}:" if via in (Via.MESSAGE, Via.DATA) else ""
    return f"{repo}:{form}{spoken(key)}"


def end_id(repo: str, end: End) -> str:
    return service_id(repo, end.via, end.key)


def end_kind(end: End) -> str:
    return split_service_key(end.key)[0]


def summary_of(symbol: Symbol) -> str:
    return flattened(" — ".join(filter(None, (symbol.signature, symbol.doc))), MAX_SUMMARY)
