import pytest

from tests.support.api import open_api


@pytest.fixture
async def api(mesh):
    async with open_api(mesh) as api:
        yield api
