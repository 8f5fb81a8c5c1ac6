"""An address may come from a registry, a loaded file or an alias."""

# ruff: noqa: E501

import pytest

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
