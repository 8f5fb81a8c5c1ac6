"""The images that a Dockerfile builds on or copies from."""

from graphcore.facts import FileFacts, Provide
from graphcore.identity.infra import BUILDS_IMAGE
from graphcore.vocabulary import Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.dockerfile import PATTERNS, parse_dockerfile
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.images.names import images_in
from repomesh_scanner.readers.infra.stated import Stated, facts_of
from repomesh_scanner.readers.infra.variables import UNKNOWN, expand
from repomesh_scanner.regexes import regex

_DEFAULT = regex(r"""(?<!\S)(\w++)=["']?([^\s"']*+)""")
_FROM_OPTION = regex(r"(?<!\S)(?:--from=|--mount=(?:\S*?,)?from=)([^\s,]++)")


def _read(content: bytes) -> Stated:
    stated, stages = Stated(), set[str]()
    defaults: dict[str, list[str]] = {}
    for instruction in parse_dockerfile(content):
        keyword, argument = instruction.keyword, instruction.argument
        names, words = [], [word for word in argument.split() if not word.startswith("--")]
        if keyword == "ARG":
            defaults |= {name: expand(text, defaults) for name, text in _DEFAULT.findall(argument)}
        elif keyword == "FROM":
            names = words[:1]
        elif keyword in ("COPY", "RUN"):
            names = _FROM_OPTION.findall(argument)
        for name in (value for text in names for value in expand(text.strip("\"'"), defaults)):
            # `FROM build-${TARGETARCH}` chooses between earlier stages.
            start, hole, _ = name.lower().partition(UNKNOWN)
            is_stage = (
                any(s.startswith(start) for s in stages) if hole and start else start in stages
            )
            if not is_stage and not name.isdigit():
                stated.images += images_in(Node(name, instruction.line), {})
        if keyword == "FROM" and len(words) == 3:
            stages.add(words[2].lower())
    return stated


def _link(tree: Tree, path: str, stated: Stated) -> FileFacts:
    return facts_of(tree, path, stated, Provide(Via.DECLARATION, BUILDS_IMAGE, 1))


READERS = (Reader("dockerfile-images", PATTERNS, Stated, or_unreadable(_read), _link),)
