"""Python's HTTP servers."""

from graphcore.facts.text import Text, literal
from repomesh_scanner.code.languages import FAMILIES
from repomesh_scanner.evaluator import imports
from repomesh_scanner.evaluator.formatting import stripped
from repomesh_scanner.evaluator.values import Class, String, Value, string
from repomesh_scanner.frameworks.http.facts import listens, mounts, prefixes_itself, serves
from repomesh_scanner.frameworks.http.selectors import VERBS, cased, chain_prefix
from repomesh_scanner.frameworks.rules import calls, rule
from repomesh_scanner.frameworks.selectors import (
    NAME,
    RECEIVER,
    SITE,
    SUBJECT,
    Match,
    Selector,
    arg,
    args,
    at,
    path,
)

_APPS = r"fastapi|starlette|flask|quart|sanic|bottle|litestar|ninja|apiflask|blacksheep|chalice"
_ON_APP = {
    "of": rf"^({_APPS})\w*\.",
    "needs": _APPS,
    "loosely": r"(?i)(app|router|api|bp|blueprint)\.\w+\Z",
}
_OWN_PREFIX = chain_prefix(
    {
        "APIRouter": arg("prefix"),
        "Api": arg("prefix"),
        "Namespace": arg("path") | arg(0),
        "namespace": arg("path") | arg(0),
    }
)
_BLUEPRINTS = "Blueprint APIBlueprint"
_ON_ROUTER = {"prefix": _OWN_PREFIX, "router": RECEIVER}
_PATH = arg(0, "path", "rule", "uri")
_DJANGO = {
    "of": r"^django\.(conf\.)?urls\.",
    "needs": r"django\.(conf\.)?urls(\.(re_)?path|\.url|$)",
    "in_importers": True,
}
_AIOHTTP = {"of": r"^aiohttp\.web", "needs": "aiohttp", "loosely": r"(router|routes)\.\w+\Z"}


def _decorates(match: Match, _: Value) -> bool:
    """`@app.get(path)` or `app.get(path)(handler)`, and no lookup or call of a client."""
    is_applied = any(each.callee is match.call for each in match.scope.module.calls.get("", ()))
    return is_applied or match.subject is not None


def _imported(match: Match, value: Value) -> list[Value]:
    """The module that a dotted name in a string stands for. Other values stay as they are."""
    if not isinstance(value, String):
        return [value]
    tree, here = match.evaluator.tree, match.scope.module.path
    target = FAMILIES["python"].locate(tree, here, "", literal(value.text) or "?")
    return imports.of_target(match.evaluator, target) if target else []


def _included(match: Match, value: Value) -> list[Value]:
    """The router behind `router.urls`, or the value itself."""
    return (
        [getattr(value, "parent", None) or value]
        if getattr(value, "name", "") == "urls"
        else [value]
    )


def _enclosing_includes(match: Match) -> list[Value]:
    """The prefixes of `path("a/", include([...]))` around a route."""
    prefixes: list[Selector] = []
    call = match.call and match.call.within
    while call:
        if call.name in ("path", "re_path", "url", "Mount") and call.arguments:
            prefixes.insert(0, at(call).arg(0).changed(_unanchored))
        call = call.within
    return path(*prefixes)(match)


def _unanchored(pattern: Text) -> Text:
    return stripped(pattern, "^$")


def _view_class(_: Match, value: Value) -> list[Value]:
    """The class behind `View.as_view()`."""
    while hasattr(value, "parent") and value.parent:
        value = value.parent
    return [value]


_VIEW = arg(1, "view").then(_view_class)
_INCLUDE = arg(1, "view").of(r"\.include\Z").arg(0).each.then(_imported) | arg(1, "view").where(
    lambda _, v: getattr(v, "name", "") == "urls"
)
_DJANGO_PATH = arg(0, "route").changed(_unanchored)
_RESOURCE = arg(0, "prefix").changed(_unanchored)
_ACTIONS = Selector(lambda _: [string(), string("{pk}")])


def _extra_actions(match: Match, viewset: Value) -> list[Value]:
    """The paths of a view set's `@action` methods."""
    found: list[Value] = []
    for name, bindings in viewset.scope.bindings.items() if isinstance(viewset, Class) else ():
        for action in (each for each in bindings[0].annotations if each.name == "action"):
            own = match.evaluator.values(action.named.get("url_path")) or [string(name)]
            detail = match.evaluator.values(action.named.get("detail"))
            start = (
                "{pk}/" if any(getattr(each, "text", ()) == ("True",) for each in detail) else ""
            )
            found += [string(start, each.text) for each in own if isinstance(each, String)]
    return found


