"""An address may come from a registry, a loaded file or an alias."""

# ruff: noqa: E501

import pytest

from tests.support.linking import link_repo
from tests.support.services import resolve_repos

SPRING = "import org.springframework.web.client.RestTemplate;\n"
FEIGN = SPRING + '@FeignClient("shop") interface A { @GetMapping("/items/{id}") X f(); }'
PROPERTIES = "src/main/resources/application.properties"
URLS = '{"shop": {"url": "http://orders"}}'


def server(port, registry):
    return {
        "package.json": "{}",
        "a.js": f"const app = require('express')(); app.get('/items/:id', h); app.listen({port})",
        "config.properties": f"eureka.client.serviceUrl.defaultZone=http://{registry}:8761/eureka",
    }


# Both serve the path, so only the address can choose.
SERVERS = {"orders": server(4001, "eureka"), "users": server(4002, "other")}
ZUUL = {"pom.xml": "<project/>", "A.java": "@EnableZuulProxy class A {}"}
REGISTERED = "eureka.client.serviceUrl.defaultZone=http://eureka:8761/eureka/\n"

CALLERS = {
    "a registry's instance": {"A.java": SPRING + """import com.netflix.discovery.EurekaClient;
        class A { EurekaClient e; RestTemplate r; void f() { var i = e.getApplication("orders").getInstances().get(0);
          r.delete("http://" + i.getIPAddr() + ":" + i.getPort() + "/items/1"); } }"""},
    "Ribbon's list": {"A.java": FEIGN, PROPERTIES: "shop.ribbon.listOfServers=localhost:4001"},
    "Feign's setting": {"A.java": FEIGN, PROPERTIES: "spring.cloud.openfeign.client.config.shop.url=http://orders"},
    "Zuul with no routes": ZUUL | {PROPERTIES: REGISTERED},
    "a gateway's locator": {"pom.xml": "<project/>", PROPERTIES: REGISTERED + "spring.cloud.gateway.discovery.locator.enabled=true"},
    "a further property source": {
        "A.java": SPRING + 'class A { @Value("${shop.url}") String u; RestTemplate r; void f() { r.delete(u); } }',
        "src/main/resources/clients.properties": "shop.url=http://orders",
        "src/main/resources/messages.properties": "shop.url=http://users",
    },
    "configparser": {"a.py": "import requests, configparser\nc = configparser.ConfigParser()\nrequests.post(c['shop']['url'])", "config.ini": "[shop]\nurl=http://orders"},
    "loaded YAML": {"a.py": "import requests, yaml\napp_config = yaml.safe_load(f)\nrequests.post(app_config['shop']['url'])", "app_conf.yml": URLS},
    "required JSON": {"a.js": "fetch(require('./config.json').shop.url)", "config.json": URLS},
    "imported JSON": {"a.js": "import urls from './urls.json'; fetch(urls.shop.url)", "urls.json": URLS},
    "SWR": {"a.js": "import useSWR from 'swr'; useSWR('http://localhost:4001/items/1', f); useSWR('users', f)"},
    "AngularJS": {"a.js": "app.factory('O', ($resource) => $resource('http://localhost:4001/items/:id'))"},
    "Apollo's gateway": {"a.js": "import {ApolloGateway} from '@apollo/gateway'; new ApolloGateway({serviceList: [{url: 'http://localhost:4001/graphql'}]})"},
    "Tye": {"A.cs": 'class A { HttpClient h; IConfiguration c; void F() { h.GetAsync(c.GetServiceUri("orders") + "/items/1"); } }'},
    "WebClient": {"A.cs": 'using System.Net; class A { void F() { new WebClient().DownloadString("http://localhost:4001/items/1"); } }'},
    "RestEase": {"A.cs": 'using RestEase; interface IO { [Get("items/{id}")] Task Get(); } class S { void F() { s.RegisterServiceForwarder<IO>("orders"); } }'},
    "Consul in Go": {"a.go": 'package a\nimport "github.com/hashicorp/consul/api"\nfunc f(c *api.Client) { c.Health().Service("orders", "", true, nil); pool.Service("users") }'},
    "Consul in Node": {"a.js": "const consul = require('consul')(); consul.catalog.service.nodes({service: 'orders'}); graph.nodes('users')"},
    "Consul in Python": {"a.py": "import consul\nconsul.Consul().health.service('orders')\nbus.service('users')"},
    "Consul in C#": {"A.cs": 'using Consul; class A { IConsulClient c; void F() { c.Catalog.Service("orders"); host.Service("users"); } }'},
    "Consul in Java": {"A.java": 'import com.ecwid.consul.v1.ConsulClient; class A { void f() { c.getHealthServices("orders", r); c.getKVValue("users"); } }'},
    "Consul's own API": {"a.js": "fetch('http://consul:8500/v1/health/service/orders'); fetch('http://consul:8500/v1/kv/service/users')"},
    "Eureka in Node": {"a.js": "import {Eureka} from 'eureka-js-client'; client.getInstancesByAppId('ORDERS'); client.on('users')"},
    "Eureka in Python": {"a.py": "import py_eureka_client.eureka_client as eureka\neureka.do_service('orders', '/items/1')\neureka.stop('users')"},
    "Nacos in Python": {"a.py": "import nacos\nclient.list_naming_instance('orders')\nclient.get_config('users')"},
    "Nacos in Go": {"a.go": 'package a\nimport "github.com/nacos-group/nacos-sdk-go/vo"\nvar a, b = vo.GetServiceParam{ServiceName: "orders"}, vo.ConfigParam{DataId: "users"}'},
    "Steeltoe": {"A.cs": 'using Steeltoe.Discovery; class A { void F() { d.GetInstances("orders"); d.GetValue("users"); } }'},
    "go-micro": {"a.go": 'package a\nimport "go-micro.dev/v4/registry"\nfunc f() { registry.GetService("orders"); pool.GetService("users") }'},
    "go-kit on Consul": {"a.go": 'package a\nimport "github.com/go-kit/kit/sd/consul"\nfunc f() { consul.NewInstancer(c, l, "orders", nil, true); my.NewInstancer(c, l, "users") }'},
    "go-kit on etcd": {"a.go": 'package a\nimport "github.com/go-kit/kit/sd/etcdv3"\nfunc f() { etcdv3.NewInstancer(c, "/services/orders/", l); my.NewInstancer(c, "users") }'},
    "Kratos": {"a.go": 'package a\nimport "github.com/go-kratos/kratos/v2/transport/http"\nfunc f() { http.WithEndpoint("discovery:///orders"); trace.WithEndpoint("discovery:///users") }'},
    "a local port given to an unknown client": {"a.js": "new ApolloClient({uri: 'http://localhost:4001/graphql'}); console.log('http://localhost:4002')"},
    "beside an allowed origin": {"a.js": "const API_URL = 'http://localhost:4001', UI_HOST = 'http://localhost:4002';\nuse(API_URL); cors({origin: [UI_HOST]})"},
    "beside its own description": {"a.js": "new GraphQLClient('http://localhost:4001'); describe({servers: [{url: 'http://localhost:4002'}]})"},
    "beside a token's authority": {"appsettings.json": '{"ShopUrl": "http://orders", "IdentityUrl": "http://users"}',
        "A.cs": 'class A { IConfiguration configuration; void F() { Use(configuration["ShopUrl"]); var url = configuration["IdentityUrl"]; s.AddJwtBearer(o => { o.Authority = url; }); } }'},
    "beside a port that serves nothing like the path": {"a.js": "fetch('http://localhost:4001/items/1/reviews'); fetch('http://localhost:4002/weather/today')"},
    "a client whose methods are in a package": {"A.java": 'import org.springframework.cloud.openfeign.FeignClient; import com.acme.Api; @FeignClient("orders") interface A extends Api {} @FeignClient("users") interface Empty {}'},
    "a sample beside a default with no host": {"a.js": "fetch((process.env.SHOP ? process.env.SHOP : '/') + 'items/1')", ".env.example": "SHOP=http://orders/"},
    "a table of local ports": {"a.js": "const services = {shop: 'http://localhost:4001'}, docs = {home: 'http://localhost:4002'}"},
    "Elixir": {"a.ex": 'get(System.get_env("SHOP_URL") <> "/items/1")\n# get("http://users:80")\nSystem.get_env("CORS_URL")', ".env": "SHOP_URL=http://orders\nCORS_URL=http://users"},
    "Dart": {"a.dart": "get(Uri.parse('http://localhost:4001/items'));\nprint('http://localhost:4002');"},
    "a variable that names a service, and that nothing sets": {"a.js": "fetch(`${process.env.ORDERS_SERVICE_URL}/api/${id}`); fetch(`${process.env.USERS_URL}/weather/${id}`)"},
    "a port in a variable that nothing sets": {"a.js": "fetch(`http://localhost:${process.env.ORDERS_PORT}/${path}`); fetch(`http://localhost:${process.env.PORT}/${path}`)"},
    "beside an address that is only logged": {"a.js": "use(process.env.SHOP_URL); console.log({at: process.env.TEAM_URL})", ".env": "SHOP_URL=http://orders\nTEAM_URL=http://users"},
    "a scheme joined as a path is": {"a.js": "import path from 'path'; fetch(path.join('http://', 'orders', 'items/1'))"},
    "Guzzle's base with no scheme": {"a.php": "<?php (new GuzzleHttp\\Client(['base_uri' => 'orders/']))->get('items/1');"},
    "an address after something unknown": {"a.js": "fetch(`${scheme()}/${process.env.SHOP_URL}/${a}`); fetch(`${base()}/${process.env.TEAM}/${a}`)", ".env": "SHOP_URL=orders\nTEAM=users"},
    "a proxy's rule for a port, whatever its path": {"Dockerfile": "FROM nginx", "nginx.conf": "server { location /weather/ { proxy_pass http://localhost:4001; } }"},
    "a Compose link": {"a.js": "fetch('http://shop/items/1')", "package.json": "{}",
        "compose.yaml": "services: {web: {build: ., links: ['orders:shop']}, orders: {image: orders}}"},
}  # fmt: skip


