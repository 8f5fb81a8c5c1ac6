"""The HTTP servers, clients and gateways of Java and Kotlin."""

import re

from graphcore.facts.text import Text, literal, marked, text
from repomesh_scanner.evaluator import members, types
from repomesh_scanner.evaluator.expressions import Scope
from repomesh_scanner.evaluator.formatting import path_joined
from repomesh_scanner.evaluator.values import (
    Class,
    Instance,
    Place,
    String,
    Value,
)
from repomesh_scanner.frameworks.http.addresses import only_addresses
from repomesh_scanner.frameworks.http.facts import (
    listens,
    prefixes_all,
    reads_address,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    ROUTE_PATH,
    VERBS,
    block_prefix,
    cased,
    chain_prefix,
    has_block,
    registered,
    wildcard,
)
from repomesh_scanner.frameworks.rules import (
    annotations,
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    CHAIN,
    NAME,
    OWNER,
    RECEIVER,
    SITE,
    SUBJECT,
    TARGET,
    Match,
    Selector,
    arg,
    combine,
    concat,
    path,
    setting,
)


def _implementers(marks: str) -> Selector:
    """The class around the site, or else those below it, that bear one of some annotations."""

    def is_marked(scope: Scope) -> bool:
        return any(each.name in marks.split() for each in scope.annotations)

    def step(match: Match, owner: Value) -> list[Value]:
        if not isinstance(owner, Instance) or is_marked(owner.scope):
            return [owner]
        below = filter(is_marked, types.subclasses(match.evaluator, owner.scope))
        chosen = ((each, ((owner.scope, each),)) for each in below)
        return [
            Instance(each, None, True, trail=trail, place=Place(each, each.line))
            for each, trail in chosen
        ]

    return OWNER.then(step)


def _handler(match: Match, owner: Value) -> list[Value]:
    name = match.subject.name if match.subject else ""
    own = isinstance(owner, Instance) and owner.scope is match.scope
    return SUBJECT(match) if own else members.of(match.evaluator, owner, name, None, None)


def _paths(annotation: Selector) -> Selector:
    return annotation.arg("value", "path", "url", "uri", 0).each.expanded | ""


def _as_url(address: Text) -> Text | None:
    """A service's name, or an address that lacks its scheme."""
    first = address[0] if address else None
    if isinstance(first, str) and "://" not in first:
        return text("http://", address)
    return address or None


_MAPPINGS = f"{cased('GetMapping')} RequestMapping"
_MAPPED_METHOD = arg("method").each | NAME
_CONTROLLER = _implementers(
    "RestController Controller RepositoryRestController BasePathAwareController"
)
_FEIGN = _implementers("FeignClient ReactiveFeignClient")
_FEIGN_MARK = _FEIGN.annotation("FeignClient ReactiveFeignClient")
_FEIGN_HOST = _FEIGN_MARK.arg("url").expanded.changed(_as_url) | concat(
    "http://", _FEIGN_MARK.arg("name", "value", "serviceId", 0).expanded
)
_CLASS_PATH = _paths(OWNER.annotation("RequestMapping"))
_JAX_RS = {"of": r"\.ws\.rs\.", "needs": r"(javax|jakarta)\.ws\.rs"}
_JAX_PATH = path(_paths(OWNER.annotation("Path")), _paths(SUBJECT.annotation("Path")))
_REST_CLIENT = OWNER.annotation("RegisterRestClient")
_REST_CLIENT_KEY = _REST_CLIENT.arg("configKey")
_MICRONAUT = {"of": r"^io\.micronaut\.http", "needs": r"io\.micronaut"}
_KTOR = {
    "of": r"^io\.ktor\.(server\.)?routing\.\w+\Z",
    "needs": r"io\.ktor\.(server|routing)",
    "loosely": r"\A\w+\Z",
}
_FLUENT = {"of": r"\b(WebClient|RestClient)\b", "needs": r"org\.springframework\.web"}
_TEMPLATE = {"of": r"Rest(Template|Operations)", "needs": r"org\.springframework"}
_BUILT_BASE = RECEIVER.option("baseUrl", "rootUri") | RECEIVER.made_by("create").arg(0)
_PROXY_BASE = registered("create createClient target")
_ENTITY = arg(0).of(r"RequestEntity")
_VERB_CALLS = f"{VERBS} {cased('GET')}"
_GATEWAY_PATH = RECEIVER.made_by("path").args()


def _filter(name: str) -> Selector:
    """A call among a gateway route's filters."""
    return RECEIVER.made_by("filters").arg(0).result.made_by(name)


def _forwarded(parts: list[Text]) -> Text:
    uri, source, strip, prefix = parts
    string, unmarked = marked(source)
    count = literal(strip) or "0"
    kept = string.strip("/").split("/")[int(count) if count.isdigit() else 0 :]
    host, restore = marked(uri)
    return path_joined(
        restore(re.sub(r"\Alb:(\w+:)?//", "http://", host)), prefix, unmarked("/".join(kept))
    )


