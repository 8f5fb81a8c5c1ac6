"""GitHub Actions: workflows, reusable workflows and actions. Gitea and Forgejo share the format."""

import posixpath
import re

from msgspec.structs import replace

from graphcore.facts import Blind, FileFacts
from graphcore.facts.infra import Input
from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Scope, Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.images.commands import images_in_script
from repomesh_scanner.readers.infra.images.names import Deed, Image, images_in
from repomesh_scanner.readers.infra.stated import Reference, Stated, facts_of, offer, on_same_host
from repomesh_scanner.readers.infra.variables import Variables, variables_in
from repomesh_scanner.regexes import regex

_FOLDERS = (".github/workflows", ".gitea/workflows", ".forgejo/workflows")
_USES = regex(r"(https?://[^/]++/)?([\w.-]++/[\w.-]++)(?:/([^@]*+))?@(\S++)")
_IMAGE_INPUT = regex(r"(docker[-_]?)?image([-_]?name)?", re.IGNORECASE)
_BUILDERS = ("docker/build-push-action", "depot/build-push-action")


def _read_workflow(content: bytes) -> Stated:
    workflow = parse_yaml_document(content)
    workflow.mapping()
    stated, triggers = Stated(), workflow["on"]
    if "workflow_call" in triggers or any(
        t.text == "workflow_call" for t in triggers.one_or_many()
    ):
        call = triggers["workflow_call"]
        stated.inputs = _inputs(call["inputs"]) + _inputs(call["secrets"], "secrets.")
    for job in workflow["jobs"].mapping().values():
        variables = variables_in(workflow["env"]) | variables_in(job["env"]) | _matrix(job)
        _call(job, stated)
        stated.images += _delegated(job, variables)
        for container in (job["container"], *(service for _, service in job["services"].items())):
            stated.images += images_in(container["image"] or container, variables)
        _steps(job["steps"], variables, stated)
    if stated.inputs is not None:
        # Its caller names these, and it is the caller's repository that they speak of.
        stated.images = [image for image in stated.images if image.name and "<" not in image.name]
    return stated


def _read_action(content: bytes) -> Stated:
    action = parse_yaml_document(content)
    if "runs" not in action:
        return Stated()
    stated = Stated(inputs=_inputs(action["inputs"]))
    _steps(action["runs"]["steps"], {}, stated)
    if (action["runs"]["image"].text or "").startswith("docker://"):
        stated.images += images_in(action["runs"]["image"], {})
    stated.images = [image for image in stated.images if image.name and "<" not in image.name]
    return stated


def _inputs(declared: Node, prefix: str = "") -> list[Input]:
    return [
        Input(prefix + name.lower(), spec["required"].is_true and "default" not in spec)
        for name, spec in declared.items()
    ]


def _matrix(job: Node) -> dict[str, list[str]]:
    matrix = job["strategy"]["matrix"]
    variables = variables_in(matrix, "matrix.")
    rows = [("matrix.", row) for row in matrix["include"]]
    rows += [(f"matrix.{name}.", row) for name, values in matrix.items() for row in values]
    for prefix, row in rows:
        for name, values in variables_in(row, prefix).items():
            variables.setdefault(name, []).extend(values)
    return variables


def _steps(steps: Node, variables: Variables, stated: Stated) -> None:
    # A step hands values on through $GITHUB_ENV.
    known = dict(variables)
    for step in steps:
        _call(step, stated)
        known |= variables_in(step["env"])
        stated.images += images_in_script(step["run"].text or "", known, step["run"].line)
        action, given = (step["uses"].text or "").partition("@")[0].lower(), step["with"]
        if action in _BUILDERS:
            stated.images += _built(given, steps, known)
        elif action == "actions/checkout" and (url := on_same_host(given["repository"].text or "")):
            line = given["repository"].line
            stated.references.append(Reference(Via.CI, line, url, tentative=True))


def _built(given: Node, steps: Node, variables: Variables) -> list[Image]:
    names = given["tags"].text or ""
    # Most workflows compute their tags in an earlier step, from the names that it is given.
    for step in steps:
        source = step["with"]["images"] or step["with"]["prefix"]
        if source.text and f"steps.{step['id'].text}.outputs.tags" in names:
            names = re.sub(r":\s+", "\n", source.text)
    outputs = given["outputs"].text or ""
    names = "\n".join([names, *re.findall(r"\bname=([^,\n]+)", outputs)])
    listed = [
        Node(name.strip().removeprefix("name="), given.line) for name in re.split("[,\n]", names)
    ]
    pushes = given["push"].text not in (None, "false") or "push=true" in outputs
    context = posixpath.dirname(given["file"].text or "") or given["context"].text
    deed = Deed.PUSHES if pushes else Deed.BUILDS
    return images_in(Node(listed, given.line), variables, deed, context)


def _delegated(job: Node, variables: Variables) -> list[Image]:
    """The image that a job asks a shared workflow to build, going by the names of both."""
    if not re.search(r"(docker|image|container)[^/]*\.ya?ml", job["uses"].text or ""):
        return []
    given = [value for name, value in job["with"].items() if _IMAGE_INPUT.fullmatch(name)]
    return [
        image if re.search("/|<path>", image.name) else replace(image, name=f"*/{image.name}")
        for value in given
        for image in images_in(value, variables, Deed.BUILDS, job["with"]["context"].text)
        if image.name
    ]


def _call(caller: Node, stated: Stated) -> None:
    uses = caller["uses"]
    if not (target := (uses.text or "").strip()):
        return
    # Names of inputs and secrets ignore case.
    passed = [name.lower() for name, _ in caller["with"].items()]
    passed += [f"secrets.{name.lower()}" for name, _ in caller["secrets"].items()]
    passed += ["secrets.*"] if caller["secrets"].text == "inherit" else []
    if target.startswith("docker://"):
        stated.images += images_in(uses, {})
    elif target.startswith("./"):
        stated.references.append(Reference(Via.CI, uses.line, None, target[1:], None, (*passed,)))
    elif found := _USES.fullmatch(target):
        host, project, path, version = found.groups()
        if url := canonical_url(host + project) if host else on_same_host(project):
            stated.references.append(Reference(Via.CI, uses.line, url, path, version, (*passed,)))
    else:
        stated.blind.append(Blind("`uses` is not of the form owner/repo@ref", uses.line))


def _link_workflow(tree: Tree, path: str, stated: Stated) -> FileFacts:
    # Anywhere else it is a copy, and never runs.
    if folder_of(path) not in _FOLDERS:
        return FileFacts()
    if stated.inputs is None:
        return facts_of(tree, path, stated, scope=Scope.DEV)
    return facts_of(tree, path, stated, offer(tree, Via.CI, path, stated.inputs), component=path)


def _link_action(tree: Tree, path: str, stated: Stated) -> FileFacts:
    if stated.inputs is None:
        return FileFacts()
    folder = folder_of(path)
    offered = offer(tree, Via.CI, folder, stated.inputs)
    return facts_of(tree, path, stated, offered, component=folder)


_WORKFLOWS = tuple(f"{folder}/*.{ending}" for folder in _FOLDERS for ending in ("yml", "yaml"))
_ACTIONS = ("action.yml", "action.yaml")

READERS = (
    Reader("github-workflow", _WORKFLOWS, Stated, or_unreadable(_read_workflow), _link_workflow),
    Reader("github-action", _ACTIONS, Stated, or_unreadable(_read_action), _link_action),
)
