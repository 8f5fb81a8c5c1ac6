import threading

import pytest

from repomesh_operations.questions.status import status
from repomesh_scanner import handlers
from repomesh_scanner.publishing import Publisher
from repomesh_scanner.scan import changes

FILES = {
    "pyproject.toml": '[project]\nname = "pkg"\n',
    "pkg/a.py": "def a(): ...\n",
    "pkg/b.py": "def b(): ...\n",
}


@pytest.fixture
def late_problems(monkeypatch):
    """Holds a scan back until its linked files are sent, and then gives them these problems."""
    problems, were_sent = {}, threading.Event()
    send, note_files = Publisher.send_so_far, changes._note_files

    async def send_so_far(publisher, files, held):
        await send(publisher, files, held)
        if len(publisher._sent) == 2:
            were_sent.set()

    def note_files_later(state, files, *others):
        assert were_sent.wait(60)
        files.problems |= problems
        note_files(state, files, *others)

    monkeypatch.setattr(handlers, "_STORING_SECONDS", 0.01)
    monkeypatch.setattr(Publisher, "send_so_far", send_so_far)
    monkeypatch.setattr(changes, "_note_files", note_files_later)
    return problems


async def stored(mesh):
    return dict(await mesh.pool.fetch("select path, problem from files"))


async def test_files_that_are_sent_early_are_applied_with_the_rest(mesh, late_problems):
    mesh.write("app", FILES)

    await mesh.scan()

    assert await stored(mesh) == dict.fromkeys(FILES)
    assert await mesh.pool.fetchval("select count(*) from scans") == 1


async def test_a_problem_that_shows_after_its_file_was_sent_is_reported(mesh, late_problems):
    late_problems["pkg/a.py"] = "it is damaged"
    mesh.write("app", FILES)

    await mesh.scan()

    assert await stored(mesh) == dict.fromkeys(FILES) | late_problems
    assert [gap.path for gap in (await mesh.ask(status)).gaps] == ["pkg/a.py"]
