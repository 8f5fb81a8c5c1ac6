"""XML. External entities are never loaded, and libxml2 bounds depth and entity expansion."""

import re
from html.entities import name2codepoint
from typing import TypeAlias

from lxml import etree

from repomesh_scanner.formats import Malformed

Element: TypeAlias = etree._Element


def parse_xml(content: bytes) -> Element:
    """The root element, without comments, and with no namespace in any tag."""
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(re.sub(rb"&(\w+);", _character_reference, content), parser)
    except etree.XMLSyntaxError as error:
        # libxml2's message quotes the file; the name of its error code does not.
        code = next((e.type_name for e in parser.error_log.filter_from_errors()), "DOCUMENT_EMPTY")
        cause = re.sub(r"^\w*?(ERR|WAR)_", "", code).replace("_", " ").lower()
        raise Malformed(f"invalid XML: {cause}", error.lineno) from None
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    return root


def text_at(element: Element, path: str) -> str | None:
    """The trimmed text of the first element on a path such as `parent/groupId`, if it has any."""
    return (element.findtext(path) or "").strip() or None


def line_of(element: Element) -> int:
    return element.sourceline or 1


def _character_reference(entity: re.Match[bytes]) -> bytes:
    # Maven accepts HTML's entities, such as `&oslash;`, with no declaration.
    codepoint = name2codepoint.get(entity[1].decode(), 0)
    return b"&#%d;" % codepoint if codepoint > 127 else entity[0]
