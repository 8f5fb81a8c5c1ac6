"""Reduce a Gradle script to the statements that bear on what it publishes and requires."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from graphcore.vocabulary import Scope
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.script import (
    NEWLINE,
    STRING,
    SYMBOL,
    WORD,
    Token,
    parse_script,
    split_arguments,
)
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.jvm.gradle.expressions import (
    GRADLE,
    UNKNOWN,
    accessor,
    entries,
    map_notation,
    template,
    templates,
    variable_name,
)
from repomesh_scanner.readers.packages.jvm.gradle.loops import unrolled
from repomesh_scanner.readers.packages.jvm.gradle.statements import (
    ALL_PROJECTS,
    OWN,
    SUBPROJECTS,
    Statement,
    Verb,
    scope_of,
)
from repomesh_scanner.readers.packages.properties import may_keep
from repomesh_scanner.regexes import regex

MAX_STATEMENTS = 20_000


class _Place(NamedTuple):
    # The blocks around a statement, less those that only decide whether or when it runs.
    blocks: tuple[str, ...] = ()
    target: str = OWN
    # Before each variable's name, inside a Kotlin `object` or a Groovy `class`.
    prefix: str = ""


_CONTROL = regex(
    r"(.*\.)?(if|else|when|try|catch|finally|for|each|forEach|with|run|let|apply|afterEvaluate"
    r"|withId|withType|withPlugin|fun|void|project|)"
)
_MODIFIERS = {"def", "val", "var", "const", "final", "static", "private", "internal", "public"}
_MODIFIERS |= {"String", "override", "abstract", "open", "else"}
_NOT_CONFIGURATIONS = {"exclude", "include", "println", "print", "because", "throw", "return"}
_NOT_CONFIGURATIONS |= {"assert", "apply", "registerTransform", "dependencySet", "case", "entry"}
_NOT_CONFIGURATIONS |= {"remove", "removeIf", "appendNode", "all", "find", "findAll", "collect"}
_NOT_COORDINATES = regex(
    r"files|fileTree|gradle\w+|local\w+|\w*[nN]pm|sourceSets|tasks|configurations"
)
_SETTERS = {"group", "version", "groupId", "artifactId", "archivesBaseName", "archivesName", "id"}
_SETTERS |= {"artifact", "mavenBom"}
# Settings whose value is a dependency, with the block in which that is so.
_DEPENDENCY_SETTINGS = {"mavenBom": "imports", "artifact": "protobuf"}
_CATALOG_ENTRIES = {"library": "", "plugin": "plugins."}


def read_script(content: bytes) -> list[Statement]:
    statements = _block(parse_script(decode_text(content), GRADLE), _Place())
    kept = list(islice((s for s in statements if s.values), MAX_STATEMENTS + 1))
    if len(kept) > MAX_STATEMENTS:
        raise Malformed(f"it has more than {MAX_STATEMENTS} statements, with loops unrolled")
    return kept


def _block(tokens: list[Token], place: _Place) -> Iterator[Statement]:
    for statement in _split(tokens):
        statement = list(dropwhile(lambda t: t.kind == WORD and t.text in _MODIFIERS, statement))
        if statement[2:] and statement[0].text == "if" and statement[2].kind != "{":
            statement = statement[2:]
        if statement:
            yield from _statement(statement, place)


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    statement: list[Token] = []
    ended = False
    for token in tokens:
        if token.kind == NEWLINE:
            last = statement[-1] if statement else token
            ended = last.kind != SYMBOL or last.text in ("*", ">", "!", "?")
        elif token.is_symbol(";", "->"):
            # What comes before an arrow is a closure's parameters, or a case of `when`.
            yield statement if token.text == ";" else []
            statement = []
        else:
            if ended and not (token.is_symbol(".", "?.", "?:") or token.kind == "{"):
                yield statement
                statement = []
            statement.append(token)
            ended = False
    yield statement


def _statement(tokens: list[Token], place: _Place) -> Iterator[Statement]:
    length = 1
    while length + 1 < len(tokens) and tokens[length].is_symbol(".", "?."):
        length += 2
    head, rest = ".".join(token.text for token in tokens[:length:2]), tokens[length:]
    line = tokens[0].line
    equals = next((at for at, t in enumerate(rest) if t.is_symbol("=", "+=") or t.text == "by"), -1)
    arguments = rest[0].children if rest and rest[0].kind == "(" else rest
    if equals >= 0:
        yield from _assignment(head, rest[:equals], rest[equals + 1 :], place, line)
    elif head.endswith(".set") or (head in _SETTERS and place.blocks[-1:] != ("plugins",)):
        yield from _setter(head.removesuffix(".set"), arguments, place, line)
    elif head == "set" and place.blocks[-1:] in (("ext",), ("extra",)):
        yield from _setter("ext", arguments, place, line)
    elif _is_dependency(head, rest, place):
        yield from _dependencies(head, arguments, place)
        return
    elif head in ("id", "kotlin", "alias") and place.blocks[-1:] == ("plugins",):
        yield _plugin(head, rest, place, line)
    else:
        yield from _command(head, arguments, rest, place, line)
    for token in rest:
        if token.kind == "{":
            body = _block(token.children, _inside(head, rest, place))
            yield from unrolled(tokens, token, body)


def _inside(head: str, rest: list[Token], place: _Place) -> _Place:
    argument = rest[0].children if rest[0].kind == "(" else []
    words = {*head.split("."), *(token.text for token in argument if token.kind == WORD)}
    if head in ("object", "class"):
        return place._replace(prefix=f"{place.prefix}{rest[0].text}.")
    if head == "project" and argument:
        return place._replace(target=f":{template(argument).lstrip(':')}")
    if words & {"allprojects", "beforeProject"}:
        return place._replace(target=ALL_PROJECTS)
    selects_projects = head == "configure" and re.search("(?i)project|module", " ".join(words))
    if words & {"subprojects", "children"} or selects_projects:
        return place._replace(target=SUBPROJECTS)
    if _CONTROL.fullmatch(head) and "tasks" not in words:
        return place
    is_named = head in ("create", "register") and argument and argument[0].kind == STRING
    name = argument[0].text if is_named else head
    return place._replace(blocks=(*place.blocks, *name.split(".")))


def _setter(head: str, arguments: list[Token], place: _Place, line: int) -> Iterator[Statement]:
    match split_arguments(arguments)[0]:
        case [[Token(kind="string", text=alias)], value] if "versionCatalogs" in place.blocks:
            yield from _variable(
                f"{place.blocks[-1]}.versions.{accessor(alias)}", value, place, line
            )
        case [[Token(kind="string", text=key)], value]:
            yield from _variable(variable_name(f"{head}.{key}"), value, place, line)
        case [value]:
            yield from _assignment(head, [], value, place, line)


def _assignment(
    head: str, between: list[Token], value: list[Token], place: _Place, line: int
) -> Iterator[Statement]:
    field = between[-1].text if between else head.rpartition(".")[2]
    key = template(between[0].children) if between else ""
    name = variable_name(f"{head}.{key}" if between and between[0].kind == "[" else head)
    if field in ("projectDir", "name") and head.endswith("roject") and key != UNKNOWN and key:
        yield Statement(
            Verb.DESCRIBE, line, (template(value),), field, target=f":{key.lstrip(':')}"
        )
    elif field == "name" and place.target == SUBPROJECTS and not place.blocks:
        yield Statement(Verb.DESCRIBE, line, (template(value),), field, target=SUBPROJECTS)
    elif name == "id" and {"gradlePlugin", "plugins"} <= {*place.blocks}:
        yield Statement(Verb.DECLARE_PLUGIN, line, (template(value),), target=place.target)
    elif _DEPENDENCY_SETTINGS.get(name) in place.blocks:
        yield Statement(Verb.DEPEND, line, (_kept(template(value)),), "", Scope.BUILD, place.target)
    elif value and _is_of_project(name, place):
        yield from _variable(name.replace("archivesBaseName", "archivesName"), value, place, line)


def _is_of_project(name: str, place: _Place) -> bool:
    """Tasks and tools have a group and a version too, and a POM names other artifacts."""
    if name in ("group", "version"):
        return place.blocks in ((), ("ext",))
    return name not in ("groupId", "artifactId") or not {"relocation", "withXml"} & {*place.blocks}


def _variable(name: str, value: list[Token], place: _Place, line: int) -> Iterator[Statement]:
    nested = entries(value)
    for key, entry in nested.items():
        yield from _variable(f"{name}.{key}", entry, place, line)
    values = tuple(map_notation(nested) if nested else templates(value))
    # `val x: String by project` only declares what is set elsewhere.
    circular = (f"${{{name}}}", "${project}", "${settings}", "${extra}", "${rootProject}")
    if all(may_keep(name, each) and each not in circular for each in values):
        yield Statement(Verb.SET, line, values, place.prefix + name, target=place.target)


def _is_dependency(head: str, rest: list[Token], place: _Place) -> bool:
    *owners, name = head.split(".")
    blocks = (*place.blocks, *owners)
    return (
        bool(rest)
        and rest[0].kind != "{"
        and blocks[-1:] in (("dependencies",), ("constraints",))
        and "withXml" not in blocks
        and not (name in _NOT_CONFIGURATIONS or _CONTROL.fullmatch(name))
    )


def _dependencies(head: str, arguments: list[Token], place: _Place) -> Iterator[Statement]:
    positional, named = split_arguments(arguments)
    configuration = head.rpartition(".")[2]
    if configuration in ("add", "addProvider") and positional:
        configuration = template(positional.pop(0))
    scope = scope_of(configuration, (*place.blocks, *head.split(".")))
    found = [(arguments[0].line, map_notation(named))] if named else []
    if len(positional) in (2, 3) and all(
        re.fullmatch(r"[^:$]+", template(p)) for p in positional[:2]
    ):
        found, positional = [(positional[0][0].line, [":".join(map(template, positional))])], []
    for part in positional:
        if part[0].kind != WORD or not any(_NOT_COORDINATES.fullmatch(t.text) for t in part[:3]):
            found += [(part[0].line, templates(part))] if part[0].kind != "{" else []
    is_platform = any(token.text in ("platform", "enforcedPlatform") for token in arguments)
    scope = Scope.BUILD if is_platform and scope.ships else scope
    for line, values in found:
        yield Statement(Verb.DEPEND, line, tuple(map(_kept, values)), "", scope, place.target)


def _plugin(head: str, rest: list[Token], place: _Place, line: int) -> Statement:
    """`id("x") version "1" apply false`, with or without its brackets and dots."""
    parts: list[list[Token]] = [[]]
    for token in rest:
        if token.kind == WORD and token.text in ("version", "apply"):
            parts.append([token])
        else:
            parts[-1].append(token)
    plugin = ("org.jetbrains.kotlin." if head == "kotlin" else "") + template(parts[0])
    versions = [template(part[1:]) for part in parts[1:] if part[0].text == "version"]
    scope = Scope.MANAGED if "pluginManagement" in place.blocks else Scope.BUILD
    value = _kept(":".join([plugin, *versions]))
    return Statement(Verb.USE_PLUGIN, line, (value,), "", scope, place.target)


def _command(
    head: str, arguments: list[Token], rest: list[Token], place: _Place, line: int
) -> Iterator[Statement]:
    positional, named = split_arguments(arguments)
    values = [_kept(value) for part in positional for value in templates(part)]
    name = head.rpartition(".")[2]
    if name == "apply":
        if "from" in named:
            path = _kept(template(named["from"]))
            yield Statement(Verb.APPLY_SCRIPT, line, (path,), target=place.target)
        plugins = (_kept(template(named["plugin"])),) if "plugin" in named else tuple(values)
        known = tuple(plugin for plugin in plugins if "${" not in plugin or "plugins." in plugin)
        yield Statement(Verb.USE_PLUGIN, line, known, "", Scope.BUILD, place.target)
    elif head == "include" and not place.blocks:
        yield Statement(Verb.INCLUDE, line, tuple(values))
    elif name == "coordinates":
        fields = dict(zip(("groupId", "artifactId", "version"), positional, strict=False)) | named
        for field, value in fields.items():
            yield from _variable(field, value, place, line)
    elif "versionCatalogs" in place.blocks[:-1]:
        yield from _catalog_entry(place.blocks[-1], head, values, rest, line)


def _catalog_entry(
    catalog: str, head: str, values: list[str], rest: list[Token], line: int
) -> Iterator[Statement]:
    if head == "from" and rest:
        source = rest[0].children or rest
        if source[0].text == "files":
            yield Statement(Verb.LOAD_CATALOG, line, (_kept(template(source[1:])),), catalog)
        else:
            yield Statement(Verb.DEPEND, line, tuple(values), scope=Scope.BUILD)
    elif head == "bundle" and values:
        members = tuple(f"${{{catalog}.{accessor(member)}}}" for member in values[1:])
        yield Statement(Verb.SET, line, members, f"{catalog}.bundles.{accessor(values[0])}")
    elif head in _CATALOG_ENTRIES and values[1:]:
        if rest[3:] and rest[2].text in ("version", "versionRef"):
            version = _kept(template(rest[3].children))
            is_reference = rest[2].text == "versionRef"
            values.append(
                f"${{{catalog}.versions.{accessor(version)}}}" if is_reference else version
            )
        name = f"{catalog}.{_CATALOG_ENTRIES[head]}{accessor(values[0])}"
        yield Statement(Verb.SET, line, (":".join(values[1:]),), name)


def _kept(value: str) -> str:
    """A URL is neither coordinates nor a path, and may hold a secret."""
    return UNKNOWN if "://" in value else value
