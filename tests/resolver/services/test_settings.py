"""Holes are filled from what any repository declares, for each workload and environment."""

import pytest

from graphcore.facts import service_facts
from graphcore.facts.services import HttpCall
from graphcore.vocabulary import Certainty
from repomesh_scanner.readers.deploy.interpolation import placeholders
from tests.scanner.readers.deploy.samples import CHART
from tests.support.services import repo, resolve_facts

SPRING = "src/main/resources/application.yml"


def deployment(name, container="", image=None, namespace="default"):
    return f"""kind: Deployment
metadata: {{name: {name}, namespace: {namespace}}}
spec:
  template:
    metadata: {{labels: {{app: {name}}}}}
    spec:
      containers: [{{name: main, image: "{image or f"acme/{name}:1"}", {container}}}]
"""


def config_map(url):
    return f"kind: ConfigMap\nmetadata: {{name: urls}}\ndata: {{TARGET: '{url}'}}\n"


def compose(url):
    return f"services:\n  web: {{image: acme/web, environment: ['TARGET={url}']}}\n"


async def reached(url="${TARGET}/x", web=(), **others):
    """Where `web`'s one call goes, and in which environments."""
    call = service_facts.http_call(HttpCall(placeholders(url), "GET"), 1)
    repos = {"orders": {}, "carts": {}, **others}
    found = await resolve_facts(
        {"web": repo(call, files=dict(web))} | {n: repo(files=files) for n, files in repos.items()}
    )
    return {
        (link.target, *link.environments)
        for link in found.links
        if link.source == "web" and link.certainty is Certainty.CERTAIN
    }


DEPLOYMENTS = {
    "compose": ({"compose.yaml": compose("http://orders")}, {("orders", "compose")}),
    "compose interpolation": (
        {"compose.yaml": compose("${URL}"), ".env": "HOST=orders\nURL=http://${HOST}:80\n"},
        {("orders", "compose")},
    ),
    "compose env_file and extends": (
        {
            "compose.yaml": "services:\n  web: {extends: {file: a/common.yml, service: base}}\n",
            "a/common.yml": "services:\n  base: {env_file: web.env}\n",
            "a/web.env": "TARGET=http://orders\n",
        },
        {("orders", "compose")},
    ),
    "an override replaces and a variant adds": (
        {
            "docker-compose.yml": compose("http://nobody"),
            "docker-compose.override.yml": compose("http://orders"),
            "docker-compose.prod.yml": "services:\n  web: {environment: {TARGET: 'http://carts'}}",
        },
        {("orders", "compose"), ("carts", "prod")},
    ),
    "an alias of a build context": (
        {
            "compose.yaml": compose("http://backend")
            + "  b: {build: ../orders, networks: {n: {aliases: [backend]}}}\n"
        },
        {("orders", "compose")},
    ),
    "a product that has a component's name": (
        {"compose.yaml": compose("http://orders") + "  orders: {image: wiremock/wiremock}\n"},
        set(),
    ),
    "another workload's variable": (
        {"compose.yaml": compose("http://orders").replace("web", "carts")},
        set(),
    ),
    "a Service's selector": (
        {
            "k8s/web.yaml": deployment("web", "env: [{name: TARGET, value: 'http://b.shop.svc'}]"),
            "k8s/a.yaml": deployment("a", image="r.io/acme/orders@sha256:0", namespace="shop"),
            "k8s/b.yaml": "kind: Service\nmetadata: {name: b}\nspec: {selector: {app: a}}\n",
        },
        {("orders", "kubernetes")},
    ),
    "a ConfigMap for each namespace": (
        {
            f"{n}.yaml": deployment("web", "envFrom: [{configMapRef: {name: urls}}]", namespace=n)
            + "---\n"
            + config_map(url).replace("urls}", f"urls, namespace: {n}}}")
            for n, url in (("blue", "http://orders"), ("green", "http://carts"))
        },
        {("orders", "blue"), ("carts", "green")},
    ),
    "a key of a ConfigMap, inside another variable": (
        {
            "web.yaml": deployment(
                "web",
                "env: [{name: H, valueFrom: {configMapKeyRef: {name: urls, key: TARGET}}},"
                " {name: TARGET, value: '$(H)/v1'}]",
            ),
            "urls.yaml": config_map("http://orders"),
        },
        {("orders", "kubernetes")},
    ),
    "Kustomize overlays": (
        {
            "base/web.yaml": deployment("web", "envFrom: [{configMapRef: {name: urls}}]"),
            "base/kustomization.yaml": "resources: [web.yaml]\n"
            "configMapGenerator: [{name: urls, literals: [TARGET=http://orders]}]",
            "overlays/dev/kustomization.yaml": "resources: [../../base]",
            "overlays/eu/kustomization.yaml": "resources: [../../base]\n"
            "configMapGenerator: [{name: urls, behavior: merge, envs: [eu.env]}]",
            "overlays/eu/eu.env": "TARGET=http://carts",
            "overlays/us/kustomization.yaml": "resources: [../../base]\npatches: [{path: p.yaml}]",
            "overlays/us/p.yaml": deployment("web", "env: [{name: TARGET, value: 'http://carts'}]"),
            "overlays/qa/kustomization.yaml": "resources: [../../base]\n"
            "patches: [{target: {kind: ConfigMap},"
            " patch: '[{op: replace, path: /data/TARGET, value: http://carts}]'}]",
        },
        {("orders", "dev"), ("carts", "eu", "qa", "us")},
    ),
    "Helm templates and values files": (
        {
            **{path: text.replace("ORDERS_URL", "TARGET") for path, text in CHART.items()},
            "chart/values-prod.yaml": "services: {web: {env: {TARGET: 'http://carts'}}}",
        },
        {("orders", "helm"), ("carts", "prod")},
    ),
    "values for a chart kept elsewhere": (
        {
            "staging/web/values.yaml": "image: {repository: acme/web}\nenv: {TARGET: 'http://orders'}"
        },
        {("orders", "staging")},
    ),
    "a Flux release": (
        {
            "a.yaml": "kind: HelmRelease\nmetadata: {name: web, namespace: prod}\n"
            "spec: {values: {extraEnv: [{name: TARGET, value: 'http://orders'}]}}"
        },
        {("orders", "prod")},
    ),
    "Aspire": (
        {
            "Shop.AppHost/Program.cs": 'var b = builder.AddProject<Projects.Orders>("backend");\n'
            'builder.AddProject<Projects.Web>("w").WithEnvironment("TARGET", b.GetEndpoint("h"));'
        },
        {("orders", "aspire")},
    ),
}


