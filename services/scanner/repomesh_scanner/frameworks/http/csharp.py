"""The HTTP servers, clients and proxies of C#."""

import re
from dataclasses import replace

from graphcore.facts.text import Text, literal, marked
from repomesh_scanner.evaluator import options
from repomesh_scanner.evaluator.formatting import path_joined, stripped
from repomesh_scanner.evaluator.values import (
    String,
    Value,
    string,
)
from repomesh_scanner.frameworks.http.facts import (
    listens,
    prefixes_all,
    reads_address,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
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
    SUBJECT,
    SUBJECT_NAME,
    TARGET,
    Match,
    Selector,
    arg,
    args,
    combine,
    concat,
    path,
)


def _tokens(parts: list[Text]) -> Text:
    """An action's template under its controller's, with `[controller]` and `[action]` filled in."""
    prefix, own, controller, action = parts
    is_absolute = bool(own) and isinstance(own[0], str) and own[0].startswith(("/", "~/"))
    string, unmarked = marked(stripped(own, "~") if is_absolute else path_joined(prefix, own))
    names = {
        "controller": (literal(controller) or "").removesuffix("Controller"),
        "action": (literal(action) or "").removesuffix("Async"),
    }
    # Routes ignore case, and callers mostly write them in lower case.
    return unmarked(
        re.sub(
            r"(?i)\[(controller|action)\]", lambda token: names[token[1].lower()].lower(), string
        )
    )


def _versions(match: Match, endpoint: Value) -> list[Value]:
    """Those of `HasApiVersion(2.0)` and `HasApiVersion(2, 0)` on an endpoint and its groups."""
    links = options.links(endpoint, ["MapToApiVersion"]) or options.links(
        endpoint, ["HasApiVersion"]
    )
    number = concat(arg(0), ".", arg(1)) | arg(0).matching(".+")
    return [each for link in links for each in number(replace(match, site=link))]


_CONTROLLER_PATH = OWNER.annotation("Route RoutePrefix").arg("template", 0)
_ACTION_PATH = arg("template", 0) | SUBJECT.annotation("Route").arg("template", 0)
_ACTION = combine(
    _tokens,
    _CONTROLLER_PATH | _ACTION_PATH.then(lambda *_: [string()]) | "[controller]/[action]",
    _ACTION_PATH | "",
    OWNER.type_name,
    SUBJECT_NAME,
)
_ACTION_VERSION = (SUBJECT.annotation("MapToApiVersion") | OWNER.annotation("ApiVersion")).arg(0)
_GROUPS = chain_prefix({"MapGroup": arg("prefix", 0)})
_HTTP_CLIENT = {
    "of": r"HttpClient(Factory)?\b",
    "loosely": r"(?i)http_?client\.\w+\Z|\.CreateClient\.\w+\Z",
}
_FOR_A_SERVICE = "RegisterServiceForwarder AddServiceClient"
_SET_UP = registered(
    f"AddHttpClient AddRefitClient AddRestEaseClient For {_FOR_A_SERVICE}",
    RECEIVER.made_by("CreateClient").arg(0),
)
_GIVEN_CLIENT = _SET_UP.made_by("For AddRestEaseClient").arg(0) | concat(
    "http://", _SET_UP.made_by(_FOR_A_SERVICE).arg(0)
)
_BASE = (
    RECEIVER.option("BaseAddress")
    | concat("http://", RECEIVER.made_by("CreateInvokeHttpClient").arg("appId", 0))
    | _SET_UP.option("BaseAddress")
)
_MESSAGE = arg(0).made_by("HttpRequestMessage")
_CALLS = f"{cased('GetAsync')} GetStringAsync GetStreamAsync GetByteArrayAsync"
_JSON_CALLS = (
    "GetFromJsonAsync GetFromJsonAsAsyncEnumerable DeleteFromJsonAsync PostAsJsonAsync "
    "PutAsJsonAsync PatchAsJsonAsync"
)

