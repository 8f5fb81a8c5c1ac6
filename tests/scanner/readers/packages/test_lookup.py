from graphcore.identity.keys import Ecosystem
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.packages.lookup import package_of, packages_in
from tests.support.linking import DictFiles


def test_a_file_finds_the_nearest_package_of_its_ecosystem_with_all_its_manifests():
    files = {
        "api/pyproject.toml": '[project]\nname = "api"\ndependencies = ["clock"]',
        "api/requirements/dev.txt": "stubs",
        "api/web/package.json": '{"dependencies": {"ui": "npm:@acme/ui@1"}}',
    }
    tree = Tree(DictFiles(files, "github.com/acme/app"))

    api = package_of(tree, Ecosystem.PYPI, "api/web/tools/build.py")
    (web,) = packages_in(tree, Ecosystem.NPM)

    assert (api.folder, api.name) == ("api", "api")
    assert [requirement.name for requirement in api.requires] == ["clock", "stubs"]
    assert (web.name, web.requires[0].name, web.requires[0].alias) == (None, "@acme/ui", "ui")
    assert package_of(tree, Ecosystem.GO, "api/main.go") is None
