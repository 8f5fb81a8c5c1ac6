"""The list of operations."""

import importlib
import pkgutil
from typing import Any

import repomesh_operations
from repomesh_operations.core.operation import Operation


def operations() -> list[Operation[Any, Any]]:
    """Every operation declared in this package, by name."""
    found: dict[str, Operation[Any, Any]] = {}
    for module in pkgutil.walk_packages(repomesh_operations.__path__, "repomesh_operations."):
        for value in vars(importlib.import_module(module.name)).values():
            if isinstance(value, Operation) and found.setdefault(value.name, value) is not value:
                raise TypeError(f"two operations are named {value.name}")
    return [found[name] for name in sorted(found)]
