"""Kubernetes manifests that are applied as they stand."""

from collections.abc import Iterator
from contextlib import suppress

from graphcore.facts import Blind, Provide, Use
from repomesh_scanner.formats import Malformed
from repomesh_scanner.linking.tree import Tree, folder_of, kept_query
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import Kind, kind_at, load, yaml_files_under
from repomesh_scanner.readers.deploy.gateways.ingress import ingress_facts
from repomesh_scanner.readers.deploy.subscriptions import dapr_facts
from repomesh_scanner.readers.deploy.workloads import kubernetes, kustomize


def manifest_facts(tree: Tree, path: str) -> Iterator[Provide | Use | Blind]:
    objects, folder = kubernetes.objects_in(load(tree, path)), folder_of(path)
    yield from ingress_facts(objects)
    yield from dapr_facts(tree, path, objects)
    if not kustomize.is_included(tree, path):
        # Services are kept beside their workloads, or else in a folder next to theirs.
        near = _selectors_under(tree, folder) or _selectors_under(tree, folder_of(folder))
        environment = places.environment_among(folder.split("/"))
        yield from kubernetes.object_facts(objects, near, folder, environment)


@kept_query(kubernetes.Selectors)
def _selectors_under(tree: Tree, folder: str) -> kubernetes.Selectors:
    paths = yaml_files_under(tree, folder)
    return kubernetes.indexed(selector for path in paths for selector in _selectors_of(tree, path))


@kept_query(list[kubernetes.Selector])
def _selectors_of(tree: Tree, path: str) -> list[kubernetes.Selector]:
    with suppress(Malformed):
        if kind_at(tree, path) is Kind.KUBERNETES:
            return kubernetes.selectors_in(kubernetes.objects_in(load(tree, path)))
    return []
