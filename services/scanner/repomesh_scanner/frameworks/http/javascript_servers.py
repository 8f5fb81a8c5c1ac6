"""The HTTP servers and proxies of JavaScript and TypeScript."""

import re

from graphcore.facts.text import Text, literal, text
from repomesh_scanner.evaluator import records, texts
from repomesh_scanner.evaluator.formatting import path_joined
from repomesh_scanner.evaluator.values import (
    Record,
    String,
    Value,
    string,
)
from repomesh_scanner.frameworks.http.facts import (
    listens,
    mounts,
    prefixes_all,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    ROUTE_PATH,
    VERBS,
    cased,
    chain_prefix,
    has_block,
    rooted,
    wildcard,
)
from repomesh_scanner.frameworks.rules import (
    annotations,
    calls,
    definitions,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    FILE_PATH,
    NAME,
    OWNER,
    RECEIVER,
    SITE,
    SUBJECT,
    Match,
    Selector,
    arg,
    args,
    at,
    concat,
    option,
    path,
)

_ROUTERS = (
    r"express|@?koa[-/]router|koa|fastify|hono|@hono/|restify|polka|elysia|itty-router"
    r"|@hapi/hapi|@adonisjs|@feathersjs"
)
_ON_ROUTER = {
    "of": rf"^({_ROUTERS})[\w/-]*#(?!.*(Request|Response|Context|Reply)\b)",
    "needs": _ROUTERS,
    "loosely": r"(?i)(app|router|server|fastify|instance|routes?)\.(route\.)?\w+\Z",
}
_CONTROLLERS = {
    "of": r"^(@nestjs/common|routing-controllers|tsoa|@tsed/)",
    "needs": r"@nestjs/common|routing-controllers|tsoa|@tsed/",
}
_PREFIX = chain_prefix(
    {
        "route": SITE.where(lambda match, _: not arg(1)(match)).arg(0).not_objects,
        "basePath": arg(0),
        "group": arg(0).not_objects,
        "register": arg(1).option("prefix"),
        **dict.fromkeys(("Router", "router", "koa-router", "Elysia"), arg(0).option("prefix")),
    }
)
_AT_ROUTER = {"prefix": _PREFIX, "router": RECEIVER}
_MOUNT_PATH = rooted(arg(0).where(lambda _, value: isinstance(value, String | Record)))
_CONTROLLER = OWNER.annotation("Controller JsonController Route")
_CONTROLLER_PATH = (_CONTROLLER.arg(0).option("path") | _CONTROLLER.arg(0)).each.not_objects
_VERSION = SUBJECT.annotation("Version").arg(0) | _CONTROLLER.arg(0).option("version")


def _file_route(root: str) -> Selector:
    """The path that a file serves by lying under a folder: `[id]` is a parameter."""

    def spell(value: Text) -> Text:
        route = re.sub(r"(^|/)(index|route|\+server)\Z|\(\w[^/]*\)/?", "", literal(value) or "")
        return text(re.sub(r"\[(\w+)\]", r"{\1}", re.sub(r"\[+\.\.\..*", "**", route)))

    return FILE_PATH.matching(rf"{root}(.*?)(?:\.(?:{VERBS.replace(' ', '|')}))?\.\w+\Z").changed(
        spell
    )


def _rewritten(match: Match) -> list[Value]:
    """The path that http-proxy-middleware sends on, after its `pathRewrite`."""
    rewrites = [each for each in option("pathRewrite")(match) if isinstance(each, Record)]
    found: list[Value] = []
    for source in texts.strings(match.evaluator, _PROXIED(match)):
        value = source.text
        for old, new in (
            entry for each in rewrites for entry in records.entries(match.evaluator, each)
        ):
            start, rest = old.strip("^/"), (literal(value) or "").lstrip("/")
            for replacement in (
                texts.strings(match.evaluator, new) if rest.startswith(start) else ()
            ):
                value = path_joined(replacement.text, text(rest.removeprefix(start)))
        found.append(String(value, trail=source.trail))
    return found


def _mounting_call(match: Match) -> list[Value]:
    call = match.call and match.call.within
    return at(call)(match) if call else []


_MOUNTED_AT = rooted(
    Selector(_mounting_call).arg(0).where(lambda _, value: isinstance(value, String | Record))
)
_PROXIED = (
    rooted(arg(-2).where(lambda _, value: isinstance(value, String | Record)))
    | rooted(option("pathFilter"))
    | _MOUNTED_AT
    | Selector(lambda match: [] if arg(1)(match) else [string()])
)

