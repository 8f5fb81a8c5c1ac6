"""What the functions and methods of common libraries give, as tables of their meanings."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphcore.facts.text import HoleKind, text
from repomesh_scanner.evaluator import (
    calls,
    formatting,
    records,
    settings,
    texts,
)
from repomesh_scanner.evaluator.expressions import (
    NULL,
    Member,
)
from repomesh_scanner.evaluator.library import collections, sources, strings
from repomesh_scanner.evaluator.library.call import LibraryCall, Meaning, first_argument, itself
from repomesh_scanner.evaluator.values import (
    ENVIRONMENT,
    Class,
    Function,
    Instance,
    Invocation,
    Outside,
    Record,
    String,
    Value,
    string,
    unknown,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


def _table(**meanings: Meaning) -> dict[str, Meaning]:
    return {name: meaning for names, meaning in meanings.items() for name in names.split("__")}


# Text that is not known stays what it was through these.
_TIDYING = regex(r"(?i)trim(_?end|_?start)?(_matches)?|[lr]?strip|remove(suffix|prefix)|chomp")
_RUST_ACCESS = frozenset({"unwrap", "expect", "clone", "lock", "as_ref", "get_ref", "map_err"})
_KEEPING_NAMES = (
    "toString ToString String to_s to_str to_string to_owned to_sym into as_str as_ref as_deref "
    "clone unwrap expect ok context map_err parse build toUri toURI toURL toUriString "
    "toASCIIString encode decode freeze dup href value Value name Name get getValue getString "
    "intern AbsoluteUri Uri origin presence buildAndExpand expand newBuilder queryParam "
    "queryParams query addQueryParameter toInt to_i getBytes as_bytes rawValue get_secret_value "
    "unicode_string geturl orElseThrow required asString asUrlString asPortNumber asInt "
    "normalize unwrap_or_default RequestURI getUri getHomePageUrl stream findFirst findAny "
    "getInstances GetChildren Select ToList ToArray"
)
_KEEPING = frozenset(_KEEPING_NAMES.split())
_TEXT_METHODS = {"%": strings.percent, "/": strings.path} | _table(
    format=strings.either_format,
    formatted=strings.percent,
    concat__append__Append__plus=strings.concatenated,
    path__pathSegment__addPathSegment__addPathSegments__JoinPath__AppendPathSegment=strings.path,
    AppendPathSegments__joinpath__replacePath=strings.path,
    resolve__ResolveReference__Parse=strings.url(0, 1),
    scheme=lambda call: call.build(
        [call.argument(0), [call.receiver]], lambda p: text(p[0], "://", p[1])
    ),
    host=strings.prefixed(""),
    port=strings.prefixed(":"),
    getHost__getHostName__getIPAddr=strings.host,
    GetServiceUri=strings.service,
    join=strings.join,
    split__Split=strings.split,
    strip__trim__Trim__trim_matches=strings.trimmed(start=True, end=True),
    chomp__removesuffix__removeSuffix=strings.without_affix(start=False),
    removeprefix__removePrefix=strings.without_affix(start=True),
    rstrip__TrimEnd__trimEnd__trim_end_matches=strings.trimmed(start=False, end=True),
    lstrip__TrimStart__trimStart__trim_start_matches=strings.trimmed(start=True, end=False),
    replace__replaceAll__Replace__sub__gsub=strings.replaced,
    lower__toLowerCase__ToLower__ToLowerInvariant__downcase__lowercase=lambda call: call.build(
        call.operands()[:1], lambda p: formatting.recased(p[0], upper=False)
    ),
    upper__toUpperCase__ToUpper__upcase__uppercase=lambda call: call.build(
        call.operands()[:1], lambda p: formatting.recased(p[0], upper=True)
    ),
    unwrap_or__unwrap_or_else__orElse__orElseGet__getOrElse__ifEmpty__ifBlank__default=sources.or_else,
)
_READING = regex(
    r"(?i:get|must_?get)_?(?i:string|int|value|orthrow|ordefault|(required)?(section"
    r"|property)|config)?"
    r"|fetch|property(OrNull)?|String|Sub|config|setdefault|dig"
)
_RECORD_METHODS = _table(
    get__fetch__getOrDefault__getValue=collections.entry,
    join__joinToString=strings.join,
    values=collections.map_values,
    items__entries=collections.pairs,
    keys__keySet=collections.keys,
    freeze__iter__into_iter__stream__toList__ToList__ToArray__toArray__to_vec__copy__filter=itself,
    map__Select=collections.mapped,
    merge__concat=collections.merged,
)
# By the callee's last name: what its import path must match, and its meaning.
_FUNCTIONS: list[tuple[str, str, Meaning]] = [
    ("getenv Getenv LookupEnv GetEnvironmentVariable env! option_env!", "", sources.environment),
    ("var var_os", r"env|dotenv", sources.environment),
    (
        "env config str url int list Env",
        r"^(\??env|environs?\.|decouple\.|starlette\.config)",
        sources.environment,
    ),
    ("get", r"^env-var#", sources.environment),
    ("env", r"^next-runtime-env#", sources.environment),
    ("react-env", "", sources.prefixed_environment("REACT_APP_")),
    ("getProperty", r"System\.", sources.configuration),
    ("config", r"^\??config\Z", sources.configuration),
    ("get", r"Facades\.Config\.", sources.configuration),
    ("String StringVar Int IntVar", r"^(flag|\S*pflag)#", sources.flag),
    ("Sprintf sprintf", "", strings.percent),
    ("format Format", r"util#|String\.|string\.|MessageFormat|^\??format\Z", strings.either_format),
    ("format!", "", strings.braces),
    ("concat! Concat Sprint", "", strings.concatenated),
    (
        "join Join JoinPath Combine urlJoin joinURL",
        r"path[#./]|Path\.|url#|File\.|ufo#",
        strings.path,
    ),
    ("url-join", "", strings.path),
    ("join Join implode", r"strings#|[sS]tring\.|implode", strings.join),
    (
        "JoinHostPort",
        "",
        lambda call: call.build(call.operands(), lambda p: formatting.joined(p, (":",))),
    ),
    ("Split", r"strings#", strings.split),
    ("Trim TrimSpace trim", r"strings#|^\??trim", strings.trimmed(start=True, end=True)),
    ("TrimSuffix", "", strings.without_affix(start=False)),
    ("TrimPrefix", "", strings.without_affix(start=True)),
    ("TrimRight rtrim", "", strings.trimmed(start=False, end=True)),
    ("TrimLeft ltrim", "", strings.trimmed(start=True, end=False)),
    ("Replace ReplaceAll", r"strings#", strings.replaced),
    ("URL", r"^net/url#", strings.url_of_fields),
    ("URL", r"^(globalThis|url)#", strings.url(1, 0)),
    ("URL URI Uri UriBuilder Url urljoin HttpUrl AnyHttpUrl", "", strings.url(0, 1)),
    ("join resolve", r"URI\.|url#", strings.url(0, 1)),
    (
        "create parse Parse ParseRequestURI get from from_str from_static of valueOf",
        r"\b(UR[IL]|Ur[il]|HttpUrl|String|SocketAddr)[.#]|url#",
        strings.as_text,
    ),
    ("fromHttpUrl fromUriString fromUri fromPath urlparse toHttpUrl", "", strings.as_text),
    ("newInstance", r"UriComponentsBuilder", lambda _: [string()]),
    ("StringBuilder StringBuffer", "", lambda call: strings.as_text(call) or [string()]),
    (
        "str String string int Number parseInt parseFloat Itoa Atoi",
        r"^(builtins\.|builtin#|globalThis#|strconv#|\?\w+\Z|String\Z)|Integer",
        strings.as_text,
    ),
    ("encode", r"^builtins\.str\.", strings.as_text),
    ("Parse ToInt32", r"\bint\.|Int32|Convert", strings.as_text),
    (
        "encodeURI encodeURIComponent quote PathEscape QueryEscape EscapeDataString",
        "",
        strings.as_text,
    ),
    (
        "Ok Some lazy requireNonNull requireNotNull checkNotNull defineConfig Depends "
        "fastify-plugin",
        "",
        first_argument,
    ),
    (
        "of ofNullable new freeze resolve",
        r"Optional\.|\b(Arc|Box|Rc|Data|Lazy|LazyLock|Mutex)\.|Object\.freeze|Promise\.",
        first_argument,
    ),
    (
        "asList singleton singletonList listOf setOf arrayOf mutableListOf mapOf",
        "",
        collections.as_list,
    ),
    (
        "of list tuple set frozenset dict array",
        r"\b(List|Set)\.|^builtins\.|^\??array",
        collections.as_list,
    ),
    ("of", r"\bMap\.", collections.as_map),
    ("assign array_merge", r"Object\.|array_merge", collections.merged),
    ("values", r"Object\.", collections.map_values),
    ("entries", r"Object\.", collections.pairs),
    ("inject", r"^@angular/core#", collections.injected),
    (
        "getInstances choose getNextServerFromEureka getApplication",
        r"Discovery|LoadBalancer|Eureka",
        strings.service,
    ),
    ("GetRequiredService GetService", "", collections.of_type_argument),
    ("registerAs", "", lambda call: call.result_of(call.argument(1))),
    ("keys keySet", "", collections.keys),
    ("from", r"\bArray\.", first_argument),
    (
        "field",
        r"^dataclasses\.",
        lambda call: call.result_of(call.argument("default", "default_factory")),
    ),
    ("AddQueryString", "", first_argument),
    ("append", r"^builtin#", collections.appended),
    ("type", r"^builtins\.", collections.class_of),
    ("Or", r"^cmp#", lambda call: texts.first_set(call.evaluator, call.all_arguments() or [[]])),
    ("new", r"^builtin#", collections.zero_value),
    ("getattr", r"^builtins", collections.attribute),
    ("require", r"^(globalThis#|\?)require\Z", collections.required),
    ("GetConnectionString", "", sources.connection_string),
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
    call = LibraryCall(evaluator, invocation, receiver)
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
    if isinstance(receiver, Outside) and _TIDYING.fullmatch(name):
        return [receiver]
    is_rust = invocation.call.scope.module.family == "rust"
    return [receiver] if is_rust and name in _RUST_ACCESS else None


def _text_method(call: LibraryCall, receiver: String, name: str) -> list[Value]:
    evaluator, invocation, hole = call.evaluator, call.invocation, receiver.setting
    if hole and not (hole.name and hole.kind is HoleKind.ENV):
        if name == "GetConnectionString":
            return sources.connection_string(call)
        if hole.kind is HoleKind.ENV and name in ("str", "url", "int", "list"):
            return sources.environment(call)
        if _READING.fullmatch(name) and (invocation.call.arguments or invocation.call.types):
            return sources.configuration(call)
    if name in _TEXT_METHODS:
        return _TEXT_METHODS[name](call) or [unknown(name)]
    if hole and (getter := re.fullmatch(r"get([A-Z]\w*)", name)) and not keeps_text(name):
        name = getter[1]
    elif invocation.call.arguments and not keeps_text(name):
        return [unknown(name)]
    return texts.member(evaluator, receiver, name, invocation.call.scope)


def function(evaluator: "Evaluator", callee: Outside, invocation: Invocation) -> list[Value]:
    call = LibraryCall(evaluator, invocation)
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
        return sources.flag(LibraryCall(evaluator, invocation))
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