RULES = (
    rule(
        "csharp",
        annotations(cased("HttpGet")),
        serves,
        path=_ACTION,
        method=NAME,
        handler=SUBJECT,
        version=_ACTION_VERSION,
    ),
    rule(
        "csharp",
        annotations("Route"),
        serves,
        path=_ACTION,
        handler=SUBJECT,
        when=SUBJECT.functions,
        unless=SUBJECT.annotation(cased("HttpGet")),
    ),
    rule(
        "csharp",
        calls(f"{cased('MapGet')} MapHub MapHealthChecks"),
        serves,
        path=arg("pattern", 0).not_objects,
        prefix=_GROUPS,
        method=NAME.matching("Map(?!H)(.*)"),
        handler=arg("handler", 1),
        version=CHAIN.then(_versions),
    ),
    rule(
        "csharp",
        calls("MapMethods"),
        serves,
        path=arg(0),
        prefix=_GROUPS,
        method=arg(1).each,
        handler=arg(2),
    ),
    rule(
        "csharp",
        calls(cased("Get"), of=r"\bEndpoint\w*\.\w+\Z", needs="FastEndpoints"),
        serves,
        path=args().each.not_objects,
        method=NAME,
        handler=OWNER,
    ),
    rule(
        "csharp", calls("UsePathBase"), prefixes_all, path=arg(0) & Selector(lambda _: [string()])
    ),
    rule("csharp", calls("UseUrls ListenAnyIP ListenLocalhost"), listens, port=args()),
    rule(
        "csharp",
        calls("MapForwarder"),
        serves,
        path=arg(0),
        prefix=_GROUPS,
        target=path(arg(1), arg(2).where(lambda _, v: isinstance(v, String)) | arg(0)),
    ),
    rule(
        "csharp",
        calls(_CALLS, **_HTTP_CLIENT),
        requests,
        url=arg("requestUri", 0),
        base=_BASE,
        method=NAME,
    ),
    rule(
        "csharp",
        calls("AddHttpClient AddRefitClient"),
        reads_address,
        url=CHAIN.option("BaseAddress").where(lambda _, v: isinstance(v, String)),
    ),
    rule(
        "csharp",
        calls("WithUrl", in_files_with="HubConnectionBuilder"),
        requests,
        url=arg("url", 0),
    ),
    rule(
        "csharp",
        calls(
            "DownloadString* DownloadData* UploadString* Create CreateHttp",
            of=r"\bWeb(Client|Request)\.\w+\Z",
            in_files_with="WebClient WebRequest",
        ),
        requests,
        url=arg(0),
    ),
    rule("csharp", calls(_JSON_CALLS), requests, url=arg("requestUri", 0), base=_BASE, method=NAME),
    rule(
        "csharp",
        calls("SendAsync Send", **_HTTP_CLIENT),
        requests,
        url=_MESSAGE.arg(1) | arg(0).option("RequestUri"),
        base=_BASE,
        method=_MESSAGE.arg(0) | arg(0).option("Method"),
    ),
    rule(
        "csharp",
        annotations(cased("Get"), needs="Refit|RestEase"),
        requests,
        url=arg(0) | "",
        base=_SET_UP.option("BaseAddress") | _GIVEN_CLIENT.option("BaseAddress") | _GIVEN_CLIENT,
        method=NAME,
        when=SUBJECT.functions,
    ),
    rule(
        "csharp",
        calls(
            "Execute ExecuteAsync GetAsync PostAsync PutAsync DeleteAsync",
            of=r"\bI?RestClient\b",
            needs="RestSharp",
        ),
        requests,
        url=arg(0).made_by("RestRequest").arg(0),
        base=RECEIVER.made_by("RestClient").arg(0).where(lambda _, v: isinstance(v, String))
        | RECEIVER.made_by("RestClientOptions").arg(0),
        method=arg(0).arg(1) | NAME,
    ),
    rule(
        "csharp",
        calls("GetJsonAsync PostJsonAsync PutJsonAsync", needs="Flurl"),
        requests,
        url=TARGET,
        method=NAME,
    ),
)