RULES = (
    # Express, Koa, Fastify, Hono and their like
    rule(
        "javascript",
        calls(f"{VERBS} del all", **_ON_ROUTER),
        serves,
        path=ROUTE_PATH,
        method=NAME,
        handler=arg(-1),
        when=arg(1),
        unless=arg(-1).where(lambda m, v: isinstance(v, String)),
        **_AT_ROUTER,
    ),
    rule(
        "javascript",
        calls(f"{VERBS} all", **_ON_ROUTER),
        serves,
        path="",
        method=NAME,
        handler=arg(-1),
        when=RECEIVER.made_by("route"),
        unless=arg(0).where(lambda _, v: isinstance(v, String)),
        **_AT_ROUTER,
    ),
    rule(
        "javascript",
        calls("route", **_ON_ROUTER),
        serves,
        path=arg(0).each.option("url", "path"),
        method=arg(0).each.option("method").each,
        handler=arg(0).each.option("handler"),
        **_AT_ROUTER,
    ),
    rule(
        "javascript",
        calls("use route mount", **_ON_ROUTER),
        mounts,
        child=args().each.of(rf"^({_ROUTERS})"),
        path=_MOUNT_PATH,
        **_AT_ROUTER,
    ),
    rule(
        "javascript",
        calls("register", **_ON_ROUTER),
        mounts,
        child=arg(0).functions | arg(0).member("default").functions,
        path=arg(1).option("prefix"),
        unless=Selector(has_block),
        **_AT_ROUTER,
    ),
    rule("javascript", calls("prefix", **_ON_ROUTER), mounts, child=RECEIVER, path=arg(0)),
    rule(
        "javascript",
        calls("listen", needs=rf"{_ROUTERS}|@nestjs/core|(node:)?https?$"),
        listens,
        port=(arg(0).option("port") | arg(0).not_objects).briefly,
    ),
    # Nest and other decorated controllers
    rule(
        "javascript",
        annotations(f"{cased('Get')} All Sse", **_CONTROLLERS),
        serves,
        path=arg(0).each | "",
        prefix=path(concat("v", _VERSION.each) | "", _CONTROLLER_PATH | ""),
        method=NAME,
        handler=SUBJECT,
        when=_CONTROLLER,
    ),
    rule("javascript", calls("setGlobalPrefix", needs="@nestjs/"), prefixes_all, path=arg(0)),
    # Routes by file name: Next.js, SvelteKit and Nuxt
    rule(
        "javascript",
        definitions(cased("GET"), in_paths=r"(^|/)app/(.*/)?route\.\w+\Z"),
        serves,
        path=_file_route(r"(?:^|/)app/"),
        method=NAME,
        handler=SUBJECT,
    ),
    rule(
        "javascript",
        definitions(cased("GET"), in_paths=r"(^|/)routes/(.*/)?\+server\.\w+\Z"),
        serves,
        path=_file_route(r"(?:^|/)routes/"),
        method=NAME,
        handler=SUBJECT,
    ),
    rule(
        "javascript",
        definitions("default", in_paths=r"(^|/)pages/api/", in_files_with="export"),
        serves,
        path=_file_route(r"(?:^|/)pages/"),
        handler=SUBJECT,
    ),
    rule(
        "javascript",
        calls("defineEventHandler eventHandler", in_paths=r"(^|/)server/(api|routes)/"),
        serves,
        path=_file_route(r"(?:^|/)server/(?:routes/)?"),
        method=FILE_PATH.matching(r"\.(\w+)\.\w+\Z"),
    ),
    # Proxies
    rule(
        "javascript",
        calls(
            "createProxyMiddleware proxy proxyMiddleware",
            of=r"^http-proxy-middleware#",
            needs="http-proxy-middleware",
        ),
        serves,
        path=wildcard(_PROXIED),
        target=wildcard(path(option("target"), Selector(_rewritten))),
        when=option("target"),
    ),
    rule(
        "javascript",
        calls(
            "proxy httpProxy expressProxy",
            of=r"^(express-http-proxy|koa-better-http-proxy)#",
            needs=r"(express|koa-better)-http-proxy",
        ),
        serves,
        path=wildcard(_MOUNTED_AT | ""),
        target=wildcard(arg(0).result),
    ),
    rule(
        "javascript",
        calls("register", needs=r"@?fastify[-/]http-proxy"),
        serves,
        path=wildcard(arg(1).option("prefix") | ""),
        target=wildcard(path(arg(1).option("upstream"), arg(1).option("rewritePrefix") | "")),
        when=arg(1).option("upstream"),
    ),
    rule(
        "javascript",
        calls("web createProxyServer", of=r"^http-proxy#", needs="http-proxy"),
        requests,
        url=wildcard(option("target")),
    ),
)
