from tests.support.infra import provided, used
from tests.support.linking import link_repo


def test_a_chart_provides_itself_and_not_its_unpacked_subcharts():
    files = {
        "shop/Chart.yaml": """name: shop
dependencies:
  - {name: base, version: ^1, repository: "oci://ghcr.io/acme/charts"}
  - {name: common, repository: "file://../common"}
  - {name: db, repository: "git+https://github.com/acme/charts@stable?ref=v1"}
""",
        "shop/charts/redis/Chart.yaml": "name: redis",
    }

    assert {key for key in provided(files) if key.startswith("chart:")} == {"chart:shop"}
    assert used(files) == {
        ("chart:base", "^1", 3),
        ("source:github.com/acme/app//common", None, 4),
        ("source:github.com/acme/charts//stable/db", "v1", 5),
    }


def test_kustomize_tells_remote_bases_from_folders_and_files():
    text = """resources:
  - ../base
  - shop.example.com/ingress
  - https://example.com/files/all.yaml
  - github.com/acme/base/web?ref=v1
  - https://hub.dev/acme/base.git//db?ref=v2
  - https://raw.githubusercontent.com/acme/crds/v3/all.yaml
  - https://github.com/acme/operator/releases/download/v4/all.yaml
images: [{name: app, newName: acme/app, newTag: "5"}]
"""
    assert used({"kustomization.yaml": text}) == {
        ("source:github.com/acme/base//web", "v1", 5),
        ("source:hub.dev/acme/base//db", "v2", 6),
        ("source:github.com/acme/crds//all.yaml", "v3", 7),
        ("source:github.com/acme/operator", "v4", 8),
        ("image:acme/app", "5", 9),
    }


def test_argo_sources_are_folders_or_charts():
    text = """apiVersion: argoproj.io/v1alpha1
kind: Application
spec:
  sources:
    - {repoURL: "git@hub.dev:acme/shop.git", path: ./deploy/, targetRevision: main}
    - {repoURL: charts.hub.dev, chart: db, targetRevision: 1.2}
    - {repoURL: "{{ url }}"}
"""
    assert used({"a.yaml": text}) == {
        ("source:hub.dev/acme/shop//deploy", "main", 5),
        ("chart:db", "1.2", 6),
    }
    assert [spot.line for spot in link_repo({"a.yaml": text})["a.yaml"].blind] == [7]


def test_flux_finds_a_source_in_another_file():
    files = {
        "sources.yaml": """apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: shop}
spec: {url: "ssh://git@hub.dev/acme/shop", ref: {tag: v1}}
""",
        "apps.yaml": """apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
spec: {chart: {spec: {chart: ./charts/web, sourceRef: {kind: GitRepository, name: shop}}}}
""",
    }

    assert used(files) == {
        ("source:hub.dev/acme/shop", "v1", 4),
        ("source:hub.dev/acme/shop//charts/web", "v1", 3),
    }


def test_ansible_requires_and_publishes_roles_and_collections():
    files = {
        "requirements.yml": """roles:
  - {src: "git@hub.dev:acme/web.git", name: acme.web, version: v1}
  - acme.db,2.0
collections: [{name: acme.net, version: ">=1"}]
""",
        "meta/main.yml": "galaxy_info: {author: Acme}\ndependencies: [common]",
    }
    url = "github.com/acme/ansible-role-shop"

    assert provided(files, url) == {"ansible:acme.shop"}
    assert used(files, url) == {
        ("repo:hub.dev/acme/web", "v1", 2),
        ("ansible:acme.db", "2.0", 3),
        ("ansible:acme.net", ">=1", 4),
    }
