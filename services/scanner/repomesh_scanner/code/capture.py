"""The key in a match of each capture that docs/code-graph.md lists.

tree-sitter makes a new string for every capture of every match, unless its name is one letter.
"""

import re
from string import ascii_letters

_KEYS: dict[str, str] = {}


def _key(name: str) -> str:
    return _KEYS.setdefault(name, ascii_letters[len(_KEYS)])


def keyed(query: str) -> str:
    """A query with keys for names, and no comments. Names that start with `_` are its own."""
    query = re.sub(r"(?m)^;.*", "", query)
    return re.sub(r"(?<=@)[a-z][\w.]*", lambda name: _KEYS[name[0]], query)


ACCESS = _key("access")
ARGUMENT = _key("argument")
ARGUMENTS = _key("arguments")
ASSIGNMENT = _key("assignment")
BODY = _key("body")
CALL = _key("call")
CALLEE = _key("callee")
CAST = _key("cast")
DECLARATION = _key("declaration")
DECLARED = _key("declared")
DECORATOR = _key("decorator")
DECORATOR_BEFORE = _key("decorator.before")
DEFAULT = _key("default")
DEFINITION_CLASS = _key("definition.class")
DEFINITION_ENUM = _key("definition.enum")
DEFINITION_EXTENSION = _key("definition.extension")
DEFINITION_FIELD = _key("definition.field")
DEFINITION_FUNCTION = _key("definition.function")
DEFINITION_INTERFACE = _key("definition.interface")
DEFINITION_MODULE = _key("definition.module")
DEFINITION_TYPE = _key("definition.type")
DEFINITION_VARIABLE = _key("definition.variable")
DOC = _key("doc")
EXPORT = _key("export")
EXTENDS = _key("extends")
FUNCTION = _key("function")
GENERIC = _key("generic")
IGNORE = _key("ignore")
IMPLEMENTS = _key("implements")
IMPORT = _key("import")
INNER = _key("inner")
LOCAL = _key("local")
MEMBER = _key("member")
NAME = _key("name")
NAMESPACE = _key("namespace")
OBJECT = _key("object")
OWNER = _key("owner")
PARAMETERS = _key("parameters")
REFERENCE = _key("reference")
REFERENCE_CASE = _key("reference.case")
REFERENCE_GENERIC = _key("reference.generic")
REFERENCE_PATH = _key("reference.path")
REFERENCE_TYPE = _key("reference.type")
SAME = _key("same")
SCOPE = _key("scope")
SCOPE_DETACHED = _key("scope.detached")
SHORTHAND = _key("shorthand")
TARGET = _key("target")
TRAIT = _key("trait")
TYPE_PARAMETER = _key("type_parameter")
VALUE = _key("value")
