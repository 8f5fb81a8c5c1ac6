"""From a trial scan, and its repository's rules and waivers, to what a check is asked."""

from collections.abc import Mapping

from graphcore.errors import RepomeshError
from graphcore.trials import Trial
from repomesh_operations.graph.gaps import Gap, GapKind
from repomesh_operations.questions.check.model import WAIVERS_NAME, CheckedRepo, Waivers
from repomesh_operations.questions.rules.file import DEFAULT_NAME, parse_file
from repomesh_operations.questions.rules.model import Rules

MAX_FILES_NAMED = 20


class UnreadableChangeError(RepomeshError):
    """A verdict would rest on files that cannot be read."""


def prepared(
    name: str,
    trial: Trial,
    unreadable: dict[str, str],
    doubtful: dict[str, str],
    files: Mapping[str, bytes],
) -> tuple[CheckedRepo, list[Gap]]:
    """`files` holds the files of rules and waivers that the head has."""
    rules = files.get(DEFAULT_NAME)
    repo = CheckedRepo(
        trial=trial,
        rules=None if rules is None else parse_file(Rules, DEFAULT_NAME, rules),
        waivers=parse_file(Waivers, WAIVERS_NAME, files.get(WAIVERS_NAME, b"")).waivers,
    )
    accepted = {waiver.subject for waiver in repo.waivers if waiver.is_in_force}
    if unread := [f"  {path}: {why}" for path, why in unreadable.items() if path not in accepted]:
        raise UnreadableChangeError(
            "\n".join(["changed files cannot be read.", *unread[:MAX_FILES_NAMED]])
            + f"\nMend them or, if they are sound, waive their paths in {WAIVERS_NAME}."
        )
    return repo, [
        Gap(kind=GapKind.UNREADABLE, message=why, repo=name, path=path)
        for path, why in (unreadable | doubtful).items()
    ]
