"""Rust's HTTP servers and clients."""

from repomesh_scanner.evaluator.values import (
    Outside,
    Record,
    Value,
    given,
)
from repomesh_scanner.frameworks.http.facts import (
    listens,
    mounts,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    VERBS,
    chain_prefix,
)
from repomesh_scanner.frameworks.rules import (
    annotations,
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    CHAIN,
    NAME,
    RECEIVER,
    SUBJECT,
    Match,
    arg,
)


def _method_links(_: Match, value: Value) -> list[Value]:
    """The `get(a)` and `post(b)` of `get(a).post(b)`, each as a choice of its own."""
    links = [*value.chain()] if isinstance(value, Outside) else []
    verbs = [link for link in links if link.invocation and link.name in f"{VERBS} any".split()]
    return [each for link in verbs for each in given([link], ((value, link.invocation),))]


_AXUM = {"of": r"^(axum|poem)\b", "needs": "axum|poem"}
_ACTIX = {"of": r"^(actix_web|ntex)\b", "needs": "actix[-_]web|ntex"}
_METHOD = arg(1).then(_method_links)
_SCOPES = chain_prefix({"scope": arg(0), "resource": arg(0).each})
_CLIENTS = "reqwest|awc|ureq|surf|isahc"
_ON_CLIENT = {"of": rf"^({_CLIENTS})(?!.*\b(headers|json|send)\b)", "needs": _CLIENTS}

RULES = (
    rule(
        "rust",
        calls("route at", **_AXUM),
        serves,
        path=arg(0),
        method=_METHOD,
        handler=_METHOD.arg(0),
        router=RECEIVER,
    ),
    rule(
        "rust",
        calls("nest nest_service", **_AXUM),
        mounts,
        child=arg(1),
        path=arg(0),
        router=RECEIVER,
    ),
    rule("rust", calls("merge", **_AXUM), mounts, child=arg(0), router=RECEIVER),
    rule(
        "rust",
        annotations(VERBS, needs="actix[-_]web|rocket|ntex", in_files_with=VERBS),
        serves,
        path=arg(0).matching(r"[^?]*"),
        method=NAME,
        handler=SUBJECT,
        router=SUBJECT,
    ),
    rule(
        "rust",
        calls("route", **_ACTIX),
        serves,
        path=arg(-2) | "",
        prefix=_SCOPES,
        method=arg(-1).made_by(VERBS),
        handler=arg(-1).made_by("to").arg(0),
        router=RECEIVER,
    ),
    rule(
        "rust",
        calls("to", **_ACTIX),
        serves,
        path=_SCOPES,
        handler=arg(0),
        router=RECEIVER,
        when=RECEIVER.made_by("resource"),
    ),
    rule(
        "rust",
        calls("service configure", **_ACTIX),
        mounts,
        child=arg(0),
        prefix=_SCOPES,
        router=RECEIVER,
    ),
    rule("rust", calls("mount", needs="rocket"), mounts, child=arg(1).args(), path=arg(0)),
    rule(
        "rust",
        calls("bind", of=r"TcpListener|HttpServer|Server\.", needs="axum|actix|poem|hyper"),
        listens,
        port=arg(0).where(lambda _, v: isinstance(v, Record)).member("1") | arg(0),
    ),
    rule("rust", calls(VERBS, **_ON_CLIENT), requests, url=arg(0), method=NAME),
    rule("rust", calls("request", **_ON_CLIENT), requests, url=arg(1), method=arg(0)),
    rule(
        "rust",
        calls("uri", of=r"^(hyper|http)\.Request\.builder", needs="hyper"),
        requests,
        url=arg(0),
        method=CHAIN.option("method"),
    ),
)
