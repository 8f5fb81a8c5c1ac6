"""Make a commit of what git or a host says of it. Of the message, only the subject is kept."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from graphcore.facts.tokens import without_known_tokens
from graphcore.history.model import BULK_FILES, Commit, Person

MAX_MESSAGE = 10_000
MAX_SUBJECT = 200
MAX_PATHS = 10_000
# A message that names more is a changelog.
MAX_TICKETS = 10
# The year 9999, past which no date can be shown.
_LAST_TIME = 253_402_000_000

_URL = re.compile(r"\b\w{1,20}://\S+")
_ISSUE_URL = re.compile(
    r"https?://([\w.-]+)(?::\d+)?/([\w./-]+?)(?:/-)?/(issues|pulls?|merge_requests)/(\d{1,9})\b"
)
_TRACKER_URL = re.compile(r"/(?:browse|issue)/([A-Z][A-Z0-9]{1,9}-\d{1,9})\b")
_TRACKER_KEY = re.compile(r"(?<![\w.-])([A-Z][A-Z0-9]{1,9})-([1-9]\d{0,8})(?![a-zA-Z\d]|\.\d|-\d)")
_NUMBERED = re.compile(r"(?<![\w/&#.-])((?:[\w.-]+/)+[\w.-]+[#!]|#|GH-|gh-)([1-9]\d{0,8})\b")
# Standards, algorithms, licences and a host's own numbers are spelled like a tracker's keys.
_NO_TRACKER = re.compile(
    "AES|A?GPL|ANSI|ARM|ASN|BASE|BSD|CC|CP|CRC|CVE|CWE|ECMA|EPL|ES|FIPS|GH|GHSA|GMT|GPT|HTTP|IEC"
    "|IEEE|ISO|JAVA|JDK|JEP|JSR|LATIN|LGPL|MD|MPL|NIST|PEP|PKCS|PSR|RC|RFC|RSA|SHA3?|SSL|TLS|UCS"
    "|UTC|UTF|WINDOWS|X86|ISSUE|PR|MR"
)
_PULL_IN_SUBJECT = re.compile(
    r"^Merge pull request (?:'.*' \()?#(\d{1,9})\b|\((?:pull request )?#(\d{1,9})\)\.?$"
)
_PULL_IN_BODY = re.compile(r"^See merge request \S*!(\d{1,9})$", re.MULTILINE)
_TRAILER = re.compile(
    r"^(co-authored|reviewed|approved|acked)-by:([^<\n]{0,200})<([^<>\s]{1,200})>",
    re.IGNORECASE | re.MULTILINE,
)


class Touched(NamedTuple):
    """One file of a commit."""

    path: str
    is_added: bool = False
    is_removed: bool = False
    moved_from: str | None = None
    # False for a file that is only moved.
    is_edited: bool = True


def commit_of(sha: str, parents: Sequence[str], time: int, author: Person, message: str) -> Commit:
    message = message[:MAX_MESSAGE].replace("\r\n", "\n").strip()
    pull = _PULL_IN_SUBJECT.search(subject_of(message)) or _PULL_IN_BODY.search(message)
    authors, reviewers = [author], list[Person]()
    for role, name, email in _TRAILER.findall(message):
        people = authors if role.lower() == "co-authored" else reviewers
        people.append(Person(name.strip() or email, email))
    return Commit(
        sha,
        tuple(parents),
        min(max(time, 0), _LAST_TIME),
        subject_of(message),
        tuple(authors),
        tuple(reviewers),
        # A bot quotes other projects' release notes.
        () if author.is_bot else tickets_in(message),
        int(pull[pull.lastindex or 0]) if pull else None,
    )


def with_files(commit: Commit, files: Sequence[Touched]) -> Commit:
    is_bulk = len(files) > BULK_FILES
    paths = [
        file.path
        for file in files
        if (file.is_added if is_bulk else file.is_edited and not file.is_removed)
    ]
    moved = [(file.moved_from, file.path) for file in files if file.moved_from]
    return replace(
        commit, paths=tuple(paths[:MAX_PATHS]), moved=tuple(moved[:MAX_PATHS]), is_bulk=is_bulk
    )


def subject_of(message: str) -> str:
    """The first line, without tokens, and without URLs, any part of which may be a secret."""
    line = _URL.sub("[URL]", message.partition("\n")[0])
    return without_known_tokens(line, "[token]").strip()[:MAX_SUBJECT]


def tickets_in(text: str) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(_references(text[:MAX_MESSAGE])))
    return found if len(found) <= MAX_TICKETS else ()


def _references(text: str) -> Iterable[str]:
    for url in _URL.findall(text):
        if issue := _ISSUE_URL.match(url):
            mark = "!" if issue[3] == "merge_requests" else "#"
            yield f"//{issue[1]}/{issue[2]}{mark}{issue[4]}"
        yield from _TRACKER_URL.findall(url)
    text = _URL.sub(" ", text)
    for project, number in _TRACKER_KEY.findall(text):
        if not _NO_TRACKER.fullmatch(project):
            yield f"{project}-{number}"
    for where, number in _NUMBERED.findall(text):
        yield f"#{number}" if where.upper() == "GH-" else where + number
