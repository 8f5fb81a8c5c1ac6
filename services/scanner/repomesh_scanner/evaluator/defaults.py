"""The default of a setting, where it is declared apart from the code that reads the setting."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphcore.facts.text import Hole, HoleKind, Text
from repomesh_scanner.evaluator.expressions import Call, Collection, Expr, Literal, Module, Pair
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.values import String
from repomesh_scanner.programs.entries import may_run_together

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

_VALIDATORS = ("zod", "joi", "envalid", "yup")
_MAX_FILES = 8


def declared_default(evaluator: "Evaluator", hole: Hole, near: Module) -> Text | None:
    if near.family == "go" and hole.kind is HoleKind.CONFIG:
        written = _set_by_viper(_modules(evaluator, near, ("SetDefault",)), hole.name)
    elif near.family == "javascript" and hole.name.isupper():
        written = _in_a_schema(_modules(evaluator, near, _VALIDATORS, hole.name), hole.name)
    else:
        return None
    values = (value for expr in written for value in evaluator.values(expr))
    return next((value.text for value in values if isinstance(value, String)), None)


def _modules(
    evaluator: "Evaluator", near: Module, words: tuple[str, ...], name: str = ""
) -> list[Module]:
    tree = evaluator.tree
    paths = {path for word in words for path in files_mentioning(tree, near.family, word)}
    if paths and name:
        paths &= set(files_mentioning(tree, near.family, name))
    own = sorted(path for path in paths if may_run_together(tree, path, near.path))
    return [*filter(None, map(evaluator.module, own[:_MAX_FILES]))]


def _set_by_viper(modules: list[Module], key: str) -> Iterator[Expr]:
    for call in (each for module in modules for each in module.calls.get("SetDefault", ())):
        match call.arguments:
            case [Literal(text=name), default] if name.lower() == key.lower():
                yield default


def _in_a_schema(modules: list[Module], name: str) -> Iterator[Expr]:
    """`NAME: z.string().default(x)`, and envalid's `NAME: str({ default: x })`."""
    for pair, _, _ in (each for module in modules for each in module.maps.get(name, ())):
        link: object = pair.value
        while isinstance(link, Call):
            if link.name == "default":
                yield from link.arguments
            options = (
                x for each in link.arguments if isinstance(each, Collection) for x in each.items
            )
            for option in options:
                if isinstance(option, Pair) and getattr(option.key, "text", "") == "default":
                    yield option.value
            link = getattr(link.callee, "target", None)
