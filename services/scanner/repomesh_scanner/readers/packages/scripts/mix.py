"""Elixir's mix.exs."""

from collections.abc import Iterator

from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.script import (
    HASH_COMMENTS,
    QUOTED,
    WORD,
    Token,
    parse_script,
    sequences,
    split_arguments,
    syntax,
)
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.manifests import manifest_reader, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url
from repomesh_scanner.readers.packages.scripts.literals import Literals, first_word

_SIGIL_OR_CHARACTER = r"~[a-zA-Z](?:/(?>\\.|[^/\\\n])*+/?|\|[^|\n]*+\|?)|(?<!\w)\?\\?\S"
_ELIXIR = syntax(f"{HASH_COMMENTS}|{_SIGIL_OR_CHARACTER}", QUOTED)
_SOURCES = {"git", "github", "path", "in_umbrella", "hex", "organization"}


def _read(content: bytes) -> Manifest:
    tokens = parse_script(decode_text(content), _ELIXIR)
    literals = Literals(tokens)
    lists = [split_arguments(sequence)[1] for sequence in sequences(tokens)][1:]
    project = next((named for named in lists if "app" in named and "version" in named), {})
    package = next((n for n in lists if "name" in n and n.keys() & {"licenses", "links"}), {})
    name = package.get("name") or project.get("app")
    return Manifest(
        name=literals.text(name) or _atom(name, tokens),
        line=name[0].line if name else 1,
        version=literals.text(project.get("version")),
        source_url=first_url(literals.text(project.get("source_url"))),
        requires=tuple(
            requirement
            for sequence in sequences(tokens)
            for token in sequence
            if token.kind == "{"
            for requirement in _requirement(token, literals)
        ),
    )


def _atom(value: list[Token] | None, script: list[Token]) -> str | None:
    """The name in `:name`, or in the `@attribute :name` that the value refers to."""
    if value and value[0].is_symbol("@"):
        texts = [token.text for token in script]
        starts = (
            at for at in range(len(texts)) if texts[at : at + 3] == ["@", value[-1].text, ":"]
        )
        value = next((script[at + 2 : at + 4] for at in starts), None)
    return first_word(value) if value and value[0].is_symbol(":") else None


def _requirement(group: Token, literals: Literals) -> Iterator[Requirement]:
    """A dependency is a tuple of an atom with a version or a source, in whichever function."""
    positional, named = split_arguments(group.children)
    if positional[1:] and positional[-1][0].kind == "[":
        named = split_arguments(positional.pop()[0].children)[1]
    key = _atom(positional[0], []) if positional else None
    version = literals.text(positional[1]) if positional[1:] else None
    if not key or not (named.keys() & _SOURCES or (version and version[0] in "~>=<0123456789")):
        return
    github = literals.text(named.get("github"))
    refs = (literals.text(named.get(option)) for option in ("tag", "ref", "branch"))
    name = _atom(named.get("hex"), []) or key
    yield Requirement(
        name,
        group.line,
        version=next(filter(None, refs), version),
        scope=_scope(named),
        alias=key if key != name else None,
        url=first_url(literals.text(named.get("git")), github and f"https://github.com/{github}"),
        folder=literals.text(named.get("sparse") or named.get("subdir")),
        local=first_word(named.get("in_umbrella")) == "true",
        path=literals.text(named.get("path")),
    )


def _scope(options: dict[str, list[Token]]) -> Scope:
    only = {
        t.text for tokens in sequences(options.get("only", [])) for t in tokens if t.kind == WORD
    }
    if only and "prod" not in only:
        return Scope.TEST if only == {"test"} else Scope.DEV
    return Scope.OPTIONAL if first_word(options.get("optional")) == "true" else Scope.RUNTIME


READERS = (manifest_reader("mix", Ecosystem.HEX, ("mix.exs",), Manifest, _read, standalone),)
