"""Python's HTTP clients."""

from repomesh_scanner.evaluator.expressions import COMPUTED
from repomesh_scanner.evaluator.values import String
from repomesh_scanner.frameworks.conditions import file_mentions
from repomesh_scanner.frameworks.http.facts import requests
from repomesh_scanner.frameworks.http.selectors import DAPR_HEADER, VERBS, VERSION_HEADER
from repomesh_scanner.frameworks.rules import calls, rule
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    RECEIVER,
    arg,
    concat,
    setting,
)

_CLIENTS = r"requests|httpx|niquests|aiohttp|urllib3|locust|curl_cffi|tornado\.httpclient"
_ON_CLIENT = {
    "of": rf"^(?!aiohttp\.web)({_CLIENTS})\w*(?!.*\.(?i:json|links|headers|cookies|\w*params)\.)\.",
    "needs": _CLIENTS,
    "loosely": r"(?i)(http_?client|http_?session|\bhttp)\.\w+\Z",
}
_USERS_HOST = OWNER.of(r"^locust\.").member("host").where(lambda _, v: isinstance(v, String))
# Locust is given its host by a variable or a flag.
_LOCUSTS_HOST = file_mentions("locust").then(
    lambda m, _: setting("locust.host", setting("host", ""))(m)
)
_BASE_URL = RECEIVER.option("base_url") | _USERS_HOST | _LOCUSTS_HOST

RULES = (
    # Clients
    rule(
        "python",
        calls(f"{VERBS} ws_connect fetch", **_ON_CLIENT),
        requests,
        url=arg(0, "url"),
        base=_BASE_URL,
        method=NAME,
        version=VERSION_HEADER,
        application=DAPR_HEADER,
    ),
    rule(
        "python",
        calls("request stream Request build_request", **_ON_CLIENT),
        requests,
        url=arg(1, "url"),
        base=_BASE_URL,
        method=arg(0, "method"),
    ),
    rule(
        "python",
        calls("urlopen", of=r"^urllib", needs=r"urllib\.request|urllib2", in_importers=True),
        requests,
        url=arg(0, "url"),
        unless=arg(0, "url").of(r"\.Request\Z"),
    ),
    rule(
        "python",
        calls("Request", of=r"^urllib", needs=r"urllib\.request|urllib2", in_importers=True),
        requests,
        url=arg(0, "url"),
        method=arg("method"),
    ),
    rule(
        "python",
        calls("request", of=r"^http\.client\.", needs=r"http\.client", in_importers=True),
        requests,
        url=arg(1, "url"),
        method=arg(0, "method"),
        base=concat("http://", RECEIVER.made_by("HTTPConnection HTTPSConnection").arg(0, "host")),
    ),
    rule(
        "python",
        calls(COMPUTED, in_files_with="getattr", **_ON_CLIENT),
        requests,
        url=arg(0, "url"),
        base=_BASE_URL,
        method=NAME,
    ),
)