def _plural(name: Text) -> Text:
    word = literal(name) or ""
    return text(
        word[:1].lower(),
        re.sub(r"(?<=[^aeiou])y\Z", "ie", word[1:]),
        "es" if word.endswith("s") else "s",
    )


def _stored_type(match: Match, repository: Value) -> list[Value]:
    bases = repository.scope.bases if isinstance(repository, Class) else []
    return [
        each
        for base in bases[:1]
        for name in base.arguments[:1]
        for each in match.evaluator.values(name)
    ]


_STORED = arg("path") | SUBJECT.then(_stored_type).type_name.changed(_plural)

RULES = (
    # Spring
    rule(
        "jvm",
        annotations(_MAPPINGS, needs=r"org\.springframework"),
        serves,
        owner=_CONTROLLER,
        path=_paths(SITE),
        prefix=_paths(_CONTROLLER.annotation("RequestMapping")),
        method=_MAPPED_METHOD,
        handler=_CONTROLLER.then(_handler),
        when=SUBJECT.functions,
    ),
    rule(
        "jvm",
        annotations("RepositoryRestResource", needs=r"org\.springframework"),
        serves,
        path=_STORED & wildcard(_STORED),
    ),
    rule(
        "jvm",
        calls(
            cased("GET"),
            of=r"RequestPredicates|RouterFunctions",
            needs=r"org\.springframework\.web\.\w+\.function",
            loosely=r"\A\w+\Z",
        ),
        serves,
        path=ROUTE_PATH,
        prefix=block_prefix({"path": arg(0).not_objects, "nest": arg(0).arg(0)}),
        method=NAME,
        handler=arg(-1).functions,
    ),
    rule(
        "jvm",
        calls(
            "uri",
            of=r"RouteLocatorBuilder|PredicateSpec",
            needs=r"org\.springframework\.cloud\.gateway",
        ),
        serves,
        path=_GATEWAY_PATH,
        target=combine(
            _forwarded,
            arg(0),
            _GATEWAY_PATH,
            _filter("stripPrefix").arg(0) | "0",
            _filter("prefixPath").arg(0) | "",
        ),
    ),
    # JAX-RS, Micronaut, Ktor, Vert.x, Javalin and Spark
    rule(
        "jvm",
        annotations(cased("GET"), **_JAX_RS),
        serves,
        path=_JAX_PATH,
        method=NAME,
        handler=SUBJECT,
        unless=_REST_CLIENT | _FEIGN,
    ),
    rule("jvm", annotations("ApplicationPath", **_JAX_RS), prefixes_all, path=_paths(SITE)),
    rule(
        "jvm",
        annotations(cased("Get"), **_MICRONAUT),
        serves,
        path=_paths(SITE),
        prefix=_paths(OWNER.annotation("Controller")),
        method=NAME,
        handler=SUBJECT,
        when=OWNER.annotation("Controller"),
    ),
    rule(
        "jvm",
        calls(f"{VERBS} webSocket", in_files_with="ktor", **_KTOR),
        serves,
        path=arg(0, "path").not_objects | "",
        prefix=block_prefix({"route": arg(0, "path").not_objects}, through_callers=True),
        method=NAME,
        when=Selector(has_block),
    ),
    rule("jvm", calls("embeddedServer", needs=r"io\.ktor"), listens, port=arg("port", 1)),
    rule(
        "jvm",
        calls(
            f"{VERBS} route",
            of=r"vertx\.[\w.]*\bRouter\.|^io\.javalin\.(Javalin|apibuilder)|^spark\.",
            needs=r"io\.vertx|io\.javalin|spark\.",
        ),
        serves,
        path=ROUTE_PATH,
        prefix=block_prefix({"path": arg(0)}),
        method=NAME,
        handler=CHAIN.arg(-1).functions,
    ),
    rule(
        "jvm",
        annotations("WebServlet"),
        serves,
        path=(arg("urlPatterns").each | _paths(SITE)),
        handler=SUBJECT,
    ),
    # Declarative clients
    rule(
        "jvm",
        annotations(_MAPPINGS, needs=r"org\.springframework"),
        requests,
        url=path(_FEIGN_HOST, _FEIGN_MARK.arg("path").expanded | "", _CLASS_PATH, _paths(SITE)),
        method=_MAPPED_METHOD,
        when=SUBJECT.functions,
    ),
    rule(
        "jvm",
        annotations(f"{cased('GetExchange')} HttpExchange"),
        requests,
        url=path(_paths(OWNER.annotation("HttpExchange")), _paths(SITE)),
        base=_PROXY_BASE.option("baseUrl"),
        method=_MAPPED_METHOD,
        when=SUBJECT.functions,
        unless=_CONTROLLER,
    ),
    rule(
        "jvm",
        annotations(cased("GET"), of=r"^retrofit2?\.", needs="retrofit"),
        requests,
        url=_paths(SITE),
        base=_PROXY_BASE.option("baseUrl"),
        method=NAME,
    ),
    rule(
        "jvm",
        annotations("RequestLine"),
        requests,
        url=arg("value", 0).matching(r" +(\S+)"),
        base=_FEIGN_HOST | _PROXY_BASE.arg(1),
        method=arg("value", 0).matching(r"\w+"),
    ),
    rule(
        "jvm",
        annotations(cased("GET"), **_JAX_RS),
        requests,
        url=_JAX_PATH,
        base=_REST_CLIENT.arg("baseUri")
        | setting(
            concat("quarkus.rest-client.", _REST_CLIENT_KEY, ".url"),
            setting(concat(_REST_CLIENT_KEY, "/mp-rest/url")),
        )
        | setting(concat(OWNER.type_name, "/mp-rest/url")),
        method=NAME,
        when=_REST_CLIENT,
    ),
    rule(
        "jvm",
        annotations(cased("Get"), **_MICRONAUT),
        requests,
        url=path(
            OWNER.annotation("Client").arg("id", "value", 0).expanded.changed(_as_url),
            OWNER.annotation("Client").arg("path") | "",
            _paths(SITE),
        ),
        method=NAME,
    ),
    # Spring's clients
    rule(
        "jvm",
        calls(
            "getForObject getForEntity postForObject postForEntity postForLocation "
            "patchForObject headForHeaders put delete",
            **_TEMPLATE,
        ),
        requests,
        url=arg(0),
        base=_BUILT_BASE,
        method=NAME,
    ),
    rule(
        "jvm",
        calls("exchange execute", **_TEMPLATE),
        requests,
        url=arg(0),
        base=_BUILT_BASE,
        method=arg(1),
        unless=_ENTITY,
    ),
    rule(
        "jvm",
        calls("exchange", **_TEMPLATE),
        requests,
        url=_ENTITY.made_by(VERBS).arg(0)
        | _ENTITY.made_by("method").arg(1)
        | _ENTITY.made_by("RequestEntity").arg(-1),
        base=_BUILT_BASE,
        method=_ENTITY.made_by(VERBS),
    ),
    rule(
        "jvm",
        calls("uri", **_FLUENT),
        requests,
        url=arg(0).functions.result.option("path") | arg(0).result,
        base=_BUILT_BASE,
        method=RECEIVER.made_by("method").arg(0) | RECEIVER.made_by(VERBS),
    ),
    rule(
        "jvm",
        calls("retrieve", **_FLUENT),
        requests,
        url=_BUILT_BASE,
        method=RECEIVER.made_by(VERBS),
        unless=RECEIVER.made_by("uri"),
    ),
    rule(
        "jvm",
        calls("uri", of=r"\bProxyExchange\b", needs=r"org\.springframework\.cloud"),
        requests,
        url=arg(0),
    ),
    # Other clients
    rule(
        "jvm",
        calls(
            "uri newBuilder url",
            of=r"^java\.net\.http\.HttpRequest|^(com\.squareup\.)?okhttp3?\.Request\.Builder",
            needs=r"java\.net\.http|(com\.squareup\.)?okhttp",
        ),
        requests,
        url=arg(0),
        method=CHAIN.made_by("method").arg(0) | CHAIN.made_by(_VERB_CALLS),
    ),
    rule(
        "jvm",
        calls("openConnection openStream", in_files_with="URL"),
        requests,
        url=TARGET.where(lambda _, v: isinstance(v, String)),
    ),
    rule(
        "jvm",
        calls(cased("HttpGet"), needs=r"org\.apache\.(http|hc)"),
        requests,
        url=arg(0),
        method=NAME,
    ),
    rule(
        "jvm",
        calls("request", of=r"\.ws\.rs\.client\.", needs=_JAX_RS["needs"]),
        requests,
        url=chain_prefix({"target": arg(0), "path": arg(0)}),
        method=CHAIN.made_by(VERBS),
    ),
    rule(
        "jvm",
        calls(
            f"{VERBS} request",
            of=r"ktor\.client\.[\w.]*HttpClient\.\w+\Z|\bUnirest\.\w+\Z",
            needs=r"io\.ktor\.client|kong\.unirest|com\.mashape",
        ),
        requests,
        url=arg(0, "urlString").not_objects,
        base=RECEIVER.option("url"),
        method=NAME,
    ),
    rule("jvm", calls(cased("getAbs"), needs=r"io\.vertx"), requests, url=arg(0), method=NAME),
    rule(
        "jvm",
        calls("setBaseUrl setBasePath baseUrl"),
        reads_address,
        url=only_addresses(arg(0)),
    ),
)
