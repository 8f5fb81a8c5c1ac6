"""The servers and clients of Java and Kotlin. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of

WEB = "import org.springframework.web.bind.annotation.*;\n"

CASES = {
    "Spring controllers, one through its interface": ({
        "A.java": WEB + """@RestController @RequestMapping("/a") class A {
            @GetMapping({"/1", "/2"}) void f() {} @RequestMapping(value = "/3", method = RequestMethod.POST) void g() {}
            // @GetMapping("/no")
            }""",
        "Api.java": WEB + 'interface Api { @PutMapping("/i") void f(); }',
        "B.java": WEB + "@RestController class B implements Api { public void f() {} }",
        "Unused.java": WEB + 'interface Unused { @GetMapping("/no") void f(); }',
        }, {"serves GET /a/1", "serves GET /a/2", "serves POST /a/3", "serves PUT /i"}),
    "Spring Data REST": ({"R.java": """import org.springframework.data.rest.core.annotation.*;
        @RepositoryRestResource interface R extends Repository<Category, Long> {} interface No extends Repository<No, Long> {}"""},
        {"serves * /categories", "serves * /categories/**"}),
    "Feign": ({"C.java": WEB + """@FeignClient(name = "orders", path = "/v1") interface C { @GetMapping("/o/{id}") O get(); }
        @FeignClient(name = "no", url = "${pay.url}") interface D { @PostMapping("/p") void pay(); }"""},
        {"calls GET http://orders/v1/o/{id}", "calls POST #{pay.url}/p"}),
    "JAX-RS and MicroProfile clients": ({"R.java": """import jakarta.ws.rs.*;
        @Path("/r") class R { @GET @Path("{id}") void f() {} @Path("/no") void g() {} }
        @RegisterRestClient(baseUri = "http://s") @Path("/s") interface S { @POST void f(); }"""},
        {"serves GET /r/{id}", "calls POST http://s/s"}),
    "RestTemplate": ({"A.java": """import org.springframework.web.client.RestTemplate; import org.springframework.http.*; import java.util.Map;
        class A { RestTemplate rest; Map<String, String> map; void f() {
            rest.getForObject("http://a/1", O.class); rest.exchange("http://a/2", HttpMethod.PUT, null, O.class);
            rest.exchange(RequestEntity.post(URI.create("http://a/3")).build(), O.class); map.put("/no", "x"); } }"""},
        {"calls GET http://a/1", "calls PUT http://a/2", "calls POST http://a/3"}),
    "WebClient and RestClient from beans": ({
        "Beans.java": """import org.springframework.web.reactive.function.client.WebClient;
            class Beans { @Bean WebClient orders(WebClient.Builder b) { return b.baseUrl("http://orders").build(); }
                @Bean WebClient users() { return WebClient.create("http://users"); } }""",
        "A.java": """import org.springframework.web.reactive.function.client.WebClient; import org.springframework.web.client.RestClient;
            class A { final WebClient client; A(@Qualifier("orders") WebClient c) { client = c; }
                void f() { client.post().uri(b -> b.path("/1").build()).retrieve(); RestClient.create("http://r").get().uri("/2"); other.uri("/no"); } }""",
        }, {"calls POST http://orders/1", "calls GET http://r/2"}),
    "Retrofit and HTTP interfaces": ({
        "Api.java": 'import retrofit2.http.GET; interface Api { @GET("u/{id}") Call<U> get(); }',
        "Ex.java": '@HttpExchange("/e") interface Ex { @PostExchange("/1") void f(); }',
        "Make.java": """import retrofit2.Retrofit; import org.springframework.web.client.RestClient; class Make { void f() {
            new Retrofit.Builder().baseUrl("http://users/").build().create(Api.class);
            var client = RestClient.builder().baseUrl("http://ex").build();
            HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client)).build().createClient(Ex.class); } }""",
        }, {"calls GET http://users/u/{id}", "calls POST http://ex/e/1"}),
    "the JDK's client, OkHttp and Apache's": ({"A.java": """import java.net.URI; import java.net.http.HttpRequest; import okhttp3.Request;
        import org.apache.http.client.methods.HttpPut;
        class A { void f() { HttpRequest.newBuilder().uri(URI.create("http://a/1")).POST(body).build();
            new Request.Builder().url("http://b/2").delete().build(); new HttpPut("http://c/3"); Link.newBuilder().url("/no"); } }"""},
        {"calls POST http://a/1", "calls DELETE http://b/2", "calls PUT http://c/3"}),
    "a gateway in code": ({"G.java": """import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
        class G { Object f(RouteLocatorBuilder b) { return b.routes()
            .route("o", r -> r.path("/api/o/**").filters(f -> f.stripPrefix(1)).uri("lb://orders")).build(); } }"""},
        {"serves * /api/o/** to http://orders/o/**", "calls * http://orders/o/**"}),
    "Ktor, serving and calling": ({"A.kt": """
        import io.ktor.server.routing.*
        import io.ktor.client.*
        fun Route.orders() {
            route("/orders") {
                get("/{id}") { cache.get("/no") }
                post { HttpClient().post("http://pay/p") }
            }
        }
        fun Application.module() {
            routing { route("/api") { orders() } }
        }
    """}, {"serves GET /api/orders/{id}", "serves POST /api/orders", "calls POST http://pay/p"}),
    "Spring in Kotlin": ({"A.kt": """
        import org.springframework.web.bind.annotation.*
        import org.springframework.web.client.RestTemplate
        @RestController
        @RequestMapping("/k")
        class A(private val rest: RestTemplate) {
            @GetMapping(value = ["/{id}"])
            fun one(id: Int) = rest.getForObject<String>("http://b/$id")
        }
    """}, {"serves GET /k/{id}", "calls GET http://b/{}"}),
    "a Kotlin controller with no constructor, before another class": ({"A.kt": """
        import org.springframework.web.bind.annotation.*
        @RestController
        @RequestMapping("/k")
        class A {
            @GetMapping("/{id}")
            fun one(id: Int) = id
        }

        class B
    """}, {"serves GET /k/{id}"}),
    "a registry, and a builder changed in place": ({"A.java": """import org.springframework.web.client.RestTemplate;
        import org.springframework.cloud.client.discovery.DiscoveryClient;
        class A { RestTemplate rest; DiscoveryClient registry; void f() {
            StringBuilder url = new StringBuilder(registry.getInstances("orders").get(0).getUri()); url.append("/o"); rest.delete(url.toString()); } }"""},
        {"calls DELETE http://orders/o"}),
    "the servlet gateway's routes": ({"A.java": """import org.springframework.cloud.gateway.server.mvc.handler.HandlerFunctions;
        import org.springframework.web.servlet.function.RequestPredicates;
        class A { Object f() { return route("a").route(RequestPredicates.path("/a/**"), HandlerFunctions.http("http://a")).build(); }
          Object g() { return route("b").GET("/x/b/**", http()).filter(lb("b")).before(stripPrefix(1)).build(); }
          Object h() { return route("c").route(RequestPredicates.path("/own"), this::handle).build(); } }"""},
        {"serves * /a/** to http://a/a/**", "calls * http://a/a/**", "serves GET /x/b/** to http://b/b/**", "calls GET http://b/b/**"}),
    "plain Feign, and Dapr": ({
        "A.java": """
            import feign.*; import io.dapr.client.DaprClient;
            interface A { @RequestLine("PUT /a/{id}") void f(); void no(); }
            class B { A a = Feign.builder().target(A.class, "http://a"); void g() { dapr.invokeMethod("b", "2", body); method.invoke("no", "no"); } }
        """,
        }, {"calls PUT http://a/a/{id}", "calls * http://b/2"}),
    "Micronaut": ({
        "A.java": """
            import io.micronaut.http.annotation.*;
            @Controller("/a") class A { @Get("/1") void f() {} }
            @Client("stock") interface B { @Post("/2") void f(); }
            interface Neither { @Get("/no") void f(); }
        """,
        }, {"serves GET /a/1", "calls POST http://stock/2"}),
    "a client with only a base, and ProxyExchange": ({
        "A.java": """
            import org.springframework.web.reactive.function.client.WebClient; import org.springframework.cloud.gateway.mvc.ProxyExchange;
            class A { void f(ProxyExchange<X> p) { WebClient.create("http://a/1").get().retrieve(); p.uri("http://b/2").get(); store.get().retrieve(); } }
        """,
        }, {"calls GET http://a/1", "calls * http://b/2"}),
    "URL connections, and the clients of JAX-RS and Vert.x": ({
        "A.java": """
            import java.net.URL; import jakarta.ws.rs.client.ClientBuilder; import io.vertx.ext.web.client.WebClient;
            class A { void f(WebClient web) { new URL("http://a/1").openConnection(); pool.openConnection();
              ClientBuilder.newClient().target("http://b").path("2").request().post(e); web.getAbs("http://c/3"); } }
        """,
        }, {"calls * http://a/1", "calls POST http://b/2", "calls GET http://c/3"}),
    "Spring's functional routes": ({
        "A.java": """
            import org.springframework.web.reactive.function.server.RouterFunctions;
            class A { void f() { RouterFunctions.route().path("/a", b -> b.GET("/1", this::h)); table.GET("/no"); } }
        """,
        }, {"serves GET /a/1"}),
    "an application's path": ({
        "A.java": 'import jakarta.ws.rs.*; @ApplicationPath("/api") class App {} @Path("/a") class A { @GET void f() {} void no() {} }',
        }, {"serves GET /api/a"}),
    "Vert.x, servlets and Ktor's port": ({
        "A.java": 'import io.vertx.ext.web.Router; class A { void f() { Router.router(vertx).post("/1").handler(this::h); map.get("/no"); } }',
        "S.java": '@WebServlet("/2") class S {}',
        "a.kt": """
            import io.ktor.server.engine.embeddedServer
            fun main() { embeddedServer(Netty, port = 8081) { } }
        """,
        }, {"serves POST /1", "serves * /2", "listens 8081"}),
    "the endpoints of web sockets": ({
        "A.java": """
            import org.springframework.web.socket.config.annotation.*;
            class A { void f() { registry.addEndpoint("/chat"); registry.addHandler(h, "/feed"); logger.addHandler("console"); } }
        """,
        }, {"serves * /chat", "serves * /feed"}),
    "the gateway's routes in Kotlin": ({
        "a.kt": """
            import org.springframework.cloud.gateway.route.builder.routes
            fun r() = builder.routes {
              route { uri("lb://orders") }
              link.uri("/no")
            }
        """,
        }, {"calls * http://orders/**"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_jvm_http(files, expected):
    assert http_of(files) == expected
