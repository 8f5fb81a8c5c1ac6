"""The HTTP clients of Java and Kotlin."""

from graphcore.facts.text import Text, text
from repomesh_scanner.evaluator.values import (
    String,
)
from repomesh_scanner.frameworks.http.addresses import only_addresses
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
    paths_in,
)
from repomesh_scanner.frameworks.http.selectors import (
    VERBS,
    cased,
    chain_prefix,
    registered,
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


_FEIGN_MARK = FEIGN.annotation("FeignClient ReactiveFeignClient")
_FEIGN_HOST = _FEIGN_MARK.arg("url").expanded.changed(_as_url) | concat(
    "http://", _FEIGN_MARK.arg("name", "value", "serviceId", 0).expanded
)
_CLASS_PATH = paths_in(OWNER.annotation("RequestMapping"))
FEIGN_URL = path(_FEIGN_HOST, _FEIGN_MARK.arg("path").expanded | "", _CLASS_PATH, paths_in(SITE))
_REST_CLIENT_KEY = REST_CLIENT.arg("configKey")
_FLUENT = {"of": r"\b(WebClient|RestClient)\b", "needs": r"org\.springframework\.web"}
_TEMPLATE = {"of": r"Rest(Template|Operations)", "needs": r"org\.springframework"}
_BUILT_BASE = RECEIVER.option("baseUrl", "rootUri") | RECEIVER.made_by("create").arg(0)
_PROXY_BASE = registered("create createClient target")
_ENTITY = arg(0).of(r"RequestEntity")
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
        base=_FEIGN_HOST | _PROXY_BASE.arg(1),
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
        url=path(
            OWNER.annotation("Client").arg("id", "value", 0).expanded.changed(_as_url),
            OWNER.annotation("Client").arg("path") | "",
            paths_in(SITE),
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
    rule("jvm", calls(cased("getAbs"), needs=r"io\.vertx"), requests, url=arg(0), method=NAME),
    rule(
        "jvm",
        calls("setBaseUrl setBasePath baseUrl"),
        reads_address,
        url=only_addresses(arg(0)),
    ),
)
