"""The images that shell commands build and push, in pipelines, scripts and makefiles."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.infra.images.names import Deed, Image, images_in
from repomesh_scanner.readers.infra.stated import Stated, link_plainly
from repomesh_scanner.readers.infra.variables import UNKNOWN, Variables, expand
from repomesh_scanner.regexes import regex

MAX_COMMAND_LENGTH = 4000

_TOOLS = r"docker|podman|buildah|nerdctl|executor|buildx|container_(?:tool|engine|runtime)"
_ANY_TOOL = regex(_TOOLS, re.IGNORECASE)
_COMMAND = regex(
    rf"(?:\b(?:{_TOOLS})[)}}]?\s+(?:image\s+|buildx\s+|manifest\s+)?(?P<verb>build|bud|push)\s"
    r"|/kaniko/executor\s)(?P<arguments>[^;&|]*+)",
    re.IGNORECASE,
)
_ASSIGNMENT = regex(
    r"""\s*+(?:(?:export|local|readonly|def)\s++|echo\s++["']?)?"""
    r"([A-Za-z_]\w*+)\s*+([:?]?=)(?!=)\s*+(.*)"
)
_WORD = regex(r"(?>\$\{\{[^}]*+\}\}|\$\([^()]*+\)|\S)++")


def images_in_script(
    script: str, scope: dict[str, Sequence[str]], line: int | None = None
) -> list[Image]:
    """Adds what the script assigns to `scope`. `line` places one that is inside another file."""
    images = []
    for number, text in _commands(script):
        if found := _COMMAND.search(text):
            if not re.search(r"\b(echo|printf)\b[^;&|]*$", text[: found.start()]):
                images += _images(found, scope, line or number)
        elif (found := _ASSIGNMENT.match(text)) and not (found[2] == "?=" and found[1] in scope):
            value = (_words(found[3]) or [""])[0]
            # `NAME=${NAME:-default}` refers to the earlier value.
            scope[found[1]] = expand(value, scope) if found[1] in value else [value]
    return images


def _commands(script: str) -> Iterator[tuple[int, str]]:
    start, parts = 1, []
    for number, text in enumerate(script.split("\n"), 1):
        if not text.lstrip().startswith(("#", "@#", "//")):
            parts.append(text.removesuffix("\\"))
        if not text.endswith("\\"):
            yield start, " ".join(parts)[:MAX_COMMAND_LENGTH].partition(" #")[0]
            start, parts = number + 1, []


def _words(text: str) -> list[str]:
    return [re.sub("[\"']", "", word) for word in _WORD.findall(text)]


def _images(command: re.Match[str], variables: Variables, line: int) -> list[Image]:
    words = _words(re.split(r"\s\d?>", command["arguments"])[0])
    verb = (command["verb"] or "").lower()
    if verb == "push":
        names = [word for word in words if not word.startswith("-")][-1:]
        return images_in(Node([Node(n, line) for n in names], line), variables, Deed.PUSHES)
    words = [part for word in words for part in (word.split("=", 1) if word[:1] == "-" else [word])]
    options = list(pairwise(words))
    tags = [
        Node(value, line) for flag, value in options if flag in ("-t", "--tag", "--destination")
    ]
    files = [value for flag, value in options if flag in ("-f", "--file", "--dockerfile")]
    last = words[-1] if words and not (options and options[-1][0].startswith("-")) else "."
    context = posixpath.dirname(files[0]) if files else last
    pushes = "--push" in words or (not verb and "--no-push" not in words)
    deed = Deed.PUSHES if pushes else Deed.BUILDS
    return images_in(Node(tags, line), variables, deed, context or UNKNOWN)


def _read(content: bytes) -> Stated:
    script = decode_text(content)
    return Stated(images=images_in_script(script, {}) if _ANY_TOOL.search(script) else [])


_SCRIPTS = ("Makefile", "makefile", "GNUmakefile", "*.mk", "*.sh", "Jenkinsfile", "justfile")

READERS = (Reader("image-scripts", _SCRIPTS, Stated, _read, link_plainly),)
