"""The HTTP clients of Java and Kotlin."""

import re

from graphcore.facts.text import Text, shown, text
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.values import (
    Class,
    Instance,
    String,
    Value,
)
from repomesh_scanner.frameworks.conditions import is_of_another_component
from repomesh_scanner.frameworks.http.facts import (
    reads_address,
    requests,
)
from repomesh_scanner.frameworks.http.jvm_servers import (
    CONTROLLER,
    FEIGN,
    JAX_PATH,
    JAX_RS,
    MAPPED_METHOD,
    MAPPINGS,
    MICRONAUT,
    REST_CLIENT,
    implementers,
    paths_in,
)
from repomesh_scanner.frameworks.http.selectors import (
    VERBS,
    cased,
    chain_prefix,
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
    concat,
    option,
    path,
    setting,
)


def _as_url(address: Text) -> Text | None:
    """A service's name, or an address that lacks its scheme."""
    first = address[0] if address else None
    if isinstance(first, str) and "://" not in first:
        return text("http://", address)
    return address or None


def _named_url(client: Selector) -> Selector:
    """Where the annotation on a declarative client says that its paths start."""
    named = client.arg("name", "id", "value", "serviceId", 0)
    host = client.arg("url").expanded.changed(_as_url) | named.expanded.changed(_with_scheme)
    return path(host, client.arg("path").expanded | "")


def _with_scheme(name: Text) -> Text:
    """A name, unless it is an address or a setting that is called one."""
    is_address = re.search(r"(?i)://|ur[il]\}", shown(name))
    return name if is_address else text("http://", name)


def _inherits_from_outside(match: Match, client: Value) -> bool:
    if not isinstance(client, Class):
        return False
    above = types.lineage(match.evaluator, client.scope)
    # Spring's mappings on a base in another package of the repository are read.
    is_unread = match.name == "Client" and any(
        is_of_another_component(match, Instance(each)) for each in above
    )
    return is_unread or bool(types.outside_bases(match.evaluator, client.scope))


def _marks_a_plain_client(match: Match, _: Value) -> bool:
    written = match.subject and match.subject.type
    return bool(written and written.short_name.endswith("HttpClient"))


_FEIGN_MARK = FEIGN.annotation("FeignClient ReactiveFeignClient")
_DECLARING = r"io\.micronaut\.http\.client|org\.springframework\.cloud\.\w*\.?\w*feign"
_CLASS_PATH = paths_in(OWNER.annotation("RequestMapping"))
FEIGN_URL = path(_named_url(_FEIGN_MARK), _CLASS_PATH, paths_in(SITE))
_REST_CLIENT_KEY = REST_CLIENT.arg("configKey")
_FLUENT = {"of": r"\b(WebClient|RestClient)\b", "needs": r"org\.springframework\.web"}
_TEMPLATE = {"of": r"Rest(Template|Operations)", "needs": r"org\.springframework"}
_BUILT_BASE = RECEIVER.option("baseUrl", "rootUri") | RECEIVER.made_by("create").arg(0)
_PROXY_BASE = registered("create createClient target")
_ENTITY = arg(0).of(r"RequestEntity")
_VERTX_OPTIONS = RECEIVER.made_by("create").arg(1)
# Vert.x takes `(port, host, path)`, `(host, path)` or `(path)`.
_VERTX_ORIGIN = (
    concat("http://", arg(-2), ":", arg(-3))
    | concat("http://", arg(-2))
    | concat(
        "http://",
        _VERTX_OPTIONS.option("defaultHost"),
        ":",
        _VERTX_OPTIONS.option("defaultPort") | "80",
    )
)
_VERB_CALLS = f"{VERBS} {cased('GET')}"

RULES = (
    # Declarative clients
    rule(
        "jvm",
        annotations(MAPPINGS, needs=r"org\.springframework"),
        requests,
        url=FEIGN_URL,
        method=MAPPED_METHOD,
        when=SUBJECT.functions,
    ),
    rule(
        "jvm",
        annotations(f"{cased('GetExchange')} HttpExchange"),
        requests,
        url=path(paths_in(OWNER.annotation("HttpExchange")), paths_in(SITE)),
        base=_PROXY_BASE.option("baseUrl"),
        method=MAPPED_METHOD,
        when=SUBJECT.functions,
        unless=CONTROLLER,
    ),
    rule(
        "jvm",
        annotations(cased("GET"), of=r"^retrofit2?\.", needs="retrofit"),
        requests,
        url=paths_in(SITE),
        base=_PROXY_BASE.option("baseUrl"),
        method=NAME,
    ),
    rule(
        "jvm",
        annotations("RequestLine"),
        requests,
        url=arg("value", 0).matching(r" +(\S+)"),
        base=_named_url(_FEIGN_MARK) | _PROXY_BASE.arg(1),
        method=arg("value", 0).matching(r"\w+"),
    ),
    rule(
        "jvm",
        annotations(cased("GET"), **JAX_RS),
        requests,
        url=JAX_PATH,
        base=REST_CLIENT.arg("baseUri")
        | setting(
            concat("quarkus.rest-client.", _REST_CLIENT_KEY, ".url"),
            setting(concat(_REST_CLIENT_KEY, "/mp-rest/url")),
        )
        | setting(concat(OWNER.type_name, "/mp-rest/url")),
        method=NAME,
        when=REST_CLIENT,
    ),
    rule(
        "jvm",
        annotations(cased("Get"), **MICRONAUT),
        requests,
        url=path(_named_url(implementers("Client").annotation("Client")), paths_in(SITE)),
        method=NAME,
    ),
    # One whose methods are declared in a package that is not at hand may call anything there.
    rule(
        "jvm",
        annotations("FeignClient Client", of=_DECLARING, needs=_DECLARING),
        requests,
        url=wildcard(_named_url(SITE)),
        when=SUBJECT.where(_inherits_from_outside),
    ),
    # Micronaut injects a plain client for the address that a field or a parameter is marked with.
    rule(
        "jvm",
        annotations("Client", of=_DECLARING, needs=_DECLARING),
        reads_address,
        url=_named_url(SITE),
        when=NAME.where(_marks_a_plain_client),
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
        url=TARGET.briefly.where(lambda _, v: isinstance(v, String)),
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
        calls("request", of=r"\.ws\.rs\.client\.", needs=JAX_RS["needs"]),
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
        url=arg(0, "urlString").not_objects | option("url"),
        base=RECEIVER.option("url"),
        method=NAME,
    ),
    rule(
        "jvm",
        calls(VERBS, r"^io\.vertx\.[\w.]*\bWebClient(\.create)?\.\w+\Z", needs=r"io\.vertx"),
        requests,
        url=arg(-1),
        base=_VERTX_ORIGIN,
        method=NAME,
    ),
    rule("jvm", calls(cased("getAbs"), needs=r"io\.vertx"), requests, url=arg(0), method=NAME),
)
