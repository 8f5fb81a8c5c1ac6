import pytest

from tests.support import services
from tests.support.linking import link_repo
from tests.support.look_alikes import with_look_alikes


@pytest.fixture(autouse=True)
def look_alikes(monkeypatch):
    """The rules of registries and shared packages have their samples here."""

    def linked(files, url):
        with with_look_alikes(files):
            return link_repo(files, url)

    monkeypatch.setattr(services, "link_repo", linked)
