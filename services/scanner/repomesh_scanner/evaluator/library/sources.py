"""The meanings of library functions that read settings."""

from msgspec.structs import replace

from graphcore.facts.text import Hole, HoleKind, literal
from repomesh_scanner.evaluator import (
    settings,
    texts,
    types,
)
from repomesh_scanner.evaluator.library.call import LibraryCall, Meaning, first_argument
from repomesh_scanner.evaluator.values import (
    CONFIGURATION,
    ENVIRONMENT,
    Instance,
    String,
    Value,
    following,
    string,
    unknown,
)


def or_else(call: LibraryCall) -> list[Value]:
    return texts.first_set(call.evaluator, [[call.receiver], first_argument(call)])


def _setting(root: String) -> Meaning:
    def read(call: LibraryCall) -> list[Value]:
        parent = call.receiver if isinstance(call.receiver, String) else root
        source, found = call.invocation.call, []
        for key in call.strings(0, "key", "name", "var"):
            name = literal(key.text)
            values = (
                settings.below(call.evaluator, parent, name, source.scope) if name else [unknown()]
            )
            found += following(key, values)
        if not source.arguments and not source.named:
            return _bound(call, parent)
        default = call.result_of(
            call.argument("default", "defaultValue", *[-1] * (len(source.arguments) > 1))
        )
        return texts.first_set(
            call.evaluator, [found, [v for v in default if isinstance(v, String)]]
        )

    return read


def _bound(call: LibraryCall, section: String) -> list[Value]:
    """`section.Get<Options>()`"""
    prefix = f"{section.setting.name}.".lstrip(".") if section.setting else ""
    kinds = [
        k for each in call.invocation.call.types for k in types.instances(call.evaluator, each)
    ]
    return [replace(k, section=prefix) for k in kinds if isinstance(k, Instance)] or [section]


def connection_string(call: LibraryCall) -> list[Value]:
    names = (literal(each.text) for each in call.strings(0))
    return [string(Hole(HoleKind.CONFIG, f"ConnectionStrings.{name}")) for name in names if name]


def prefixed_environment(prefix: str) -> Meaning:
    def read(call: LibraryCall) -> list[Value]:
        names = filter(None, (literal(each.text) for each in call.strings(0)))
        return [string(Hole(HoleKind.ENV, prefix + name)) for name in names]

    return read


def flag(call: LibraryCall) -> list[Value]:
    """A command-line option is worth its default, unless a setting of its name says otherwise."""
    names = filter(None, (literal(each.text) for each in call.strings(-3)))
    return texts.first_set(
        call.evaluator, [[string(Hole(HoleKind.CONFIG, name)) for name in names], call.argument(-2)]
    )


environment, configuration = _setting(ENVIRONMENT), _setting(CONFIGURATION)
