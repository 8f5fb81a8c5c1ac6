"""Settings: the environment, configuration keys, and the objects that are filled from them."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphcore.facts.text import Hole, HoleKind, literal, text
from repomesh_scanner.evaluator import calls, library, members, names, texts, types
from repomesh_scanner.evaluator.defaults import declared_default
from repomesh_scanner.evaluator.expressions import (
    Binding,
    Call,
    Expr,
    Literal,
    Member,
    Module,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.values import (
    CONFIGURATION,
    ENVIRONMENT,
    Class,
    Instance,
    Invocation,
    Outside,
    String,
    Value,
    is_null,
    string,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

from repomesh_scanner.readers.deploy.interpolation import placeholders

_ENVIRONMENTS = regex(
    r"(os\.environ|(globalThis#|\?)process\.env|process#env|\?(Bun|Deno)\.env|\??ENV"
    r"|\?\$?_(ENV|SERVER)|(\?|globalThis#)(window\.)?(?i:_+env_*|runtime_?config)"
    r"|(\?|globalThis#)window\.(?i:env)|vite#loadEnv|dotenv\.dotenv_values"
    r"|\$env/\w+/\w+#(env)?|cloudflare:workers#env)\Z"
)
_CONFIGURATIONS = regex(
    r"(django\.conf\.settings|(flask\.(current_app|Flask)|quart\.\w+"
    r"|\?(current_)?app)\.config|config#|nconf#|convict#"
    r"|\bI?Configuration(Manager|Root|Section)?|ConfigurationManager\.AppSettings|\bConfigService"
    r"|springframework\.core\.env\.\w*Environment|com\.typesafe\.config\.Config(Factory\.load)?"
    r"|viper(/v\d)?#(Viper|New|GetViper)?|koanf(/v\d)?#(Koanf|New)|environment\.config"
    r"|dynaconf\.\w+|configparser\.\w*ConfigParser"
    r"|Rails\.(application\.config|configuration)(\.x)?|\?Settings|useRuntimeConfig(\.public)?)\Z"
)
_SETTINGS_NAME = r"\w*(?i:config|configuration|settings|properties)|(?i:cfg|conf|env|environment)"
_LOADERS = regex(r"(yaml|json|toml|tomllib|tomli)\.(safe_|full_)?loads?|(js-)?yaml#\w+")
_GUESS = regex(rf"\?(?:\w+\.)*?(?:{_SETTINGS_NAME})\.([\w.]+)")
_SETTINGS_CLASS = regex(
    r"(?i)(config|configuration|settings|conf|options|properties|env|urls|endpoints)\Z"
)
_SETTING_TYPE = regex(r"(?i)ur[il]|u?int|u\d|map|list|vec|dict|hashmap|\w+conf\Z")
_SETTINGS_FILE = regex(r"(?i)config|settings|environment")
# Members of a validated copy of the environment that are that copy again.
_WRAPPERS = frozenset({"value", "data", "parsed", "env", "Value", "public"})
_KEY_TAGS = ("mapstructure", "koanf", "yaml", "toml", "json")


def as_settings(value: Value) -> String | None:
    """The root of the settings, if a value from outside is one."""
    if not isinstance(value, Outside):
        return None
    return _root_at(value.paths) or (CONFIGURATION if _is_loaded_settings(value) else None)


@lru_cache(maxsize=2048)
def _root_at(paths: tuple[str, ...]) -> String | None:
    if any(map(_ENVIRONMENTS.fullmatch, paths)):
        return ENVIRONMENT
    return CONFIGURATION if any(map(_CONFIGURATIONS.search, paths)) else None


def _is_loaded_settings(value: Outside) -> bool:
    """A data file's content, kept in a variable that is named like settings."""
    is_named = value.invocation and value.label and re.fullmatch(_SETTINGS_NAME, value.label)
    return bool(is_named) and any(map(_LOADERS.fullmatch, value.paths))


def of_outside(
    evaluator: "Evaluator", value: Outside, name: str, scope: Scope | None
) -> list[Value]:
    root = as_settings(value)
    return below(evaluator, root, name, scope) if root else []


