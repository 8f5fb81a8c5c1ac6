"""PHP's HTTP servers and clients."""

import re

from graphcore.facts.text import Text, literal, marked, text, with_defaults
from repomesh_scanner.evaluator import members, records, texts
from repomesh_scanner.evaluator.expressions import COMPUTED
from repomesh_scanner.evaluator.values import (
    Record,
    Value,
)
from repomesh_scanner.frameworks.http.facts import (
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    VERBS,
    block_prefix,
    cased,
    chain_prefix,
    is_named,
)
from repomesh_scanner.frameworks.rules import (
    annotations,
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    FILE_PATH,
    NAME,
    OWNER,
    RECEIVER,
    SUBJECT,
    Match,
    arg,
    path,
)


def _method_of_class(match: Match, pair: Value) -> list[Value]:
    """The handler that `[Controller::class, "show"]` names."""
    if not isinstance(pair, Record):
        return [pair]
    owners, names = (records.entry(match.evaluator, pair, key) for key in "01")
    wanted = (literal(each.text) or "" for each in texts.strings(match.evaluator, names))
    return [
        each
        for name in wanted
        for each in members.of_each(match.evaluator, owners, name, None, None)
    ]


_ROUTE = {
    "of": r"\bRoute\.|^Slim\.|Lumen\.",
    "loosely": r"\A\$?(app|router|group)\.",
    "needs": r"(?i:Illuminate|laravel|slim)",
}
_STEPS = {"prefix": arg(0), "group": arg(0).option("prefix") | arg(0).not_objects}
# Laravel serves the routes of this file under /api.
_FILE_PREFIX = FILE_PATH.matching(r"(?:^|/)routes/(api)\.php\Z")
_PREFIX = path(
    _FILE_PREFIX | "",
    block_prefix(_STEPS),
    chain_prefix({"prefix": arg(0)}).where(lambda m, _: RECEIVER.of(r"\bRoute\.")(m)) | "",
)
_CLIENTS = r"GuzzleHttp\.Client|Facades\.Http\.|HttpClient(Interface)?\.|\AHttp\."
_ON_CLIENT = {"of": _CLIENTS}


def _with_scheme(base: Text) -> Text:
    """To curl, an address with no scheme starts with its host."""
    is_bare = base and isinstance(base[0], str) and re.match(r"[\w.-]+(/|:\d|\Z)", base[0])
    return text("http://", base) if is_bare else base


_BASE = RECEIVER.option("base_uri", "baseUrl").changed(_with_scheme)

RULES = (
    rule(
        "php",
        calls(f"{VERBS} any", **_ROUTE),
        serves,
        path=arg(0).not_objects,
        prefix=_PREFIX,
        method=NAME,
        handler=arg(1).then(_method_of_class),
        when=arg(1),
    ),
    rule(
        "php",
        calls("match map", **_ROUTE),
        serves,
        path=arg(1),
        prefix=_PREFIX,
        method=arg(0).each,
        handler=arg(2).then(_method_of_class),
    ),
    rule(
        "php",
        calls("resource apiResource", **_ROUTE),
        serves,
        path=arg(0) & path(arg(0), "{id}"),
        prefix=_PREFIX,
        handler=arg(1),
    ),
    rule(
        "php",
        annotations("Route"),
        serves,
        path=arg("path", 0) | "",
        prefix=OWNER.annotation("Route").arg("path", 0),
        method=arg("methods").each,
        handler=SUBJECT,
        when=SUBJECT.functions,
    ),
    rule(
        "php",
        calls(f"{VERBS} {cased('getAsync')}", **_ON_CLIENT),
        requests,
        url=arg(0),
        base=_BASE,
        method=NAME,
    ),
    rule(
        "php",
        calls("request requestAsync send", **_ON_CLIENT),
        requests,
        url=arg(1).not_objects,
        base=_BASE,
        method=arg(0),
    ),
    rule("php", calls("curl_init"), requests, url=arg(0)),
    rule(
        "php",
        calls("curl_setopt"),
        requests,
        url=arg(2),
        when=arg(1).where(is_named("CURLOPT_URL")),
    ),
    rule(
        "php",
        calls("file_get_contents"),
        requests,
        url=arg(0).changed(
            lambda url: (
                url
                if "://" in marked(with_defaults(url))[0][:8] and "php:" not in str(url[0])
                else None
            )
        ),
    ),
    rule(
        "php",
        calls(COMPUTED, in_files_with="Http GuzzleHttp", **_ON_CLIENT),
        requests,
        url=arg(0),
        base=_BASE,
        method=NAME,
    ),
)