@pytest.mark.parametrize("files", CALLERS.values(), ids=CALLERS)
async def test_the_address_leads_to_one_of_two_servers(files):
    found = await resolve_repos({"web": files} | SERVERS)

    assert found.pairs() == {("web", "orders")}


async def test_a_gateway_with_routes_of_its_own_is_for_those_alone():
    gateway = ZUUL | {PROPERTIES: REGISTERED + "zuul.routes.users=/users/**"}

    found = await resolve_repos({"web": gateway} | SERVERS)

    assert found.pairs() == {("web", "users")}


REGISTERING = {
    "Consul in Go": {"a.go": 'package a\nimport "github.com/hashicorp/consul/api"\nvar r, c = api.AgentServiceRegistration{Name: "shop"}, api.AgentServiceCheck{Name: "ping"}'},
    "Consul in Python": {"a.py": "import consul\nc = consul.Consul()\nc.agent.service.register('shop')\nc.agent.check.register('ping')"},
    "Eureka in Node": {"a.js": "import {Eureka} from 'eureka-js-client'; new Eureka({instance: {app: 'shop'}}); init({instance: {app: 'ping'}})"},
    "go-micro": {"a.go": 'package a\nimport "go-micro.dev/v4"\nvar a, b = micro.Name("shop"), check.Name("ping")'},
}  # fmt: skip


