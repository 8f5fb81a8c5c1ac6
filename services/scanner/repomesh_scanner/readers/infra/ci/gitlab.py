"""GitLab CI: pipelines, and the templates and components that they include."""

import re

from msgspec.structs import replace

from graphcore.facts import Blind, FileFacts
from graphcore.facts.infra import Input
from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Scope, Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.images.commands import images_in_script
from repomesh_scanner.readers.infra.images.names import images_in
from repomesh_scanner.readers.infra.stated import (
    Reference,
    Stated,
    downloaded,
    facts_of,
    offer,
    on_same_host,
)
from repomesh_scanner.readers.infra.variables import Variables, expand, variables_in

PIPELINES = ("*.gitlab-ci.yml", "*.gitlab-ci.yaml")

_JOB_KEYS = ("script", "extends", "trigger", "before_script")
_INCLUDE_KEYS = ("project", "component", "remote", "local", "template")


def is_pipeline(documents: list[Node]) -> bool:
    """A template can have any name, so only its shape tells."""
    body = documents[-1]
    if "apiVersion" in body or ("services" in body and isinstance(body["services"].value, dict)):
        return False
    return (
        (len(documents) == 2 and "inputs" in documents[0]["spec"])
        or any(key in entry for entry in body["include"].one_or_many() for key in _INCLUDE_KEYS)
        or any(key in job for _, job in body.items() for key in _JOB_KEYS)
    )


def read_pipeline(documents: list[Node]) -> Stated:
    body = documents[-1]
    declared = documents[0]["spec"]["inputs"]
    stated = Stated(inputs=[Input(name, "default" not in spec) for name, spec in declared.items()])
    shared = variables_in(body["variables"])
    _includes(body["include"], shared, stated)
    jobs = [job for name, job in body.items() if name not in ("variables", "include")]
    for job in (body, *jobs):
        variables = shared | variables_in(job["variables"])
        for container in (job["image"], *job["services"]):
            stated.images += images_in(container["name"] or container, variables)
        commands = [n for key in ("before_script", "script") for n in job[key].walk() if n.text]
        script = "\n".join(command.text or "" for command in commands)
        stated.images += images_in_script(script, {**variables}, job["script"].line)
        trigger = job["trigger"]
        _includes(trigger["include"], variables, stated)
        for project in (trigger["project"] or trigger, *(need["project"] for need in job["needs"])):
            if project.text:
                reference = Reference(Via.CI, project.line, version=trigger["branch"].text)
                _add(reference, project.text, variables, stated)
    return stated


def _includes(includes: Node, variables: Variables, stated: Stated) -> None:
    for entry in includes.one_or_many():
        passed = tuple(name for name, _ in entry["inputs"].items())
        reference = Reference(Via.CI, entry.line, passed=passed)
        if project := entry["project"].text:
            reference = replace(reference, line=entry["project"].line, version=entry["ref"].text)
            for file in entry["file"].one_or_many():
                _add(replace(reference, path=file.text), project, variables, stated)
        elif component := entry["component"].text:
            address, _, version = component.partition("@")
            project, _, name = address.rpartition("/")
            reference = replace(reference, path=f"templates/{name}.yml", version=version or None)
            _add(reference, project, variables, stated, has_host=True)
        elif file_at := downloaded(Via.CI, entry.line, entry["remote"].text or entry.text or ""):
            stated.references.append(replace(file_at, passed=passed))
        elif (local := entry["local"].text or entry.text) and not re.search(r"[*$:]", local):
            stated.references.append(replace(reference, path="/" + local))


def _add(
    reference: Reference, project: str, variables: Variables, stated: Stated, has_host: bool = False
) -> None:
    for text in expand(project, variables):
        host, _, rest = text.partition("/") if has_host else ("<host>", "", text)
        if rest == "<path>":
            stated.references.append(replace(reference, path=f"/{reference.path or ''}"))
            continue
        # A sibling project, named from the namespace, keeps its mark until it is linked.
        url = on_same_host(rest.replace("<owner>", "-owner-"))
        if url and host not in ("<host>", "*"):
            url = canonical_url(f"https://{text}")
        if url:
            stated.references.append(replace(reference, url=url.replace("-owner-", "<owner>")))
        else:
            stated.blind.append(Blind("the project's path is set elsewhere", reference.line))


def link_pipeline(tree: Tree, path: str, stated: Stated) -> FileFacts:
    namespace = tree.url.partition("/")[2].rpartition("/")[0]
    references = [
        replace(r, url=r.url and r.url.replace("<owner>", namespace)) for r in stated.references
    ]
    stated = replace(stated, references=references)
    offered = offer(tree, Via.CI, path, stated.inputs)
    if path == ".gitlab-ci.yml":
        return facts_of(tree, path, stated, offered, scope=Scope.DEV)
    offers = [offered]
    if found := re.fullmatch(r"(templates/[^/]+)/template\.yml", path):
        offers.append(
            replace(offer(tree, Via.CI, f"{found[1]}.yml", stated.inputs), component=path)
        )
    # In a template for other projects, the project's own name and unset variables are theirs.
    if not path.startswith(".gitlab"):
        stated = replace(stated, images=[i for i in stated.images if i.name and "<" not in i.name])
    return facts_of(tree, path, stated, *offers, component=path)


def _read(content: bytes) -> Stated:
    documents = parse_yaml(content) or [Node(None, 1)]
    documents[-1].mapping()
    return read_pipeline(documents)


READERS = (Reader("gitlab-ci", PIPELINES, Stated, or_unreadable(_read), link_pipeline),)
