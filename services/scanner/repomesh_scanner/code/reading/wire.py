"""What a type's or field's attributes, tags and default say of its form on the wire.

Every library's spelling becomes one of a few marks, one to a line, which `graphcore.contracts`
reads. No value is kept, since a default may be a secret.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from graphcore.code.model import Symbol, SymbolKind
from repomesh_scanner.code.reading.describe import start_with_decorators

if TYPE_CHECKING:
    from tree_sitter import Node

_VARIABLE, _FUNCTION = SymbolKind.VARIABLE, SymbolKind.FUNCTION
_MAX_BYTES = 4000
_TEXT = r"""["']([^"'\n]+)["']"""
_FIELD_CALL = r"(?:[\w.]+\.)?(?:Field|field|ib|attrib|mapped_column|Body)\("

# A mark, and what states it. The first group, if there is one, is the mark's value.
_JVM_AND_DOTNET = (
    (
        "name",
        r"\b(?:Json|Jsonb)Property(?:Name)?\((?:[^)]*?\b(?:value|PropertyName) ?= ?)?" + _TEXT,
    ),
    (
        "name",
        r"\b(?:SerializedName|SerialName|Json|DataMember)\((?:(?:value|[nN]ame) ?= ?)?" + _TEXT,
    ),
    ("also", r"\bJson(?:Alias|Names)\(([^)]*)"),
    ("skip", r"\b(?:JsonIgnore|JsonbTransient|JsonBackReference|IgnoreDataMember)\b(?!\()"),
    ("skip-out", r"WRITE_ONLY"),
    ("skip-in", r"READ_ONLY"),
    ("omit", r"NON_(?:NULL|ABSENT|EMPTY|DEFAULT)|WhenWriting|NullValueHandling\.Ignore"),
    (
        "required",
        r"@(?:\w+:)?Not(?:Null|Blank|Empty)\b|[\[ ](?:Json)?Required\b|\brequired(?: \w| ?= ?true)",
    ),
    ("defaults", r"@GeneratedValue\b"),
    ("nullable", r"@Nullable\b"),
    ("flatten", r"JsonUnwrapped"),
    ("case", r"JsonNaming\((?:[\w.]+\.)?(\w+Strategy)"),
    ("case", r"typeof\((\w+)NamingStrategy"),
    ("closed", r"ignoreUnknown ?= ?false|Handling\.(?:Disallow|Error)"),
    ("custom", r"Json(?:Serialize|Deserialize)\(using|JsonConverter|JsonAdapter|JsonSubTypes"),
    ("default", r"(?<![=!<>])=(?![=>]) *+(?!null\b|default!|string\.Empty)[^\n]*\Z(?<!\})"),
)
_MARKS = {
    "python": (
        ("name", r"\b(?:alias|field_name|data_key|name) ?= ?" + _TEXT),
        ("in", r"\bvalidation_alias ?= ?(?:AliasChoices\(\s*)?" + _TEXT),
        ("also", r"AliasChoices\(([^)]*)"),
        ("out", r"\bserialization_alias ?= ?" + _TEXT),
        ("skip-out", r"\bexclude ?= ?True"),
        ("skip-in", r"\binit ?= ?False"),
        (
            "closed",
            r"""\bextra["']? ?[=:] ?(?:Extra\.|["'])forbid|forbid_unknown_fields ?= ?True""",
        ),
        ("open", r"""\bextra["']? ?[=:] ?(?:Extra\.|["'])allow"""),
        ("case", r"""\b(?:alias_generator|letter_case|rename)["']? ?[=:] ?["']?([\w.]+)"""),
        ("by-name", r"(?:populate_by_name|validate_by_name|population_by_field_name)\W+True"),
        ("partial", r"\btotal ?= ?False"),
        ("computed", r"@(?:\w+\.)?computed_field"),
    ),
    "javascript": (
        ("name", r"@Expose\(\{[^}]*name: ?" + _TEXT),
        ("skip", r"@Exclude\(\)"),
        ("optional", r"@(?:IsOptional|ValidateIf)\("),
        ("custom", r"@(?:Transform\(|Type\(\(\) => (?:Number|Boolean))"),
        ("default", r"(?<![=!<>])=(?![=>])[^\n]*\Z"),
    ),
    "go": (
        ("skip", r'\bjson:"-"'),
        ("name", r'\bjson:"([^",]+)'),
        ("omit", r'\bjson:"[^"]*,omit(?:empty|zero)'),
        ("custom", r'\bjson:"[^"]*,string'),
        ("required", r'\b(?:binding|validate):"(?:[^"]*,)?required\b'),
    ),
    "jvm": _JVM_AND_DOTNET,
    "csharp": _JVM_AND_DOTNET,
    "rust": (
        ("name", r"\brename ?= ?" + _TEXT),
        ("in", r"\brename\([^)]*\bdeserialize ?= ?" + _TEXT),
        ("out", r"\brename\([^)]*\bserialize ?= ?" + _TEXT),
        ("also", r"\balias ?= ?" + _TEXT),
        ("case", r"\brename_all ?= ?" + _TEXT),
        ("defaults", r"serde\([^\]]*\bdefault\b"),
        ("skip", r"serde\([^\]]*\bskip\b"),
        ("skip-out", r"\bskip_serializing\b"),
        ("skip-in", r"\bskip_deserializing\b"),
        ("omit", r"\bskip_serializing_(?:if|none)\b"),
        ("flatten", r"serde\([^\]]*\bflatten\b"),
        ("closed", r"\bdeny_unknown_fields\b"),
        ("custom", r"serde\([^\]]*\b(?:(?:\w+_)?with|transparent|from|into)\b"),
    ),
}
# What a definition must hold for any mark to be looked for.
_MAY_HAVE = re.compile(rb"[@\[=`]|required")
_SCHEMA = re.compile(
    rb"(?:z|zod|[Jj]oi|[Yy]up)\s*\.|\w*[sS]chema\s*\.\s*(?:extend|merge|pick|omit|partial|strict)\("
)
_COMMENT_OR_VALUE = re.compile(
    r"""(["'][\w$.-]*["'](?=\??\s*:)|(?<=[|,<] )["']\w+["'])|("[^"\n]*"|'[^'\n]*'|`[^`]*`)"""
    r"|//[^\n]*|/\*.*?\*/",
    re.DOTALL,
)
_PYTHON_DEFAULT = re.compile(
    rf"\A\s*(?!{_FIELD_CALL}|\.\.\.)\S"
    rf"|\A\s*{_FIELD_CALL}\s*(?!\.\.\.|\w+ ?=|\))\S"
    r"|\b(?:default(?:_factory)?|factory) ?=(?! ?\.\.\.)"
)


