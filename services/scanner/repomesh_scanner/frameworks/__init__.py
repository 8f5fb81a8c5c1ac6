"""Frameworks as data: rules that say which code provides or uses which key.

`rules` is the vocabulary, `selectors` says where a rule's values are, `matching` applies rules to
one file, and `placing` gathers a repository's findings. `catalog` lists the rules.
"""

from graphcore.facts import FileFacts
from repomesh_scanner.code.languages import LANGUAGES, MAX_SOURCE_BYTES
from repomesh_scanner.evaluator.mentions import Mentions
from repomesh_scanner.frameworks import wrappers
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader

# The rules are imported only by a scan that has source files to read or link.


def _read(content: bytes) -> Mentions:
    from repomesh_scanner.frameworks.triggers import read

    return read(content)


def _link(tree: Tree, path: str, _: Mentions) -> FileFacts:
    from repomesh_scanner.frameworks.placing import facts_in

    return facts_in(tree, path)


READER = Reader(
    name="frameworks",
    patterns=tuple(pattern for language in LANGUAGES for pattern in language.patterns),
    model=Mentions,
    read=_read,
    link=_link,
    production_only=True,
    max_bytes=MAX_SOURCE_BYTES,
)
READERS = (READER, wrappers.READER)
