import pytest

from tests.support.hosts.gitea import Owner
from tests.support.hosts.github import FakeGitHub
from tests.support.hosts.gitlab import FakeGitLab
from tests.support.hosts.hosted import config_of, hosted
from tests.support.repos import npm


@pytest.fixture(params=["github", "gitlab"])
def host(request):
    """Each stand-in host, with an `app` that depends on a `lib`."""
    with {"github": FakeGitHub, "gitlab": FakeGitLab}[request.param]() as host:
        host.push("acme/lib", npm("lib"))
        host.push("acme/app", npm("app", "lib"))
        yield host


@pytest.fixture
async def org(mesh, host):
    """An organisation that has the host configured."""
    async with hosted(mesh, main=config_of(host)) as org:
        yield org


@pytest.fixture
async def acme(org, host):
    """The same, with `acme` onboarded."""
    await org.onboard(f"{host.url}/acme")
    host.calls.clear()
    return org


@pytest.fixture
async def owner(gitea, tmp_path):
    """The same two repositories on the real Gitea."""
    owner = Owner(gitea, tmp_path / "clones")
    owner.push("lib", npm("lib") | {".gitattributes": "package.json export-ignore\n"})
    owner.push("App", npm("app", "lib"))
    await owner.published("lib")
    await owner.published("App")
    return owner
