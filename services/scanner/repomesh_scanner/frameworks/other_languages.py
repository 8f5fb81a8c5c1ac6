"""The addresses that code reads in a language that has no grammar here, found by its text alone."""

import re
from collections.abc import Iterator

from graphcore.facts import FileFacts, Use, service_facts
from graphcore.facts.services import HttpCall
from graphcore.facts.text import Hole, HoleKind, Text, text
from repomesh_scanner.reader import Reader, decode_text

_EXTENSIONS = "ex exs erl scala groovy clj hs dart swift cc cpp lua pl"
_COMMENT = re.compile(r"\s*(//|/?\*|#|--|%|;)")
_VARIABLE = re.compile(
    r"""(?i:env)\w{0,20}[!.]?\w{0,12}[ (\[{]{1,3}["']([A-Z][A-Z\d_]{2,80})["']"""
)
_URL = re.compile(r"""["']((?:http|ws)s?://[\w-]{1,80}:\d{2,5})[/"']""")
_NOT_CALLED = re.compile(r"(?i)cors|origin|redirect|print|log\b|logger|puts")


def _addresses_in(line: str) -> Iterator[Text]:
    if variable := _VARIABLE.search(line):
        written = _URL.search(line, variable.end())
        yield (Hole(HoleKind.ENV, variable[1], text(written[1]) if written else None),)
    elif (written := _URL.search(line)) and not _NOT_CALLED.search(line):
        yield text(written[1])


def _read(content: bytes) -> FileFacts:
    uses: list[Use] = []
    source = decode_text(content)
    lines = source.split("\n") if "://" in source or "env" in source.lower() else ()
    for number, line in enumerate(lines, 1):
        for address in () if _COMMENT.match(line) else _addresses_in(line):
            from repomesh_scanner.frameworks.http.addresses import is_address

            if is_address(address, may_be_local=True):
                uses.append(service_facts.http_call(HttpCall(address, weak=True), number))
    return FileFacts(uses=tuple(uses))


READER = Reader(
    name="frameworks.other-languages",
    patterns=tuple(f"*.{extension}" for extension in _EXTENSIONS.split()),
    model=FileFacts,
    read=_read,
    link=lambda _tree, _path, facts: facts,
    production_only=True,
)
