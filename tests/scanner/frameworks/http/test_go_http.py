"""Go's servers and clients. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of


def go(imports, body):
    listed = "; ".join(f'"{each}"' for each in imports.split())
    return {"go.mod": "module acme.io/a", "a.go": f"package main\nimport ({listed})\n{body}\n"}


CASES = {
    "net/http": (go("net/http", """
        func main() {
            inner := http.NewServeMux(); inner.HandleFunc("GET /items/{id}", h)
            http.Handle("/api/", http.StripPrefix("/api", inner)); http.HandleFunc("/files/", h)
            http.ListenAndServe(":8080", nil)
        }
        func h(w http.ResponseWriter, r *http.Request) { r.Header.Get("/no"); r.URL.Query().Get("/no") }
    """), {"serves GET /api/items/{id}", "serves * /files/**", "listens :8080"}),
    "gin, with a group passed on": (go("github.com/gin-gonic/gin", """
        func main() { r := gin.Default(); routes(r.Group("/v1")); r.Run(":81") }
        func routes(g *gin.RouterGroup) { g.Group("/o").POST("/:id", func(c *gin.Context) { c.Get("/no") }) }
    """), {"serves POST /v1/o/:id", "listens :81"}),
    "echo and fiber": (go("github.com/labstack/echo/v4 github.com/gofiber/fiber/v2", """
        func main() { echo.New().Group("/e").GET("/a", h); fiber.New().Group("/f").Put("/b", func(c *fiber.Ctx) error { c.Get("/no", "d") }) }
    """), {"serves GET /e/a", "serves PUT /f/b"}),
    "chi": (go("github.com/go-chi/chi/v5", """
        func main() { r := chi.NewRouter(); r.Route("/a", func(r chi.Router) { r.Get("/{id}", h) }); r.Mount("/m", sub()); r.Route("/n", named) }
        func sub() chi.Router { r := chi.NewRouter(); r.Post("/s", h); cache.Get("/no", 1); return r }
        func named(r chi.Router) { r.Put("/x", h) }
    """), {"serves GET /a/{id}", "serves POST /m/s", "serves PUT /n/x"}),
    "gorilla": (go("github.com/gorilla/mux net/http", """
        func main() { r := mux.NewRouter(); r.PathPrefix("/p").Subrouter().HandleFunc("/a", h).Methods(http.MethodPost)
            r.Methods("GET").Path("/b").Handler(h); r.Get("no") }
    """), {"serves POST /p/a", "serves GET /b"}),
    "clients": (go("net/http github.com/go-resty/resty/v2", """
        type C struct { rest *resty.Client }
        func New() *C { c := resty.New(); c.SetBaseURL("http://r"); return &C{rest: c} }
        func (c *C) f() { c.rest.R().Post("/1"); reply, _ := http.Get("http://a/2"); reply.Header.Get("/no")
            http.NewRequestWithContext(ctx, http.MethodPut, "http://b/3", nil) }
    """), {"calls POST http://r/1", "calls GET http://a/2", "calls PUT http://b/3"}),
    "a reverse proxy": (go("net/http net/http/httputil net/url", """
        func main() { u, _ := url.Parse("http://o"); http.Handle("/o/", httputil.NewSingleHostReverseProxy(u)); url.Parse("/no") }
    """), {"serves * /o/** to http://o/o/**", "calls * http://o/o/**", "calls * http://o/**"}),
    "a verb as an argument, and a server's address": ({
        "a.go": """
            package main
            import ("net/http"; "github.com/go-chi/chi/v5")
            func main() { r := chi.NewRouter(); r.Method("PUT", "/a", h); set.Add("PUT", "/no", h); s := &http.Server{Addr: ":8081"} }
        """,
        }, {"serves PUT /a", "listens :8081"}),
    "go-zero": ({
        "a.go": """
            package main
            import ("net/http"; "github.com/zeromicro/go-zero/rest")
            func f(s *rest.Server) { s.AddRoute(rest.Route{Method: http.MethodPost, Path: "/a"}); _ = menu.Route{Path: "/no"} }
        """,
        }, {"serves POST /a"}),
    "resty's Execute, fasthttp and fiber's agent": ({
        "a.go": """
            package main
            import ("github.com/go-resty/resty/v2"; "github.com/valyala/fasthttp"; "github.com/gofiber/fiber/v2")
            func f() {
              resty.New().R().Execute("PUT", "http://a/1"); page.Execute("PUT", "/no")
              fasthttp.AcquireRequest().SetRequestURI("http://b/2"); fiber.Post("http://c/3")
            }
        """,
        }, {"calls PUT http://a/1", "calls * http://b/2", "calls POST http://c/3"}),
    "a request that is built first": (go("net/http", """
        func f() { http.NewRequest("PUT", "http://a/1", nil); httptest.NewRequest("PUT", "/no", nil) }
    """), {"calls PUT http://a/1"}),
    "go-kit": ({
        "a.go": """
            package main
            import ("net/url"; kit "github.com/go-kit/kit/transport/http")
            func f() { u, _ := url.Parse("http://a/1"); kit.NewClient("PUT", u, encode, decode); db.NewClient("PUT", "/no") }
        """,
        }, {"calls PUT http://a/1"}),
    "a table of variables, and settings that come with an error": ({
        "a.go": """
            package main
            import ("net/http"; "os")
            type Config struct{ Shop string }
            var names = []string{"CART_SERVICE_URL", "CART_SERVICE_TIMEOUT"}
            func load() (Config, error) {
              if os.Getenv(names[0]) == "" { return Config{}, missing }
              return Config{Shop: os.Getenv("SHOP_URL")}, nil
            }
            func f() { c, _ := load(); http.Get(c.Shop + "/1") }
        """,
        }, {"calls GET ${SHOP_URL}/1"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_go_http(files, expected):
    assert http_of(files) == expected
