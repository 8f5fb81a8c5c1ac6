"""Tell from its first lines that a tool wrote a source file."""

import re

HEADER_BYTES = 2048

_MARKER = re.compile(
    rb"^\W*(?:Code generated .* DO NOT EDIT|<auto-?generated"
    rb"|(?:Auto-?)?generated (?:by|code)\b.*DO NOT (?:EDIT|MODIFY))"
    # In a comment, or a class's annotation that names its tool. On a field it is an ORM's.
    rb"|^[ \t]*[/*#][^\w\n]*@generated\b|^@Generated\(",
    re.IGNORECASE | re.MULTILINE,
)


def is_generated(source: bytes) -> bool:
    header = source[:HEADER_BYTES]
    return b"generated" in header.lower() and bool(_MARKER.search(header))
