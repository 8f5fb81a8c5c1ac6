"""Cross-repo references in Python, by jedi."""

import ast
import sysconfig
from pathlib import Path

import jedi
import parso.cache

from benchmarks.references.model import Oracle, Reference


def oracle(workspace):
    repos = sorted(path for path in workspace.iterdir() if path.is_dir())
    roots = [str(repo / "src" if (repo / "src").is_dir() else repo) for repo in repos]
    # Not this environment's packages, some of which are releases of the same libraries.
    roots.append(sysconfig.get_path("stdlib"))
    # Past this many modules parso drops some, and jedi then fails to find those that it holds.
    parso.cache._CACHED_SIZE_TRIGGER = 1_000_000
    found = Oracle({}, set())
    for repo in repos:
        project = jedi.Project(repo, sys_path=roots)
        for file in sorted(repo.rglob("*.py")):
            found.paths.add(str(file.relative_to(workspace)))
            found.references.update(_references(workspace, project, file))
    return found


def _references(workspace, project, file):
    source, path = file.read_text("utf-8"), file.relative_to(workspace)
    script = jedi.Script(
        source, path=file, project=project, environment=jedi.InterpreterEnvironment()
    )
    lines = source.encode().split(b"\n")
    for line, offset, is_imported in sorted(_names(ast.parse(source)), key=lambda name: name[2]):
        column = len(lines[line - 1][:offset].decode())
        for target in script.goto(line, column, follow_imports=True):
            home = Path(target.module_path or "/")
            is_symbol = target.type not in ("module", "namespace", "param")
            if is_symbol and home.is_relative_to(workspace):
                home = home.relative_to(workspace).with_suffix(".py")
                if home.parts[0] != path.parts[0]:
                    yield Reference(str(path), line, str(home), target.name), is_imported


def _names(module):
    """The line and byte offset of each name that could mean another repository's symbol."""
    aliases = [node for node in ast.walk(module) if isinstance(node, ast.alias)]
    imported = {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
    yield from ((alias.lineno, alias.col_offset, True) for alias in aliases)
    for node in ast.walk(module):
        if isinstance(node, ast.Name) and node.id in imported:
            yield node.lineno, node.col_offset, True
        elif isinstance(node, ast.Attribute):
            start = node.value
            while isinstance(start, ast.Attribute):
                start = start.value
            is_imported = isinstance(start, ast.Name) and start.id in imported
            yield node.end_lineno, node.end_col_offset - len(node.attr.encode()), is_imported
