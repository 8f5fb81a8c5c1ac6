"""The ends of messages in a language that has no grammar here, found by its lines alone."""

from collections.abc import Iterable, Iterator

from graphcore.facts import Provide, Use, service_facts
from graphcore.facts.secrets import is_secret_name
from graphcore.facts.services import Channel, Form, Presumption, Protocol
from repomesh_scanner.frameworks.leads.lines import Lines
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.regexes import regex

_GIVEN = regex(r"""([A-Za-z_][^"'\n]{0,120})["']([A-Za-z][\w.:/*#>-]{2,120})["']""")
_IDENTIFIER = regex(r"[A-Za-z_]\w*")


def ends_in_lines(source: str) -> Iterator[Provide | Use]:
    """A text counts after a word for a channel or a verb of messaging. Its side is that of its
    line, or else of the whole file."""
    code = Lines(source)
    lines = {number: code[number] for number in range(1, source.count("\n") + 2)}
    of_file = _side(set(_IDENTIFIER.findall("\n".join(lines.values()))))
    for number, line in lines.items():
        # The pattern is slow to fail, and most lines have no text.
        if not (('"' in line or "'" in line) and (given := _GIVEN.search(line))):
            continue
        before = _IDENTIFIER.findall(given[1])
        if any(words.is_quiet(name) or is_secret_name(name) for name in before):
            continue
        is_labelled = any(map(words.names_a_channel, before[-2:]))
        of_line = _side(before)
        side = of_file if of_line is None else of_line
        is_a_name = is_labelled or (of_line is not None and words.says_what_happened(given[2]))
        if side is not None and is_a_name and not words.names_something_else(before[-1]):
            end = Channel(
                Protocol.UNKNOWN, Form.TOPIC, (given[2],), presumed=Presumption.SURROUNDINGS
            )
            yield (service_facts.sends if side else service_facts.receives)(end, number)


def _side(names: Iterable[str]) -> bool | None:
    sides = {verb.is_sender for verb in map(words.verb_of, names) if verb and verb.is_telling}
    return sides.pop() if len(sides) == 1 else None
