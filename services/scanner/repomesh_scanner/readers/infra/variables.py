"""Fill in variables as shells, Make, pipelines and templates write them."""

from collections.abc import Mapping, Sequence

from repomesh_scanner.formats.node import Node
from repomesh_scanner.regexes import regex

# A variable has several values in a build matrix.
Variables = Mapping[str, Sequence[str]]

UNKNOWN = "*"
MAX_STEPS = 2000
MAX_LENGTH = 1000

# The innermost reference: `${{ a }}`, `{{ a }}`, `${a}`, `$(a)` or `$a`.
_REFERENCE = regex(
    r"\$?\{\{([^{}]*+)\}\}|\$\{([^${}]*+)\}|\$\(([^$()]*+)\)|\$([A-Za-z_]\w*+|[\d@*<])"
)
_NAME = regex(r"\s*+(?:\.Env\.|env\.)?([\w.-]*?\w)\s*+(?:(?::?[-=]|\|\|)(.*)|:?\?.*|,,|@L)?")
_DOTTED = regex(r"\s*+(?:\.Env\.|env\.)?(\.?[\w-]++(?>\.[\w-]++)*+)\s*+")
# What the hosts set. The marks are filled in once the repository is known.
_BUILT_IN = {
    "github.repository": "<path>",
    "GITHUB_REPOSITORY": "<path>",
    "CI_PROJECT_PATH": "<path>",
    "github.repository_owner": "<owner>",
    "GITHUB_REPOSITORY_OWNER": "<owner>",
    "CI_PROJECT_NAMESPACE": "<owner>",
    "github.event.repository.name": "<name>",
    "CI_PROJECT_NAME": "<name>",
    "CIRCLE_PROJECT_REPONAME": "<name>",
    ".ProjectName": "<name>",
    "CI_REGISTRY_IMAGE": "*/<path>",
    "CI_SERVER_FQDN": "<host>",
    "CI_SERVER_HOST": "<host>",
}


def expand(text: str, variables: Variables) -> list[str]:
    """Each value that a text can have, with `*` for what is not known."""
    done: dict[str, None] = {}
    pending, steps = [text], 0
    while pending:
        steps += 1
        if steps > MAX_STEPS or len(text := pending.pop()) > MAX_LENGTH:
            return [UNKNOWN]
        if found := _REFERENCE.search(text):
            values = _values(found[found.lastindex or 0], variables)
            pending += [text[: found.start()] + v + text[found.end() :] for v in reversed(values)]
        else:
            done[text] = None
    return list(done)


def _values(reference: str, variables: Variables) -> Sequence[str]:
    if reference.startswith("basename "):
        return [reference.rpartition("/")[2].rpartition(" ")[2].strip("\"'")]
    if (plain := _DOTTED.fullmatch(reference)) and plain[1] in variables:
        return variables[plain[1]]
    name, default = plain[1] if plain else "", None
    if (not plain or "." not in name) and (found := _NAME.fullmatch(reference)):
        name, default = found[1], found[2]
    if name in variables:
        return variables[name]
    return [_BUILT_IN.get(name, UNKNOWN if default is None else default.strip(" '\""))]


def variables_in(mapping: Node, prefix: str = "") -> dict[str, list[str]]:
    """A mapping of names to values, lists of values, or objects with a value or a default."""
    found = {
        prefix + name: [
            text
            for node in (value["value"] or value["default"] or value).one_or_many()
            if (text := node.text) is not None
        ]
        for name, value in mapping.items()
    }
    return {name: values for name, values in found.items() if values}
