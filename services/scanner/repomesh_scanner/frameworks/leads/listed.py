"""A URL whose host is a variable that ranges over a list of names in the same file."""

import re

from graphcore.facts.secrets import is_secret_name, without_secrets
from graphcore.facts.services import Lead, LeadKind
from repomesh_scanner.frameworks.leads.lines import Lines

_MAX_LINES = 40
_OPEN_HOST = re.compile(r"""((?:http|ws)s?://)[$#]?\{(\w{1,40})\}(:\d{2,5})?(?=[/"'`])""")
_HOST = re.compile(r"""["']([a-z][\w-]{1,50})["']""")


def listed_in(line: str, lines: Lines) -> list[Lead]:
    url = _OPEN_HOST.search(line) if "{" in line and "://" in line else None
    if not url:
        return []
    scheme, variable, port = url.groups("")
    return [
        Lead(LeadKind.ADDRESS, without_secrets((f"{scheme}{host}{port}",)))
        for host in _items_of(_range_of(variable, lines), lines)
    ]


def _range_of(variable: str, lines: Lines) -> str:
    """The list that a loop takes the variable from, or that a guard requires it to be in."""
    ranging = re.compile(
        rf"\b(?:for\b[^=]{{0,12}}\b{variable} (?:in|of)|{variable} not in) (\w+)\s*+[:){{]"
        rf"|!(\w+)\.includes\({variable}\)"
    )
    numbers = lines.holding([variable.encode()])[:_MAX_LINES]
    lists = {x[1] or x[2] for number in numbers if (x := ranging.search(lines[number]))}
    return lists.pop() if len(lists) == 1 else ""


def _items_of(name: str, lines: Lines) -> list[str]:
    if not name or is_secret_name(name):
        return []
    for number in lines.holding([name.encode()])[:_MAX_LINES]:
        if opening := re.search(rf"\b{name}\b[^=]{{0,40}}= [\[(]", lines[number]):
            below = " ".join(lines[number + step] for step in range(_MAX_LINES))
            items = re.split(r"[\])]", below[opening.end() :])[0].split(",")
            return [host[1] for item in items if (host := _HOST.fullmatch(item.strip()))]
    return []