@pytest.mark.parametrize(("files", "expected"), DEPLOYMENTS.values(), ids=DEPLOYMENTS)
async def test_a_deployment_fills_a_variable(files, expected):
    assert await reached(deploy=files) == expected


OWN_FILES = {
    ".env": ("${TARGET}", {".env": "TARGET=http://orders"}, {("orders",)}),
    "Dockerfile host": (
        "http://${A_HOST}",
        {"Dockerfile": "ARG A=orders\nENV A_HOST $A"},
        {("orders",)},
    ),
    "a default before a sample": (
        "${TARGET:http://carts}",
        {".env.example": "TARGET=http://orders"},
        {("carts",)},
    ),
    "relaxed binding": (
        "${shop.baseUrl}",
        {SPRING: "shop: {base-url: 'http://orders'}"},
        {("orders",)},
    ),
    "the end of a key": (
        "${Shop.Url}",
        {"config/app.yaml": "clients: {shop: {url: 'http://orders'}}"},
        {("orders",)},
    ),
    "a key in a key": (
        "${a.url}",
        {SPRING: "a: {url: 'http://${a.host}', host: orders}"},
        {("orders",)},
    ),
    "a cycle": ("${a.url}", {SPRING: "a.url: ${b.url}\nb.url: ${a.url}"}, set()),
    "profiles": (
        "${a.url}",
        {
            SPRING: "a.url: http://orders\n---\nspring.config.activate.on-profile: eu\na.url: http://carts"
        },
        {("orders",), ("carts", "eu")},
    ),
    "appsettings": (
        "${A.Url}",
        {"appsettings.Staging.json": '{"A": {"Url": "http://orders"}}'},
        {("orders", "staging")},
    ),
    "INI": ("${a.url}", {"config.ini": '[a]\nurl = "http://orders"'}, {("orders",)}),
    "HOCON": (
        "${a.url}",
        {"application.conf": 'a {\n url = "http://orders"\n url = ${?A}\n}'},
        {("orders",)},
    ),
    "a test's settings": (
        "${a.url}",
        {"src/test/resources/application.yml": "a.url: http://orders"},
        set(),
    ),
}


@pytest.mark.parametrize(("url", "files", "expected"), OWN_FILES.values(), ids=OWN_FILES)
async def test_a_components_own_files_fill_a_hole(url, files, expected):
    assert await reached(url, files) == expected


async def test_a_deployed_variable_overrides_a_config_key_and_its_default():
    deploy = {"compose.yaml": compose("http://carts").replace("TARGET", "SHOP__BASEURL")}
    own = {SPRING: "shop.base-url: http://orders"}

    assert await reached("${shop.base-url:http://orders}", own, deploy=deploy) == {
        ("carts", "compose")
    }


async def test_a_workload_turns_on_a_profile():
    deploy = {"compose.yaml": compose("eu").replace("TARGET", "SPRING_PROFILES_ACTIVE")}
    own = {SPRING: "a.url: http://orders", SPRING.replace(".", "-eu."): "a.url: http://carts"}

    assert await reached("${a.url}", own, deploy=deploy) == {("carts", "compose")}


async def test_a_config_repository_serves_settings_by_application_name():
    own = {SPRING: "spring.application.name: storefront"}
    served = {
        "storefront.yml": "spring: {}\na.url: http://orders",
        "other.yml": "a.url: http://carts",
    }

    assert await reached("${a.url}", own, config=served) == {("orders",)}


async def test_a_config_repositorys_gateway_routes_are_calls_of_that_gateway_alone():
    served = {"edge.yml": "zuul.routes.orders: /orders/**"}
    found = await resolve_facts(
        {
            "gateway": repo(files={SPRING: "spring.application.name: edge"}),
            "carts": repo(files={SPRING: "spring.application.name: carts"}),
            "config": repo(files=served),
            "orders": repo(),
        }
    )

    assert found.pairs() == {("gateway", "orders")}


async def test_a_telling_name_takes_the_one_value_that_it_has_elsewhere():
    elsewhere = {".env": "BILLING_URL=http://orders\nAPI_URL=http://orders"}

    assert await reached("${BILLING_URL}", deploy=elsewhere) == {("orders",)}
    assert await reached("${API_URL}", deploy=elsewhere) == set()
