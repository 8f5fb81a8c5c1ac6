"""The reader that notes which words a source file holds, and links it by the rules."""

from msgspec import Struct

from graphcore.facts import Blind, FileFacts
from graphcore.facts.services import Lead
from repomesh_scanner.code.languages import LANGUAGES, MAX_SOURCE_BYTES
from repomesh_scanner.frameworks import other_languages, pages, wrappers
from repomesh_scanner.linking.tree import Tree, kept_query
from repomesh_scanner.reader import Reader

# In place of a name: others import it under any name, by that of its file.
DEFAULT_EXPORT = "default"


class Sighting(Struct, array_like=True):
    # None where a limit ended the search.
    lead: Lead | None
    line: int
    # The constant or client that it is given to, if the rest of its file does not use that.
    unused_as: str = ""
    # The variable or field that holds it, if only other files can say what that is for.
    held_in: str = ""


class Mentions(Struct, array_like=True):
    # Four bytes of hash for each distinct word. The words themselves may be secrets.
    hashes: bytes = b""
    # The names in the file that start a rule.
    triggers: list[str] = []
    sightings: list[Sighting] = []
    # Of a browser library, by its size and its banner.
    is_a_copy: bool = False


# The rules are imported only by a scan that has source files to read or link.


def _read(content: bytes) -> Mentions:
    from repomesh_scanner.frameworks.triggers import read

    return read(content)


@kept_query(FileFacts)
def _facts_in(tree: Tree, path: str) -> FileFacts:
    from repomesh_scanner.frameworks.leads.linking import with_leads
    from repomesh_scanner.frameworks.placing import facts_in
    from repomesh_scanner.programs.owners import attributed

    reading = tree.read(path, READER) or Mentions()
    if reading.is_a_copy:
        reason = "skipped for routes, calls and messages: it seems to be a copy of a library"
        return FileFacts(blind=(Blind(reason, skipped=True),))
    return attributed(tree, path, with_leads(tree, path, facts_in(tree, path), reading.sightings))


READER = Reader(
    name="frameworks",
    patterns=tuple(pattern for language in LANGUAGES for pattern in language.patterns),
    model=Mentions,
    read=_read,
    link=lambda tree, path, _: _facts_in(tree, path),
    production_only=True,
    max_bytes=MAX_SOURCE_BYTES,
)
READERS = (READER, pages.READER, pages.RAZOR_READER, other_languages.READER, wrappers.READER)
