import json

import pytest

from tests.support.packages import blind_lines, published, reading_of, required

SPECS = {
    "^1.2.0": "kit ^1.2.0",
    "latest": "kit latest",
    "npm:@acme/ui@^1": "@acme/ui ^1",
    "npm:dates": "dates",
    "npm:^2.0.0": "kit ^2.0.0",
    "acme/ui#v2": "kit v2 <- github.com/acme/ui",
    "gitlab:acme/web/ui#semver:^1": "kit ^1 <- gitlab.com/acme/web/ui",
    "git+ssh://git@git.acme.dev:web/ui.git#main": "kit main <- git.acme.dev/web/ui",
    "git@github.com:acme/ui.git": "kit <- github.com/acme/ui",
    "https://codeload.github.com/acme/ui/tar.gz/abc": "kit <- github.com/acme/ui",
    "https://cdn.acme.dev/kit-1.0.0.tgz?token=abc": "kit",
    "patch:kit@npm%3A1.0.0#./fix.patch": "kit 1.0.0",
    "workspace:^": "kit ^ <- local",
    "file:libs/kit": "kit <- local",
    "link:../kit": "kit",
}


@pytest.mark.parametrize(("spec", "expected"), SPECS.items())
def test_each_kind_of_spec(spec, expected):
    files = {"package.json": json.dumps({"dependencies": {"kit": spec}})}

    assert required(files) == [f"1 {expected}"]


def test_sections_give_scopes_and_lines():
    text = """{"name": "@acme/app", "version": "2.0.0", "private": true, "keywords": ["kit"],
      "peerDependencies": {"a": "*"},
      "devDependencies": {"//": "a comment", "b": "1"},
      "optionalDependencies": {"c": "2"}}"""

    assert published({"package.json": text}) == ["@acme/app 2.0.0 private"]
    assert required({"package.json": text}) == ["2 a * (peer)", "3 b 1 (dev)", "4 c 2 (optional)"]


def test_a_workspace_supplies_members_catalogs_and_overrides():
    files = {
        "apps/shop/package.json": """{"dependencies": {
            "ui": "catalog:",
            "dates": "catalog:old",
            "helpers": "*",
            "left-out": "1",
            "queue": "^3",
            "theme": "file:../../local/theme",
            "lost": "catalog:"}}""",
        "pnpm-workspace.yaml": """
            packages: [apps/*, './libs/**', '!libs/out']
            catalog: {ui: ^1.10}
            catalogs: {old: {dates: 'npm:@acme/calendar@1'}}
            overrides: {queue: 'github:labs/queue'}""",
        "libs/deep/helpers/package.json": '{"name": "helpers"}',
        "libs/out/package.json": '{"name": "left-out"}',
        "local/theme/package.json": '{"name": "@acme/theme"}',
    }

    assert required(files) == [
        "2 ui ^1.10",
        "3 @acme/calendar 1",
        "4 helpers * <- local",
        "5 left-out 1",
        "6 queue ^3 <- github.com/labs/queue",
        "7 @acme/theme <- local",
        "8 lost catalog:",
    ]
    assert blind_lines(files) == [8]


def test_a_section_of_the_wrong_type_is_unreadable_and_not_empty():
    reading = reading_of("package.json", '{\n"dependencies": "kit"}')

    assert reading.reason == "expected a mapping at line 2"