@pytest.mark.parametrize("files", REGISTERING.values(), ids=REGISTERING)
async def test_a_component_is_known_by_the_name_that_it_registers(files):
    callers = {name: {"a.js": f"fetch('http://{host}/a')"} for name, host in (("web", "shop"), ("probe", "ping"))}  # fmt: skip

    found = await resolve_repos({"orders": files} | callers)

    assert found.pairs() == {("web", "orders")}


async def test_a_library_that_reads_an_address_which_only_its_users_set_has_no_edge():
    reading = {"package.json": "{}", "a.js": "use(process.env.SHOP_URL)"}

    found = await resolve_repos(
        {"kit": reading, "web": reading | {".env": "SHOP_URL=http://orders"}} | SERVERS
    )

    assert found.pairs() == {("web", "orders")}


async def test_a_functions_binding_is_configured_under_its_alias():
    pom = "<project><groupId>a</groupId><artifactId>a</artifactId><dependencies><dependency><groupId>s</groupId><artifactId>spring-cloud-stream</artifactId></dependency></dependencies></project>"
    billing = {
        "pom.xml": pom,
        "A.java": "import java.util.function.Consumer; class A { @Bean Consumer<X> bill() {} }",
        PROPERTIES: "spring.cloud.stream.function.bindings.bill-in-0=input\nspring.cloud.stream.bindings.input.destination=paid",
    }

    found = await resolve_repos({"billing": billing} | producers(orders="paid", users="input"))

    assert found.pairs() == {("billing", "orders")}


