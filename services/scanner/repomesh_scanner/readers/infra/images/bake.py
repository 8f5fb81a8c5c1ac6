"""The images that Docker Bake's targets publish."""

from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.hcl import parse_hcl
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.images.names import Deed, images_in
from repomesh_scanner.readers.infra.stated import Stated, link_plainly


@or_unreadable
def _read(content: bytes) -> Stated:
    file, stated = parse_hcl(content), Stated()
    defaults = {v.tag: [text] for v in file["variable"] if v.tag and (text := v["default"].text)}
    for target in file["target"]:
        stated.images += images_in(target["tags"], defaults, Deed.PUSHES, target["context"].text)
    return stated


READERS = (Reader("bake", ("docker-bake*.hcl",), Stated, _read, link_plainly, isolated=True),)
