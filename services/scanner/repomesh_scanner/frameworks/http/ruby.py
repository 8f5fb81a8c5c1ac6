"""Ruby's HTTP servers and clients."""

import re

from graphcore.facts.text import Text, literal, marked
from repomesh_scanner.evaluator import texts
from repomesh_scanner.evaluator.values import (
    Function,
    String,
    Value,
    given,
    string,
)
from repomesh_scanner.frameworks.http.facts import (
    listens,
    requests,
    serves,
)
from repomesh_scanner.frameworks.http.selectors import (
    ROUTE_PATH,
    VERBS,
    block_prefix,
    has_block,
)
from repomesh_scanner.frameworks.rules import (
    calls,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    NAME,
    RECEIVER,
    SITE,
    Match,
    Selector,
    arg,
    at,
    concat,
    option,
    path,
)

_ACTIONS = {
    "index": ("GET", False),
    "create": ("POST", False),
    "show": ("GET", True),
    "update": ("PUT PATCH", True),
    "destroy": ("DELETE", True),
}


def _without_dots(value: Text) -> Text:
    string, unmarked = marked(value)
    return unmarked(re.sub(r"/[^/]+/\.\.", "", string))


def _actions(match: Match) -> list[Value]:
    """The actions of `resources`, each as a choice of its own."""
    only, left_out = (
        {literal(each.text) for each in texts.strings(match.evaluator, arg(key).each(match))}
        for key in ("only", "except")
    )
    names = [
        name
        for name in _ACTIONS
        if name not in left_out and (not arg("only")(match) or name in only)
    ]
    return [each for name in names for each in given([string(name)], ((match.call, name),))]


def _action_methods(_: Match, action: Value) -> list[Value]:
    return [*map(string, _ACTIONS[literal(getattr(action, "text", ())) or ""][0].split())]


def _action_path(match: Match, action: Value) -> list[Value]:
    takes_id = _ACTIONS[literal(getattr(action, "text", ())) or ""][1] and match.name == "resources"
    return [string(":id" if takes_id else "")]


def _controller_action(match: Match, written: Value) -> list[Value]:
    """The method that `admin/orders#show` names."""
    controller, _, action = (literal(getattr(written, "text", ())) or "").partition("#")
    name = controller.rpartition("/")[2].title().replace("_", "") + "Controller"
    modules = match.evaluator.modules_beside(match.scope.module, name) if action else []
    found = [
        s
        for module in modules
        for s in module.scopes
        if s.name == action and s.parent and s.parent.name.endswith(name)
    ]
    return [Function(found[0])] if len(found) == 1 else []


_RESOURCE = arg("path") | arg(0).not_objects
_RAILS_PREFIX = block_prefix(
    {
        "namespace": _RESOURCE,
        "scope": _RESOURCE,
        "resource": _RESOURCE,
        "resources": path(_RESOURCE, ":id"),
        "collection": Selector(lambda _: [string("..")]),
    }
)
_ON_COLLECTION = arg("on").matching("collection").then(lambda *_: [string("..")])
_RAILS = {"in_paths": r"(^|/)config/routes(/.*)?\.rb\Z"}
_ACTION = Selector(_actions)
# In `get "a" => "b#c"` the path is a key.
_KEYED_PATH = Selector(
    lambda match: [*map(string, list(match.call.named if match.call else ())[:1])]
)
# In a class that takes one of these for a base, any unknown name may be a member of it.
_CLIENTS = (
    r"\AHTTParty(\.class)?\.\w+\Z|\A(Faraday|RestClient|HTTP|HTTPX|Excon|Typhoeus)\b"
    r"(?!.*\b(headers|body|Middleware|\w*Error)\b)"
)
_ON_CLIENT = {"of": _CLIENTS}
_BASE = RECEIVER.option("url") | RECEIVER.made_by("new persistent").arg(0).not_objects
_NET = {"of": r"\ANet\.HTTP\b"}
_BASE_URI = Selector(
    lambda m: [v for call in m.scope.module.calls.get("base_uri", ()) for v in at(call).arg(0)(m)]
)

RULES = (
    rule(
        "ruby",
        calls(f"{VERBS} match", in_files_with="do", **_RAILS),
        serves,
        path=path(_RAILS_PREFIX, _ON_COLLECTION | "", arg(0) | _KEYED_PATH).changed(_without_dots),
        method=arg("via").each | NAME,
        handler=arg("to").then(_controller_action),
    ),
    rule(
        "ruby",
        calls("resources resource", **_RAILS),
        serves,
        path=path(_RAILS_PREFIX, _RESOURCE, _ACTION.then(_action_path)),
        method=_ACTION.then(_action_methods),
        handler=concat(arg("controller", 0), "#", _ACTION).then(_controller_action),
    ),
    rule(
        "ruby",
        calls(VERBS, loosely=r"\A\w+\Z", of=r"Sinatra|Grape", needs="sinatra|grape"),
        serves,
        path=arg(0).not_objects | "",
        prefix=block_prefix(dict.fromkeys(("namespace", "resource", "resources"), _RESOURCE)),
        method=NAME,
        when=Selector(has_block),
    ),
    rule(
        "ruby",
        calls("set", needs="sinatra"),
        listens,
        port=arg(1),
        when=arg(0).matching(r"\Aport\Z"),
    ),
    rule("ruby", calls("port", in_paths=r"(^|/)puma\.rb\Z"), listens, port=arg(0)),
    *(
        rule(
            "ruby",
            site,
            requests,
            url=arg(0).not_objects | option("url"),
            base=_BASE | _BASE_URI,
            method=NAME,
        )
        for site in (
            calls(VERBS, **_ON_CLIENT),
            # Nothing on the line of `connection.get("orders")` says that it is a request.
            calls(VERBS, in_files_with="conn connection", needs="faraday", **_ON_CLIENT),
        )
    ),
    rule(
        "ruby",
        calls(VERBS, in_files_with="base_uri"),
        requests,
        url=ROUTE_PATH,
        base=_BASE_URI,
        method=NAME,
        unless=SITE.of(_CLIENTS),
    ),
    rule(
        "ruby",
        calls("get get_response post post_form", in_files_with="Net", **_NET),
        requests,
        url=arg(0),
        method=NAME,
    ),
    rule(
        "ruby",
        calls("new", in_files_with="Net", of=r"\ANet\.HTTP\.[A-Z]"),
        requests,
        url=arg(0).where(lambda _, v: isinstance(v, String)),
        method=RECEIVER,
    ),
)
