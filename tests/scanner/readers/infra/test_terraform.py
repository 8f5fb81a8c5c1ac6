import pytest

from graphcore.facts.infra import Input
from repomesh_scanner.reader import Unreadable
from repomesh_scanner.readers.catalog import BY_NAME
from tests.support.infra import used
from tests.support.linking import link_repo

SOURCES = {
    "git::https://u:secret@hub.dev/acme/m.git//a/b?ref=v1": ("source:hub.dev/acme/m//a/b", "v1"),
    "git::ssh://git@hub.dev:2222/acme/m.git?depth=1&ref=v1": ("source:hub.dev/acme/m", "v1"),
    "git@github.com:acme/m.git//a": ("source:github.com/acme/m//a", None),
    "github.com/acme/m/a?ref=main": ("source:github.com/acme/m//a", "main"),
    "git::https://hub.dev/acme/m?ref=v1//a": ("source:hub.dev/acme/m//a", "v1"),
    "${local.modules}//a?ref=${var.unset}": ("source:hub.dev/acme/m//a", None),
    "Acme/vpc/aws": ("terraform:registry.terraform.io/acme/vpc/aws", None),
    "acme/vpc/aws//modules/a": ("terraform:registry.terraform.io/acme/vpc/aws//modules/a", None),
    "app.terraform.io/acme/vpc/aws": ("terraform:app.terraform.io/acme/vpc/aws", None),
    "../shared": ("source:github.com/acme/app//shared", None),
}


@pytest.mark.parametrize(("source", "expected"), SOURCES.items())
def test_module_sources(source, expected):
    text = f'module "m" {{\n source = "{source}"\n}}\nlocals {{ modules = "git@hub.dev:acme/m" }}'

    assert used({"live/main.tf": text}) == {(*expected, 2)}


@pytest.mark.parametrize("source", ["s3::https://s3.hub.dev/b/m", "https://hub.dev/a/m.zip"])
def test_archives_are_no_repositories(source):
    assert used({"main.tf": f'module "m" {{ source = "{source}" }}'}) == set()


def test_only_modules_and_providers_have_sources_that_count():
    text = """
terraform {
  required_providers {
    dns = { source = "acme/dns", version = "~> 1" }
  }
}
resource "object" "a" { source = "acme/file/txt" }
/* module "old" { source = "acme/old/aws" } */
output "a" { value = provider::dns::name("a") }
"""
    assert used({"main.tf": text}) == {("terraform:registry.terraform.io/acme/dns", "~> 1", 4)}


def test_every_file_provides_the_module_with_all_its_inputs():
    files = {
        "net/main.tf": 'module "m" {\n source = "a/b/c"\n count = 1\n size = 2\n}',
        "net/variables.tf": 'variable "name" {}\nvariable "size" { default = null }',
        "net/more.tf.json": '{"variable": {"zone": {"type": "string"}}}',
    }
    facts = link_repo(files)

    assert {(p.key, p.detail.inputs) for file in facts.values() for p in file.provides} == {
        (
            "source:github.com/acme/app//net",
            (Input("name", True), Input("size"), Input("zone", True)),
        )
    }
    assert facts["net/main.tf"].uses[0].detail.passed == ("size",)


def test_a_unit_takes_its_address_from_an_included_file():
    files = {
        "shared/db.hcl": 'locals { address = "git::git@hub.dev:acme/m.git//db" }',
        "prod/db/terragrunt.hcl": """
include "db" { path = "${dirname(find_in_parent_folders("root.hcl"))}/shared/db.hcl" }
terraform { source = "${include.db.locals.address}?ref=v8" }
dependency "net" { config_path = "../net" }
""",
        "prod/net/terragrunt.hcl": 'terraform { source = "tfr:///acme/vpc/aws?version=3.1" }',
    }

    assert used(files) == {
        ("source:hub.dev/acme/m//db", "v8", 3),
        ("source:github.com/acme/app//prod/net", None, 4),
        ("terraform:registry.terraform.io/acme/vpc/aws", "3.1", 1),
    }


def test_a_computed_source_is_a_gap():
    facts = link_repo({"terragrunt.hcl": 'terraform { source = get_env("MODULE") }'})

    assert [spot.reason for spot in facts["terragrunt.hcl"].blind] == [
        "the module's source is computed"
    ]


def test_a_broken_file_is_unreadable():
    assert isinstance(BY_NAME["terraform"].read(b'module "m" {\n source = "a'), Unreadable)


def test_a_helm_release_uses_its_chart():
    text = 'resource "helm_release" "a" {\n chart = "db"\n repository = "oci://hub.dev/a"\n}'

    assert used({"main.tf": text}) == {("chart:db", None, 2)}
