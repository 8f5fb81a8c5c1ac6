"""Traits of symbols that packages export and import. All names here are import paths."""

from msgspec import Struct


class Exported(Struct, frozen=True, omit_defaults=True, tag="exported"):
    # The key of the package that ships it. None if no manifest names one.
    package: str | None = None
    # For a re-export or another spelling: the candidates for what it stands for.
    same_as: tuple[str, ...] = ()
    # Where to look for a member that it does not define: a type's bases, a variable's type, a
    # function's result, or what a module re-exports wholesale.
    inherits: tuple[str, ...] = ()
    is_module: bool = False
    # Its module exports it under other names only, and those lead here.
    is_renamed: bool = False
    # A C# type that has type parameters, and whether its file has none without of the same name.
    is_generic: bool = False
    needs_arguments: bool = False


class Call(Struct, frozen=True, array_like=True, gc=False):
    """The arguments of one call."""

    line: int
    positional: int
    keywords: tuple[str, ...] = ()
    # It unpacks a sequence or a mapping, and so may pass anything.
    spreads: bool = False


class Implementer(Struct, frozen=True, array_like=True, gc=False):
    """A type that names a base. Where there are overloads, a method is `name/parameter count`."""

    members: tuple[str, ...]
    # Nothing but the base can give it further methods.
    is_whole: bool


class Imported(Struct, frozen=True, omit_defaults=True, tag="imported"):
    # The namespaces or bases that the name may come from, where the file does not say which.
    within: tuple[str, ...] = ()
    # An import statement needs its module even when the name in it is not found there.
    is_import: bool = False
    # Its first name is written with type arguments, and so means no plain type.
    is_generic: bool = False
