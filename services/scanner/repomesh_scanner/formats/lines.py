"""Formats that are read line by line."""

import re

from repomesh_scanner.formats import Malformed
from repomesh_scanner.reader import decode_text


def decode_lines(content: bytes) -> str:
    """Text whose lines are those that git counts. Otherwise it would read as one long line."""
    text = decode_text(content)
    if lone := re.search(r"\r[^\r\n]", text):
        line = text.count("\n", 0, lone.start()) + 1
        raise Malformed("a carriage return stands in for a line feed", line)
    return text
