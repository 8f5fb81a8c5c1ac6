"""Groovy and Kotlin expressions as templates, such as `com.acme:money:${versions.money}`."""

import re

from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.script import (
    QUOTED,
    SLASH_COMMENTS,
    STRING,
    WORD,
    Token,
    parse_script,
    split_arguments,
    syntax,
)
from repomesh_scanner.regexes import regex

_SLASHY_STRING = r"(?:(?<=[~(,=])|(?<=[~(,=] ))/(?![/*])(?>\\.|[^/\\\n]){1,300}+/"
GRADLE = syntax(f"{SLASH_COMMENTS}|\\\\\n", f"{QUOTED}|`[^`\n]*+`|{_SLASHY_STRING}")

UNKNOWN = "${?}"
REFERENCE = re.compile(r"\$\{([^{}]+)\}")
# Marks a dependency on a project of the same build.
PROJECT = "project "

_INTERPOLATED = regex(r"\$\{([^{}]{1,400})\}|\$([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)")
_OWNERS = regex(
    r"^((project|rootProject(?!\.(name|group|version)$)|this|gradle|settings|ext|extra|properties"
    r"|providers|base|layout)\.)+"
)
_UNCHANGING_CALLS = {"get", "toString", "trim", "orElse", "getOrElse", "getOrNull", "asProvider"}
_LOOKUP_CALLS = {"property", "findProperty", "getProperty", "gradleProperty", "get", "getValue"}
_CATALOG_CALLS = {
    "findLibrary": "",
    "library": "",
    "findBundle": "bundles.",
    "findPlugin": "plugins.",
    "findVersion": "versions.",
}
_WRAPPERS = {"platform", "enforcedPlatform", "testFixtures", "variantOf", "create", "file"}
_WRAPPERS |= {"extra", "provider", "uri"}
_LISTS = {"listOf", "setOf", "arrayOf", "mutableListOf"}


def variable_name(dotted: str) -> str:
    """One name for the many ways to reach a property: `rootProject.ext.x` is `x`."""
    return _OWNERS.sub("", dotted)


def accessor(alias: str) -> str:
    """How scripts spell an alias of a version catalog."""
    return re.sub("[-_]", ".", alias)


def templates(tokens: list[Token]) -> list[str]:
    """Each element of a list, both branches of a condition, or the one value of anything else."""
    marks = [at for at, token in enumerate(tokens) if token.is_symbol("?", ":")]
    if [tokens[at].text for at in marks] == ["?", ":"]:
        return templates(tokens[marks[0] + 1 : marks[1]]) + templates(tokens[marks[1] + 1 :])
    elements = _elements(tokens)
    if elements is None:
        return [template(tokens)]
    positional, named = split_arguments(elements)
    return [each for part in positional for each in templates(part)] + map_notation(named)


def entries(tokens: list[Token]) -> dict[str, list[Token]]:
    """The entries of `[key: value]` or of `mapOf("key" to value)`."""
    if tokens and tokens[0].kind == "[":
        return split_arguments(tokens[0].children)[1]
    if len(tokens) == 2 and tokens[0].text in ("mapOf", "mutableMapOf"):
        pairs = split_arguments(tokens[1].children)[0]
        return {pair[0].text: pair[2:] for pair in pairs if len(pair) > 2 and pair[1].text == "to"}
    return {}


def map_notation(named: dict[str, list[Token]]) -> list[str]:
    if "group" not in named or "name" not in named:
        return []
    return [":".join(template(named[key]) for key in ("group", "name", "version") if key in named)]


def template(tokens: list[Token]) -> str:
    operands: list[list[Token]] = [[]]
    for token in tokens:
        if token.is_symbol("?:") or token.kind == "{" or (token.kind, token.text) == (WORD, "as"):
            break
        if token.is_symbol("+"):
            operands.append([])
        elif not token.is_symbol("!") and token.kind != "newline":
            operands[-1].append(token)
    return "".join(map(_operand, operands))


def _elements(tokens: list[Token]) -> list[Token] | None:
    if len(tokens) == 1 and tokens[0].kind in ("[", "("):
        return tokens[0].children
    return tokens[1].children if len(tokens) == 2 and tokens[0].text in _LISTS else None


def _operand(tokens: list[Token]) -> str:
    match tokens:
        case [Token(kind="string", text=text), *rest] if all(map(_changes_nothing, rest)):
            return _INTERPOLATED.sub(_interpolation, text)
        case [Token(kind="("), *rest] if all(map(_changes_nothing, rest)):
            return template(tokens[0].children)
        case [Token(text="new"), *rest]:
            return _chain(rest)
    return _chain(tokens)


def _changes_nothing(token: Token) -> bool:
    return token.kind == "(" or token.text in (".", "?.", *_UNCHANGING_CALLS)


def _interpolation(found: re.Match[str]) -> str:
    try:
        return template(parse_script(found[1] or found[2], GRADLE))
    except Malformed:
        return UNKNOWN


def _chain(tokens: list[Token]) -> str:
    """A run of names, calls and indexes, such as `libs.versions.money.get()`."""
    names: list[str] = []
    for token in tokens:
        key = token.children[0].text if token.children and token.children[0].kind == STRING else ""
        if token.kind == WORD and not token.text[0].isdigit():
            names.append(token.text)
        elif token.kind == STRING or (token.kind == "[" and key):
            names.append(key or token.text)
        elif token.kind == "(" and names:
            call = names.pop()
            if key and call in _LOOKUP_CALLS:
                names.append(key)
            elif key and call in _CATALOG_CALLS:
                names = ["libs", _CATALOG_CALLS[call] + accessor(key)]
            elif call not in _UNCHANGING_CALLS:
                # `project(":a").sourceSets.test.output` is still a part of that project.
                is_part = call == "project" and any(t.text == "sourceSets" for t in tokens)
                return _call(call, token.children) if token is tokens[-1] or is_part else UNKNOWN
        elif not token.is_symbol(".", "?."):
            return UNKNOWN
    name = re.sub(r"\.(orNull|requiredVersion)$", "", variable_name(".".join(names)))
    return f"${{{name}}}" if re.fullmatch(r"[\w.-]+", name) else UNKNOWN


def _call(name: str, arguments: list[Token]) -> str:
    positional, named = split_arguments(arguments)
    values = [*map(template, positional), *map_notation(named)]
    if name == "project":
        return PROJECT + (template(named["path"]) if "path" in named else next(iter(values), ":"))
    if name == "kotlin" and values:
        return f"org.jetbrains.kotlin:kotlin-{':'.join(values)}"
    if name == "File":
        return "/".join(values)
    return values[0] if name in _WRAPPERS and values else UNKNOWN
