# ruff: noqa: E501
import pytest

from tests.support.linking import link_repo
from tests.support.marked import expected, facts_in, found
from tests.support.services import resolve_repos

SAMPLES = {
    "python": {
        "app.py": """
import grpc
import shop_pb2_grpc
class Cart(shop_pb2_grpc.CartServicer):
    def GetCart(self, request, context):  # => serves Cart/GetCart
        return prices.Quote(request)  # => calls Prices/Quote
    def _helper(self): ...
shop_pb2_grpc.add_CartServicer_to_server(Cart(), server)  # => serves Cart/**
prices = shop_pb2_grpc.PricesStub(grpc.insecure_channel("prices:50051"))
unused = shop_pb2_grpc.MailStub(grpc.insecure_channel("mail:50051"))
"""
    },
    "go": {
        "go.mod": "module shop\nrequire google.golang.org/grpc v1.60.0",
        "main.go": """package main
import (
    pb "shop/gen/shop"
    "github.com/redis/go-redis/v9"
    "google.golang.org/grpc"
)
type server struct{ prices pb.PricesClient }
func main() {
    pb.RegisterCartServer(srv, &server{}) // => serves Cart/**
    pb.NewStockClient(conn).Reserve(ctx, request) // => calls Stock/Reserve
    _ = pb.NewMailClient(conn)
    redis.NewClusterClient(options).Ping(ctx)
}
func (s *server) GetCart(ctx context.Context, in *pb.Id) { // => serves Cart/GetCart
    s.prices.Quote(ctx, in) // => calls Prices/Quote
}
""",
    },
    "a context by any name in go": {
        "go.mod": "module shop",
        "main.go": """package main
import pb "shop/gen/shop"
func ask(prices pb.PricesClient, parent context.Context, in *pb.Id) {
    prices.Quote(parent, in) // => calls Prices/Quote
    brief, cancel := context.WithTimeout(parent, second)
    prices.List(brief, in) // => calls Prices/List
    prices.Watch(signed(brief), in) // => calls Prices/Watch
    prices.Describe(in)
}
""",
        "conn.go": 'package main\nimport _ "google.golang.org/grpc"',
    },
    "a stub in a project that names no gRPC": {
        "Api/Api.csproj": "<Project></Project>",
        "Api/Setup.cs": "using Grpc.Core;",
        "Web/Web.csproj": "<Project></Project>",
        "Web/Page.cs": """class Page(Prices.PricesClient prices) {
    void Show() { prices.QuoteAsync(id); } // => calls Prices/Quote
}
""",
    },
    "grpc-gateway with a connection": {
        "main.go": """package main
import ( pb "shop/gen/shop"; "github.com/grpc-ecosystem/grpc-gateway/v2/runtime" )
func main() {
    mux := runtime.NewServeMux()
    pb.RegisterCartHandler(ctx, mux, conn) // => calls Cart/**
    pb.RegisterStockHandlerClient(ctx, mux, pb.NewStockClient(conn)) // => calls Stock/**
    events.RegisterMailHandlerClient(ctx, bus, client)
}
""",
    },
    "go with no module": {
        "internal/app/app.go": """package app
import "example.com/shop/cart/pb"
import "google.golang.org/grpc"
type App struct{ Prices pb.PricesClient }
""",
        "cmd/main.go": """package main
import "example.com/shop/cart/internal/app"
func run(a app.App) { a.Prices.Quote(ctx, in) } // => calls Prices/Quote
""",
    },
    "connect go": {
        "go.mod": "module shop\nrequire connectrpc.com/connect v1.16.0",
        "main.go": """
package main
import "shop/gen/shopv1connect"
func main() {
    shopv1connect.NewCartHandler(&server{}) // => serves Cart/**
    shopv1connect.NewPricesClient(client, url).Quote(ctx, request) // => calls Prices/Quote
}
""",
    },
    "generated javascript": {
        "package.json": '{"dependencies": {"@grpc/grpc-js": "1"}}',
        "app.ts": """
import * as grpc from "@grpc/grpc-js";
import { CartService, PricesClient } from "./protos/shop";
import { MongoClient } from "mongodb";
const prices = new PricesClient(address, grpc.credentials.createInsecure());
prices.quote(request, done); // => calls Prices/Quote
prices.close();
new MongoClient(url).db("shop");
new grpc.Server().addService(CartService, { getCart }); // => serves Cart/**; serves Cart/GetCart
""",
    },
    "loaded javascript": {
        "app.js": """
const grpc = require("@grpc/grpc-js");
const shop = grpc.loadPackageDefinition(definition).shop;
const prices = new shop.Prices(address, grpc.credentials.createInsecure());
prices.quote(request, done); // => calls Prices/Quote
server.addService(shop.CartService.service, handlers); // => serves CartService/**
"""
    },
    "connect javascript": {
        "app.ts": """
import { ConnectRouter, createClient } from "@connectrpc/connect";
import { Cart, Prices } from "./gen/shop_pb";
createClient(Prices, transport).quote({}); // => calls Prices/Quote
export default (router: ConnectRouter) => router.service(Cart, handlers); // => serves Cart/**
"""
    },
    "nestjs": {
        "app.ts": """
import { ClientGrpc, GrpcMethod } from "@nestjs/microservices";
class Cart {
  private prices: PricesService;
  constructor(private client: ClientGrpc) {}
  onModuleInit() { this.prices = this.client.getService<PricesService>("Prices"); }
  @GrpcMethod("Cart", "GetCart") // => serves Cart/GetCart
  get(id) { return this.prices.quote(id); } // => calls Prices/Quote
  @GrpcMethod() // => serves Cart/Empty
  empty(id) {}
}
"""
    },
    "java": {
        "Cart.java": """
import shop.CartGrpc;
import shop.PricesGrpc;
import shop.StockGrpc;
class Cart extends CartGrpc.CartImplBase { // => serves Cart/**
  private PricesGrpc.PricesBlockingStub prices;
  @Override public void getCart(Id id, StreamObserver<Reply> out) { // => serves Cart/GetCart
    prices.withDeadlineAfter(1, SECONDS).quote(id); // => calls Prices/Quote
    StockGrpc.newBlockingStub(channel).reserve(id); // => calls Stock/Reserve
  }
  private void helper() {}
}
"""
    },
    "java, beside a method of the same name": {
        "Cart.java": """
import shop.PricesGrpc;
class Cart {
  private PricesGrpc.PricesBlockingStub prices;
  private Cart other;
  Reply quote(Id id) {
    other.quote(id);
    return other.quote(prices.quote(id)); // => calls Prices/Quote
  }
}
"""
    },
    "kotlin": {
        "Cart.kt": """
import shop.CartGrpcKt
import shop.PricesGrpcKt
class Cart : CartGrpcKt.CartCoroutineImplBase() { // => serves Cart/**
    private val prices = PricesGrpcKt.PricesCoroutineStub(channel)
    override suspend fun getCart(id: Id): Reply { // => serves Cart/GetCart
        return prices.quote(id) // => calls Prices/Quote
    }
}
"""
    },
    "c#": {
        "Cart.cs": """
using Grpc.Core;
using System.Net.Http;
using Quotes = Shop.Rates.RatesClient;
class Carts(Prices.PricesClient prices, Quotes rates, HttpClient http) // => serves Cart/**
    : Cart.CartBase {
  public override Reply GetCart(Id id, ServerCallContext context) { // => serves Cart/GetCart
    await prices.QuoteAsync(id); // => calls Prices/Quote
    rates.Convert(id); // => calls Rates/Convert
    http.SendAsync(request);
  }
}
class Page : Layout.ComponentBase {}
"""
    },
    "tonic": {
        "Cargo.toml": '[package]\nname = "cart"\n[dependencies]\ntonic = "0.12"',
        "src/main.rs": """
use shop::cart_server::CartServer;
use shop::prices_client::PricesClient;
async fn run() {
    Server::builder().add_service(CartServer::new(cart)); // => serves Cart/**
    let mut prices = PricesClient::connect("http://prices").await?;
    prices.get_quote(request).await?; // => calls Prices/GetQuote
}
""",
    },
    "ruby": {
        "Gemfile": 'gem "grpc"',
        "app.rb": """
class CartServer < Shop::Cart::Service # => serves Cart/**
  def get_cart(id, call) # => serves Cart/GetCart
    Shop::Prices::Stub.new("prices:50051", :insecure).quote(id) # => calls Prices/Quote
  end
end
""",
    },
    "php": {
        "composer.json": '{"require": {"grpc/grpc": "1"}}',
        "app.php": """<?php
use Shop\\PricesClient;
$prices = new PricesClient("prices:50051", ["credentials" => $insecure]);
$prices->Quote($request)->wait(); // => calls Prices/Quote
""",
    },
    "grpc-gateway": {
        "main.go": """
package main
import pb "example.com/shop/proto"
func main() {
    pb.RegisterCartHandlerFromEndpoint(ctx, mux, "cart:50051", nil) // => calls Cart/**
    pb.RegisterCartHandlerServer(ctx, mux, local)
}
""",
    },
    "grpclib": {
        "a.py": """
import grpclib
from shop_grpc import CartBase
from models import ModelBase
class Cart(CartBase):  # => serves Cart/**
    async def GetCart(self, stream): ...  # => serves Cart/GetCart
class Row(ModelBase): ...
""",
    },
    "the handlers of Connect, Twirp and go-micro": {
        "main.go": """
package main
import ("example.com/gen/shopv1connect"; pb "example.com/rpc"; "github.com/twitchtv/twirp"; "go-micro.dev/v4"; "net/http/httptest")
type cart struct{}
type mail struct{}
type stock struct{}
func (c *cart) GetCart(ctx context.Context, in *pb.Id) {} // => serves Cart/GetCart
func (m *mail) Send(ctx context.Context, in *pb.Id) {} // => serves Mail/Send
func (s *stock) Reserve(ctx context.Context, in *pb.Id) {} // => serves Stock/Reserve
func NewAdminServer(s *stock) {}
func main() {
    shopv1connect.NewCartHandler(&cart{}) // => serves Cart/**
    pb.NewMailServer(&mail{}) // => serves Mail/**
    pb.RegisterStockHandler(service.Server(), &stock{}) // => serves Stock/**
    NewAdminServer(&stock{})
}
""",
    },
    "nice-grpc, Connect's router and ts-proto's decorators": {
        "a.ts": """
import { createServer } from "nice-grpc";
import { ConnectRouter } from "@connectrpc/connect";
import { StockControllerMethods } from "./proto/stock";
createServer().add(CartDefinition, { getCart: f }); // => serves Cart/**; serves Cart/GetCart
router.service(Mail, { send: f }); // => serves Mail/**; serves Mail/Send
new Set().add(PricesDefinition, { quote: f });
@StockControllerMethods() // => serves Stock/**
class Stock {
  reserve(request) {} // => serves Stock/Reserve
}
""",
    },
    "Quarkus": {
        "A.java": """
import io.quarkus.grpc.GrpcService;
@GrpcService class A implements Cart { // => serves Cart/**
  @Override public Uni<X> getCart(Id id) {} // => serves Cart/GetCart
}
class B implements Runnable { @Override public void run() {} }
""",
    },
    "tonic's handlers": {
        "Cargo.toml": """
[package]
name = "a"
[dependencies]
tonic = "0.12"
""",
        "src/main.rs": """
use shop::cart_server::{Cart, CartServer};
struct Mine {}
impl Cart for Mine {
    async fn get_cart(&self, request: Request<Id>) {} // => serves Cart/GetCart
}
fn main() {
    builder.add_service(CartServer::new(Mine {})); // => serves Cart/**
    HttpServer::new(Mine {});
}
""",
    },
    "RoadRunner": {
        "a.php": r"""<?php
use Spiral\RoadRunner\GRPC\Server;
class Cart { function GetCart($context, $in) {} } // => serves Cart/GetCart
$server->registerService(CartInterface::class, new Cart()); // => serves Cart/**
$container->registerService(Logger::class, new Cart());
""",
    },
    "go-kit": {
        "a.go": """
package a
import kit "github.com/go-kit/kit/transport/grpc"
func f() {
    kit.NewClient(conn, "Cart", "GetCart", encode, decode, reply) // => calls Cart/GetCart
    db.NewClient(conn, "Cart", "No")
}
""",
    },
    "the clients of go-zero and go-micro": {
        "a.go": """
package a
import ("example.com/cart/rpc/cartclient"; pb "example.com/stock/proto"; "example.com/mail"; "github.com/zeromicro/go-zero/zrpc")
type app struct { cartRpc cartclient.Cart; stockClient pb.StockService }
func make() *app { return &app{cartRpc: cartclient.NewCart(zrpc.MustNewClient(c)), stockClient: pb.NewStockService("stock", s.Client())} }
func (a *app) f(ctx context.Context) {
    a.cartRpc.GetCart(ctx, in) // => calls Cart/GetCart
    a.stockClient.Reserve(ctx, in) // => calls Stock/Reserve
    mail.NewMailService("key", client).Send(ctx, in)
}
""",
    },
    "tonic's server from generated code that is at hand": {
        "Cargo.toml": """
[package]
name = "a"
[dependencies]
tonic = "0.12"
""",
        "src/main.rs": """
struct CartServiceServer {}
struct MetricsServer {}
fn main() {
    builder.add_service(CartServiceServer::new(mine)); // => serves CartService/**
    MetricsServer::new(mine);
}
""",
    },
    "a stub that a file of the repository passes on": {
        "proto/index.ts": 'export { CartServiceClient } from "@shop/clients";',
        "a.ts": """
import { CartServiceClient } from "./proto";
new CartServiceClient(address).getCart(request); // => calls CartService/GetCart
""",
    },
    "a stub from generated files that are not at hand": {
        "a.ts": """
import { CartClient } from "@shop/gen/cart_grpc_web_pb";
new CartClient(address).getCart(request); // => calls Cart/GetCart
""",
    },
    "a helper that is given a stub and its method's name": {
        "a.js": """
const grpc = require("@grpc/grpc-js");
const cartClient = new shop.Cart("cart:1", grpc.credentials.createInsecure());
ask(cartClient, "getCart", {}); // => calls Cart/GetCart
ask(logger, "info", {});
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_called_stubs_and_registered_servers_are_found(files):
    assert found(files) == expected(files)


def test_clients_are_not_traced_where_only_the_repositorys_own_code_is_named_for_protobuf():
    subclasses = "".join(f"class Store{n} extends Store {{}}\n" for n in range(70))
    files = {
        "protobuf.ts": "export const encode = 1",
        "a.ts": f"""import {{ encode }} from "./protobuf";
class Store {{ inner = 1 }}
{subclasses}
function f(store: Store, httpClient) {{ store.inner.save(); }}
""",
    }
    with_grpc = files | {"b.ts": 'import "@grpc/grpc-js"'}

    assert not link_repo(files)["a.ts"].blind
    assert link_repo(with_grpc)["a.ts"].blind


BANNER = "// GENERATED CODE -- DO NOT EDIT!\n"
PROTO = {"cart.proto": 'syntax = "proto3";\nservice Cart { rpc GetCart(Id) returns (Items); }'}
OWN_STUBS = {
    "grpc-js": 'import { makeGenericClientConstructor } from "@grpc/grpc-js";\n'
    'export const CartClient = makeGenericClientConstructor(CartService, "shop.Cart");',
    "grpc-web": 'import * as web from "grpc-web";\nexport class CartClient {\n'
    "  constructor() { this.base = new web.GrpcWebClientBase({}); }\n  getCart(id) {}\n}",
    "protobuf-ts": 'import { stackIntercept } from "@protobuf-ts/runtime-rpc";\n'
    "export class CartClient implements ICartClient {\n  getCart(id) { stackIntercept(id); }\n}",
    "ts-proto": 'export const protobufPackage = "shop";\nexport class CartClientImpl implements Cart {\n'
    "  constructor() { this.getCart = this.getCart.bind(this); }\n  getCart(id) {}\n}",
}  # fmt: skip
USES = {
    "by name": 'import { CartClient } from "./gen/cart";\nnew CartClient(address).getCart(1);',
    "as a namespace": 'import * as pb from "./gen/cart";\nnew pb.CartClient(address).getCart(1);',
    "required": 'const pb = require("./gen/cart");\nnew pb.CartClient(address).getCart(1);',
    "passed on": 'import { CartClient } from "./api";\nnew CartClient(address).getCart(1);',
    "injected": 'import { CartClient } from "./gen/cart";\nclass A { constructor(private carts: CartClient) {} f() { this.carts.getCart(1); } }',
}
CALL = [("a.ts", 2, "calls Cart/GetCart")]


@pytest.mark.parametrize("banner", ["", BANNER], ids=["read", "skipped"])
@pytest.mark.parametrize("folder", ["gen", "generated"])
@pytest.mark.parametrize("stub", OWN_STUBS.values(), ids=OWN_STUBS)
def test_a_stub_that_the_repository_generates_is_called(stub, folder, banner):
    name = "CartClientImpl" if "Impl" in stub else "CartClient"
    use = USES["by name"].replace("CartClient", name).replace("gen/", f"{folder}/")

    assert facts_in({f"{folder}/cart.ts": banner + stub, "a.ts": use}) == CALL


@pytest.mark.parametrize(
    "beside", [{"gen/cart.ts": BANNER + OWN_STUBS["grpc-js"]}, PROTO], ids=["kept", "left out"]
)
@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_an_own_stub_is_found_however_it_is_imported(use, beside):
    files = {"a.ts": use, "api.ts": 'export * from "./gen/cart";'} | beside

    assert [fact for fact in facts_in(files) if fact[0] == "a.ts"] == CALL


@pytest.mark.parametrize("banner", ["", BANNER], ids=["read", "skipped"])
def test_an_http_client_that_is_named_as_a_stub_is_none(banner):
    client = {"gen/cart.ts": banner + "export class CartClient {\n  getCart(id) {}\n}"}

    found = facts_in(client | PROTO | {"a.ts": USES["by name"]})

    assert [fact for fact in found if fact[0] == "a.ts"] == []


@pytest.mark.parametrize("use", ["by name", "injected"])
def test_a_librarys_client_that_is_named_as_an_own_stub_is_none(use):
    source = USES[use].replace("./gen/cart", "shop-rest").replace("getCart", "list")
    files = {"a.ts": source, "b.ts": 'import "./gen/cart"'}

    assert [fact for fact in facts_in(files | PROTO) if fact[0] == "a.ts"] == []


async def test_a_repository_with_its_own_stub_links_to_the_server():
    web = {"gen/cart.ts": BANNER + OWN_STUBS["grpc-web"], "a.ts": USES["by name"]}
    server = {"a.py": "import grpc\nshop_pb2_grpc.add_CartServicer_to_server(Carts(), server)"}

    assert (await resolve_repos({"web": web, "shop": server})).pairs() == {("web", "shop")}
