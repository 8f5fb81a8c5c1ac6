import pytest
import yaml

from benchmarks.workspaces import LABELS, load_labels
from graphcore.identity.infra import CODEOWNERS
from repomesh_operations.graph.owners import Ownership
from repomesh_operations.questions.export.operation import export
from repomesh_operations.questions.owners import owners
from tests.support.linking import link_repo
from tests.support.repos import npm


def owners_of(files, url, path):
    provides = [p for facts in link_repo(files, url).values() for p in facts.provides]
    (stated,) = [p.detail.owners for p in provides if p.key == CODEOWNERS]
    return Ownership(codeowners=list(stated)).of(path)


ON_GITHUB = r"""
* @all # and not @this
*.js @js dev@example.com
docs/* @docs
apps/ @apps
/apps/free
/a\ b @spaces
/pages/[id] @pages
**/logs @logs
"""
ON_GITLAB = """
* @all
docs/index.md @index
/plain @plain
[Ruby] @ruby
*.rb
!/generated/
/generated/kept.rb @late
^[Guides][2] @writers
/guides/
[ruby]
/lib/ @lib
"""


@pytest.mark.parametrize(
    ("path", "expected"),
    {
        None: "@all",
        "a/b.js": "@js dev@example.com",
        "docs/a.md": "@docs",
        "docs/deep/a.md": "@all",
        "x/docs/a.md": "@all",
        "x/apps/a.js": "@apps",
        "apps": "@all",
        "apps/free/a": "",
        "a b/c": "@spaces",
        "pages/[id]/a": "@pages",
        "pages/i/a": "@all",
        "a/logs/b/c": "@logs",
    }.items(),
)
def test_on_github_the_last_match_wins(path, expected):
    assert owners_of({"CODEOWNERS": ON_GITHUB}, "github.com/a/b", path) == expected.split()


@pytest.mark.parametrize(
    ("path", "expected"),
    {
        "x/docs/index.md": "@index",
        "plain/a": "@all",
        "a/b.rb": "@all @ruby",
        "generated/kept.rb": "@all",
        "guides/a.rb": "@all @ruby @writers",
        "lib/a.rb": "@all @lib",
    }.items(),
)
def test_on_gitlab_sections_add_up(path, expected):
    assert owners_of({"CODEOWNERS": ON_GITLAB}, "gitlab.com/a/b", path) == expected.split()


@pytest.mark.parametrize(
    ("url", "owner"), [("github.com/a/b", "@hub"), ("gitlab.com/a/b", "@docs")]
)
def test_each_host_reads_the_first_file_in_its_own_order(url, owner):
    files = {".github/CODEOWNERS": "* @hub", "docs/CODEOWNERS": "* @docs", "x/CODEOWNERS": "* @x"}

    assert owners_of(files, url, "x/a") == [owner]


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_change_no_owner(end):
    assert owners_of({"CODEOWNERS": f"* @a{end}/b @b{end}"}, "github.com/a/b", "a") == ["@a"]


async def test_the_labelled_owners(mesh):
    labels = load_labels(LABELS / "cases/codeowners-sections.json")
    for repo in labels["repos"]:
        mesh.write(repo["name"], repo["files"], repo["url"])
    await mesh.scan()

    assert labels["owners"] == {
        repo: {path: (await mesh.ask(owners, repo=repo, path=path)).owners for path in paths}
        for repo, paths in labels["owners"].items()
    }


async def test_the_catalog_and_then_the_team_stand_in(mesh):
    entity = "kind: Component\nmetadata: {name: api}\nspec: {owner: 'group:default/core'}"
    mesh.write("app", {"CODEOWNERS": "*.sql @dba", "api/catalog-info.yaml": entity})
    await mesh.scan()
    await mesh.pool.execute("update teams set name = 'web'")

    paths = ("api/a.sql", "api/a.py", "a.py")
    found = [(await mesh.ask(owners, repo="app", path=path)).owners for path in paths]
    assert found == [["@dba"], ["core"], ["web"]]


async def test_the_backstage_export_has_valid_distinct_names(mesh):
    mesh.write("a b", npm("one", "two") | {"CODEOWNERS": "* @acme/web"}, "https://h.dev/acme/one")
    mesh.write("a-b", npm("two"))
    await mesh.scan()

    first, second = yaml.safe_load_all((await mesh.ask(export, format="backstage")).content)

    assert (first["metadata"]["name"], second["metadata"]["name"]) == ("a-b-1", "a-b-2")
    assert first["spec"]["dependsOn"] == ["component:default/a-b-2"]
    assert first["spec"]["owner"] == "group:default/web"
