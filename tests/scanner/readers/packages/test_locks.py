import pytest

from tests.support.linking import link_repo
from tests.support.packages import reading_of

MEMBER = {"apps/a/package.json": '{"dependencies": {"ui": "npm:@acme/ui@^1.0.0"}}'}
LOCKED = {
    "npm": MEMBER
    | {
        "package-lock.json": """{"packages": {"apps/a": {}, "node_modules/ui": {"version": "9.0.0"},
            "apps/a/node_modules/ui": {"name": "@acme/ui", "version": "1.2.3"}}}"""
    },
    "npm 6": {
        "package.json": '{"dependencies": {"ui": "^1"}}',
        "package-lock.json": '{"dependencies": {"ui": {"version": "1.2.3"}}}',
    },
    "pnpm": MEMBER
    | {
        "pnpm-lock.yaml": """importers:
  apps/a:
    dependencies:
      ui: {specifier: x, version: '@acme/ui@1.2.3(react@18.0.0)'}
packages:
  other@9.0.0: {}
"""
    },
    "pnpm 7": {
        "package.json": '{"dependencies": {"ui": "^1"}}',
        "pnpm-lock.yaml": "dependencies:\n  ui: 1.2.3_react@18.0.0\n",
    },
    "yarn 1": MEMBER
    | {
        "yarn.lock": '"@acme/ui@^9":\n  version "9.0.0"\n\n'
        '"@acme/ui@1.x", "ui@npm:@acme/ui@^1.0.0":\n  version "1.2.3"\n'
    },
    "yarn 4": MEMBER
    | {"yarn.lock": '"@acme/ui@npm:1.x, @acme/ui@npm:^1.0.0":\n  version: 1.2.3\n'},
    "uv": {
        "a/pyproject.toml": '[project]\nname = "A"\ndependencies = ["Acme_UI"]',
        "uv.lock": '[[package]]\nname = "a"\nsource = {editable = "a"}\n'
        '[[package]]\nname = "acme-ui"\nversion = "1.2.3"',
    },
    "poetry": {
        "pyproject.toml": '[tool.poetry.dependencies]\nui = "^1"',
        "poetry.lock": '[[package]]\nname = "UI"\nversion = "1.2.3"',
    },
    "cargo": {
        "a/Cargo.toml": '[package]\nname = "a"\n[dependencies]\nui = "1"',
        "Cargo.lock": """package = [{name = "a", version = "0.1.0", dependencies = ["ui 1.2.3"]},
            {name = "ui", version = "1.2.3", source = "r"},
            {name = "ui", version = "9.0.0", source = "r"}]""",
    },
    "bundler": {
        "Gemfile": "gem 'ui'",
        "Gemfile.lock": "GEM\n  specs:\n    ui (1.2.3-x86_64-linux)\n      other (~> 9)\n",
    },
    "composer": {
        "composer.json": '{"require-dev": {"acme/ui": "^1"}}',
        "composer.lock": '{"packages-dev": [{"name": "acme/ui", "version": "1.2.3"}]}',
    },
}


@pytest.mark.parametrize("files", LOCKED.values(), ids=LOCKED)
def test_a_use_carries_its_locked_version_and_the_lock_states_nothing(files):
    (use,) = [use for facts in link_repo(files).values() for use in facts.uses]

    assert use.detail.locked == "1.2.3"


def test_a_lock_does_not_reach_a_package_outside_its_workspace():
    files = MEMBER | {
        "package-lock.json": '{"packages": {"node_modules/ui": {"version": "1.0.0"}}}'
    }

    assert link_repo(files)["apps/a/package.json"].uses[0].detail is None


def test_a_long_yarn_entry_with_no_version_locks_nothing():
    assert reading_of("yarn.lock", '"ui@1":\n' + "  a\n" * 200).versions == {}
