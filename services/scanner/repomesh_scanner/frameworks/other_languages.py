"""The reader of topics in the languages that have no grammar here."""

from graphcore.facts import FileFacts, Provide, Use
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.regexes import regex

EXTENSIONS = "ex exs erl scala groovy clj hs dart swift c cc cpp lua pl fs vb cr nim zig jl r bal"
_BROKER = regex(r"kafka|rabbit|amqp|\bg?nats?\b|pulsar|mqtt|sqs")


def _read(content: bytes) -> FileFacts:
    source = decode_text(content)
    if not _BROKER.search(source.lower()):
        return FileFacts()
    from repomesh_scanner.frameworks.messages.presumed.lines import ends_in_lines

    ends = [*ends_in_lines(source)]
    return FileFacts(
        tuple(end for end in ends if isinstance(end, Provide)),
        tuple(end for end in ends if isinstance(end, Use)),
    )


READER = Reader(
    name="frameworks.other-languages",
    patterns=tuple(f"*.{extension}" for extension in EXTENSIONS.split()),
    model=FileFacts,
    read=_read,
    link=lambda _tree, _path, facts: facts,
    production_only=True,
)