RULES = (
    # FastAPI, Flask and their like
    rule(
        "python",
        calls(f"{VERBS} websocket", **_ON_APP),
        serves,
        path=_PATH | "",
        method=NAME,
        handler=SUBJECT,
        when=SITE.where(_decorates),
        **_ON_ROUTER,
    ),
    rule(
        "python",
        calls("route api_route", **_ON_APP),
        serves,
        path=_PATH,
        method=arg("methods", "method").each | SUBJECT.functions.then(lambda *_: [string("GET")]),
        handler=SUBJECT,
        **_ON_ROUTER,
    ),
    rule(
        "python",
        calls("add_api_route add_route add_url_rule Route", **_ON_APP),
        serves,
        path=_PATH.not_objects,
        method=arg("methods").each,
        handler=arg("view_func", "endpoint", -1).then(_view_class),
        prefix=_OWN_PREFIX | Selector(_enclosing_includes),
        router=RECEIVER,
    ),
    rule(
        "python",
        calls("add_resource", **_ON_APP),
        serves,
        path=args(1),
        handler=arg(0),
        **_ON_ROUTER,
    ),
    rule(
        "python",
        calls("include_router register_blueprint blueprint add_namespace", **_ON_APP),
        mounts,
        child=arg(0, "router", "blueprint"),
        path=arg("prefix", "url_prefix", "path")
        | arg(0, "blueprint").made_by(_BLUEPRINTS).arg("url_prefix"),
        **_ON_ROUTER,
    ),
    rule(
        "python", calls(_BLUEPRINTS, **_ON_APP), prefixes_itself, path=arg("url_prefix"), child=SITE
    ),
    rule(
        "python",
        calls("mount add_router", **_ON_APP),
        mounts,
        child=arg(1, "app", "router").then(_imported),
        path=arg(0, "path", "prefix"),
        **_ON_ROUTER,
    ),
    rule(
        "python",
        calls("Api", **_ON_APP),
        mounts,
        child=SITE,
        router=arg(0, "app"),
    ),
    rule(
        "python",
        calls(
            "run run_app serve",
            of=rf"^({_APPS}|uvicorn|aiohttp\.web|waitress)\.",
            needs=rf"{_APPS}|uvicorn|aiohttp|waitress",
        ),
        listens,
        port=arg("port"),
    ),
    # Django and its REST framework
    rule(
        "python",
        calls("path re_path url", **_DJANGO),
        serves,
        path=_DJANGO_PATH,
        prefix=Selector(_enclosing_includes),
        handler=_VIEW,
        unless=arg(1, "view").of(r"\.include\Z") | _INCLUDE,
    ),
    rule(
        "python",
        calls("path re_path url", **_DJANGO),
        mounts,
        child=_INCLUDE.then(_included),
        path=_DJANGO_PATH,
        prefix=Selector(_enclosing_includes),
    ),
    rule(
        "python",
        calls("register", of=r"^rest_framework\w*\..*Router", needs="rest_framework"),
        serves,
        path=path(_RESOURCE, _ACTIONS & arg(1, "viewset").then(_extra_actions)),
        handler=arg(1, "viewset"),
        router=RECEIVER,
    ),
    # aiohttp, Tornado and Falcon
    rule(
        "python",
        calls(f"{VERBS} {cased('add_get')} view add_view", **_AIOHTTP),
        serves,
        path=arg(0, "path").matching("^(/.*)"),
        method=NAME,
        handler=SUBJECT | arg(1, "handler"),
        router=RECEIVER,
    ),
    rule(
        "python",
        calls("route add_route", **_AIOHTTP),
        serves,
        path=arg(1, "path"),
        method=arg(0, "method"),
        handler=SUBJECT | arg(2, "handler"),
        router=RECEIVER,
    ),
    rule(
        "python",
        calls("add_subapp", **_AIOHTTP),
        mounts,
        child=arg(1),
        path=arg(0),
        router=RECEIVER,
    ),
    rule("python", calls("add_routes", **_AIOHTTP), mounts, child=arg(0), router=RECEIVER),
    rule(
        "python",
        calls("add_route", of=r"^falcon\.", needs="falcon"),
        serves,
        path=arg(0),
        handler=arg(1),
    ),
    rule(
        "python",
        calls("Application", of=r"^tornado\.web", needs="tornado"),
        serves,
        path=arg(0, "handlers").each.member("0"),
    ),
)
