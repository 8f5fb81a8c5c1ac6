"""The HTTP clients of JavaScript and TypeScript."""

from graphcore.facts.text import Hole, HoleKind, Text, shown
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.expressions import COMPUTED
from repomesh_scanner.evaluator.values import (
    Record,
    Value,
    string,
)
from repomesh_scanner.frameworks.http.facts import (
    reads_address,
    requests,
)
from repomesh_scanner.frameworks.http.selectors import (
    DAPR_HEADER,
    VERBS,
    VERSION_HEADER,
    cased,
    rooted,
)
from repomesh_scanner.frameworks.rules import (
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    RECEIVER,
    TARGET,
    Match,
    Selector,
    arg,
    args,
    as_value,
    at,
    concat,
    option,
)

_LIBRARIES = (
    r"axios|got|ky|ky-universal|request|request-promise|request-promise-native|superagent"
    r"|needle|ofetch|wretch|undici|node-fetch|cross-fetch|isomorphic-fetch|isomorphic-unfetch"
    r"|redaxios|apisauce|umi-request|openapi-fetch|k6/http|jquery"
)
_NOT_A_REPLY = r"(?!.*\b(headers|data|body|then|params|searchParams|interceptors)\b)"
_CLIENT = (
    rf"^({_LIBRARIES})#{_NOT_A_REPLY}|^@(nestjs|angular)/[\w/]+#Http(Service"
    rf"|Client)?\.{_NOT_A_REPLY}|^vue#(prototype\.)?\$?http\."
)
_UNTRACED_CLIENT = (
    r"(?i)(\A|\.)(\$|jquery|\$?http|\$?axios\w*|http_?client|http_?service|\$api"
    r"|api_?client)\.\w+\Z"
)


def _module_options(match: Match, owner: Value) -> list[Value]:
    """What `HttpModule` is registered with, in the Nest modules that list a class."""
    modules = match.evaluator.modules_beside(match.scope.module, "HttpModule", types.name(owner))
    listed = (
        call
        for each in modules
        for name in ("register", "registerAsync")
        for call in each.calls.get(name, ())
    )
    return [
        each
        for call in listed
        for each in (at(call).option("useFactory").result | at(call).arg(0))(match)
    ]


def _base_queries(match: Match) -> list[Value]:
    """RTK Query's endpoints are often injected into an API that another file makes."""
    module, name = match.scope.module, "fetchBaseQuery"
    modules = [module] if name in module.calls else match.evaluator.modules_beside(module, name)
    return [as_value(call) for each in modules for call in each.calls.get(name, ())]


def _if_address(key: Text) -> Text | None:
    """A cache's key is a URL only by convention."""
    return key if "/" in shown(key) else None


def _if_on_a_setting(url: Text) -> Text | None:
    is_set = url and isinstance(url[0], Hole) and url[0].kind is HoleKind.ENV
    return _if_address(url) if is_set else None


_QUERY = arg(0).option("query").result
_IN_NEST = OWNER.where(lambda match, _: RECEIVER.of("^@nestjs/")(match))
_BASE = RECEIVER.option("baseURL", "prefixUrl", "prefix") | _IN_NEST.then(_module_options).option(
    "baseURL"
)
_SETTINGS = arg(0).where(lambda _, value: isinstance(value, Record))
_URL = _SETTINGS.option("url", "uri") | arg(0).option("url") | arg(0).not_objects
_METHOD = option("method", "type")
_ORIGIN = concat(
    "http://", _SETTINGS.option("hostname", "host"), concat(":", _SETTINGS.option("port")) | ""
)
_CALLED_AS = (
    "axios got ky request rp superagent ofetch fetch api client http instance service "
    "axiosInstance apiClient httpClient"
)

