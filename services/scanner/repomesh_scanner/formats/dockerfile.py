"""The instructions of a Dockerfile."""

import re
from typing import NamedTuple

from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex

PATTERNS = (
    *("Dockerfile", "Dockerfile.*", "Dockerfile-*", "Dockerfile_*", "*.Dockerfile"),
    *("dockerfile", "dockerfile.*", "*.dockerfile", "Containerfile", "Containerfile.*"),
)

_ESCAPE = regex(r"\A(?:#.*\n)*?#\s*escape\s*=\s*`", re.IGNORECASE)
_HEREDOC = regex(r"(?<!<)<<-?[\"']?([A-Za-z_]\w*)")


class Instruction(NamedTuple):
    # In capitals.
    keyword: str
    # With continued lines joined, and without the bodies of here-documents.
    argument: str
    line: int


def parse_dockerfile(content: bytes) -> list[Instruction]:
    source = decode_text(content)
    escape = "`" if _ESCAPE.match(source) else "\\"
    instructions = []
    pending: list[str] = []
    heredocs: list[str] = []
    start = 0
    for number, line in enumerate(map(str.strip, source.split("\n")), 1):
        if heredocs:
            heredocs = heredocs[1:] if line == heredocs[0] else heredocs
        elif line and not line.startswith("#"):
            start = start if pending else number
            pending.append(line.removesuffix(escape))
            if not line.endswith(escape):
                instructions.append(last := _instruction(pending, start))
                pending = []
                if last.keyword in ("RUN", "COPY", "ADD"):
                    heredocs = _HEREDOC.findall(last.argument)
    return [*instructions, _instruction(pending, start)] if pending else instructions


def _instruction(lines: list[str], line: int) -> Instruction:
    keyword, argument, *_ = (*" ".join(lines).split(None, 1), "", "")
    return Instruction(keyword.upper(), argument.strip(), line)
