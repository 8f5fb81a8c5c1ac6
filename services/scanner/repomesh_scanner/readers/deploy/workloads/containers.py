"""The facts of one container, whichever format describes it."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from graphcore.facts import Provide
from graphcore.facts import deployment_facts as facts
from graphcore.facts.deployment import Layer, Setting, Workload
from graphcore.facts.text import Text, shown, with_defaults
from graphcore.identity.services import fold
from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy.interpolation import placeholders, substituted
from repomesh_scanner.regexes import regex

_PROFILE_VARIABLE = regex(
    "springprofiles(active|include)|(aspnetcore|dotnet)environment|(node|app|rails|go)env"
    "|quarkusprofile|micronautenvironments|env(ironment)?"
)
_FLAG = regex(r"(?<!\S)(?:-D|--?)([A-Za-z][\w.-]*)[= ](?!-)(\S+)")
_NAME = regex(r"[\w.-]{1,253}")


def variables_in(node: Node) -> dict[str, str]:
    """A mapping, a list of `NAME=value`, or a list of names and values. A bare name passes on."""
    found = {}
    for name, value in node.items():
        given = value["value"].text or value.text
        found[name] = f"${{{name}}}" if given is None else given
    for item in node:
        if item.text:
            name, equals, given = item.text.partition("=")
            found[name.strip()] = given if equals else f"${{{name}}}"
        elif item["name"].text and item["value"].text is not None:
            found[item["name"].text] = item["value"].text
    return found


def flags_in(command: str) -> dict[str, str]:
    return {name: value.strip("\"'") for name, value in _FLAG.findall(command)}


def filled_in_order(variables: Mapping[str, str], outer: Mapping[str, Text]) -> dict[str, Text]:
    """Each value may refer to those before it."""
    known = dict(outer)
    for name, value in variables.items():
        known[name] = substituted(placeholders(value), known)
    return {name: known[name] for name in variables}


def container_facts(
    workload: Workload,
    variables: Mapping[str, Text],
    line: int,
    taken_from: Mapping[str, tuple[str, str]] | None = None,
) -> Iterator[Provide]:
    options = " ".join(
        shown(v) for name, v in variables.items() if name.endswith(("_OPTS", "_OPTIONS"))
    )
    variables = {**filled_in_order(flags_in(options), {}), **variables}
    profiles = (
        profile.strip().lower()
        for name, value in variables.items()
        if _PROFILE_VARIABLE.fullmatch(fold(name))
        for profile in shown(with_defaults(value)).split(",")
    )
    workload = replace(
        workload,
        runs=_names(workload.runs),
        hosts=_names(workload.hosts),
        ports=_names(workload.ports),
        config_maps=_names(workload.config_maps),
        profiles=_names(profiles),
    )
    yield facts.workload(workload, line)
    settings = [Setting(name, value, Layer.WORKLOAD) for name, value in variables.items()]
    settings += (
        Setting(n, (), Layer.WORKLOAD, taken_from=at) for n, at in (taken_from or {}).items()
    )
    yield from filter(None, (facts.setting(facts.scope_of(workload), s, line) for s in settings))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(_NAME.fullmatch, names)))
