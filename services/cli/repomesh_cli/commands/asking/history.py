"""`repomesh who` and `repomesh conventions`."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, note, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.history import conventions as counting
from repomesh_operations.history import who as asking
from repomesh_operations.history.people import Contributor
from repomesh_operations.history.together import CoChange


def who(
    target: Annotated[str, typer.Argument(help="A repository, REPO:PATH or a symbol.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most of each list.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Show a target's owners, its recent authors and reviewers, and what changes with it."""
    reply = ask(asking.who, asking.WhoRequest(target=target, limit=limit))
    if as_json:
        print_json(reply)
        return
    read = counted(reply.commits_read, "commit")
    if reply.paths:
        paths = reply.paths[0] if len(reply.paths) == 1 else counted(len(reply.paths), "file")
        say(f"{reply.repo}:{paths}: in {reply.commit_count} of the last {read}")
    else:
        say(f"{reply.repo}: the last {read}")
    say(f"Owners: {', '.join(reply.owners) or 'none known'}")
    _section("Authors", (_person(each, "commit") for each in reply.authors))
    _section("Reviewers", (_person(each, "review") for each in reply.reviewers))
    _section("Bots", (_person(each, "commit") for each in reply.bots))
    _section("Changes with", (_partner(each, reply.paths) for each in reply.changes_with))
    _section(
        "Commits", ((c.sha[:10], f"{c.time:%Y-%m-%d}", c.author, c.subject) for c in reply.commits)
    )
    warn_of(reply.gaps)


def conventions(
    repo: Annotated[str, typer.Argument(help="A repository.")], as_json: AsJson = False
) -> None:
    """Show a repository's frameworks, test layout and naming, with the counts that show them."""
    reply = ask(counting.conventions, counting.ConventionsRequest(repo=repo))
    if as_json:
        print_json(reply)
        return
    rows = [(c.language, c.statement, f"{c.count} of {c.of}", c.example) for c in reply.conventions]
    if rows:
        table(rows, ("language", "convention", "cases", "example"))
    else:
        note("Its code shows no convention.")
    warn_of(reply.gaps)


def _section(title: str, rows: Iterable[Sequence[object]]) -> None:
    if rows := list(rows):
        say()
        say(f"{title}:")
        table(rows, indent=2)


def _person(person: Contributor, deed: str) -> Sequence[object]:
    return person.name, person.email, counted(person.count, deed), f"last {person.last:%Y-%m-%d}"


def _partner(partner: CoChange, paths: list[str]) -> Sequence[object]:
    unit = "tickets" if partner.tickets else "commits"
    source = "" if paths == [partner.source] else f" of {partner.source}"
    count = f"{partner.together} of {partner.changes} {unit}{source}"
    return f"{partner.repo}:{partner.path}", count, ", ".join(partner.tickets)