def below(evaluator: "Evaluator", parent: String, name: str, scope: Scope | None) -> list[Value]:
    """The setting under a key. None for a member that can only be one of the text itself."""
    hole = parent.setting
    if hole is None or (hole.name and (hole.kind is HoleKind.ENV or library.keeps_text(name))):
        return []
    if name in _WRAPPERS:
        return [parent]
    key = f"{hole.name}.{name}".lstrip(".").replace(":", ".")
    if (
        hole.kind is HoleKind.CONFIG
        and scope
        and (found := _set_in_code(evaluator, key, scope.module))
    ):
        return found
    default = scope and declared_default(evaluator, Hole(hole.kind, key), scope.module)
    return [string(Hole(hole.kind, key, default or None))]


def _set_in_code(evaluator: "Evaluator", key: str, near: Module) -> list[Value]:
    """A key that source files set, as the settings of Django, Nest and Laravel are."""
    *outer, last = key.split(".")
    guard = ("setting", key)
    if near.family in ("jvm", "csharp", "go", "rust") or evaluator.notes.get(guard):
        return []
    evaluator.notes[guard] = True
    groups = []
    for module in evaluator.modules_beside(near, last, *outer[-1:] * (len(outer) > 1)):
        stored = [
            b
            for b in module.stores.get(last, ())
            if re.fullmatch(f"{_SETTINGS_NAME}|x", name_of(b.target))
        ]
        if _SETTINGS_FILE.search(module.path):
            for name, bindings in module.definitions.items():
                stored += bindings if not outer and name.rpartition(".")[2] == last else []
            groups += _in_maps(evaluator, module, [*outer, last])
        groups.append(names.of_bindings(evaluator, stored, None))
    evaluator.notes[guard] = False
    return [
        value
        for value in texts.any_of(groups)
        if not isinstance(value, Outside) and not is_null(value)
    ]


def _in_maps(evaluator: "Evaluator", module: Module, keys: list[str]) -> list[list[Value]]:
    """The first key may be the name of the file, and not in it."""
    keys = (
        keys if keys[0] in module.maps or keys[0].lower() not in module.path.lower() else keys[1:]
    )
    groups = []
    for pair, _, _ in module.maps.get(keys[0], ()) if keys else ():
        values = evaluator.values(pair.value)
        for key in keys[1:]:
            values = members.of_each(evaluator, values, key, None, None)
        groups.append(values)
    return groups


def guessed(value: Value) -> String | None:
    """A member of an object that cannot be traced and is named like settings."""
    if isinstance(value, Outside) and not value.invocation and value.parent:
        for found in filter(None, map(_GUESS.fullmatch, value.paths)):
            return string(Hole(HoleKind.CONFIG, found[1]))
        # The settings class of a shared package, whose members are named as variables are.
        kind = value.parent.type if isinstance(value.parent, Outside) else None
        if kind and value.name.isupper() and re.search(r"Config(Service)?\Z", kind.short_name):
            return string(Hole(HoleKind.CONFIG, value.name))
    return None


def expanded(value: String) -> String:
    """With the `${key:default}` of an annotation's string as holes."""
    parts = (placeholders(part) if isinstance(part, str) else part for part in value.text)
    return replace(value, text=text(*parts))


def annotations_of(binding: Binding) -> list[Call]:
    """Spring's `@Value` on a setter is for its parameter."""
    if binding.position == 0 and binding.scope.name.startswith("set"):
        return binding.annotations or binding.scope.annotations
    return binding.annotations


def annotated(evaluator: "Evaluator", binding: Binding) -> list[Value]:
    """The setting that an annotation or a tag binds a field or parameter to."""
    said = {each.name: Invocation(each, None) for each in annotations_of(binding)}

    def argument(annotation: str, *where: int | str) -> list[String]:
        given = calls.argument(evaluator, said[annotation], *where) if annotation in said else []
        return texts.strings(evaluator, given)

    if found := argument("Value", "value", 0):
        return [*map(expanded, found)]
    keys = argument("ConfigProperty", "name") or argument("Property", "name")
    kind = HoleKind.CONFIG if keys else HoleKind.ENV
    keys = keys or argument("env", 0) or argument("envconfig", "from", 0)
    keys = keys or argument("arg", "env") or argument("clap", "env")
    defaults = [d for tag in ("default", "envDefault", "env-default") for d in argument(tag, 0)]
    defaults += [
        d for name in said for d in argument(name, "defaultValue", "default", "default_value")
    ]
    name, _, options = (literal(keys[0].text) or "").partition(",") if keys else ("", "", "")
    if inline := re.search(r"default=([^,]*)", options):
        defaults = [string(inline[1])]
    if not name or (
        binding.type
        and any(isinstance(v, Instance) for v in types.instances(evaluator, binding.type))
    ):
        return []
    return [string(Hole(kind, name, defaults[0].text if defaults else None))]


