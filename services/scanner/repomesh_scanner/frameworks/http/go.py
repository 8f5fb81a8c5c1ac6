"""Go's HTTP servers, clients and proxies."""

import re

from graphcore.facts.text import Text, marked
from repomesh_scanner.evaluator.values import (
    String,
)
from repomesh_scanner.frameworks.http.facts import (
    listens,
    mounts,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    ROUTE_PATH,
    cased,
    chain_prefix,
    has_block,
    rooted,
    wildcard,
)
from repomesh_scanner.frameworks.rules import (
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    CHAIN,
    NAME,
    RECEIVER,
    SITE,
    Selector,
    arg,
    path,
)

_ROUTERS = (
    r"github\.com/(gin-gonic/gin|labstack/echo|go-chi/chi|gorilla/mux|gofiber/fiber"
    r"|julienschmidt/httprouter|kataras/iris|fasthttp/router|cloudwego/hertz|uptrace/bunrouter"
    r"|bmizerany/pat)"
)
_ON_ROUTER = {"of": rf"^{_ROUTERS}[\w/]*#(?!(Context|Ctx|RequestContext)\.)", "needs": _ROUTERS}
_ON_MUX = {"of": r"^net/http#|otelhttp#|" + _ON_ROUTER["of"], "needs": rf"net/http|{_ROUTERS}"}
_PREFIX = chain_prefix(
    dict.fromkeys(("Group", "Route", "PathPrefix", "Party", "NewGroup"), arg(0).not_objects)
)
_AT_ROUTER = {"prefix": _PREFIX, "router": RECEIVER}
_METHODS = CHAIN.made_by("Methods").args()
_HANDLER = arg(-1).functions | arg(-1).arg(0).functions
_STRIPPED = arg(1).of(r"\bStripPrefix\Z")
_SUBROUTER = (_STRIPPED.arg(1) | arg(1)).of(
    rf"^net/http#(NewServeMux|ServeMux)|^{_ROUTERS}[\w/]*#(NewRouter|NewMux|New|Default)\Z"
)
_CLIENTS = r"net/http|[\w./]*/otelhttp|github\.com/hashicorp/go-retryablehttp"
_RESTY = r"(github\.com/go-resty/resty|resty\.dev|github\.com/imroc/req|gopkg\.in/resty)"


def _mux_path(pattern: Text) -> Text:
    """`GET /a/` serves all below `/a`."""
    string, unmarked = marked(pattern)
    string = re.sub(r"\A[A-Z]+ +|{\$}\Z", "", re.sub(r"/\Z|/{\w+\.\.\.}\Z", "/**", string))
    return unmarked(string)


_IS_STANDARD = SITE.of(r"^net/http#")
_PATTERN = _IS_STANDARD.arg(0).changed(_mux_path) | arg(0)
_TARGET = arg(1).made_by("NewSingleHostReverseProxy").arg(0)

RULES = (
    rule(
        "go",
        calls(f"{cased('GET')} {cased('Get')} Any All", **_ON_ROUTER),
        serves,
        path=arg(0).not_objects,
        method=NAME,
        handler=_HANDLER,
        when=arg(1),
        unless=arg(1).where(lambda _, v: isinstance(v, String)),
        **_AT_ROUTER,
    ),
    rule(
        "go",
        calls("HandleFunc Handle", **_ON_MUX),
        serves,
        path=_PATTERN,
        method=_METHODS | arg(0).changed(lambda value: value[:1]).matching(r"\A([A-Z]+) "),
        handler=_HANDLER,
        target=wildcard(path(_TARGET, _PATTERN)),
        unless=arg(2) | _SUBROUTER,
        **_AT_ROUTER,
    ),
    rule(
        "go",
        calls("Handle Method MethodFunc Add HandlerFunc Handler", **_ON_ROUTER),
        serves,
        path=rooted(arg(1)),
        method=arg(0),
        handler=_HANDLER,
        when=arg(2),
        **_AT_ROUTER,
    ),
    rule(
        "go",
        calls("Path", **_ON_ROUTER),
        serves,
        path=arg(0),
        method=_METHODS,
        handler=CHAIN.made_by("HandlerFunc Handler").arg(0),
        when=CHAIN.made_by("HandlerFunc Handler"),
        **_AT_ROUTER,
    ),
    rule(
        "go",
        calls("Mount Route Use", **_ON_ROUTER),
        mounts,
        child=arg(1),
        path=ROUTE_PATH,
        when=ROUTE_PATH,
        unless=Selector(has_block),
        **_AT_ROUTER,
    ),
    rule(
        "go",
        calls("Handle", **_ON_MUX),
        mounts,
        child=_SUBROUTER,
        path=_STRIPPED.arg(0),
        **_AT_ROUTER,
    ),
    rule(
        "go",
        calls("Route", of=r"go-zero/rest#", needs=r"github\.com/zeromicro"),
        serves,
        path=arg("Path"),
        method=arg("Method"),
    ),
    rule(
        "go",
        calls("ListenAndServe ListenAndServeTLS Run Start Listen", **_ON_MUX),
        listens,
        port=arg(0),
    ),
    rule("go", calls("Server", of=r"^net/http#", needs="net/http"), listens, port=arg("Addr")),
    rule(
        "go",
        calls("NewSingleHostReverseProxy", needs="net/http/httputil"),
        requests,
        url=wildcard(arg(0)),
    ),
    rule(
        "go",
        calls("Get Post Head PostForm", of=rf"^({_CLIENTS})#(\w*Client\.)?\w+\Z", needs=_CLIENTS),
        requests,
        url=arg(1).where(lambda m, _: SITE.of("otelhttp#\\w+\\Z")(m)) | arg(0),
        method=NAME,
    ),
    rule(
        "go",
        calls("NewRequest", of=rf"^({_CLIENTS})#", needs=_CLIENTS),
        requests,
        url=arg(1),
        method=arg(0),
    ),
    rule(
        "go",
        calls("NewRequestWithContext", of=rf"^({_CLIENTS})#", needs=_CLIENTS),
        requests,
        url=arg(2),
        method=arg(1),
    ),
    rule(
        "go",
        calls(cased("Get"), of=rf"^{_RESTY}(?!.*Header\.)", needs=_RESTY),
        requests,
        url=arg(0),
        base=RECEIVER.option("BaseURL", "HostURL"),
        method=NAME,
    ),
    rule(
        "go",
        calls("Execute", of=f"^{_RESTY}", needs=_RESTY),
        requests,
        url=arg(1),
        base=RECEIVER.option("BaseURL", "HostURL"),
        method=arg(0),
    ),
    rule(
        "go",
        calls("NewClient", of=r"/kit/transport/http#", needs=r"github\.com/go-kit/kit"),
        requests,
        url=arg(1),
        method=arg(0),
    ),
    rule("go", calls("SetRequestURI", needs=r"github\.com/valyala/fasthttp"), requests, url=arg(0)),
    rule(
        "go",
        calls(cased("Get"), of=r"gofiber/fiber[\w/]*#\w+\Z", needs=r"github\.com/gofiber"),
        requests,
        url=arg(0),
        method=NAME,
    ),
)
