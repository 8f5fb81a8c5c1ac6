import json

import pytest

from graphcore.identity.keys import Ecosystem
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.uses.operation import uses
from repomesh_operations.questions.uses.ranges import admits
from repomesh_operations.questions.uses.standing import Standing
from tests.support.repos import write_repo

# An ecosystem, a constraint, a version that it takes and one that it does not.
RANGES = [
    ("npm", "^1.2.0", "1.9.0", "2.0.0-rc.1"),
    ("npm", "^0.1", "0.1.5", "0.2.0"),
    ("npm", "1", "1.4.0", "2.0.0"),
    ("npm", "1.2.x", "1.2.9", "1.3.0"),
    ("npm", ">= 1.0.0 < 3 || ^2", "2.5.0", "3.0.0"),
    ("npm", "1.2.3", "1.2.3", "1.2.4"),
    ("pypi", "~=1.2", "1.9", "2.0"),
    ("pypi", "==1.*,!=1.5", "1.6", "1.5"),
    ("pypi", ">=1", "2.0", "2.0rc1"),
    ("pypi", "^1.2", "1.9", "2.0"),
    ("pypi", "1.2", "1.2.0", "1.2.1"),
    ("cargo", "1.2.0", "1.9.0", "2.0.0"),
    ("cargo", "0.3", "0.3.9", "0.4.0"),
    ("cargo", ">=1.2, <1.5", "1.4.0", "1.5.0"),
    ("cargo", "1.2.*", "1.2.4", "1.3.0"),
    ("cargo", "=1.2.0", "1.2.0", "1.2.1"),
    ("go", "v1.2.0", "1.2.0", "v1.2.1"),
    ("maven", "1.2", "1.2.0", "1.3"),
    ("maven", "[1.0,2.0)", "1.10", "2.0"),
    ("maven", "1.+", "1.7", "2.0"),
    ("nuget", "1.2.0", "1.2", "1.3.0"),
    ("nuget", "[1.0, 2.0)", "1.0.0", "1.5.0"),
    ("nuget", "1.*", "1.5.0", "1.6.0-beta"),
    ("gem", "~> 1.2, >= 1.2.5", "1.9", "1.2.4"),
    ("gem", "~> 1.2.0", "1.2.7", "1.3.0"),
    ("composer", "~1.2", "1.9.0", "2.0.0"),
    ("composer", "~1.2.3|^3.0@dev", "v3.1.0", "1.3.0"),
    ("hex", "~> 1.2 or ~> 2.0.0", "2.0.4", "2.1.0"),
    ("pub", "^0.0.3", "0.0.9", "0.1.0"),
    ("swift", ">=1.0.0 <2.0.0", "1.5.0", "2.0.0"),
]


@pytest.mark.parametrize(("ecosystem", "constraint", "taken", "refused"), RANGES)
def test_each_ecosystem_has_its_own_range_rules(ecosystem, constraint, taken, refused):
    assert admits(Ecosystem(ecosystem), constraint, taken) is True
    assert admits(Ecosystem(ecosystem), constraint, refused) is False


@pytest.mark.parametrize("ecosystem", Ecosystem)
@pytest.mark.parametrize("constraint", ["${money.version}", "next", "[", ">>1 ("])
def test_a_constraint_that_is_not_understood_is_unknown(ecosystem, constraint):
    assert admits(ecosystem, constraint, "1.0.0") is None


@pytest.mark.parametrize(
    ("ref", "hold", "uptake"),
    [
        ("v2.0.0", "pinned", "current"),
        ("v1.0", "pinned", "edit-manifest"),
        ("1c0ffee", "pinned", "edit-manifest"),
        ("main", "floating", "unknown"),
    ],
)
def test_a_git_ref_is_not_a_range(ref, hold, uptake):
    standing = Standing(Ecosystem.CARGO, ref, from_git=True)

    assert (standing.hold, standing.uptake("2.0.0")) == (hold, uptake)


@pytest.mark.parametrize(
    ("ecosystem", "constraint", "newest", "behind"),
    [
        ("pypi", ">=0.16.0,<1", "0.16.0+dev", False),
        ("pypi", ">=0.16.0,<1", "1.0.0+dev", True),
        ("pypi", ">=1,<3", "2.0a1", False),
        ("pypi", ">=1,<2", "2.0b1", True),
        ("pypi", ">=1.0.post1", "1.0.post2", False),
        ("npm", "^1.0.0", "1.3.0-next.1", False),
        ("npm", "^1.0.0", "2.0.0-canary.4", True),
        ("cargo", "0.3", "0.3.5-nightly", False),
        ("gem", "~> 1.2", "1.3.0.a", False),
        ("maven", "[1.0,2.0)", "1.5-M1", False),
    ],
)
def test_a_version_with_any_suffix_stands_for_its_release(ecosystem, constraint, newest, behind):
    assert Standing(Ecosystem(ecosystem), constraint).is_behind(newest) is behind


def consumer(constraint, locked=None):
    files = {"package.json": json.dumps({"dependencies": {"money": constraint}})}
    if locked:
        packages = {"": {}, "node_modules/money": {"version": locked}}
        files["package-lock.json"] = json.dumps({"packages": packages})
    return files


async def test_consumers_are_held_against_the_provider_and_a_coming_version(mesh):
    mesh.write("money", {"package.json": '{"name": "money", "version": "2.1.0"}'})
    mesh.write("floats", consumer("^2.0.0"))
    mesh.write("locked", consumer("^2.0.0", "2.0.3"))
    mesh.write("old", consumer("^1.0.0"))
    mesh.write("pinned", consumer("2.1.0"))
    await mesh.scan()

    reply = await mesh.ask(uses, package="money", version="2.2.0")

    assert [(p.repo, p.version) for p in reply.providers] == [("money", "2.1.0")]
    assert [(c.repo, c.version, c.hold, c.behind, c.uptake) for c in reply.consumers] == [
        ("floats", None, "floating", False, "automatic"),
        ("locked", "2.0.3", "floating", True, "update-lock"),
        ("old", None, "floating", True, "edit-manifest"),
        ("pinned", "2.1.0", "pinned", False, "edit-manifest"),
    ]

    mesh.write("locked", consumer("^2.0.0", "2.1.0"))
    await mesh.scan()
    page = await mesh.ask(uses, package="npm:money", offset=1, limit=1)
    assert ([(c.locked, c.behind) for c in page.consumers], page.next) == ([("2.1.0", False)], 2)


async def test_a_third_party_module_is_found_in_every_major_version(mesh):
    lines = ("x.dev/log v1.9.0", "x.dev/log/v2 v2.0.0", "x.dev/log/v2/extra v1.0.0")
    mesh.write("app", {"go.mod": "".join(f"require {line}\n" for line in lines)})
    await mesh.scan()

    reply = await mesh.ask(uses, package="x.dev/log/v2")

    assert [(c.version, c.provider) for c in reply.consumers] == [
        ("v1.9.0", None),
        ("v2.0.0", None),
    ]
    with pytest.raises(RefusalError, match=r"Did you mean x\.dev/log"):
        await mesh.ask(uses, package="x.dev/lug")


def test_the_command_groups_consumers_by_what_they_must_do(repomesh, tmp_path):
    write_repo(tmp_path / "shop", consumer("~1.0.0"))
    repomesh("scan", tmp_path)

    shown = repomesh("uses", "money", "--version", "1.1.0").stdout

    assert "Must change a manifest to get 1.1.0" in shown
    assert "shop/package.json:1" in shown
