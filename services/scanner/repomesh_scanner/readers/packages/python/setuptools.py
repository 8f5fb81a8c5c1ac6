"""setup.cfg, and what setup.py says without being run."""

import ast
import configparser
import re
import warnings
from collections.abc import Iterator

from graphcore.facts import Blind
from graphcore.vocabulary import Scope
from repomesh_scanner.formats import Malformed, too_deep
from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.readers.packages.model import (
    Manifest,
    Requirement,
    first_url,
    scope_of_group,
)
from repomesh_scanner.readers.packages.python.specifiers import (
    Include,
    PythonFile,
    parse_requirement,
)
from repomesh_scanner.regexes import regex

_LISTS = {
    "install_requires": Scope.RUNTIME,
    "setup_requires": Scope.BUILD,
    "tests_require": Scope.TEST,
}
_BUILD_TOOL = regex(rb"\b(setuptools|distutils|skbuild)\b")
_REQUIREMENTS_FILE = regex(r"(?=.*(requirements|reqs))[\w./-]*[a-z\d]\.(txt|in|pip)")
_MAX_STEPS = 20_000


def read_setup_cfg(content: bytes) -> PythonFile:
    text = decode_lines(content)
    config = configparser.ConfigParser(
        interpolation=None, strict=False, inline_comment_prefixes=("#",)
    )
    try:
        config.read_string(text)
    except configparser.Error as error:
        line = getattr(error, "lineno", None) or getattr(error, "errors", [(None,)])[0][0]
        raise Malformed("invalid INI", line) from None
    lines = text.split("\n")
    requires: list[Requirement] = []
    includes: list[Include] = []
    for section, key, scope in _cfg_lists(config):
        value, line = config[section][key], _line_of_key(lines, section, key)
        if value.startswith("file:"):
            includes += [Include(path.strip(), line, scope) for path in value[5:].split(",")]
            continue
        # On one line, entries are parted by semicolons, which also start a marker.
        parts = value.split("\n") if "\n" in value else re.split(r""";(?![^;]*['"])""", value)
        for entry in filter(None, map(str.strip, parts)):
            line = next((n for n in range(line, len(lines) + 1) if entry in lines[n - 1]), line)
            if not entry.startswith("%("):
                requires.append(parse_requirement(entry, line, scope))
    version = config.get("metadata", "version", fallback=":")
    manifest = Manifest(
        name=config.get("metadata", "name", fallback="").strip("'\"") or None,
        line=_line_of_key(lines, "metadata", "name"),
        version=None if ":" in version else version,
        source_url=first_url(config.get("metadata", "url", fallback=None)),
        requires=tuple(requires),
    )
    return PythonFile(manifest, tuple(includes))


def _cfg_lists(config: configparser.ConfigParser) -> Iterator[tuple[str, str, Scope]]:
    for key in config.options("options") if "options" in config else ():
        if scope := _LISTS.get(key.replace("-", "_")):
            yield "options", key, scope
    extras = "options.extras_require"
    for key in config.options(extras) if extras in config else ():
        yield extras, key, scope_of_group(key, Scope.OPTIONAL)


def _line_of_key(lines: list[str], section: str, key: str) -> int:
    start = next((n for n, text in enumerate(lines) if text.startswith(f"[{section}]")), 0)
    pattern = re.compile(rf"\s*{re.escape(key)}\s*[=:]", re.IGNORECASE)
    return next((n for n in range(start, len(lines)) if pattern.match(lines[n])), 0) + 1


def read_setup_py(content: bytes) -> PythonFile:
    # Many a module is called setup.py without being a build script.
    if not _BUILD_TOOL.search(content):
        return PythonFile(Manifest())
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Script(ast.parse(content)).reading()
    except (SyntaxError, ValueError) as error:
        raise Malformed("invalid Python", getattr(error, "lineno", None)) from None
    except (RecursionError, MemoryError):
        raise too_deep() from None


