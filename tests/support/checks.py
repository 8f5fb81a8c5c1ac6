"""Check edits to the repositories of a mesh."""

from repomesh_cli.checking import Wanted, check_folders
from tests.support.mesh import WORKERS
from tests.support.repos import commit, write_files

KIT = "def pay(amount, currency='EUR'):\n    pass\n\n\ndef spare():\n    pass\n"
APP = "from kit import pay\n\n\ndef buy():\n    pay(1)\n"
RENAMED = {"kit/__init__.py": KIT.replace("pay", "charge")}
BROKEN = [("breaking", "kit.pay", "app/app.py:1", "app/app.py:5")]


async def publish(mesh, **repos):
    """Commit each repository's files, and scan them all."""
    for name, files in repos.items():
        commit(mesh.write(name, files, f"https://github.com/acme/{name}"))
    await mesh.scan()


async def checked(mesh, asker=None, base="HEAD", head=None, **edits):
    """Edit working trees, and check them together."""
    for name, files in edits.items():
        write_files(mesh.folder / name, files)
    wanted = Wanted([mesh.folder / name for name in edits], [base], [head] if head else [])
    return await check_folders(asker or mesh.session, WORKERS, wanted)


def brief(result):
    """Each finding's severity and subject, then its consumers' places."""
    return [
        (f.severity, f.subject, *(f"{c.repo}/{c.path}:{c.line}" for c in f.consumers))
        for f in result.findings
    ]


async def found(mesh, **edits):
    return brief(await checked(mesh, **edits))


def python(name, *requires, version="1.0.0"):
    listed = ", ".join(f'"{each}"' for each in requires)
    manifest = f'[project]\nname = "{name}"\nversion = "{version}"\ndependencies = [{listed}]\n'
    return {"pyproject.toml": manifest}


async def shop(mesh, constraint=">=1.0", app=APP, kit=KIT):
    consumer = python("app", f"kit{constraint}") | {"app.py": app, "CODEOWNERS": "* @acme/shop\n"}
    await publish(mesh, kit=python("kit") | {"kit/__init__.py": kit}, app=consumer)
