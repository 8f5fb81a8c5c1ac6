"""History from git's objects.

`rev-list` and `diff-tree` are plumbing. Unlike `git log`, they take no signature program, text
converter, external diff or pager from a repository's config.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from graphcore.history.mailmap import MAILMAP, parse_mailmap
from graphcore.history.messages import Touched, commit_of, with_files
from graphcore.history.model import Commit, History, Person
from repomesh_scanner.sources import SourceError, shown_path
from repomesh_scanner.sources.git import Git
from repomesh_scanner.sources.objects import committed_files

MAX_COMMITS = 1000
SHALLOW = "it is a shallow clone, so older commits are missing; `git fetch --unshallow` gets them"

_FIELDS = ("%H", "%P", "%at", "%an", "%ae", "%B")
_DIFF = ("-r", "-z", "--root", "--name-status", "--no-ext-diff", "--no-textconv")


def read_git(git: Git, head: str, known: Mapping[str, Commit]) -> History:
    """The newest commits up to `head`. Only those that are not known are opened."""
    if git.commit_of(head) is None:
        raise SourceError("the scanned commit is gone; scan it again")
    window = git.run("rev-list", f"--max-count={MAX_COMMITS}", head, "--").decode().split()
    is_shallow = git.run("rev-parse", "--is-shallow-repository").strip() == b"true"
    commits = dict(known)
    if wanted := [sha for sha in window if sha not in known]:
        commits |= {commit.sha: commit for commit in _opened(git, wanted, is_shallow)}
    blobs = {path: blob_id for path, blob_id, _ in committed_files(git, head)}
    history = History(tuple(commits[sha] for sha in window))
    caveats = [SHALLOW] if any(commit.is_cut for commit in history.commits) else []
    mailmap = b""
    try:
        mailmap = git.run("cat-file", "blob", blobs[MAILMAP]) if MAILMAP in blobs else b""
    except SourceError:
        caveats.append(f"its {MAILMAP} is not in this clone")
    return replace(
        history,
        mailmap=parse_mailmap(mailmap),
        present=tuple(sorted(blobs.keys() & history.mentioned_paths())),
        caveats=tuple(caveats),
    )


def _opened(git: Git, shas: Sequence[str], is_shallow: bool) -> Iterator[Commit]:
    commits = list(_described(git, shas))
    # To git, the oldest commit of a shallow clone adds every file.
    cut = {commit.sha for commit in commits if is_shallow and not commit.parents}
    files = _touched(git, [c.sha for c in commits if len(c.parents) < 2 and c.sha not in cut])
    for commit in commits:
        if commit.sha in cut:
            yield replace(commit, is_cut=True)
        else:
            yield with_files(commit, files.get(commit.sha, []))


def _described(git: Git, shas: Sequence[str]) -> Iterator[Commit]:
    layout = "".join(f"%x00{field}" for field in _FIELDS) + "%x00"
    options = "--no-walk=unsorted", "--encoding=UTF-8", f"--format={layout}", "--stdin"
    parts = git.run("rev-list", *options, stdin=_lines(shas)).decode(errors="replace").split("\0")
    # Git writes a line of its own before each commit's fields.
    for start in range(1, len(parts) - 1, len(_FIELDS) + 1):
        sha, parents, time, name, email, message = parts[start : start + len(_FIELDS)]
        seconds = int(time[:20]) if time.isdecimal() else 0
        yield commit_of(sha, parents.split(), seconds, Person(name, email), message)


def _touched(git: Git, shas: Sequence[str]) -> dict[str, list[Touched]]:
    # A partial clone lacks the contents that a rename with edits is told by.
    is_partial = git.run("config", "--get-regexp", r"promisor$|^extensions\.partialclone$")
    renames = ["-M100%"] if is_partial else ["-M", "-l100"]
    output = git.run("diff-tree", "--stdin", *_DIFF, *renames, stdin=_lines(shas))
    fields, commits = map(shown_path, output.split(b"\0")[:-1]), set(shas)
    found: dict[str, list[Touched]] = {}
    files: list[Touched] = []
    for field in fields:
        if field in commits:
            files = found[field] = []
        elif field.startswith("R"):
            old, new = next(fields), next(fields)
            files.append(Touched(new, moved_from=old, is_edited=field != "R100"))
        else:
            files.append(Touched(next(fields), is_added=field == "A", is_removed=field == "D"))
    return found


def _lines(shas: Sequence[str]) -> bytes:
    return "".join(f"{sha}\n" for sha in shas).encode()
