"""Tell from its path what a file is to its repository."""

import re
from functools import lru_cache

from graphcore.vocabulary import Role

_FOLDERS = {
    Role.VENDORED: "vendor vendored _vendor third_party third-party thirdparty node_modules "
    "bower_components site-packages .venv venv .terraform pods .yarn .mvn",
    Role.GENERATED: "generated __generated__ generated-sources dist .next",
    Role.FIXTURE: "fixtures __fixtures__ testdata test-data test_data test-fixtures __mocks__ "
    "archetype-resources",
    Role.EXAMPLE: "example examples _example _examples sample samples demos tutorials "
    "playground playgrounds",
    Role.DOCS: "doc docs",
    Role.TEST: "test tests __tests__ spec e2e cypress benches benchmark benchmarks "
    "test-d dtslint __typetests__",
}
# Of several in one path, the first holds.
_ROLES = (*_FOLDERS, Role.PRODUCTION)
_ROLE_OF_FOLDER = {name: role for role, names in _FOLDERS.items() for name in names.split()}
_TEST_FOLDER = re.compile(
    r".*[.a-z]Tests?|(?i:(unit|integration|component|functional|e2e|types?)[-_]?tests?)|test-j\w+"
)
_TEST_FILE = re.compile(
    r"test_.*\.py|(conftest|tests)\.py|.*_(test|spec)\.(py|go|rb|exs)"
    r"|.*[.-](test|spec|cy|tst|(test|spec)-d)\.[cm]?[jt]sx?"
)
# Below one of these the folders spell a package name, such as com/example/docs.
_PACKAGE_ROOT = re.compile(r"(?:^|/)src/[\w-]+/(?:java|kotlin|scala|groovy)(?=/|$)")
# Whole builds kept as the input of a plugin's tests.
_JVM_FIXTURES = re.compile(
    r"(?:^|/)src/(?:(?:test|\w+Test)/(?:resources|projects)"
    r"|it/(?!java|kotlin|scala|groovy)[^/]+)(?:/|$)"
)
# Here `docs` and `test` name a place that the host reads, or what an action does.
_KEPT_BY_HOST = re.compile(r"docs/CODEOWNERS|(?:\.github/)?actions/[^/]+/action\.ya?ml")


@lru_cache(maxsize=2**15)
def role_of(path: str) -> Role:
    folder, _, name = path.rpartition("/")
    if _KEPT_BY_HOST.fullmatch(path):
        return Role.PRODUCTION
    role = _role_of_folder(folder)
    return Role.TEST if role is Role.PRODUCTION and _TEST_FILE.fullmatch(name) else role


@lru_cache(maxsize=8192)
def _role_of_folder(folder: str) -> Role:
    if _JVM_FIXTURES.search(folder):
        return Role.FIXTURE
    if root := _PACKAGE_ROOT.search(folder):
        folder = folder[: root.end()]
    return _ROLES[min(map(_rank_of, folder.split("/")))]


@lru_cache(maxsize=8192)
def _rank_of(name: str) -> int:
    if _TEST_FOLDER.fullmatch(name):
        return _ROLES.index(Role.TEST)
    return _ROLES.index(_ROLE_OF_FOLDER.get(name.lower(), Role.PRODUCTION))
