"""Dapr's service invocation, which names an application and a path in it."""

from repomesh_scanner.frameworks.http.facts import requests
from repomesh_scanner.frameworks.rules import calls, rule
from repomesh_scanner.frameworks.selectors import Selector, arg, concat, path


def _url(application: Selector, method: Selector) -> Selector:
    return path(concat("http://", application), method)


_DOTNET = calls("InvokeMethodAsync CreateInvokeMethodRequest", needs="Dapr")
_VERB_FIRST = arg(0).of(r"HttpMethod\.")

RULES = (
    rule("csharp", _DOTNET, requests, url=_url(arg(1), arg(2)), method=arg(0), when=_VERB_FIRST),
    rule("csharp", _DOTNET, requests, url=_url(arg(0), arg(1)), unless=_VERB_FIRST),
    rule(
        "python",
        calls("invoke_method", needs="dapr"),
        requests,
        url=_url(arg("app_id", 0), arg("method_name", 1)),
        method=arg("http_verb"),
    ),
    rule(
        "javascript",
        calls("invoke", of=r"^@dapr/dapr#", needs="@dapr/"),
        requests,
        url=_url(arg(0), arg(1)),
        method=arg(2),
    ),
    rule(
        "go",
        calls("InvokeMethod InvokeMethodWithContent", needs=r"github\.com/dapr"),
        requests,
        url=_url(arg(1), arg(2)),
        method=arg(3),
    ),
    rule("jvm", calls("invokeMethod", needs=r"io\.dapr"), requests, url=_url(arg(0), arg(1))),
)
