import pytest

from graphcore.facts.infra import Input
from tests.support.infra import provided, used
from tests.support.linking import link_repo

WORKFLOW = ".github/workflows/ci.yml"
CALLER = """
on: push
jobs:
  shared:
    uses: Acme/CI/.github/workflows/lint.yml@v2
    with: {Level: strict}
    secrets: {token: "${{ secrets.TOKEN }}"}
  build:
    container: {image: "ghcr.io/acme/builder:3"}
    steps:
      # - uses: acme/old@v1
      - uses: acme/setup@0123abc # v1
      - uses: acme/actions/cache@v1
      - uses: ./.github/actions/own
      - uses: docker://acme/linter:1
      - run: echo uses acme/mentioned@v1
"""


def test_a_workflow_uses_workflows_actions_and_images():
    assert used({WORKFLOW: CALLER}) == {
        ("source:github.com/acme/ci//.github/workflows/lint.yml", "v2", 5),
        ("image:ghcr.io/acme/builder", "3", 9),
        ("source:github.com/acme/setup", "0123abc", 12),
        ("source:github.com/acme/actions//cache", "v1", 13),
        ("source:github.com/acme/app//.github/actions/own", None, 14),
        ("image:acme/linter", "1", 15),
    }


def test_a_caller_records_the_names_that_it_passes():
    uses = link_repo({WORKFLOW: CALLER})[WORKFLOW].uses

    assert [use.detail.passed for use in uses if use.detail] == [("level", "secrets.token")]


def test_a_reusable_workflow_declares_its_inputs():
    text = """
on:
  workflow_call:
    inputs: {level: {required: true}, fix: {required: true, default: false}}
    secrets: {token: {required: true}}
"""
    (offered,) = link_repo({WORKFLOW: text})[WORKFLOW].provides

    assert offered.key == f"source:github.com/acme/app//{WORKFLOW}"
    assert offered.detail.inputs == (
        Input("level", True),
        Input("fix"),
        Input("secrets.token", True),
    )


@pytest.mark.parametrize("trigger", ["workflow_call", "[push, workflow_call]", "{workflow_call: }"])
def test_every_spelling_of_the_trigger_makes_a_workflow_reusable(trigger):
    assert provided({WORKFLOW: f"on: {trigger}"}) == {f"source:github.com/acme/app//{WORKFLOW}"}


def test_a_workflow_outside_the_root_never_runs():
    assert used({f"template/{WORKFLOW}": CALLER}) == set()


def test_an_action_named_docs_is_still_an_action():
    files = {".github/actions/docs/action.yml": "runs:\n  steps:\n    - uses: acme/setup@v1\n"}

    assert provided(files) == {"source:github.com/acme/app//.github/actions/docs"}
    assert used(files) == {("source:github.com/acme/setup", "v1", 3)}


def test_gitlab_includes_components_and_triggers():
    text = """
variables: {GROUP: acme/platform}
include:
  - project: $GROUP/ci
    ref: v3
    file: [/a.yml, jobs/b.yml]
  - component: $CI_SERVER_FQDN/acme/parts/scan@1.2
  - remote: https://git.acme.dev/acme/raw/-/raw/main/c.yml
  - local: ci/own.yml
  - template: Security/SAST.gitlab-ci.yml
deploy:
  trigger: {project: $CI_PROJECT_NAMESPACE/deploy}
test:
  script: [!reference [.setup, script]]
  needs: [{project: acme/assets, job: build}]
"""
    assert used({".gitlab-ci.yml": text}, "git.acme.dev/acme/app") == {
        ("source:git.acme.dev/acme/platform/ci//a.yml", "v3", 4),
        ("source:git.acme.dev/acme/platform/ci//jobs/b.yml", "v3", 4),
        ("source:git.acme.dev/acme/parts//templates/scan.yml", "1.2", 7),
        ("source:git.acme.dev/acme/raw//c.yml", "main", 8),
        ("source:git.acme.dev/acme/app//ci/own.yml", None, 9),
        ("source:git.acme.dev/acme/deploy", None, 12),
        ("source:git.acme.dev/acme/assets", None, 15),
    }


def test_a_project_named_by_an_unknown_variable_is_a_gap():
    facts = link_repo({".gitlab-ci.yml": "include: {project: $WHERE/ci, file: a.yml}"})

    assert not facts[".gitlab-ci.yml"].uses
    assert [spot.line for spot in facts[".gitlab-ci.yml"].blind] == [1]


def test_a_component_in_a_folder_answers_to_its_short_name():
    path = "templates/scan/template.yml"
    text = "spec:\n  inputs: {stage: {default: test}, target: }\n---\nscan: {script: x}\n"
    provides = link_repo({path: text}, "gitlab.com/acme/parts")[path].provides

    assert {p.key: p.detail.inputs for p in provides} == dict.fromkeys(
        [f"source:gitlab.com/acme/parts//{name}" for name in (path, "templates/scan.yml")],
        (Input("stage"), Input("target", True)),
    )


def test_pre_commit_uses_only_remote_hooks():
    text = "repos:\n- repo: local\n- repo: git@github.com:acme/hooks.git\n  rev: v1\n"

    assert used({".pre-commit-config.yaml": text}) == {
        ("source:github.com/acme/hooks//.pre-commit-hooks.yaml", "v1", 3)
    }
