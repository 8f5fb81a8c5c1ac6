"""The servers and clients of C#. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of

CASES = {
    "controllers": ({"C.cs": """[ApiController] [Route("api/[controller]")] class OrdersController : ControllerBase {
        [HttpGet("{id:int}")] void One() {} [HttpPost] [Route("pay")] void Pay() {} [HttpPut("/top")] void Top() {} void No() {} }"""},
        {"serves GET /api/orders/{id:int}", "serves POST /api/orders/pay", "serves PUT /top"}),
    "minimal APIs, with a group passed to an extension": ({
        "Program.cs": 'var app = WebApplication.Create(); app.MapGroup("/api").MapOrders(); app.MapGet("/", () => mapper.Map("/no"));',
        "E.cs": 'static class E { public static void MapOrders(this RouteGroupBuilder g) { g.MapGroup("o").WithTags("t").MapPost("/{id}", Add); } }',
        }, {"serves POST /api/o/{id}", "serves GET /"}),
    "typed and named clients": ({
        "Program.cs": """builder.Services.AddHttpClient<IOrders, Orders>(c => c.BaseAddress = new Uri(builder.Configuration["Orders"]));
            builder.Services.AddHttpClient("pay").ConfigureHttpClient(c => { c.BaseAddress = new("http://pay"); });""",
        "Orders.cs": """interface IOrders {} class Orders(HttpClient http, IHttpClientFactory factory, IDistributedCache cache) : IOrders { void F() {
            http.GetFromJsonAsync<O>($"o/{id}"); factory.CreateClient("pay").PostAsync("/p", null); cache.GetAsync("/no");
            var request = new HttpRequestMessage(HttpMethod.Put, "s"); http.SendAsync(request); } }""",
        }, {"reads http://pay", "reads #{Orders}", "calls GET #{Orders}/o/{}", "calls POST http://pay/p", "calls PUT #{Orders}/s"}),
    "Refit": ({
        "Program.cs": 'services.AddRefitClient<IUsers>().ConfigureHttpClient(c => c.BaseAddress = new Uri("http://users"));',
        "IUsers.cs": 'using Refit; interface IUsers { [Get("/u/{id}")] Task<U> One(int id); [Obsolete("/no")] void No(); }',
        }, {"reads http://users", "calls GET http://users/u/{id}"}),
    "a forwarder": ({"Program.cs": 'app.MapForwarder("/i/{id}", "http://catalog", "/items/{id}");'},
        {"serves * /i/{id} to http://catalog/items/{id}", "calls * http://catalog/items/{id}"}),
    "a SignalR connection": ({"A.cs": 'class A { void F() { new HubConnectionBuilder().WithUrl("http://chat/hub").Build(); } }',
        "B.cs": 'class B { void F() { link.WithUrl("http://docs.example.com/a"); } }'}, {"calls * http://chat/hub"}),
    "an action with no verb, a path base and a port": ({
        "C.cs": 'class C { [Route("any")] void Any() {} void No() {} }',
        "Program.cs": 'app.UsePathBase("/shop"); app.MapMethods("/m", new[] { "PATCH" }, H); host.UseUrls("http://*:5100"); mapper.Map("/no");',
        }, {"serves * /any", "serves * /shop/any", "serves PATCH /m", "serves PATCH /shop/m", "listens http://*:5100"}),
    "FastEndpoints": ({
        "E.cs": 'using FastEndpoints; class E : Endpoint<In> { public override void Configure() { Post("/o"); cache.Get("/no"); } }',
        }, {"serves POST /o"}),
    "RestSharp and Flurl": ({
        "A.cs": 'using RestSharp; class A { void F() { var c = new RestClient("http://a"); c.ExecuteAsync(new RestRequest("/1", Method.Put)); command.Execute("/no"); } }',
        "B.cs": 'using Flurl.Http; class B { void F() { "http://b".AppendPathSegment("2").GetJsonAsync<O>(); "/no".Trim(); } }',
        }, {"calls PUT http://a/1", "calls GET http://b/2"}),
    "Dapr with no verb": ({
        "A.cs": 'using Dapr.Client; dapr.InvokeMethodAsync<O>("orders", "o"); other.Invoke("no", "no");',
        }, {"calls * http://orders/o"}),
    "a list in the settings": ({
        "A.cs": 'class A { HttpClient h; IConfiguration c; void F() { foreach (var u in c.GetSection("Shops").GetChildren().Select(x => x.Value).ToList()) h.GetAsync(u); } }',
        }, {"calls GET #{Shops}"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_csharp_http(files, expected):
    assert http_of(files) == expected