RULES = (
    rule(
        "javascript",
        calls(f"{VERBS} del getJSON {cased('GET')}", of=_CLIENT, loosely=_UNTRACED_CLIENT),
        requests,
        url=_URL,
        base=option("baseURL") | _BASE,
        method=NAME,
        version=VERSION_HEADER,
        application=DAPR_HEADER,
    ),
    rule(
        "javascript",
        calls(
            f"{_CALLED_AS} ajax", of=_CLIENT, loosely=r"\A(\$|jQuery)\.ajax\Z|\$?axios\Z|\$http\Z"
        ),
        requests,
        url=_URL,
        base=option("baseURL") | _BASE,
        method=_METHOD | arg(0).not_objects.then(lambda *_: [string("GET")]),
        unless=arg(0).matching(r"\A[A-Z]+\Z"),
    ),
    # A client that a framework hands to a page's function, such as `getInitialProps`.
    rule(
        "javascript",
        calls(VERBS, loosely=r"\A(client|api|instance|agent)\.\w+\Z", needs=_LIBRARIES),
        requests,
        url=rooted(arg(0)),
        method=NAME,
        unless=args(1).functions | arg(2) | arg(1).where(lambda match, _: match.name == "get"),
    ),
    rule(
        "javascript",
        calls("request superagent needle", of=_CLIENT),
        requests,
        url=arg(1).not_objects,
        method=arg(0),
        when=arg(0).matching(r"(?i)\A(get|post|put|delete|patch)\Z"),
    ),
    rule(
        "javascript",
        calls(
            "fetch useFetch useLazyFetch",
            of=r"^globalThis#(window\.)?fetch\Z",
            loosely=r"\A\$?\w+\Z",
        ),
        requests,
        url=_URL,
        base=option("baseURL"),
        version=VERSION_HEADER,
        application=DAPR_HEADER,
        method=_METHOD | Selector(lambda match: [] if arg(1)(match) else [string("GET")]),
    ),
    # A framework's own `fetch`, which it hands to a loader and that to a service's class.
    rule(
        "javascript",
        calls("fetch", is_traced=False),
        requests,
        url=arg(0).not_objects.changed(_if_on_a_setting),
        method=_METHOD | "GET",
        when=TARGET,
    ),
    rule(
        "javascript",
        calls("$fetch", in_files_with="fetch"),
        requests,
        url=_URL,
        base=option("baseURL"),
        method=_METHOD,
    ),
    rule(
        "javascript",
        calls("get request", of=r"^https?#\w+\Z", needs=r"(node:)?https?$"),
        requests,
        url=_SETTINGS.option("path") | _ORIGIN | arg(0).not_objects,
        base=_ORIGIN,
        method=_METHOD | NAME,
    ),
    rule(
        "javascript",
        calls("open", of=r"^globalThis#XMLHttpRequest", in_files_with="XMLHttpRequest"),
        requests,
        url=arg(1),
        method=arg(0),
    ),
    rule(
        "javascript",
        calls("EventSource WebSocket", of=r"^(globalThis|ws|eventsource)#"),
        requests,
        url=arg(0),
    ),
    rule(
        "javascript",
        calls("query mutation", needs="@reduxjs/", in_files_with="endpoints", is_traced=False),
        requests,
        url=_QUERY.option("url") | _QUERY.not_objects,
        base=Selector(_base_queries).option("baseUrl"),
        method=_QUERY.option("method") | "GET",
    ),
    rule(
        "javascript",
        calls("fetchBaseQuery", needs="@reduxjs/"),
        reads_address,
        url=option("baseUrl").changed(lambda base: base or None),
    ),
    rule(
        "javascript",
        calls(
            COMPUTED,
            of=_CLIENT,
            in_files_with="axios got ky superagent request HttpClient HttpService",
        ),
        requests,
        url=_URL,
        base=_BASE,
        method=NAME,
    ),
    rule(
        "javascript",
        calls(
            "io connect withUrl",
            of=r"^(socket\.io-client|@microsoft/signalr)#",
            needs=r"socket\.io-client|@microsoft/signalr",
        ),
        reads_address,
        url=arg(0).not_objects,
    ),
    rule(
        "javascript",
        calls("useSWR useSWRImmutable", needs="swr"),
        requests,
        url=arg(0).not_objects.changed(_if_address),
        method="GET",
    ),
    rule(
        "javascript",
        calls("$resource", in_files_with="resource", in_text=r"\$resource\("),
        requests,
        url=arg(0),
    ),
    rule(
        "javascript",
        calls("ApolloGateway IntrospectAndCompose", needs="@apollo/gateway"),
        reads_address,
        url=option("serviceList", "subgraphs").each.option("url"),
    ),
    rule("javascript", calls("Configuration"), reads_address, url=option("basePath")),
)
