"""Choose among the symbols of one name in a file."""

from graphcore.code.model import ANY_OVERLOAD, Symbol, SymbolKind
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.model import (
    AS_FIELD,
    AS_FUNCTION,
    AS_GENERIC,
    AS_TYPE,
    TYPE_KINDS,
    Is,
    Reading,
    Target,
)

_SYMBOL = Is.SYMBOL


def choose(language: Language, path: str, reading: Reading, name: str, want: str) -> Target | None:
    """The symbol that a qualified name means when wanted as a type, as a callee, or as anything."""
    positions = reading.positions.get(name)
    if not positions:
        return None
    symbols = reading.symbols
    if not want and not symbols[positions[0]].overload:
        return Target(_SYMBOL, language.family, path, name)
    if want == AS_GENERIC:
        is_generic = any(p in reading.generic_types for p in positions)
        return Target(_SYMBOL, language.family, path, name) if is_generic else None
    functions = [p for p in positions if _is_named_function(symbols[p])]
    others = [
        symbols[p].kind
        for p in positions
        if symbols[p].kind not in (SymbolKind.FUNCTION, SymbolKind.EXTENSION)
    ]
    if want == AS_TYPE:
        if needs_type_arguments(language, reading, name):
            return None
        # In Python a variable may hold a type.
        functions = []
        others = [kind for kind in others if kind in TYPE_KINDS or language.runs_class_bodies]
    elif want == AS_FIELD:
        functions = []
    elif want == AS_FUNCTION and functions:
        others = [kind for kind in others if kind is not SymbolKind.VARIABLE]
    elif want.isdigit():
        functions = [p for p in functions if symbols[p].takes(int(want))]
        if functions or language.separates_functions:
            others = []
    if others:
        return Target(_SYMBOL, language.family, path, name)
    if not functions:
        return None
    overload = symbols[functions[0]].overload if len(functions) == 1 else ANY_OVERLOAD
    return Target(_SYMBOL, language.family, path, name + overload)


def choose_as_written(
    language: Language, path: str, reading: Reading, name: str, want: str
) -> Target | None:
    """Where type arguments would show in `want`, so that a name with none means no generic type."""
    found = choose(language, path, reading, name, want)
    return found if found and (want or not needs_type_arguments(language, reading, name)) else None


def needs_type_arguments(language: Language, reading: Reading, name: str) -> bool:
    """Whether the bare name means none of a file's symbols of that name."""
    return language.tells_generics_apart and all(
        p in reading.generic_types and p not in reading.redeclared for p in reading.positions[name]
    )


def _is_named_function(symbol: Symbol) -> bool:
    """A constructor bears its class's name, and no lookup of that name means it."""
    if symbol.kind is not SymbolKind.FUNCTION:
        return False
    *outer, name = symbol.name.split(".")
    return not (symbol.overload and outer and outer[-1] == name)