class _Script:
    """Follows the arguments of `setup()` through the script's own variables."""

    def __init__(self, module: ast.Module) -> None:
        self._nodes = list(ast.walk(module))
        self._values: dict[str, list[ast.expr]] = {}
        self._steps = 0
        for node in self._nodes:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(name)], value=value)
                    | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
                    | ast.AugAssign(target=ast.Name(name), value=value)
                    | ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [value])
                ):
                    self._values.setdefault(name, []).append(value)
                case ast.Assign([ast.Subscript(ast.Name(name), key)], value):
                    self._values.setdefault(name, []).append(ast.Dict([key], [value]))

    def reading(self) -> PythonFile:
        arguments = {
            key: value
            for node in self._nodes
            if isinstance(node, ast.Call)
            and "setup" in (getattr(node.func, "id", ""), getattr(node.func, "attr", ""))
            for key, value in self._keywords(node)
        }
        lists = [(arguments[key], scope) for key, scope in _LISTS.items() if key in arguments]
        if extras := arguments.get("extras_require"):
            groups = [(v, scope_of_group(k, Scope.OPTIONAL)) for k, v in self._entries(extras)]
            lists += groups
        requires, unknown = [], []
        for value, scope in lists:
            for leaf in self._leaves(value):
                if isinstance(leaf, ast.Constant):
                    entries = (
                        e.partition(" #")[0].strip() for e in str(leaf.value or "").split("\n")
                    )
                    listed = (entry for entry in entries if entry and not entry.startswith("#"))
                    requires += [parse_requirement(e, leaf.lineno, scope) for e in listed]
                elif scope is Scope.RUNTIME:
                    unknown.append(value.lineno)
        includes = tuple(self._requirements_files()) if unknown else ()
        blind = [Blind("setup.py computes install_requires", n) for n in unknown if not includes]
        name = self._text(arguments.get("name"))
        line = arguments["name"].lineno if "name" in arguments else 1
        version, url = (self._text(arguments.get(key)) for key in ("version", "url"))
        manifest = Manifest(name, line, version, first_url(url), False, (*requires,), (*blind,))
        constant = self._constant(arguments["name"]) if "name" in arguments and not name else None
        return PythonFile(manifest, includes, name_constant=constant)

    def _constant(self, node: ast.expr) -> str:
        """The constant behind `about["__title__"]` or `package.__title__`, or else `?`."""
        match list(self._leaves(node)):
            case (
                [ast.Attribute(attr=name)]
                | [ast.Name(name)]
                | [ast.Subscript(slice=ast.Constant(str(name)))]
                | [ast.Call(args=[ast.Constant(str(name))])]
            ) if name.isidentifier():
                return name
        return "?"

    def _keywords(self, call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
        for keyword in call.keywords:
            yield from (
                [(keyword.arg, keyword.value)] if keyword.arg else self._entries(keyword.value)
            )

    def _entries(self, node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
        for leaf in self._leaves(node):
            match leaf:
                case ast.Call(ast.Name("dict")):
                    yield from ((k.arg, k.value) for k in leaf.keywords if k.arg)
                case ast.Dict(keys, values):
                    yield from zip((self._text(key) or "" for key in keys), values, strict=True)

    def _leaves(self, node: ast.expr, seen: tuple[str, ...] = ()) -> Iterator[ast.expr]:
        """What an expression is put together from, through variables, lists and branches."""
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise Malformed(f"its variables take more than {_MAX_STEPS} steps to follow")
        match node:
            case ast.Name(name) if name in self._values:
                parts, seen = [] if name in seen else self._values[name], (*seen, name)
            case ast.List(elements) | ast.Tuple(elements) | ast.Set(elements):
                parts = elements
            case ast.BinOp(left, ast.Add(), right) if not isinstance(left, ast.Constant):
                parts = [left, right]
            case ast.IfExp(_, body, otherwise):
                parts = [body, otherwise]
            case ast.Starred(value):
                parts = [value]
            case _:
                yield node
                return
        for part in parts:
            yield from self._leaves(part, seen)

    def _text(self, node: ast.expr | None) -> str | None:
        match list(self._leaves(node)) if node else []:
            case [ast.Constant(str(text))]:
                return text.encode(errors="replace").decode()
        return None

    def _requirements_files(self) -> Iterator[Include]:
        """A script that computes its requirements and names such a file takes them from it."""
        constants = (node for node in self._nodes if isinstance(node, ast.Constant))
        texts = {node.value: node.lineno for node in constants if isinstance(node.value, str)}
        # A helper may join the folder to the name, as in `join("requirements", name)`.
        folder = "requirements/" if "requirements" in texts else ""
        for text, line in texts.items():
            path = text if "requirements" in text else folder + text
            if _REQUIREMENTS_FILE.fullmatch(path):
                yield Include(path, line, scope_of_group(path, Scope.RUNTIME), is_guess=True)
