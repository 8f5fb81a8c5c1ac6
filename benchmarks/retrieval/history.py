"""Turn a repository's commits into tasks with known answers."""

import re
from typing import NamedTuple

from benchmarks.workspaces import git
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import is_source
from repomesh_scanner.roles import role_of

MIN_WORDS = 4
MAX_FILES = 10
MAX_MESSAGE = 2000

_TRAILER = re.compile(r"(?im)^[a-z-]+-by:.*$")


class Task(NamedTuple):
    parent: str
    message: str
    files: list[str]


def is_answer(path):
    """Tests and examples are left out of the answer, and of every tool's list too."""
    return is_source(path) and role_of(path) is Role.PRODUCTION


def clone(mirror, folder):
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        git(folder.parent, "clone", "-q", "--shared", "--no-checkout", mirror, folder.name)
    return folder


def tasks_of(mirror, count):
    """The newest commits that have a message of a few words and modify a few source files."""
    options = ["--no-merges", "--no-renames", "--diff-filter=M", "--name-only", f"-n{count * 30}"]
    log = git(mirror, "log", *options, "--format=%x01%P%x02%B%x02").decode(errors="replace")
    tasks = []
    for entry in log.split("\x01")[1:]:
        parent, message, names = entry.split("\x02")
        message = _TRAILER.sub("", message).strip()[:MAX_MESSAGE]
        files = list(filter(is_answer, names.splitlines()))
        if parent and len(message.split()) >= MIN_WORDS and 0 < len(files) <= MAX_FILES:
            tasks.append(Task(parent, message, files))
    return tasks[:count]
