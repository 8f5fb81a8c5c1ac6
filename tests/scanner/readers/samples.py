"""A small valid file for each kind of reader, for the contract test to damage."""

from tests.scanner.readers.deploy.samples import GATEWAYS, OTHERS

SAMPLES = {
    "api.graphql": "type Query { a(b: ID!): C }\nquery { a { ...D } }\nfragment D on C { e }\n",
    "schema.prisma": 'datasource db { url = env("A") }\nmodel B {\n c Int\n @@map("d")\n}\n',
    "a.proto": "package a;\nmessage B { repeated B c = 1; oneof d { int32 e = 2; } }\n"
    "service F { rpc G(B) returns (stream B); }\n",
    "a.avsc": '{"type": "record", "name": "A", "fields": [{"name": "b", "type": ["null", "A"]}]}',
    "a.schema.json": '{"type": "object", "properties": {"b": {"$ref": "#"}}, "required": ["b"]}',
    "server.cc": "// grpc\nclass A final : public b::C::Service {};\n",
    "package.json": """{"name": "a", "workspaces": ["p/*"], "repository": {"url": "acme/a"},
"dependencies": {"b": "npm:c@1", "d": "catalog:", "e": "file:e"}, "overrides": {"b": "2"}}""",
    "pnpm-workspace.yaml": "packages: ['p/*']\ncatalog: {d: ^1}\ncatalogs: {old: {d: '0'}}\n",
    "package-lock.json": '{"packages": {"": {}, "node_modules/b": {"version": "1.0.0"}}}',
    "pnpm-lock.yaml": "importers:\n  .:\n    dependencies:\n      b: {version: 1.0.0}\n",
    "yarn.lock": '"c@1":\n  version "1.0.0"\n',
    "requirements.txt": "-r more.txt\nb[x]>=1 \\\n  --hash=a\n-e git+https://h.dev/a/b@v1#egg=c\n",
    "pyproject.toml": """[project]
name = "a"
dependencies = ["b>=1"]
urls = { Source = "https://h.dev/a/a" }
[dependency-groups]
dev = ["c"]
[tool.uv.sources]
b = { git = "https://h.dev/a/b", tag = "v1" }
[tool.poetry.group.test.dependencies]
d = [{ version = "^1" }]
""",
    "Pipfile": '[packages]\nb = {version = "==1"}\n',
    "uv.lock": '[[package]]\nname = "b"\nversion = "1"\nsource = { editable = "." }\n',
    "setup.cfg": "[metadata]\nname = a\n[options]\ninstall_requires =\n  b>=1\n  c\n",
    "setup.py": """from setuptools import setup
base = ["b>=1"]
setup(name="a", install_requires=base + ["c"], extras_require={"x": ["d"]})
""",
    "go.mod": "module h.dev/a\nrequire (\n\th.dev/b v1.0.0 // indirect\n)\nreplace h.dev/b => .\n",
    "go.work": "use (\n\t.\n)\n",
    "pom.xml": """<project><parent><groupId>g</groupId><artifactId>p</artifactId></parent>
<artifactId>a</artifactId><properties><v>1</v></properties><dependencies>
<dependency><groupId>g</groupId><artifactId>b</artifactId><version>${v}</version></dependency>
</dependencies></project>""",
    "build.gradle": """plugins { id 'g.p' version '1' }
apply from: "$rootDir/more.gradle"
ext { set("v", '1'); deps = [b: "g:b:$v"] }
subprojects { group = 'g' }
dependencies {
    api deps.b, libs.c, project(':x')
    for (n in ['d']) { add("api", platform("g:${n}:1")) }
    api group: 'g', name: 'e'
}
mavenPublishing { coordinates("g", "a", "1") }
""",
    "settings.gradle.kts": """rootProject.name = "a"
include(":x")
project(":x").projectDir = file("y")
dependencyResolutionManagement { versionCatalogs { create("more") {
    from(files("more.toml"))
    version("v", "1")
    library("f", "g", "f").versionRef("v")
    bundle("all", listOf("f"))
} } }
""",
    "gradle.properties": "group=g\nversion=1\n",
    "gradle/libs.versions.toml": """[versions]
v = "1"
[libraries]
c = { module = "g:c", version.ref = "v" }
[bundles]
all = ["c"]
[plugins]
p = "g.p:1"
""",
    "A.csproj": """<Project Sdk="S/1"><PropertyGroup><PackageId>$(N).A</PackageId></PropertyGroup>
<ItemGroup><PackageReference Include="B" Version="1"/><ProjectReference Include="C/C.csproj"/>
</ItemGroup><Import Project="more.props"/></Project>""",
    "Directory.Build.props": """<Project><PropertyGroup><N>G</N></PropertyGroup>
<ItemGroup><PackageReference Include="D"/></ItemGroup></Project>""",
    "packages.config": '<packages>\n<package id="B" version="1"/></packages>',
    "a.nuspec": "<package><metadata>\n<id>A</id></metadata></package>",
    "Cargo.toml": """[package]
name = "a"
version.workspace = true
[workspace.dependencies]
b = { package = "c", version = "1" }
[target.x.dependencies]
b.workspace = true
[patch.crates-io]
c = { git = "https://h.dev/a/c" }
""",
    "Cargo.lock": '[[package]]\nname = "a"\nversion = "1.0.0"\ndependencies = ["c 1.0.0"]\n',
    "Gemfile": "group :test do\n  gem 'b', '~> 1', github: 'a/b'\nend\n%w[c].each { |g| gem g }\n",
    "a.gemspec": "Gem::Specification.new do |s|\n  s.name = 'a'\n  s.add_dependency 'b'\nend\n",
    "Gemfile.lock": "GEM\n  specs:\n    b (1.0)\n",
    "composer.json": """{"name": "g/a", "require": {"g/b": "^1"},
"repositories": [{"type": "vcs", "url": "https://h.dev/g/b"}]}""",
    "composer.lock": '{"packages": [{"name": "g/b", "version": "1.0"}]}',
    "Package.swift": 'let p = Package(\n[.package(url: "https://h.dev/a/b", from: "1.0.0")])\n',
    "pubspec.yaml": "name: a\ndependencies:\n  b: {git: {url: 'https://h.dev/a/b', ref: v1}}\n",
    "mix.exs": '@app :a\n[app: @app, version: "1", deps: [\n{:b, "~> 1", [only: :test]}]]\n',
    "MODULE.bazel": 'module(name = "a")\nbazel_dep(name = "b", version = "1")\n',
    "CMakeLists.txt": 'project(a)\nset(V 1)\nCPMAddPackage("gh:a/b@${V}")\n',
    "buf.yaml": "name: h.dev/a/a\ndeps:\n  - h.dev/a/b:v1\n",
    ".github/workflows/a.yml": """on: {workflow_call: {inputs: {a: {required: true}}}}
jobs:
  a: {uses: a/b/.github/workflows/docker.yml@v1, with: {image: a/c}}
  b:
    strategy: {matrix: {x: [a], include: [{x: b}]}}
    steps:
      - {uses: docker/build-push-action@v6, with: {tags: "a/${{ matrix.x }}", push: true}}
      - run: docker build -t a/b . && docker push a/b
""",
    "action.yml": "inputs: {a: {default: b}}\nruns: {steps: [{uses: ./a}]}\n",
    ".gitlab-ci.yml": """include: [{project: a/b, file: c.yml}, {component: h.dev/a/b/c@1}, a.yml]
a: {image: {name: a/b}, trigger: a/c, script: [docker push $CI_REGISTRY_IMAGE]}
""",
    ".pre-commit-config.yaml": "repos: [{repo: 'https://h.dev/a/b', rev: v1, hooks: [{id: a}]}]",
    "main.tf": """variable "a" { default = [1, { b = "c" }] }
module "b" { source = "git::https://h.dev/a/b//c?ref=${var.a}" }
terraform {
  required_providers { a = { source = "a/b" } }
}
""",
    "terragrunt.hcl": 'locals { a = "tfr:///a/b/c" }\nterraform { source = local.a }\n',
    "Chart.yaml": "name: a\ndependencies: [{name: b, repository: 'git+https://h.dev/a/b@c'}]\n",
    "kustomization.yaml": "resources: [github.com/a/b/c?ref=1]\nimages: [{name: a, newTag: b}]\n",
    "flux.yaml": """apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: a}
spec: {url: "oci://h.dev/a"}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
spec: {chart: {spec: {chart: b, sourceRef: {kind: HelmRepository, name: a}}}}
""",
    "requirements.yml": "roles: [{src: 'https://h.dev/a/b', version: v1}, a.b]\n",
    "catalog-info.yaml": "kind: API\nmetadata: {name: a}\nspec: {owner: b, dependsOn: [api:c]}\n",
    "CODEOWNERS": "* @a/b\n^[S][2] @c\n/docs/\n!*.md\n",
    "push.sh": 'A=${A:-a/b}\ndocker buildx build --push -f a/Dockerfile --tag="$A:1" .\n',
    ".gitmodules": '[submodule "b"]\n\turl = ../b.git\n',
    **OTHERS,
    **GATEWAYS,
}