def marks(
    family: str, symbol: Symbol, node: "Node", source: bytes, is_member: bool, is_decorated: bool
) -> str:
    """`node` is the whole definition, without the decorators that stand before it."""
    is_variable = symbol.kind is _VARIABLE
    if family == "javascript" and not is_member and (is_variable or symbol.kind is SymbolKind.TYPE):
        return _aliased(node, source, is_variable=is_variable)
    if family not in _MARKS or (is_variable and not is_member):
        return ""
    if family == "python" and is_variable and ":" not in symbol.signature:
        if symbol.signature != "model_config":
            return ""
    elif symbol.kind is _FUNCTION:
        is_getter = family == "jvm" and b"@Json" in source[node.start_byte : node.start_byte + 80]
        if not is_getter and not (family == "python" and symbol.signature.count("(self) ->")):
            return ""
    text = (_before(node, source) if is_decorated else b"") + _head(symbol, node, source)
    if not _MAY_HAVE.search(text):
        return ""
    found = dict(_found(family, text.decode(errors="ignore"), symbol, node))
    return "\n".join(f"{mark}={value}" if value else mark for mark, value in found.items())


def _before(node: "Node", source: bytes) -> bytes:
    start = start_with_decorators(node)
    return re.sub(rb"(?m)^[ \t]*(//|# |/?\*).*", b"", source[start : node.start_byte])


def _head(symbol: Symbol, node: "Node", source: bytes) -> bytes:
    """A definition without a type's or function's body."""
    end = node.end_byte
    if symbol.kind is not _VARIABLE and not symbol.name.endswith(".Config"):
        for child in node.children:
            if child.type.endswith(_BODIES):
                end = child.start_byte
                break
    return source[node.start_byte : min(end, node.start_byte + _MAX_BYTES)]


_BODIES = (
    "body",
    "block",
    "declaration_list",
    "parameters",
    "parameter_list",
    "_constructor",
    "struct_type",
)


def _found(family: str, text: str, symbol: Symbol, node: "Node") -> Iterator[tuple[str, str]]:
    is_variable = symbol.kind is SymbolKind.VARIABLE
    # Without its attributes' arguments, a `=` in a field starts its default.
    bare = re.sub(r"\((?:[^()]|\([^()]*\))*\)", "()", text)
    for mark, pattern in _patterns(family):
        if mark == "default" and not is_variable:
            continue
        if found := pattern.search(bare if mark == "default" else text):
            value = found[1] if pattern.groups else ""
            yield mark, " ".join(re.findall(r"[\w$.-]+", value)) if mark == "also" else value
    if family == "python" and is_variable:
        value_node = node.child_by_field_name("right")
        default = (value_node.text or b"").decode(errors="ignore") if value_node else ""
        if _PYTHON_DEFAULT.search(default) or (not default and _PYTHON_DEFAULT.search(text, 1)):
            yield "default", ""


@cache
def _patterns(family: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(mark, re.compile(pattern)) for mark, pattern in _MARKS[family]]


def _aliased(node: "Node", source: bytes, *, is_variable: bool) -> str:
    """The whole of a TypeScript alias, or of a validator's schema, without comments or values."""
    value = node.child_by_field_name("value")
    if value is None or value.type == "object_type":
        return ""
    if is_variable and not _SCHEMA.match(source, value.start_byte):
        return ""
    text = source[value.start_byte : min(value.end_byte, value.start_byte + _MAX_BYTES)]
    kept = _COMMENT_OR_VALUE.sub(
        lambda found: found[1] or ('""' if found[2] else " "), text.decode(errors="ignore")
    )
    return "is=" + " ".join(kept.split())