def producers(**topics):
    source = "import kafka\nkafka.KafkaProducer().send('{}', b'')"
    return {name: {"a.py": source.format(topic)} for name, topic in topics.items()}


@pytest.mark.parametrize(
    "binding",
    [
        "bindings.checkbill-in-0.destination=paid",
        "bindings.check|bill-in-0.destination=paid",
        "function.bindings.check|bill-in-0=paid",
    ],
)
async def test_a_composed_function_reads_through_the_binding_of_the_whole(binding):
    billing = {
        "pom.xml": "<project/>",
        "A.java": "import java.util.function.*; class A { @Bean Function<X, X> check() {} @Bean Consumer<X> bill() {} }",
        PROPERTIES: f"spring.cloud.function.definition=check|bill\nspring.cloud.stream.{binding}",
    }

    found = await resolve_repos({"billing": billing} | producers(orders="paid", users="check-in-0"))

    assert found.pairs() == {("billing", "orders")}


async def test_a_dapr_subscription_belongs_to_the_application_that_it_names():
    manifest = "apiVersion: {}\nkind: Subscription\nspec: {{topic: paid}}\nscopes: [{}]"
    shop = {f"{name}/package.json": "{}" for name in ("billing", "mail")} | {
        "components/a.yaml": manifest.format("dapr.io/v2alpha1", "billing-service, elsewhere"),
        "components/b.yaml": manifest.format("example.com/v1", "mail"),
    }

    found = await resolve_repos({"shop": shop} | producers(orders="paid"))

    assert found.pairs() == {("shop/billing", "orders")}
    assert [gap.line for gap in link_repo(shop)["components/a.yaml"].blind] == [3]


@pytest.mark.parametrize(
    ("path", "script", "targets"),
    [
        ("run.sh", "export PEER_URL='http://orders'\n# export PEER_URL=http://users", {"orders"}),
        ("run.sh", "PEER_URL=http://orders python a.py", {"orders"}),
        ("run.sh", "docker run -e PEER_URL=http://orders web", {"orders"}),
        (
            "package.json",
            '{"scripts": {"start": "PEER_URL=http://orders node a", "test": "PEER_URL=http://users jest"}}',
            {"orders"},
        ),
        ("Makefile", "export PEER_URL ?= http://orders", {"orders"}),
        ("run.sh", "PEER_URL=http://orders\ncurl $PEER_URL", set()),
        ("run.sh", "PEER_URL=http://orders ./a\nPEER_URL=http://users ./b", set()),
    ],
)
async def test_a_script_sets_the_variables_that_it_hands_on(path, script, targets):
    call = "import os, requests\nrequests.get(os.environ['PEER_URL'] + '/items/1')"

    found = await resolve_repos({"web": {"a.py": call, path: script}} | SERVERS)

    assert {target for _, target in found.pairs()} == targets


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import os\nconnect(os.environ.get('PEER', 'http://users'))"},
        {"a.js": "connect(process.env.PEER || 'http://users')"},
    ],
)
async def test_a_default_address_yields_to_its_setting_whatever_that_is_called(files):
    unset = await resolve_repos({"web": files} | SERVERS)
    given = await resolve_repos({"web": files | {".env": "PEER=http://orders"}} | SERVERS)

    assert (unset.pairs(), given.pairs()) == ({("web", "users")}, {("web", "orders")})


async def test_a_service_is_found_under_the_key_that_it_puts_in_etcd():
    def using(*statements):
        return {"a.py": "\n".join(("import etcd3\nstore = etcd3.client()", *statements))}

    repos = {
        "web": using("store.get_prefix('/services/shop/')", "store.get_prefix('/locks/users')"),
        "orders": SERVERS["orders"] | using("store.put(f'/services/shop/{address}', address)"),
    }

    assert (await resolve_repos(SERVERS | repos)).pairs() == {("web", "orders")}


async def test_a_port_of_its_own_is_enough_for_a_server_whose_routes_are_not_read():
    auth = {"pom.xml": "<project/>", PROPERTIES: "server.port=8090"}
    web = {"a.js": "fetch('http://localhost:8090/login')"}
    linking = {"a.js": "const HOME_URL = 'http://localhost:8090'\nshow(HOME_URL)"}

    found = await resolve_repos({"auth": auth, "web": web, "blog": linking})

    assert found.pairs() == {("web", "auth")}


