"""Readers of pipelines, infrastructure code, images and ownership."""

from typing import Any

from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra import backstage, codeowners, documents, terraform, terragrunt
from repomesh_scanner.readers.infra.ci import github, gitlab, precommit
from repomesh_scanner.readers.infra.deploy import ansible, helm, kustomize
from repomesh_scanner.readers.infra.images import bake, commands, dockerfile

_MODULES = (
    *(github, gitlab, precommit),
    *(terraform, terragrunt, helm, kustomize, ansible),
    *(dockerfile, bake, commands, documents),
    *(backstage, codeowners),
)

READERS: tuple[Reader[Any], ...] = tuple(r for module in _MODULES for r in module.READERS)
