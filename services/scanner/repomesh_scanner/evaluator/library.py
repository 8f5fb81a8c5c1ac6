"""What the functions and methods of common libraries give, as tables."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from graphcore.facts.text import UNKNOWN, Hole, HoleKind, Text, literal, text
from repomesh_scanner.evaluator import (
    calls,
    formatting,
    imports,
    members,
    records,
    settings,
    texts,
    types,
)
from repomesh_scanner.evaluator.expressions import (
    NULL,
    Collection,
    Expr,
    Index,
    Literal,
    Member,
    Pair,
    Spread,
)
from repomesh_scanner.evaluator.values import (
    CONFIGURATION,
    ENVIRONMENT,
    NOTHING,
    Class,
    Function,
    Instance,
    Invocation,
    Known,
    Outside,
    Record,
    String,
    Value,
    combinations,
    following,
    given,
    listed,
    string,
    unknown,
)

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


@dataclass(frozen=True)
class _Call:
    evaluator: "Evaluator"
    invocation: Invocation
    receiver: Value = NOTHING

    def argument(self, *where: int | str) -> list[Value]:
        return calls.argument(self.evaluator, self.invocation, *where)

    def strings(self, *where: int | str) -> list[String]:
        return texts.strings(self.evaluator, self.argument(*where))

    def all_arguments(self) -> list[list[Value]]:
        call, frame = self.invocation
        return records.items(self.evaluator, Record(Collection(call.arguments), frame))

    def build(
        self, groups: Iterable[list[Value]], build: Callable[[list[Text]], Text]
    ) -> list[Value]:
        given = [texts.strings(self.evaluator, group) or [string(UNKNOWN)] for group in groups]
        return [*texts.combined(given, build)]

    def operands(self) -> list[list[Value]]:
        """The receiver, if it is text, and then the arguments."""
        return [[self.receiver]] * isinstance(self.receiver, String) + self.all_arguments()

    def result_of(self, values: list[Value]) -> list[Value]:
        """The values, with each lambda replaced by what it gives."""
        run = (
            calls.run(self.evaluator, v, None) if isinstance(v, Function) else [v] for v in values
        )
        return [value for group in run for value in group]


Meaning = Callable[[_Call], list[Value]]


def _first(call: _Call) -> list[Value]:
    return call.result_of(call.argument(0))


def _as_text(call: _Call) -> list[Value]:
    return [*call.strings(0, "url", "uriString")]


def _itself(call: _Call) -> list[Value]:
    return [call.receiver]


def _formatted(fill: Callable[[Text, list[Text], dict[str, Text]], Text]) -> Meaning:
    def meaning(call: _Call) -> list[Value]:
        groups, named = call.operands(), {k: call.argument(k) for k in call.invocation.call.named}
        for value in groups[1] if len(groups) == 2 else ():
            named |= (
                dict(records.entries(call.evaluator, value)) if isinstance(value, Record) else {}
            )
        for position, pair in enumerate(call.invocation.call.arguments):
            if isinstance(pair, Pair) and isinstance(pair.key, Literal):
                named[pair.key.text] = groups[position + 1]
        count = len(groups)
        return call.build(
            [*groups, *named.values()] if groups else [[]],
            lambda t: fill(t[0], t[1:count], dict(zip(named, t[count:], strict=False))),
        )

    return meaning


_percent, _braces = _formatted(formatting.percent_format), _formatted(formatting.brace_format)


def _format(call: _Call) -> list[Value]:
    """Either style, by what the pattern holds."""
    patterns = texts.strings(call.evaluator, next(iter(call.operands()), []))
    has_braces = any(
        isinstance(part, str) and "{" in part and "%" not in part
        for each in patterns
        for part in each.text
    )
    return (_braces if has_braces else _percent)(call)


def _concatenated(call: _Call) -> list[Value]:
    return call.build(call.operands(), lambda pieces: text(*pieces))


def _path(call: _Call) -> list[Value]:
    return call.build(call.operands(), lambda pieces: formatting.path_joined(*pieces))


def _url(base: int, reference: int) -> Meaning:
    def meaning(call: _Call) -> list[Value]:
        groups = call.operands()
        if len(groups) < 2 or "UriKind" in str(getattr(next(iter(groups[1]), None), "paths", "")):
            return call.build(groups[:1] or [call.argument("url")], lambda pieces: pieces[0])
        if len(groups) > 2 and base == 0:  # scheme, host, port and path
            return call.build(groups, lambda p: text(p[0], "://", p[1], ":", *p[2:]))
        return call.build(groups[:2], lambda p: formatting.resolved(p[base], p[reference]))

    return meaning


def _url_of_fields(call: _Call) -> list[Value]:
    groups = [call.argument(name) or [string()] for name in ("Host", "Path")]
    if not call.argument("Host"):
        return groups[1]
    return call.build(
        groups, lambda parts: formatting.path_joined(text("http://", parts[0]), parts[1])
    )


def _join(call: _Call) -> list[Value]:
    """A list and a separator, in either order."""
    groups = [[call.receiver]] * isinstance(call.receiver, String | Record) + call.all_arguments()
    lists = [value for group in groups for value in group if isinstance(value, Record)]
    rest = [group for group in groups if not any(value in lists for value in group)]
    if not lists and len(rest) == 2:
        return (
            _url(0, 1)(call)
            if call.invocation.call.scope.module.family != "python"
            else [unknown()]
        )
    pieces = records.items(call.evaluator, lists[0]) if lists else rest[1:]
    separator: list[Value] = rest[0] if rest else [string()]
    return call.build([separator, *pieces], lambda parts: formatting.joined(parts[1:], parts[0]))


def _trimmed(*, start: bool, end: bool) -> Meaning:
    def trim(parts: list[Text]) -> Text:
        characters = literal(parts[1]) if len(parts) > 1 else " \n"
        is_word = len(characters or "") > 2
        return (
            parts[0]
            if is_word
            else formatting.stripped(parts[0], characters or "", start=start, end=end)
        )

    return lambda call: call.build(call.operands()[:2] or [[]], trim)


def _replace(call: _Call) -> list[Value]:
    groups = call.operands()[:3]
    return call.build(groups, lambda parts: formatting.replaced(*parts)) if len(groups) == 3 else []


def _split(call: _Call) -> list[Value]:
    found: list[Value] = []
    groups = [texts.strings(call.evaluator, group) for group in call.operands()[:2]]
    for values, trail in combinations(*groups) if len(groups) == 2 else ():
        whole, separator = (literal(value.text) for value in values)
        items = map(string, whole.split(separator)) if whole and separator else values[:1]
        found += given([listed([each] for each in items)], trail)
    return found


def _or_else(call: _Call) -> list[Value]:
    return texts.first_set(call.evaluator, [[call.receiver], _first(call)])


def _setting(root: String) -> Meaning:
    def read(call: _Call) -> list[Value]:
        parent = call.receiver if isinstance(call.receiver, String) else root
        source, found = call.invocation.call, []
        for key in call.strings(0, "key", "name", "var"):
            name = literal(key.text)
            values = (
                settings.below(call.evaluator, parent, name, source.scope) if name else [unknown()]
            )
            found += following(key, values)
        if not source.arguments and not source.named:
            return _bound(call, parent)
        default = call.result_of(
            call.argument("default", "defaultValue", *[-1] * (len(source.arguments) > 1))
        )
        return texts.first_set(
            call.evaluator, [found, [v for v in default if isinstance(v, String)]]
        )

    return read


def _bound(call: _Call, section: String) -> list[Value]:
    """`section.Get<Options>()`"""
    prefix = f"{section.setting.name}.".lstrip(".") if section.setting else ""
    kinds = [
        k for each in call.invocation.call.types for k in types.instances(call.evaluator, each)
    ]
    return [replace(k, section=prefix) for k in kinds if isinstance(k, Instance)] or [section]


def _connection_string(call: _Call) -> list[Value]:
    names = (literal(each.text) for each in call.strings(0))
    return [string(Hole(HoleKind.CONFIG, f"ConnectionStrings.{name}")) for name in names if name]


def _list(call: _Call) -> list[Value]:
    source, frame = call.invocation
    if len(source.arguments) == 1 and any(isinstance(v, Record) for v in call.argument(0)):
        return call.argument(0)
    named = [Pair(Literal(key), value) for key, value in source.named.items()]
    return [Record(Collection([*source.arguments, *named]), frame)]


def _map(call: _Call) -> list[Value]:
    source, frame = call.invocation
    pairs = zip(source.arguments[::2], source.arguments[1::2], strict=False)
    return [Record(Collection([Pair(*each) for each in pairs]), frame)]


def _merged(call: _Call) -> list[Value]:
    spreads: list[Expr] = [
        Spread(Known(group))
        for group in [[call.receiver]] * isinstance(call.receiver, Record) + call.all_arguments()
    ]
    return [Record(Collection(spreads), None)]


def _entry(call: _Call) -> list[Value]:
    source, frame = call.invocation
    if not source.arguments:
        return [call.receiver]
    found = members.indexed(
        call.evaluator, Index(Known([call.receiver]), source.arguments[0], source.scope), frame
    )
    return texts.first_set(call.evaluator, [found, call.argument(1)])


def _values(call: _Call) -> list[Value]:
    maps = [v for v in (call.receiver, *call.argument(0)) if isinstance(v, Record)]
    return [listed(records.items(call.evaluator, each, of_maps=True)) for each in maps[:1]]


def _pairs(call: _Call) -> list[Value]:
    maps = [v for v in (call.receiver, *call.argument(0)) if isinstance(v, Record)]
    entries = (entry for each in maps[:1] for entry in records.entries(call.evaluator, each))
    return [listed([listed([[string(key)], values])] for key, values in entries)] if maps else []


def _zero_value(call: _Call) -> list[Value]:
    return [Instance(each.scope) for each in call.argument(0) if isinstance(each, Class)]


def _injected(call: _Call) -> list[Value]:
    return _zero_value(call) or call.argument(0)


def _service(call: _Call) -> list[Value]:
    """A service that a registry is asked for stands for its own address."""
    return call.build([call.argument(0)], lambda name: text("http://", name[0]))


def _required(call: _Call) -> list[Value]:
    path = call.invocation.call.scope.module.path
    names = filter(None, (literal(each.text) for each in call.strings(0)))
    return [value for name in names for value in imports.required(call.evaluator, path, name)]


def _attribute(call: _Call) -> list[Value]:
    source, frame = call.invocation
    found = (
        members.indexed(
            call.evaluator, Index(source.arguments[0], source.arguments[1], source.scope), frame
        )
        if len(source.arguments) > 1
        else []
    )
    return texts.first_set(call.evaluator, [found, call.argument(2)])


def _flag(call: _Call) -> list[Value]:
    """A command-line option is worth its default, unless a setting of its name says otherwise."""
    names = filter(None, (literal(each.text) for each in call.strings(-3)))
    return texts.first_set(
        call.evaluator, [[string(Hole(HoleKind.CONFIG, name)) for name in names], call.argument(-2)]
    )


def _prefixed(prefix: str) -> Meaning:
    return lambda call: call.build(
        call.operands()[:2], lambda parts: text(parts[0], prefix, *parts[1:])
    )


def _table(**meanings: Meaning) -> dict[str, Meaning]:
    return {name: meaning for names, meaning in meanings.items() for name in names.split("__")}


_environment, _configuration = _setting(ENVIRONMENT), _setting(CONFIGURATION)
_RUST_ACCESS = frozenset({"unwrap", "expect", "clone", "lock", "as_ref", "get_ref", "map_err"})
_KEEPING = frozenset(
    [
        "toString",
        "ToString",
        "String",
        "to_s",
        "to_str",
        "to_string",
        "to_owned",
        "to_sym",
        "into",
        "as_str",
        "as_ref",
        "as_deref",
        "clone",
        "unwrap",
        "expect",
        "ok",
        "context",
        "map_err",
        "parse",
        "build",
        "toUri",
        "toURI",
        "toURL",
        "toUriString",
        "toASCIIString",
        "encode",
        "decode",
        "freeze",
        "dup",
        "href",
        "value",
        "Value",
        "name",
        "Name",
        "get",
        "getValue",
        "getString",
        "intern",
        "AbsoluteUri",
        "Uri",
        "origin",
        "presence",
        "buildAndExpand",
        "expand",
        "newBuilder",
        "queryParam",
        "queryParams",
        "query",
        "addQueryParameter",
        "toInt",
        "to_i",
        "getBytes",
        "as_bytes",
        "rawValue",
        "get_secret_value",
        "unicode_string",
        "geturl",
        "orElseThrow",
        "required",
        "asString",
        "asUrlString",
        "asPortNumber",
        "asInt",
        "normalize",
        "unwrap_or_default",
        "RequestURI getUri getHomePageUrl stream findFirst findAny",
    ]
)
_TEXT_METHODS = {"%": _percent, "/": _path} | _table(
    format=_format,
    formatted=_percent,
    concat__append__Append__plus=_concatenated,
    path__pathSegment__addPathSegment__addPathSegments__JoinPath__AppendPathSegment=_path,
    AppendPathSegments__joinpath__replacePath=_path,
    resolve__ResolveReference__Parse=_url(0, 1),
    scheme=lambda call: call.build(
        [call.argument(0), [call.receiver]], lambda p: text(p[0], "://", p[1])
    ),
    host=_prefixed(""),
    port=_prefixed(":"),
    join=_join,
    split__Split=_split,
    strip__trim__Trim__trim_matches=_trimmed(start=True, end=True),
    rstrip__TrimEnd__trimEnd__chomp__removesuffix__removeSuffix__trim_end_matches=_trimmed(
        start=False, end=True
    ),
    lstrip__TrimStart__trimStart__removeprefix__removePrefix__trim_start_matches=_trimmed(
        start=True, end=False
    ),
    replace__replaceAll__Replace__sub__gsub=_replace,
    lower__toLowerCase__ToLower__ToLowerInvariant__downcase__lowercase=lambda call: call.build(
        call.operands()[:1], lambda p: formatting.recased(p[0], upper=False)
    ),
    upper__toUpperCase__ToUpper__upcase__uppercase=lambda call: call.build(
        call.operands()[:1], lambda p: formatting.recased(p[0], upper=True)
    ),
    unwrap_or__unwrap_or_else__orElse__orElseGet__getOrElse__ifEmpty__ifBlank__default=_or_else,
)
_READING = re.compile(
    r"(?i:get|must_?get)_?(?i:string|int|value|orthrow|ordefault|(required)?(section"
    r"|property)|config)?"
    r"|fetch|property(OrNull)?|String|Sub|config|setdefault|dig"
)
_RECORD_METHODS = _table(
    get__fetch__getOrDefault__getValue=_entry,
    join__joinToString=_join,
    values=_values,
    items__entries=_pairs,
    keys=lambda call: members.of(call.evaluator, call.receiver, "keys", None, None),
    freeze__iter__into_iter__stream__toList__ToList__ToArray__toArray__to_vec__copy__filter=_itself,
    merge__concat=_merged,
)
# By the callee's last name: what its import path must match, and its meaning.
_FUNCTIONS: list[tuple[str, str, Meaning]] = [
    ("getenv Getenv LookupEnv GetEnvironmentVariable env! option_env!", "", _environment),
    ("var var_os", r"env|dotenv", _environment),
    (
        "env config str url int list Env",
        r"^(\??env|environs?\.|decouple\.|starlette\.config)",
        _environment,
    ),
    ("get", r"^env-var#", _environment),
    ("getProperty", r"System\.", _configuration),
    ("config", r"^\??config\Z", _configuration),
    ("get", r"Facades\.Config\.", _configuration),
    ("String StringVar Int IntVar", r"^(flag|\S*pflag)#", _flag),
    ("Sprintf sprintf", "", _percent),
    ("format Format", r"util#|String\.|string\.|MessageFormat|^\??format\Z", _format),
    ("format!", "", _braces),
    ("concat! Concat Sprint", "", _concatenated),
    ("join Join JoinPath Combine urlJoin joinURL", r"path[#./]|Path\.|url#|File\.|ufo#", _path),
    ("url-join", "", _path),
    ("join Join implode", r"strings#|[sS]tring\.|implode", _join),
    (
        "JoinHostPort",
        "",
        lambda call: call.build(call.operands(), lambda p: formatting.joined(p, (":",))),
    ),
    ("Split", r"strings#", _split),
    ("Trim TrimSpace trim", r"strings#|^\??trim", _trimmed(start=True, end=True)),
    ("TrimRight TrimSuffix rtrim", "", _trimmed(start=False, end=True)),
    ("TrimLeft TrimPrefix ltrim", "", _trimmed(start=True, end=False)),
    ("Replace ReplaceAll", r"strings#", _replace),
    ("URL", r"^net/url#", _url_of_fields),
    ("URL", r"^(globalThis|url)#", _url(1, 0)),
    ("URL URI Uri UriBuilder Url urljoin HttpUrl AnyHttpUrl", "", _url(0, 1)),
    ("join resolve", r"URI\.|url#", _url(0, 1)),
    (
        "create parse Parse ParseRequestURI get from from_str from_static of valueOf",
        r"\b(UR[IL]|Ur[il]|HttpUrl|String|SocketAddr)[.#]|url#",
        _as_text,
    ),
    ("fromHttpUrl fromUriString fromUri fromPath urlparse toHttpUrl", "", _as_text),
    ("newInstance", r"UriComponentsBuilder", lambda _: [string()]),
    ("StringBuilder StringBuffer", "", lambda call: _as_text(call) or [string()]),
    (
        "str String string int Number parseInt parseFloat Itoa Atoi",
        r"^(builtins\.|builtin#|globalThis#|strconv#|\?\w+\Z|String\Z)|Integer",
        _as_text,
    ),
    ("Parse ToInt32", r"\bint\.|Int32|Convert", _as_text),
    ("encodeURI encodeURIComponent quote PathEscape QueryEscape EscapeDataString", "", _as_text),
    (
        "Ok Some lazy requireNonNull requireNotNull checkNotNull defineConfig Depends "
        "fastify-plugin",
        "",
        _first,
    ),
    (
        "of ofNullable new freeze resolve",
        r"Optional\.|\b(Arc|Box|Rc|Data|Lazy|LazyLock|Mutex)\.|Object\.freeze|Promise\.",
        _first,
    ),
    ("asList singleton singletonList listOf setOf arrayOf mutableListOf mapOf", "", _list),
    ("of list tuple set frozenset dict array", r"\b(List|Set)\.|^builtins\.|^\??array", _list),
    ("of", r"\bMap\.", _map),
    ("assign array_merge", r"Object\.|array_merge", _merged),
    ("values", r"Object\.", _values),
    ("entries", r"Object\.", _pairs),
    ("inject", r"^@angular/core#", _injected),
    (
        "getInstances choose getNextServerFromEureka getApplication",
        r"Discovery|LoadBalancer|Eureka",
        _service,
    ),
    (
        "keys",
        r"Object\.",
        lambda call: members.of_each(call.evaluator, call.argument(0), "keys", None, None),
    ),
    ("new", r"^builtin#", _zero_value),
    ("getattr", r"^builtins", _attribute),
    ("require", r"^(globalThis#|\?)require\Z", _required),
    ("GetConnectionString", "", _connection_string),
]
_BY_NAME: dict[str, list[tuple[re.Pattern[str], Meaning]]] = {}
for _names, _pattern, _meaning in _FUNCTIONS:
    for _name in _names.split():
        _BY_NAME.setdefault(_name, []).append((re.compile(_pattern), _meaning))


def keeps_text(name: str) -> bool:
    """Whether a member of a text, or the result of calling it, is that text again."""
    return name in _KEEPING


def method(
    evaluator: "Evaluator", receiver: Value, name: str, invocation: Invocation
) -> list[Value] | None:
    """The result of a method of a text, a collection or the settings. None for any other."""
    receiver = settings.as_settings(receiver) or receiver
    call = _Call(evaluator, invocation, receiver)
    if isinstance(receiver, Record) and name in _RECORD_METHODS:
        is_own = any(
            isinstance(each, Function) for each in records.entry(evaluator, receiver, name)
        )
        return None if is_own else _RECORD_METHODS[name](call)
    if isinstance(receiver, String):
        return _text_method(call, receiver, name)
    if isinstance(receiver, Class) and name in ("getSimpleName", "getName"):
        return [string(receiver.scope.name)]
    if isinstance(receiver, Instance) and name in ("getClass", "GetType"):
        return [Class(receiver.scope)]
    is_rust = invocation.call.scope.module.family == "rust"
    return [receiver] if is_rust and name in _RUST_ACCESS else None


def _text_method(call: _Call, receiver: String, name: str) -> list[Value]:
    evaluator, invocation, hole = call.evaluator, call.invocation, receiver.setting
    if hole and not (hole.name and hole.kind is HoleKind.ENV):
        if name == "GetConnectionString":
            return _connection_string(call)
        if _READING.fullmatch(name) and (invocation.call.arguments or invocation.call.types):
            return _configuration(call)
    if name in _TEXT_METHODS:
        return _TEXT_METHODS[name](call) or [unknown(name)]
    if hole and (getter := re.fullmatch(r"get([A-Z]\w*)", name)) and not keeps_text(name):
        name = getter[1]
    elif invocation.call.arguments and not keeps_text(name):
        return [unknown(name)]
    return texts.member(evaluator, receiver, name, invocation.call.scope)


def function(evaluator: "Evaluator", callee: Outside, invocation: Invocation) -> list[Value]:
    call = _Call(evaluator, invocation)
    for pattern, meaning in _BY_NAME.get(callee.name, ()):
        if any(map(pattern.search, callee.paths)) and (found := meaning(call)):
            return found
    if re.fullmatch(r"(safeP|p)arse|validate(Sync)?|cleanEnv|attempt|plainToInstance", callee.name):
        # A checked copy of the environment, perhaps with a few entries changed.
        for value in (value for group in call.all_arguments() for value in group):
            inner = records.items(evaluator, value)[:1] if isinstance(value, Record) else [[value]]
            if any(settings.as_settings(each) is ENVIRONMENT for group in inner for each in group):
                return [ENVIRONMENT]
    return []


def output(evaluator: "Evaluator", invocation: Invocation) -> list[Value]:
    """What a library writes to a variable whose address it is given."""
    name = invocation.call.name
    if re.fullmatch(r"(String|Int)Var", name):
        return _flag(_Call(evaluator, invocation))
    if name == "TryGetValue":
        return calls.result(
            evaluator,
            replace(
                invocation.call,
                callee=Member(
                    getattr(invocation.call.callee, "target", NULL), "get", invocation.call.scope
                ),
                arguments=invocation.call.arguments[:1],
            ),
            invocation.frame,
        )
    return []
