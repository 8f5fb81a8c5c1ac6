"""The HTTP servers of Java and Kotlin."""

import re

from graphcore.facts.deployment_facts import DISCOVERED
from graphcore.facts.text import Text, literal, marked, text
from repomesh_scanner.evaluator import members, options, types
from repomesh_scanner.evaluator.expressions import Scope
from repomesh_scanner.evaluator.formatting import path_joined
from repomesh_scanner.evaluator.values import (
    Class,
    Instance,
    Place,
    String,
    Value,
    string,
)
from repomesh_scanner.frameworks.http.facts import (
    listens,
    prefixes_all,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    ROUTE_PATH,
    VERBS,
    block_prefix,
    cased,
    has_block,
    rooted,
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
    args,
    combine,
    concat,
    path,
)


def implementers(marks: str) -> Selector:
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


def paths_in(annotation: Selector) -> Selector:
    return annotation.arg("value", "path", "url", "uri", 0).each.expanded | ""


MAPPINGS = f"{cased('GetMapping')} RequestMapping"
MAPPED_METHOD = arg("method").each | NAME
CONTROLLER = implementers(
    "RestController Controller RepositoryRestController BasePathAwareController"
)
FEIGN = implementers("FeignClient ReactiveFeignClient")
JAX_RS = {"of": r"\.ws\.rs\.", "needs": r"(javax|jakarta)\.ws\.rs"}
JAX_PATH = path(paths_in(OWNER.annotation("Path")), paths_in(SUBJECT.annotation("Path")))
REST_CLIENT = OWNER.annotation("RegisterRestClient")
MICRONAUT = {"of": r"^io\.micronaut\.http", "needs": r"io\.micronaut"}
_KTOR = {
    "of": r"^io\.ktor\.(server\.)?routing\.\w+\Z",
    "needs": r"io\.ktor\.(server|routing)",
    "loosely": r"\A\w+\Z",
}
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


def _route_filter(name: str) -> Selector:
    """A filter of a route of the servlet gateway, wherever in the route's chain it is added."""
    steps = CHAIN.then(lambda _, route: options.links(route, ("before", "filter")))
    return steps.arg(0).made_by(name)


_PROXY_HANDLER = arg(-1).made_by("http https")
_PROXIED_PATH = arg(0).made_by(f"path {cased('GET')}").args() | ROUTE_PATH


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
        annotations(MAPPINGS, needs=r"org\.springframework"),
        serves,
        owner=CONTROLLER,
        path=paths_in(SITE),
        prefix=paths_in(CONTROLLER.annotation("RequestMapping")),
        method=MAPPED_METHOD,
        handler=CONTROLLER.then(_handler),
        version=arg("version") | arg("headers", "params").each.matching(r"(?i)version=(.+)"),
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
        unless=_PROXY_HANDLER,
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
    # In Kotlin's form of it, a route's path and target are statements of one block.
    rule(
        "jvm",
        calls("uri", needs=r"org\.springframework\.cloud\.gateway", in_paths=r"\.kt\Z"),
        requests,
        url=wildcard(arg(0)),
        unless=TARGET,
    ),
    rule(
        "jvm",
        calls(
            f"route {cased('GET')}",
            needs=r"org\.springframework\.cloud\.gateway\.server\.mvc",
            in_importers=True,
        ),
        serves,
        path=_PROXIED_PATH,
        method=NAME,
        target=combine(
            _forwarded,
            _PROXY_HANDLER.arg(0)
            | _route_filter("uri").arg(0)
            | concat("lb://", _route_filter("lb").arg(0)),
            _route_filter("setPath").arg(0) | _PROXIED_PATH,
            _route_filter("stripPrefix").arg(0) | "0",
            _route_filter("prefixPath").arg(0) | "",
        ),
        when=_PROXY_HANDLER,
    ),
    rule(
        "jvm",
        annotations("EnableZuulProxy"),
        requests,
        url=Selector(lambda _: [string(DISCOVERED)]),
    ),
    rule(
        "jvm",
        calls(
            "addEndpoint addHandler", needs=r"org\.springframework\.web\.socket", in_importers=True
        ),
        serves,
        path=rooted(args().where(lambda _, value: isinstance(value, String))),
    ),
    # JAX-RS, Micronaut, Ktor, Vert.x, Javalin and Spark
    rule(
        "jvm",
        annotations(cased("GET"), **JAX_RS),
        serves,
        path=JAX_PATH,
        method=NAME,
        handler=SUBJECT,
        unless=REST_CLIENT | FEIGN,
    ),
    rule("jvm", annotations("ApplicationPath", **JAX_RS), prefixes_all, path=paths_in(SITE)),
    rule(
        "jvm",
        annotations(cased("Get"), **MICRONAUT),
        serves,
        owner=CONTROLLER,
        path=paths_in(SITE),
        prefix=paths_in(CONTROLLER.annotation("Controller")),
        method=NAME,
        handler=CONTROLLER.then(_handler),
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
        calls(
            "listen rxListen start port",
            of=r"vertx\.[\w.]*(HttpServer|createHttpServer)\b|^io\.javalin\.Javalin|^spark\.Spark",
            needs=r"io\.vertx|io\.javalin|spark\.",
            loosely=r"\.createHttpServer\.",
        ),
        listens,
        port=arg(0),
    ),
    rule(
        "jvm",
        annotations("WebServlet ServerEndpoint ServerWebSocket"),
        serves,
        path=(arg("urlPatterns").each | paths_in(SITE)),
        handler=SUBJECT,
    ),
)
