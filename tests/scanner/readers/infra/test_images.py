import msgspec
import pytest

from repomesh_scanner.readers.catalog import readers_for
from tests.support.infra import provided, used

PUSH = """
env: {REGISTRY: ghcr.io, NAME: "${{ github.repository }}"}
jobs:
  push:
    strategy: {matrix: {part: [api, web]}}
    steps:
      - id: meta
        uses: docker/metadata-action@v5
        with: {images: "${{ env.REGISTRY }}/${{ env.NAME }}-${{ matrix.part }}"}
      - uses: docker/build-push-action@v6
        with: {push: true, tags: "${{ steps.meta.outputs.tags }}"}
"""
BUILDERS = {
    ".github/workflows/a.yml": (PUSH, ["ghcr.io/acme/app-api", "ghcr.io/acme/app-web"]),
    ".github/workflows/b.yml": (
        'jobs:\n a:\n  steps:\n  - run: echo "TO=${{ secrets.ECR }}/orders" >> $GITHUB_ENV\n'
        "  - run: docker push ${{ env.TO }}:${{ github.sha }}",
        ["*/orders"],
    ),
    ".github/workflows/c.yml": (
        "jobs:\n a:\n  uses: acme/ci/.github/workflows/docker.yml@v1\n  with: {image: acme/a}",
        ["acme/a"],
    ),
    ".gitlab-ci.yml": (
        "a:\n script: /kaniko/executor --destination=$CI_REGISTRY_IMAGE/api:$CI_COMMIT_SHA",
        ["*/acme/app/api"],
    ),
    "Makefile": (
        "IMG ?= $(REPO):$(shell git describe)\nREPO := docker.io/acme/a\nall:\n"
        "\t$(CONTAINER_TOOL) buildx build --push \\\n\t  -t ${IMG} .\n",
        ["acme/a"],
    ),
    "push.sh": (
        '# docker push acme/old\necho "docker push acme/said"\nTO=${TO:-quay.io/acme/a}\n'
        'docker push "$TO:1" > /dev/null',
        ["quay.io/acme/a"],
    ),
    "compose.yaml": (
        "services:\n a: {image: acme/a, build: .}\n b: {image: acme/b, build: ../b}",
        ["acme/a"],
    ),
    "skaffold.yaml": ("apiVersion: skaffold/v4\nbuild: {artifacts: [{image: a}]}", ["a", "*/a"]),
    ".goreleaser.yml": (
        "dockers: [{image_templates: ['acme/{{ .ProjectName }}:{{ .Tag }}']}]",
        ["acme/app"],
    ),
    "docker-bake.hcl": (
        'variable "TO" { default = "acme" }\ntarget "a" { tags = ["${TO}/a:1"] }',
        ["acme/a"],
    ),
}


@pytest.mark.parametrize("path", BUILDERS)
def test_builders_provide_their_images(path):
    text, names = BUILDERS[path]
    keys = provided({path: text, "Dockerfile": "FROM scratch"})

    assert {key for key in keys if key.startswith("image:")} == {f"image:{n}" for n in names}


def test_a_dockerfile_uses_images_but_not_its_stages():
    text = """ARG BASE=hub.dev:5000/acme/base:1
FROM --platform=$BUILDPLATFORM ${BASE} AS Build-amd64
FROM build-${TARGETARCH} AS build
FROM docker.io/library/alpine@sha256:abc
COPY --from=build /a /a
COPY --from=0 /a /a
COPY --from=acme/tools:2 /b /b
RUN --mount=type=bind,from=acme/data,target=/c true
"""
    assert used({"Dockerfile": text}) == {
        ("image:hub.dev:5000/acme/base", "1", 2),
        ("image:alpine", "sha256:abc", 4),
        ("image:acme/tools", "2", 7),
        ("image:acme/data", None, 8),
    }


def test_deployments_use_images():
    files = {
        ".env": "OWNER=acme",
        "compose.yaml": "services:\n  a:\n    image: ${OWNER}/a:${TAG:-1}",
        "k8s.yaml": "a: !tag b\n---\napiVersion: v1\nspec: {containers: [{image: acme/b:2}]}",
        "values.yaml": "image: {registry: ghcr.io, repository: acme/c, tag: 1.10}",
        "templates/a.yaml": "apiVersion: v1\n{{- if .a }}\nimage: {{ .Values.image }}\n{{- end }}",
        "site.yaml": "image: assets/logo.png\nmachine: {image: ubuntu-2204}",
    }

    assert used(files) == {
        ("image:acme/a", "1", 3),
        ("image:acme/b", "2", 4),
        ("image:ghcr.io/acme/c", "1.10", 1),
    }


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "push.sh",
            "TOKEN=hunter2\ndocker push u:$TOKEN@hub.dev/a\ndocker build --build-arg A=$TOKEN .",
        ),
        (
            "Chart.yaml",
            "dependencies: [{name: a, repository: 'https://u:hunter2@hub.dev?k=hunter2'}]",
        ),
        (
            "main.tf",
            'module "m" {\n source = "git@hub.dev:a/b?sshkey=hunter2"\n key = "hunter2"\n}',
        ),
    ],
)
def test_no_reading_keeps_a_secret(path, text):
    readings = [reader.read(text.encode()) for reader in readers_for(path)]

    assert b"hunter2" not in msgspec.msgpack.encode(readings)


def test_variables_that_double_or_loop_are_unknown():
    doubling = "".join(f"V{n}=$V{n + 1}$V{n + 1}\n" for n in range(60))

    assert provided({"a.sh": f"{doubling}A=$B\nB=$A\ndocker push a/$V0\ndocker push a/$A"}) == set()
