"""Python's servers and clients. Each case also holds a look-alike that must give nothing."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of

CASES = {
    "FastAPI with nested routers": ({
        "app/orders.py": """
            from fastapi import APIRouter, Request
            router = APIRouter(prefix="/orders")
            @router.get("/{id}")
            def one(id, request: Request): return request.headers.get("/no") or {}.get("/no")
        """,
        "app/main.py": """
            import uvicorn
            from fastapi import APIRouter, FastAPI
            from app import orders
            api = APIRouter()
            api.include_router(orders.router, prefix="/v1")
            app = FastAPI()
            app.include_router(api, prefix="/api")
            # app.post("/commented")
            uvicorn.run(app, port=8001)
        """}, {"serves GET /api/v1/orders/{id}", "listens 8001"}),
    "Flask with a blueprint and resources": ({"a.py": """
        from flask import Blueprint, Flask, request
        from flask_restful import Api
        bp = Blueprint("b", __name__, url_prefix="/b")
        @bp.route("/x", methods=["POST", "PUT"])
        def x(): return request.args.get("/no"), app.config.get("no")
        app = Flask(__name__)
        app.register_blueprint(bp)
        Api(app).add_resource(Item, "/items/<int:id>")
    """}, {"serves POST /b/x", "serves PUT /b/x", "serves * /items/<int:id>"}),
    "A blueprint's own prefix yields to the one that it is registered with": ({"a.py": """
        from flask import Blueprint, Flask
        from flask_restful import Api
        a, b = Blueprint("a", __name__, url_prefix="/no"), Blueprint("b", __name__, url_prefix="/b")
        c = Blueprint("c", __name__, url_prefix="/c")
        @a.get("/x")
        def x(): ...
        @b.get("/y")
        def y(): ...
        Api(c).add_resource(Item, "/z")
        a.register_blueprint(b)
        Flask(__name__).register_blueprint(a, url_prefix="/a")
    """}, {"serves GET /a/x", "serves GET /a/b/y", "serves * /c/z"}),
    "a route that is added by a call": ({"a.py": """
        from flask import Flask
        Flask(__name__).add_url_rule("/a", view_func=one, methods=["PUT"])
        menu.add_route("/no", one)
    """}, {"serves PUT /a"}),
    "Django with includes and a view set": ({
        "shop/views.py": "class Orders:\n  @action(detail=True)\n  def pay(self): ...",
        "shop/urls.py": """
            from django.urls import include, path, re_path
            from rest_framework.routers import DefaultRouter
            from shop import views
            router = DefaultRouter()
            router.register("orders", views.Orders)
            urlpatterns = [path("", include(router.urls)), path("n/", include([re_path(r"^m$", views.m)]))]
        """,
        "site/urls.py": "import pathlib\nfrom django.urls import include, path\nurlpatterns = [path('api/', include('shop.urls'))]\npathlib.path('no')",
        }, {"serves * /api/orders", "serves * /api/orders/{pk}", "serves * /api/orders/{pk}/pay", "serves * /api/n/m"}),
    "aiohttp, serving and calling": ({"a.py": """
        import aiohttp
        from aiohttp import web
        sub = web.Application()
        sub.router.add_post("/p", handle)
        web.Application().add_subapp("/sub", sub)
        async def f():
            async with aiohttp.ClientSession(base_url="http://b") as session:
                reply = await session.get("/g")
                (await reply.json()).get("/no")
    """}, {"serves POST /sub/p", "calls GET http://b/g"}),
    "requests, httpx and urllib": ({
        "a.py": """
            import httpx, requests
            from urllib.request import Request, urlopen
            requests.post("http://a/1").json().get("/no")
            client = httpx.Client(base_url="http://b/api")
            client.request("PUT", "/2")
            urlopen(Request("http://c/3", method="DELETE"))
            cache = {}
            cache.get("/no")
        """,
        "tests/test_a.py": "import requests\nrequests.get('http://mock/x')",
        }, {"calls POST http://a/1", "calls PUT http://b/api/2", "calls DELETE http://c/3"}),
    "a method chosen by name": ({"a.py": """
        import requests
        def call(method, url): return getattr(requests, method)(url), getattr(table, method)("/no")
        call("post", "http://a/1")
    """}, {"calls POST http://a/1"}),
    "the host that Locust is started with": ({"a.py": "import locust\nclass U(locust.HttpUser):\n def browse(self): self.client.get('/a')"},
        {"calls GET #{locust.host=#{host=}}/a"}),
    "the standard library's clients": ({
        "a.py": """
            import http.client
            from urllib.request import urlopen
            urlopen("http://a/1")
            http.client.HTTPConnection("b").request("PUT", "/2")
            lock.request("PUT", "/no")
        """,
        }, {"calls * http://a/1", "calls PUT http://b/2"}),
    "a mounted application": ({
        "a.py": """
            from fastapi import FastAPI
            app, inner = FastAPI(), FastAPI()
            @inner.get("/1")
            def one(): disk.mount("/no", inner)
            app.mount("/a", inner)
        """,
        }, {"serves GET /a/1"}),
    "aiohttp's tables of routes": ({
        "a.py": """
            from aiohttp import web
            app, inner, routes = web.Application(), web.Application(), web.RouteTableDef()
            @routes.route("PUT", "/1")
            def one(request): graph.add_route("PUT", "/no")
            inner.add_routes(routes)
            app.add_subapp("/a", inner)
        """,
        }, {"serves PUT /a/1"}),
    "Falcon and Tornado": ({
        "a.py": """
            import falcon, tornado.web
            falcon.App().add_route("/1", Things())
            tornado.web.Application([("/2", Handler)])
            gui.Application([("/no", Handler)])
        """,
        }, {"serves * /1", "serves * /2"}),
    "a path that a wrapper tidies": ({
        "a.py": """
            import requests
            def ask_for(path): requests.post(f"http://a/api/{path.lstrip('/')}")
            ask_for("/items")
        """,
        }, {"calls POST http://a/api/items"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_python_http(files, expected):
    assert http_of(files) == expected


def test_the_tables_of_a_reply_make_no_calls():
    source = """
        import httpx
        def read(reply: httpx.Response, headers: httpx.Headers, query: httpx.QueryParams):
            httpx.get("http://a/1")
            return reply.links.get("next"), headers.get("limit"), query.get("page")
    """
    assert http_of({"a.py": source}) == {"calls GET http://a/1"}
