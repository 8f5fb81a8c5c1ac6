"""List the product's regular expressions whose time grows faster than their input.

    python -m benchmarks.fuzz.regexes

Each is given runs of its own literals, the way its module calls it. One that is listed must only
ever see short text.
"""

import ast
import importlib
import inspect
import pkgutil
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from types import ModuleType
from typing import Any

from benchmarks.fuzz.clock import TooSlowError, cpu_limit

PACKAGES = ("graphcore", "repomesh_scanner", "repomesh_operations", "repomesh_inferrer")
LENGTH = 1500
_METHODS = ("match", "fullmatch", "search", "sub", "split", "findall", "finditer")
_RUNS = ("a", "A", "1", " ", "\n", "a.", "a ", "a/", "a-", "aA", '"a" ', "'a' ")


def patterns_in(module: ModuleType) -> Iterator[tuple[int, re.Pattern[Any], str]]:
    for call in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") in _METHODS:
            assert isinstance(call.func, ast.Attribute)
            is_inline = ast.unparse(call.func.value) == "re"
            written = call.args[0] if is_inline else call.func.value
            if isinstance(written, ast.Name | ast.Constant | ast.JoinedStr):
                # A pattern that is built from local values is out of reach.
                with suppress(NameError):
                    found = eval(ast.unparse(written), vars(module))
                    if is_inline or isinstance(found, re.Pattern):
                        yield call.lineno, re.compile(found), call.func.attr


def slow_input(pattern: re.Pattern[Any], method: str) -> str | None:
    is_bytes = isinstance(pattern.pattern, bytes)
    source = pattern.pattern.decode() if is_bytes else pattern.pattern
    plain = re.sub(r"\\[a-zA-Z]|\(\?(P<\w+>|<?[:=!])|\\|\{[\d,]+\}", "", source)
    literals = list(dict.fromkeys(re.findall(r"[A-Za-z]{2,}|[:/{}$<%#]{2,3}|[^\w\s|^+?]", plain)))
    runs = [*_RUNS, *literals[:12], *(f"{literal}a" for literal in literals[:12])]
    use: Callable[[Any], object] = getattr(pattern, method if "match" in method else "findall")

    def seconds(text: str) -> float:
        given = text.encode() if is_bytes else text
        start = time.process_time()
        with suppress(TooSlowError), cpu_limit(0.05):
            use(given)
        return time.process_time() - start

    for start, run in product(["", "a", *literals[:4]], runs):
        body = run * (LENGTH // len(run))
        short = seconds(f"{start}{body}\x01")
        if short > 0.0007 and seconds(f"{start}{body * 3}\x01") > min(0.045, 6 * short):
            return f"{start!r} + {run!r} * n"
    return None


def main() -> None:
    count = 0
    for package in map(importlib.import_module, PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            with suppress(OSError):
                for line, pattern, method in patterns_in(importlib.import_module(found.name)):
                    count += 1
                    if slow := slow_input(pattern, method):
                        print(f"{found.name}:{line} {method} {pattern.pattern!r:.70} on {slow}")
    print(f"{count} uses tried")


if __name__ == "__main__":
    main()
