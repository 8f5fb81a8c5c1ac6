import pytest

from tests.support.linking import link_repo
from tests.support.packages import published, reading_of, required


def test_requirements_follow_their_replacements():
    text = """module "go.acme.dev/app/v2" // vanity
require (
    go.acme.dev/queue v1.2.0
    go.acme.dev/retry v1.0.0
    go.acme.dev/clock/v3 v3.1.0 // indirect
    go.acme.dev/lint v0.1.0 // indirect
    go.acme.dev/sibling v0.0.0
)
require go.acme.dev/log v1.0.0
replace (
    go.acme.dev/queue => github.com/labs/queue v1.2.1
    go.acme.dev/retry v1.0.0 => ./patched
    go.acme.dev/log v0.9.0 => ./old
    go.acme.dev/sibling => ../sibling
)
exclude go.acme.dev/bad v1.0.0
tool go.acme.dev/lint/cmd/lint
"""

    assert required({"go.mod": text}) == [
        "3 github.com/labs/queue v1.2.1",
        "4 go.acme.dev/retry v1.0.0 <- local",
        "5 go.acme.dev/clock/v3 v3.1.0 (indirect)",
        "6 go.acme.dev/lint v0.1.0 (dev)",
        "7 go.acme.dev/sibling v0.0.0",
        "9 go.acme.dev/log v1.0.0",
    ]


def test_a_workspace_overrides_its_members():
    files = {
        "a/go.mod": "module a\nrequire b v0.0.0\nrequire c v1.0.0\nreplace c => d v1.0.0",
        "b/go.mod": "module b",
        "go.work": "go 1.22\nuse (\n./a\n./b\n)\nreplace c => e v2.0.0",
    }

    assert required(files) == ["2 b v0.0.0 <- local", "3 e v2.0.0"]


def test_a_nested_copy_of_another_module_is_not_published():
    files = {
        "sdk/go.mod": "module github.com/acme/app/sdk/v2",
        "patched/retry/go.mod": "module github.com/acme/retry",
    }

    assert published(files) == ["github.com/acme/app/sdk/v2", "github.com/acme/retry private"]
    assert link_repo(files)["sdk/go.mod"].provides[0].traits.source_url == "github.com/acme/app"


@pytest.mark.parametrize("text", ["module a\nrequire (\nb v1\n", "require b", "<<<<<<< HEAD"])
def test_a_broken_file_is_unreadable(text):
    assert reading_of("go.mod", text).reason