async def test_a_page_does_not_reach_the_proxy_of_another_front_end():
    proxy = "export default {server: {proxy: {'/login': 'http://orders'}}}"
    admin = {"package.json": "{}", "vite.config.js": proxy}

    found = await resolve_repos({"admin": admin, "web": {"a.js": "fetch('/login')"}} | SERVERS)

    assert found.pairs() == {("admin", "orders")}


async def test_an_ingress_routes_a_page_whose_development_proxy_leads_nowhere():
    proxy = "export default {server: {proxy: {'/items': 'http://gone'}}}"
    web = {"package.json": "{}", "vite.config.js": proxy, "a.js": "fetch('/items/1')"}
    ingress = """kind: Ingress
apiVersion: networking.k8s.io/v1
metadata: {name: shop}
spec: {rules: [{http: {paths: [{path: /items, backend: {service: {name: orders}}}]}}]}"""

    found = await resolve_repos({"web": web, "deploy": {"ingress.yaml": ingress}} | SERVERS)

    assert {pair for pair in found.pairs() if pair[0] == "web"} == {("web", "orders")}


async def test_a_usual_port_counts_with_a_path_that_has_a_word_of_its_one_listener():
    callers = {
        name: {"a.js": f"fetch('http://localhost:3000/{path}')"}
        for name, path in (
            ("web", "api/orders/1/lines"),
            ("app", "graphql"),
            ("blog", "api/posts"),
            ("probe", "health"),
        )
    }

    found = await resolve_repos({"orders": server(3000, "eureka")} | callers)

    assert found.pairs() == {("web", "orders"), ("app", "orders")}


BUILDING_OTHERS = {
    "a Dockerfile for each": {
        "compose.yaml": "services: {orders: {build: {context: ., dockerfile: orders.dockerfile}}}",
        "orders.dockerfile": "FROM node",
        "users.dockerfile": "FROM node",
    },
    "code that is mounted": {
        "compose.yaml": "services: {orders: {build: images/node, volumes: ['./code:/app']}}",
        "images/node/Dockerfile": "FROM node",
    },
    "an image that it builds": {
        "compose.yaml": "services: {order: {image: acme/order-js, container_name: orders}}",
        "skaffold.yaml": "apiVersion: skaffold/v3\nkind: Config\nbuild: {artifacts: [{image: acme/order-js, context: ../orders}]}",
    },
}


@pytest.mark.parametrize("deploy", BUILDING_OTHERS.values(), ids=BUILDING_OTHERS)
async def test_a_repository_that_builds_the_images_of_others_is_not_their_code(deploy):
    found = await resolve_repos(
        {"deploy": deploy, "web": {"a.js": "fetch('http://orders/items/1')"}} | SERVERS
    )

    assert found.pairs() == {("web", "orders")}


async def test_a_path_that_a_gateway_sends_back_to_its_caller_makes_no_edge():
    gateway = {"Dockerfile": "FROM nginx", "nginx.conf": "server { location /stock/ { proxy_pass http://web; } }"}  # fmt: skip
    calling = {"a.js": "fetch('/stock/1')"}

    found = await resolve_repos({"gateway": gateway, "web": calling, "admin": calling})

    assert found.pairs() == {("gateway", "web"), ("admin", "gateway")}


TO_THE_GATEWAY = {
    "its variable": "fetch(`${process.env.API_GATEWAY_URL}/shop/items/1`)",
    "its port, with a path that no route of its own has": "fetch('http://localhost:4003/shop/1')",
    "a path that it shares with the servers behind it": "fetch('http://localhost:7000/items/1')",
}


@pytest.mark.parametrize("source", TO_THE_GATEWAY.values(), ids=TO_THE_GATEWAY)
async def test_a_gateway_that_is_written_by_hand_is_known_by_its_name(source):
    paying = {"a.js": "fetch(`${process.env.PAYMENT_GATEWAY_URL}/charges`)"}
    repos = {"web": {"a.js": source}, "billing": paying, "gateway-node": server(4003, "eureka")}

    found = await resolve_repos(repos | SERVERS)

    assert found.pairs() == {("web", "gateway-node")}


