import pytest

from graphcore.store.repos import unannounced_changes
from repomesh_operations.questions.impact.operation import impact


def write(mesh, repos):
    """By `owner/name` on GitHub, or by a whole address."""
    for address, files in repos.items():
        host = "" if "." in address.partition("/")[0] else "github.com/"
        mesh.write(address.rpartition("/")[2], files, f"https://{host}{address}")


def calling(target, trigger="push"):
    return f"on: {trigger}\njobs:\n  a:\n    uses: {target}\n"


def module(*sources):
    return {"main.tf": "".join(f'module "m" {{ source = "{source}" }}\n' for source in sources)}


def pushing(image):
    return {"Dockerfile": "FROM scratch", "push.sh": f"docker push {image}"}


def needing(chart, repository):
    return {
        "Chart.yaml": f"name: own\ndependencies: [{{name: {chart}, repository: '{repository}'}}]"
    }


async def test_impact_of_a_workflow_finds_its_callers_and_theirs(mesh):
    lint, build = ".github/workflows/lint.yml", ".github/workflows/build.yml"
    write(
        mesh,
        {
            "acme/ci": {
                lint: "on: workflow_call",
                build: calling(f"./{lint}", "workflow_call"),
                ".github/workflows/other.yml": "on: workflow_call",
            },
            "acme/app": {build: calling(f"acme/ci/{build}@v1"), "CODEOWNERS": "* @acme/web"},
            "acme/lib": {build: calling("acme/ci/.github/workflows/other.yml@v1")},
            "acme/else": {build: calling(f"other/ci/{lint}@v1")},
        },
    )
    await mesh.scan()
    reply = await mesh.ask(impact, target=f"ci:{lint}")

    assert await mesh.edges() == {("app", "ci", "ci"), ("lib", "ci", "ci")}
    assert [(a.repo, a.path, a.line, a.depth, a.owners) for a in reply.affected] == [
        ("ci", build, 4, 1, []),
        ("app", build, 4, 2, ["@acme/web"]),
    ]
    assert [(n.owner, n.repos) for n in reply.notify] == [("@acme/web", ["app"]), (None, ["ci"])]


async def test_a_checkout_of_another_repository_is_only_a_possible_use(mesh):
    step = "{uses: actions/checkout@v4, with: {repository: acme/site}}"
    workflow = {".github/workflows/a.yml": f"jobs: {{a: {{steps: [{step}]}}}}"}
    write(mesh, {"acme/site": {"README": ""}, "acme/app": workflow})
    await mesh.scan()
    reply = await mesh.ask(impact, target="site")

    assert await mesh.pairs() == await mesh.pairs("proposed") == set()
    assert [(entry.repo, entry.possible) for entry in reply.affected] == [("app", True)]


async def test_registry_modules_go_by_the_name_that_the_registry_requires(mesh):
    write(
        mesh,
        {
            "acme/terraform-aws-vpc": {"main.tf": "", "modules/nat/main.tf": ""},
            "acme/terraform-aws-dns": {"main.tf": ""},
            "acme/public": module("acme/vpc/aws//modules/nat", "others/dns/aws"),
            "acme/private": module("app.terraform.io/acme-corp/dns/aws"),
        },
    )
    await mesh.scan()

    assert await mesh.pairs() == {("public", "terraform-aws-vpc"), ("private", "terraform-aws-dns")}
    for path, repos in {
        "modules/nat/main.tf": ["public"],
        "modules/nat": ["public"],
        "main.tf": [],
    }.items():
        reply = await mesh.ask(impact, target=f"terraform-aws-vpc:{path}")
        assert [entry.repo for entry in reply.affected] == repos


async def test_a_chart_links_only_when_its_repository_speaks_for_the_provider(mesh):
    write(
        mesh,
        {
            "acme/charts": {"redis/Chart.yaml": "name: redis", "redis/templates/a.yaml": "a: 1"},
            "acme/ours": needing("redis", "https://acme.github.io/charts"),
            "acme/public": needing("redis", "https://charts.bitnami.com/bitnami"),
            "acme/unsure": needing("redis", "https://museum.internal"),
        },
    )
    await mesh.scan()
    reply = await mesh.ask(impact, target="charts:redis/templates/a.yaml")

    assert await mesh.pairs() == {("ours", "charts")}
    assert await mesh.pairs("proposed") == {("unsure", "charts")}
    assert [(a.repo, a.possible) for a in reply.affected] == [("ours", False), ("unsure", True)]


