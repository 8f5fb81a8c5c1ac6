"""YAML that holds `{{ ... }}` or `{% ... %}`, read without rendering it."""

import re
from functools import lru_cache

from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex


def _between(opening: str, closing: str) -> str:
    """Few openings may be inside, or each of a row of them would search far for its end."""
    inner = f"(?:(?!{opening}).){{0,2000}}?"
    return f"{opening}{inner}(?:{opening}{inner}){{0,3}}?{closing}"


_ACTION = re.compile(_between(r"\{\{", r"\}\}") + "|" + _between(r"\{%", r"%\}"), re.DOTALL)
# Also shell and Spring references, ERB, and Maven's `@name@`, which YAML often cannot parse.
ANY_TEMPLATE = re.compile(
    rf"{_ACTION.pattern}|\$\{{(?>[^{{}}\n]|\{{[^{{}}\n]*\}})*+\}}|{_between('<%', '%>')}"
    r"|(?<= )@[\w.-]+@",
    re.DOTALL,
)
_STAND_IN = regex(r"__action(\d+)__")
_ONLY_ACTIONS = regex(r"^[ \t]*(?:__action\d+__[ \t]*)+$", re.MULTILINE)
_BLOCK = regex(r"\b(toYaml|nindent)\b|^\{\{-?\s*(if|else|end|range|with|/\*)|^\{%")


# A file's readers run one after another, and share the result. None may change it.
@lru_cache(maxsize=1)
def parse_templated_yaml(content: bytes, action: re.Pattern[str] = _ACTION) -> list[Node]:
    """Actions inside a scalar stay in it as written. Others are dropped; every branch is kept."""
    source = decode_text(content)
    if not action.search(source):
        return parse_yaml(source)
    actions: list[str] = []

    def stand_in(found: re.Match[str]) -> str:
        actions.append(found[0])
        name = "" if _BLOCK.search(found[0]) else f"__action{len(actions) - 1}__"
        return name + "\n" * found[0].count("\n")

    def restored(found: re.Match[str]) -> str:
        return actions[int(found[1])] if int(found[1]) < len(actions) else found[0]

    documents = parse_yaml(_ONLY_ACTIONS.sub("", action.sub(stand_in, source)))
    for document in documents:
        for node in document.walk():
            if isinstance(node.value, str):
                node.value = _STAND_IN.sub(restored, node.value)
    return documents
