"""How each language spells types and fields."""

from dataclasses import dataclass

from graphcore.facts.shapes import Is, Presence


def _names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


@dataclass(frozen=True)
class Dialect:
    # Finds `type`, and perhaps `optional`, in the signature of the field NAME.
    member: str
    # Finds the `bases` in the signature of a type, once its type parameters are cut out.
    bases: str = r"(?!)"
    # Found in the signature of a member that is not serialised.
    skipped: str = r"\b(static|const|transient)\b"
    # What a reader asks of a field that has no default.
    presence: Presence = Presence.REQUIRED
    # Whether a field that takes null may be left out as well.
    null_is_optional: bool = True
    any_case: bool = False
    # Whether a type that stands among the fields, with no name, gives its own.
    embeds: bool = False
    # Whether a quoted type is a forward reference, and not the type of that one string.
    quotes_types: bool = False


_NAME_FIRST = r"""NAME["']?(?P<optional>\?)?!?\s*:(?P<type>.*)"""
_TYPE_FIRST = r"(?P<type>.*?)\s+NAME\b"
_TYPESCRIPT = Dialect(
    _NAME_FIRST,
    r"\bextends (?P<bases>.*?)(?: implements |\Z)",
    r"\bstatic\b|\A#",
    null_is_optional=False,
)

# By the name of the language.
DIALECTS = {
    "python": Dialect(
        _NAME_FIRST,
        r"\((?P<bases>.*)\)",
        r"\A(_|model_config\b)|ClassVar|\A\w+\Z",
        null_is_optional=False,
        quotes_types=True,
    ),
    "javascript": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "component": _TYPESCRIPT,
    "go": Dialect(
        r"\A(?:\w+, )*\w+ (?P<type>[^`].*?)(?: `[^`]*`)?\Z",
        skipped=r"\A[a-z_]\w*[ ,]",
        presence=Presence.EXPECTED,
        any_case=True,
        embeds=True,
    ),
    "java": Dialect(
        _TYPE_FIRST, r"\bextends (?P<bases>.*?)(?: implements |\Z)", presence=Presence.EXPECTED
    ),
    "kotlin": Dialect(
        _NAME_FIRST, r"\A[^(]*?(?:\(.*?\))? ?: (?P<bases>[\w.]+)\(", r"\b(const|private)\b"
    ),
    "csharp": Dialect(
        _TYPE_FIRST,
        r"(?:\)|\A[\w ]+?) ?: (?P<bases>(?!I[A-Z])[\w.]+(?:<.*?>)?)",
        r"\b(static|const|private|protected|internal)\b|\s_\w+\Z",
        Presence.EXPECTED,
        any_case=True,
    ),
    "rust": Dialect(_NAME_FIRST),
}

_SCALARS = {
    Is.STRING: "str string String char Char character UUID Uuid Guid EmailStr HttpUrl AnyUrl URI "
    "Uri URL CharSequence StrictStr constr",
    Is.BOOLEAN: "bool boolean Boolean StrictBool",
    Is.INTEGER: "int Int Integer long Long short Short uint ulong bigint BigInteger int8 int16 "
    "int32 int64 uint8 uint16 uint32 uint64 i8 i16 i32 i64 u8 u16 u32 u64 usize isize Int32 Int64 "
    "StrictInt PositiveInt NonNegativeInt conint",
    Is.FLOAT: "float Float double Double float32 float64 f32 f64 PositiveFloat",
    Is.NUMBER: "number Number",
    # Serialisers differ on whether these are strings, numbers or lists.
    Is.ANY: "any Any unknown object Object dynamic interface bytes byte Byte ByteArray Buffer "
    "Decimal decimal BigDecimal Date date datetime time Time timedelta Duration Instant DateTime "
    "DateTimeOffset DateOnly TimeSpan LocalDate LocalDateTime OffsetDateTime ZonedDateTime "
    "Timestamp Value JsonNode JsonElement JsonObject JSONObject RawMessage Literal void Void Unit "
    "never error var val Response JSONResponse HttpResponse "
    "IActionResult IResult ModelAndView Request",
}
SCALARS = {name: kind for kind, names in _SCALARS.items() for name in names.split()}
NULLS = _names("None null")
LISTS = _names(
    "list List Sequence Iterable set Set frozenset Array ReadonlyArray ArrayList Collection "
    "MutableList HashSet IEnumerable IList ICollection IReadOnlyList IReadOnlyCollection Vec "
    "IAsyncEnumerable Flux Flow"
)
MAPS = _names(
    "dict Dict Mapping Map HashMap MutableMap BTreeMap Record Dictionary IDictionary "
    "IReadOnlyDictionary"
)
NULLABLE = _names("Optional Option Nullable")
# Types that are sent as their first argument is, and those that are sent as their last.
HOLDS_FIRST = _names(
    "Annotated Final Required NotRequired ReadOnly Readonly Promise Observable Task ValueTask "
    "ActionResult Ok Created Results Result Box Arc Rc Json Mono Uni CompletableFuture Call "
    "ResponseEntity HttpEntity HttpResponse Response AxiosResponse Mapped Message ConsumeContext "
    "CloudEvent Job Consumer Supplier ParameterizedTypeReference TypeReference infer input output"
)
HOLDS_LAST = _names("ConsumerRecord ProducerRecord ConsumeResult KStream")
# Words before a type that say nothing of its shape.
MODIFIERS = _names(
    "public private protected internal final readonly required virtual override new volatile "
    "mut dyn typeof : out in"
)
# Bases that add no field.
PLAIN_BASES = _names(
    "BaseModel SQLModel Schema TypedDict NamedTuple Struct Generic Protocol ABC object Object "
    "Serializable Record"
)
# Bases whose constructor drops the keywords that it does not know.
LENIENT_BASES = _names("BaseModel SQLModel Schema TypedDict")