def of_field(
    evaluator: "Evaluator", owner: Class | Instance, field: Binding, written: list[Value]
) -> list[Value]:
    """A field of a settings object. What the source gives it is the default."""
    section = section_of(evaluator, owner)
    if section is None or (isinstance(owner, Class) and field.name.isupper()):
        return []
    is_python = owner.scope.module.family == "python"
    if any(getattr(value, "setting", None) and not value.trail for value in written) or (
        field.name.isupper() and field.value and not is_python
    ):
        return []
    key = section + _key_of(field)
    if isinstance(field.value, Call) and field.value.name == "Field":
        call = Invocation(field.value, None)
        alias = texts.strings(
            evaluator, calls.argument(evaluator, call, "validation_alias", "alias", "env")
        )
        key = (alias and literal(alias[0].text)) or key
        written = calls.argument(evaluator, call, "default", 0)
    for kind in types.instances(evaluator, field.type) if field.type else ():
        if isinstance(kind, Instance):
            return [replace(kind, section=f"{key}__" if is_python else f"{key}.")]
    hole = string(Hole(HoleKind.ENV, key.upper()) if is_python else Hole(HoleKind.CONFIG, key))
    defaults = [value for value in written if isinstance(value, String) and not value.trail]
    return [texts.with_default(hole, each.text) for each in defaults] or [hole]


def of_unset(evaluator: "Evaluator", owner: Class | Instance, field: Binding) -> list[Value]:
    """A field that no code sets, of a class named like settings, is read from a file."""
    if not isinstance(owner, Instance) or not _SETTINGS_CLASS.search(owner.scope.name):
        return []
    kinds = types.instances(evaluator, field.type) if field.type else []
    if any(isinstance(each, Outside) and not _SETTING_TYPE.match(each.name) for each in kinds):
        return []
    return of_field(evaluator, replace(owner, section=""), field, [])


def _key_of(field: Binding) -> str:
    tags = {each.name: each.arguments[0] for each in field.annotations if each.arguments}
    tag = next((tags[name] for name in _KEY_TAGS if name in tags), None)
    return (isinstance(tag, Literal) and tag.text.partition(",")[0]) or field.name


def section_of(evaluator: "Evaluator", owner: Class | Instance) -> str | None:
    """What starts the keys of an object's fields. None if it is no settings object."""
    if isinstance(owner, Instance) and owner.section is not None:
        return owner.section
    for scope in types.lineage(evaluator, owner.scope):
        for annotation in scope.annotations:
            if annotation.name in ("ConfigurationProperties", "ConfigMapping"):
                given = calls.argument(
                    evaluator, Invocation(annotation, None), "prefix", "value", 0
                )
                prefix = next((literal(each.text) for each in texts.strings(evaluator, given)), "")
                return f"{prefix}." if prefix else ""
    if any(base.name == "BaseSettings" for base in types.outside_bases(evaluator, owner.scope)):
        return _environment_prefix(evaluator, owner.scope)
    return None


def _environment_prefix(evaluator: "Evaluator", owner: Scope) -> str:
    given: list[Expr | None] = []
    for binding in (
        b for name in ("model_config", "Config") for b in members.declared(evaluator, owner, name)
    ):
        if isinstance(binding.value, Call):
            given.append(binding.value.named.get("env_prefix"))
        elif isinstance(binding.value, Scope):
            given += [each.value for each in binding.value.bindings.get("env_prefix", ())]
        elif binding.value:
            given.append(Member(binding.value, "env_prefix", owner))
    values = (
        value for expr in given for value in evaluator.values(expr) if isinstance(value, String)
    )
    return next((literal(value.text) or "" for value in values), "")
