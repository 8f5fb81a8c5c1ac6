import pytest

from graphcore.history.mailmap import Mailmap, parse_mailmap
from graphcore.history.messages import commit_of, tickets_in
from graphcore.history.model import Person
from graphcore.identity.history import ticket_key
from tests.support.repos import git, write_repo

ADA = Person("Ada", "ada@acme.test")


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("PAY-12: fix, from feature/OPS-3-retry", ["PAY-12", "OPS-3"]),
        ("Fixes #4 and GH-5", ["git.test/acme/app#4", "git.test/acme/app#5"]),
        ("See Acme/Lib#4, acme/lib!4", ["git.test/acme/lib#4", "git.test/acme/lib!4"]),
        ("https://git.test:3000/acme/lib/-/issues/4#note_1", ["git.test/acme/lib#4"]),
        ("https://jira.test/browse/PAY-1?key=AB-2", ["PAY-1"]),
        ("UTF-8, CVE-2024-1234, LIB-1.2.0, &#39; and #fff", []),
        (" ".join(f"#{number}" for number in range(1, 12)), []),
    ],
)
def test_tickets_are_found_and_keyed(text, keys):
    assert [ticket_key("git.test/acme/app", each) for each in tickets_in(text)] == keys


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("Add it (#12)\r\n\r\nFixes #3", 12),
        ("Merge pull request #12 from acme/topic", 12),
        ("Merge pull request 'Add (#3) too' (#12) from topic into main", 12),
        ("Merge branch 'topic' into 'main'\n\nSee merge request acme/app!12", 12),
        ("Fix #12", None),
    ],
)
def test_a_message_names_its_pull_request(message, number):
    assert commit_of("a", [], 0, ADA, message).pull == number


def test_no_url_and_no_body_is_kept():
    commit = commit_of("a", [], 0, ADA, "Use https://u:hunter2@db.test/?k=hunter2\n\nhunter2")

    assert commit.subject == "Use [URL]" and "hunter2" not in repr(commit)


def test_bots_are_told_from_people_with_like_names():
    bots = [Person("Renovate Bot", "x@y"), Person("Release", "bot@y"), Person("@project_1_bot_a")]
    people = [Person("Jan Bot", "jan.bot@y"), Person("Abbot", "abbot@y"), Person("@li-botha")]

    assert [person for person in bots + people if person.is_bot] == bots


def test_a_mailmap_is_read_as_git_reads_it(tmp_path):
    mailmap = (
        "# Cy <c@x>\r\nAda <A@x>\r\n<ada@x> <a@x>\nBob <bob@x> <b@x> # was <c@x>\n"
        "Dee <dee@x> d <shared@x>\nEve <e@x>\nnonsense\n"
    )
    write_repo(tmp_path, {".mailmap": mailmap}, "https://git.test/a/b")
    written = [("a", "a@x"), ("b", "B@X"), ("c", "c@x"), ("D", "shared@x"), ("f", "shared@x")]
    written.append(("e", "E@x"))

    own = Mailmap(parse_mailmap(mailmap.encode("utf-8-sig")))

    proper = (own.proper(Person(*each)) for each in written)
    by_git = git(tmp_path, "check-mailmap", *(f"{name} <{email}>" for name, email in written))
    assert [f"{each.name} <{each.email}>" for each in proper] == by_git.splitlines()