async def test_an_image_built_beside_the_services_of_a_monorepo_is_none_of_them():
    files = {
        "compose.yaml": "services: {agent: {build: {context: ., dockerfile: src/agent/Dockerfile}}}",
        "src/agent/Dockerfile": "FROM golang",
        "src/proxy/Dockerfile": "FROM nginx",
        "src/proxy/nginx.conf": "server { location / { proxy_pass http://elsewhere; } }",
        "src/web/package.json": "{}",
        "src/web/a.js": "fetch('http://agent/report')",
    }

    assert (await resolve_repos({"shop": files})).pairs() == {("shop/src/web", "shop/src/agent")}


VERTX = "import io.vertx.reactivex.ext.web.client.WebClient; import io.vertx.ext.web.client.WebClientOptions;\n"
BEHIND_A_NAME = {
    "Vert.x's port and host": {"A.java": VERTX + 'class A { WebClient c; void f() { c.get(4001, "localhost", "/items/1").headers().get("no"); } }'},
    "Vert.x's options": {"A.java": VERTX + 'class A { void f() { WebClient.create(v, new WebClientOptions().setDefaultHost("orders")).get("/items/1"); } }'},
    "Micronaut's injected client": {"A.java": 'import io.micronaut.http.client.annotation.Client; class A { @Client("orders") HttpClient c; @Client("users") Other o; }'},
    "an SRV record": {"nginx.conf": "upstream a { server users service=_orders._tcp resolve; } server { location / { proxy_pass http://a; } }"},
    "a first segment": {"a.js": "fetch('http://localhost/orders/items/1'); fetch('/users/other/1'); fetch('https://example.com/users/items/1')"},
}  # fmt: skip


@pytest.mark.parametrize("files", BEHIND_A_NAME.values(), ids=BEHIND_A_NAME)
async def test_a_host_may_be_named_apart_from_the_url(files):
    assert (await resolve_repos({"web": files} | SERVERS)).pairs() == {("web", "orders")}


async def test_a_variable_names_a_service_without_the_prefix_of_its_repository():
    web = {"a.js": "fetch(process.env.ORDERS_SERVICE_URL); fetch(process.env.USERS_URL)"}
    servers = {f"acme-{name}": files for name, files in SERVERS.items()}

    assert (await resolve_repos({"web": web} | servers)).pairs() == {("web", "acme-orders")}


async def test_a_vertx_server_is_found_by_its_port():
    source = """import io.vertx.ext.web.Router; class A { void f() {
        Router.router(vertx).get("/items/:id").handler(h); queue.listen(4004);
        vertx.createHttpServer().requestHandler(r).listen(4003); } }"""
    web = {"a.js": "fetch('http://localhost:4003/items/1')"}

    found = await resolve_repos({"web": web, "stock": {"A.java": source}} | SERVERS)

    assert found.pairs() == {("web", "stock")}


@pytest.mark.parametrize(
    ("image", "url", "targets"),
    [
        ("acme/all:orders-api-1.2", "http://box/items/1", {"orders"}),
        ("acme/all", "http://box:4001/items/1", {"orders"}),
        ("acme/all", "http://orders-runner/items/1", {"orders"}),
        ("acme/all", "http://box:4001/subjects", set()),
        ("acme/all", "http://orders-runner/subjects", set()),
        ("keycloak", "http://box:4001/items/1", set()),
    ],
)
async def test_an_image_named_unlike_its_code_is_known_by_its_tag_port_or_first_word(
    image, url, targets
):
    host = url.split("/")[2].partition(":")[0]
    deploy = {"compose.yaml": f"services:\n  {host}: {{image: '{image}'}}"}

    found = await resolve_repos({"web": {"a.js": f"fetch('{url}')"}, "deploy": deploy} | SERVERS)

    assert {target for _, target in found.pairs()} == targets


async def test_a_repository_that_only_builds_an_image_does_not_answer_for_it():
    deploy = {
        "skaffold.yaml": "apiVersion: skaffold/v4\nkind: Config\nbuild: {artifacts: [{image: orders-runner}]}",
        "compose.yaml": "services:\n  orders-runner: {image: orders-runner}",
    }
    web = {"a.js": "fetch('http://orders-runner/items/1')"}

    assert (await resolve_repos({"web": web, "deploy": deploy} | SERVERS)).pairs() == {
        ("web", "orders")
    }