IMAGES = {
    "the same name": ("acme/tools", "docker.io/acme/runtime", "acme/runtime:1", "active"),
    "another namespace": ("acme/tools", "acme/redis", "bitnami/redis", None),
    "an official image": ("acme/tools", "$REGISTRY/redis", "redis:7", None),
    "a secret namespace": ("acme/tools", "$USER/redis", "bitnami/redis", None),
    "a namesake": ("acme/tools", "$GROUP/$(basename a/tools)", "brand/tools", "proposed"),
    "a secret registry": ("acme/tools", "$ECR/orders", "1.ecr.aws.dev/orders", "active"),
    "both unknown": ("acme/tools", "$ECR/orders", "${FROM}/orders", "active"),
    "the user's unknown": ("acme/tools", "acme/orders", "${FROM}/orders", "proposed"),
    "GitLab's": ("gitlab.com/acme/tools", "$A", "registry.gitlab.com/acme/tools/x", "active"),
    "GitHub's": ("acme/tools", "$A", "ghcr.io/acme/tools", "active"),
    "the repository's name alone": ("acme/tools", "$A", "acme/tools", "proposed"),
}


@pytest.mark.parametrize(("repo", "pushed", "pulled", "status"), IMAGES.values(), ids=IMAGES)
async def test_an_image_links_to_the_repository_that_pushes_it(mesh, repo, pushed, pulled, status):
    write(mesh, {repo: pushing(pushed), "acme/app": {"Dockerfile": f"FROM {pulled}"}})
    await mesh.scan()

    for wanted in ("active", "proposed"):
        assert await mesh.pairs(wanted) == ({("app", "tools")} if status == wanted else set())


async def test_two_pushers_of_an_image_are_ambiguous(mesh):
    app = {"Dockerfile": "FROM acme/base"}
    write(mesh, {"acme/a": pushing("acme/base"), "acme/b": pushing("acme/base"), "acme/app": app})
    await mesh.scan()
    reply = await mesh.ask(impact, target="a:Dockerfile")

    assert await mesh.pairs() == set()
    assert [(entry.repo, entry.possible) for entry in reply.affected] == [("app", True)]
    assert [gap.candidates for gap in reply.gaps] == [["a", "b"]]


async def test_a_catalog_declares_dependencies(mesh):
    def entity(name, spec):
        return {"catalog-info.yaml": f"kind: Component\nmetadata: {{name: {name}}}\nspec: {spec}"}

    write(
        mesh,
        {
            "acme/a": entity("shop", "{dependsOn: ['component:Ledger'], consumesApis: [rates]}"),
            "acme/b": entity("ledger", "{}"),
            "acme/c": entity("bank", "{providesApis: [rates]}"),
            "acme/d": entity("rates", "{}"),
        },
    )
    await mesh.scan()

    assert await mesh.edges() == {("a", "b", "catalog"), ("a", "c", "catalog")}


async def test_codeowners_edges_follow_handles_and_teams(mesh):
    async def after(statement):
        await mesh.pool.execute(statement)
        await mesh.session.handle([*await unannounced_changes(mesh.pool)])
        return await mesh.edges()

    def move(repo):
        team = "(select id from teams where name = 'pay')"
        return f"update repos set team_id = {team}, registry_pending = true where name = '{repo}'"

    for name in ("ledger", "cards", "pay"):
        mesh.write(name, {"README": ""})
    mesh.write("app", {"CODEOWNERS": "/checkout/ @Acme/Pay"})
    await mesh.scan()
    await after("insert into teams (org_id, name) select id, 'pay' from organisations")

    assert await after(move("ledger")) == set()
    assert await after("update teams set codeowners_handle = '@acme/pay' where name = 'pay'") == {
        ("app", "ledger", "codeowners")
    }
    assert await after(move("cards")) == set()
    assert await after(move("pay")) == {("app", "pay", "codeowners")}
    assert await after(move("app")) == set()
