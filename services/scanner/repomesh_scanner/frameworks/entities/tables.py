"""The table that a model class is stored in, by each mapper's conventions."""

import re

from graphcore.facts.text import literal
from repomesh_scanner.evaluator import members, types
from repomesh_scanner.evaluator.expressions import Scope
from repomesh_scanner.evaluator.values import Class, Instance, String, Value, string
from repomesh_scanner.frameworks.selectors import Match, Selector, at

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "datum": "data"}


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def plural(name: str) -> str:
    start, separator, last = name.rpartition("_")
    if last in _IRREGULAR:
        return start + separator + _IRREGULAR[last]
    if re.search("(ss|us|x|ch|sh)$", name):
        return f"{name}es"
    return name if name.endswith("s") else re.sub("(?<=[^aeiou])y$", "ie", name) + "s"


def table_of(match: Match, model: Value) -> list[Value]:
    """Nothing for a value that is no model, and no instance of one."""
    if not isinstance(model, Class | Instance):
        return []
    name = _TABLES[model.scope.module.family](match, model.scope)
    return [string(name)] if name else []


def _literal(match: Match, selector: Selector) -> str | None:
    return next((literal(each.text) for each in selector(match) if isinstance(each, String)), None)


def _class(model: Scope) -> Selector:
    return Selector(lambda _: [Class(model)])


def _python(match: Match, model: Scope) -> str | None:
    if "__tablename__" in model.bindings:
        return _literal(match, _class(model).member("__tablename__"))
    if "__abstract__" in model.bindings:
        return None
    bases = "\n".join(types.paths_of(match.evaluator, Class(model)))
    if re.search(r"(?m)^django\..*\b(Model|Abstract(Base)?User)$", bases):
        return _django(match, model)
    if re.search(r"(?m)^flask_sqlalchemy\..*\.Model$", bases):
        return snake_case(model.name)
    return None


def _django(match: Match, model: Scope) -> str | None:
    meta = next(
        (b.value for b in model.bindings.get("Meta", ()) if isinstance(b.value, Scope)), None
    )
    if meta and meta.bindings.keys() & {"abstract", "proxy"}:
        return None
    given = {
        key: meta and _literal(match, _class(meta).member(key)) for key in ("db_table", "app_label")
    }
    folders = [part for part in model.module.path.split("/")[:-1] if part != "models"]
    app = given["app_label"] or next(reversed(folders), "")
    return given["db_table"] or f"{app}_{model.name}".strip("_").lower()


def _annotated(match: Match, model: Scope) -> str | None:
    """JPA, Spring Data, TypeORM, and Mongoose under Nest."""
    own = {each.name: at(each) for each in model.annotations}
    if "Schema" in own and model.module.family == "javascript":
        return _literal(match, own["Schema"].option("collection")) or plural(model.name.lower())
    if "Document" in own:
        return _literal(match, own["Document"].arg(0, "collection", "value")) or model.name
    if not own.keys() & {"Entity", "Table"}:
        return None
    given = (own[name] for name in ("Table", "Entity") if name in own)
    named = (_literal(match, each.option("name") | each.arg(0, "value")) for each in given)
    return next(filter(None, named), snake_case(model.name)).strip('"`\\')


def _go(match: Match, model: Scope) -> str | None:
    if members.declared(match.evaluator, model, "TableName"):
        return _literal(match, Selector(lambda _: [Instance(model)]).member("TableName").result)
    fields = (each for listed in model.bindings.values() for each in listed)
    is_tagged = any(tag.name == "gorm" for field in fields for tag in field.annotations)
    is_model = is_tagged or any(base.name == "gorm.Model" for base in model.bases)
    return plural(snake_case(model.name)) if is_model else None


def _csharp(match: Match, model: Scope) -> str | None:
    """By its attribute, or else by a `ToTable` in the file that configures it."""
    for annotation in model.annotations:
        if annotation.name == "Table":
            return _literal(match, at(annotation).arg(0, "name"))
    for module in match.evaluator.modules_beside(model.module, "ToTable", model.name):
        for call in module.calls.get("ToTable", ()):
            maker = getattr(call.callee, "target", None)
            written = [
                *getattr(maker, "types", ()),
                *getattr(call.scope.passed_to, "types", ()),
                *(t for each in call.scope.parameters if each.type for t in each.type.arguments),
            ]
            if written and written[0].short_name == model.name:
                return _literal(match, at(call).arg(0, "name"))
    return None


_TABLES = {
    "python": _python,
    "javascript": _annotated,
    "jvm": _annotated,
    "go": _go,
    "csharp": _csharp,
}
