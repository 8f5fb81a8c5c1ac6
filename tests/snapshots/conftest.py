import shutil

import pytest

from tests.support.repos import SHOP


@pytest.fixture
async def shop(mesh):
    """The example system, scanned."""
    shutil.copytree(SHOP, mesh.folder, dirs_exist_ok=True)
    for repo in mesh.folder.iterdir():
        mesh.write(repo.name, {})
    await mesh.scan()
    return mesh
