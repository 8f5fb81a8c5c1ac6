"""`who`, the typed graph and `check`, on real repositories."""

import pytest

from graphcore.bus import Subscription, each
from graphcore.bus.local import LocalBus
from graphcore.events import HistoryDetected, HistoryRequested
from repomesh_cli.wiring import local_services
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Runtime
from repomesh_operations.history.loading import current_timeline
from repomesh_operations.history.who import who
from repomesh_operations.questions.check.reports import as_markdown
from repomesh_operations.questions.code.graph import code_graph
from repomesh_operations.registry.repos import remove_repo
from repomesh_resolver.commits import apply_history
from repomesh_scanner.history import from_git
from tests.support.checks import checked
from tests.support.repos import git, write_files

ADA, BOB = "Ada <ada@acme.test>", "Bob <bob@acme.test>"
BOT = "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>"


def start(mesh, name="app"):
    return mesh.write(name, {}, f"https://github.com/acme/{name}")


def change(folder, author, *paths, message="change"):
    for path in paths:
        earlier = (folder / path).read_text() if (folder / path).exists() else f"# {path}\n" * 5
        write_files(folder, {path: earlier + "# more\n"})
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "--author", author, "-m", message)


def counts(people):
    return {person.name: person.count for person in people}


def partners(reply):
    return [(each.repo, each.path, each.together, each.changes) for each in reply.changes_with]


async def detected(mesh, name="app"):
    """Have a history read, and return the event."""
    events, repo = [], await mesh.repo(name)

    async def keep(event):
        events.append(event)

    observers = [Subscription(HistoryDetected, each(keep))]
    async with local_services(mesh.pool, mesh.session.settings, observers) as bus:
        await bus.publish([HistoryRequested(org_id=mesh.org_id, repo_id=repo.id)])
        await bus.drain()
    return HistoryDetected.model_validate_json(events[0].model_dump_json())


async def test_who_names_owners_authors_reviewers_and_bots_apart(mesh):
    app = start(mesh)
    mailmap = "Ada <ada@acme.test> <OLD@home.test>\n"
    write_files(app, {"CODEOWNERS": "/pay/ @acme/pay\n", ".mailmap": mailmap})
    write_files(app, {"pay/card.py": "def charge():\n    pass\n"})
    change(app, "ada l <old@home.test>", "other.py")
    change(app, ADA, "pay/card.py", message=f"Fix (#7)\n\nReviewed-by: {BOB}")
    change(app, BOT, "pay/card.py")
    change(app, BOB, "other.py", "notes.txt", message="Note\n\nCo-authored-by: Cy <cy@acme.test>")
    await mesh.scan()

    for target in ("app:pay/card.py", "app:pay", "charge"):
        reply = await mesh.ask(who, target=target)
        assert (reply.owners, reply.gaps) == (["@acme/pay"], [])
        assert (counts(reply.authors), counts(reply.reviewers)) == ({"Ada": 2}, {"Bob": 1})
        assert counts(reply.bots) == {"dependabot[bot]": 1}
        assert [commit.pull for commit in reply.commits] == [None, 7, None]
    assert counts((await mesh.ask(who, target="app:notes.txt")).authors) == {"Bob": 1, "Cy": 1}
    assert counts((await mesh.ask(who, target="app")).authors) == {"Ada": 2, "Bob": 1, "Cy": 1}
    with pytest.raises(RefusalError, match=r"nor its recent commits have 'gone\.txt'"):
        await mesh.ask(who, target="app:gone.txt")


async def test_files_change_together_through_renames_and_not_in_bulk_or_by_bots(mesh):
    app = start(mesh)
    for _ in range(3):
        change(app, ADA, "a.py", "old.py", "deleted.py")
        change(app, BOB, "a.py", *(f"bulk/{n}.txt" for n in range(30)))
        change(app, BOT, "a.py", "lock.txt")
    git(app, "mv", "old.py", "new name\n.py")
    git(app, "rm", "-q", "deleted.py")
    change(app, BOB)
    change(app, BOB, "old.py")
    await mesh.scan()

    reply = await mesh.ask(who, target="app:a.py")

    assert partners(reply) == [("app", "new name\n.py", 3, 3)]
    assert counts(reply.authors) == {"Ada": 3}
    assert counts((await mesh.ask(who, target="app:old.py")).authors) == {"Bob": 1}
    assert counts((await mesh.ask(who, target="app:bulk/1.txt")).authors) == {"Bob": 1}


async def test_repositories_change_together_through_shared_tickets(mesh):
    app, lib, other = (start(mesh, name) for name in ("app", "lib", "other"))
    for mine, theirs in (("PAY-1 add", "Add PAY-1"), ("Follow acme/lib#5", "Change it (#5)")):
        change(app, ADA, "client.py", message=mine)
        change(lib, BOB, "server.py", message=theirs)
    # A number is of its own repository, a standard is no ticket, and one commit is one case.
    for message in ("Fix #1 for UTF-8", "Fix #2 for SHA-256", "OPS-1, OPS-2"):
        change(app, ADA, "client.py", message=message)
        change(other, BOB, "stranger.py", message=message)
    await mesh.scan()

    reply = await mesh.ask(who, target="app:client.py")

    assert partners(reply) == [("lib", "server.py", 2, 5)]
    assert reply.changes_with[0].tickets == ["PAY-1", "github.com/acme/lib#5"]


async def test_the_typed_graph_has_history_only_when_asked(mesh):
    app = start(mesh)
    change(app, ADA, "a.py", "b.py")
    git(app, "checkout", "-qb", "topic")
    change(app, ADA, "a.py", "b.py")
    change(app, BOB, "a.py", "b.py")
    git(app, "checkout", "-q", "main")
    git(app, "merge", "--no-ff", "-m", "Merge pull request #3 from acme/PAY-9-topic", "topic")
    await mesh.scan()

    graph = await mesh.ask(code_graph, target="app:a.py", history=True)

    names = {node.id: "commit" if node.kind == "commit" else node.name for node in graph.nodes}
    edges = [
        (e.kind, names[e.source], names[e.target], round(e.confidence, 2)) for e in graph.edges
    ]
    assert edges.count(("part_of", "commit", "#3", 1)) == 2
    assert edges.count(("mentions", "commit", "PAY-9", 1)) == 2
    assert ("owned_by", "a.py", "Ada", 0.67) in edges
    assert ("co_changes_with", "a.py", "b.py", 1) in edges
    assert "commit" not in {n.kind for n in (await mesh.ask(code_graph, target="app")).nodes}


async def test_a_scan_reads_no_history_and_history_moves_no_generation(mesh):
    change(start(mesh), ADA, "a.py")
    await mesh.scan()
    assert await mesh.pool.fetch("table histories") == []
    generations = "select r.generation, o.generation from repos r, organisations o"
    before = await mesh.pool.fetch(generations)

    await mesh.ask(who, target="app")
    assert await mesh.pool.fetch(generations) == before
    read = await mesh.pool.fetch("table histories")
    await mesh.scan()
    await mesh.ask(who, target="app")
    assert await mesh.pool.fetch("table histories") == read != []

    await mesh.ask(remove_repo, id="app")
    assert await mesh.pool.fetch("table histories") == []


async def test_a_server_waits_for_its_scanner_and_says_so_if_none_answers(mesh):
    change(start(mesh), ADA, "a.py")
    await mesh.scan()
    repo = await mesh.repo("app")

    timeline, gaps = await current_timeline(Runtime(mesh.pool, LocalBus(mesh.pool)), repo, 0.05)
    assert timeline.steps == [] and "not read yet" in gaps[0].message

    async with local_services(mesh.pool, mesh.session.settings) as bus:
        timeline, gaps = await current_timeline(Runtime(mesh.pool, bus), repo, 120)
    assert (len(timeline.steps), gaps) == (1, [])


async def test_a_checkout_that_is_gone_keeps_its_last_history_with_a_gap(mesh, tmp_path):
    app = start(mesh)
    change(app, ADA, "a.py")
    await mesh.scan()
    await mesh.ask(who, target="app")
    change(app, BOB, "a.py")
    await mesh.scan()

    app.rename(tmp_path / "away")
    reply = await mesh.ask(who, target="app")
    assert counts(reply.authors) == {"Ada": 1} and "reached from here" in reply.gaps[0].message

    (tmp_path / "away").rename(app)
    reply = await mesh.ask(who, target="app")
    assert (counts(reply.authors), reply.gaps) == ({"Ada": 1, "Bob": 1}, [])


async def test_history_is_bounded_incremental_and_follows_a_rewrite(mesh, monkeypatch):
    monkeypatch.setattr(from_git, "MAX_COMMITS", 3)
    app = start(mesh)
    for _ in range(4):
        change(app, ADA, "a.py")
    await mesh.scan()
    first = await detected(mesh)
    change(app, BOB, "a.py")
    await mesh.scan()
    second = await detected(mesh)
    assert (len(first.found.commits), len(second.found.commits), len(second.window)) == (3, 1, 3)

    await apply_history(mesh.pool, first)
    assert await mesh.pool.fetchval("select commit from histories") == second.commit
    assert counts((await mesh.ask(who, target="app")).authors) == {"Ada": 2, "Bob": 1}

    git(app, "reset", "-q", "--hard", "HEAD~1")
    await mesh.scan()
    assert counts((await mesh.ask(who, target="app")).authors) == {"Ada": 3}

    await mesh.ask(remove_repo, id="app")
    await apply_history(mesh.pool, first)
    assert await mesh.pool.fetch("table histories") == []


async def test_a_shallow_clone_blames_nobody_for_its_cut_and_can_be_deepened(mesh, tmp_path):
    origin = start(mesh, "origin")
    change(origin, ADA, "a.py")
    change(origin, BOB, "b.py")
    change(origin, ADA, "b.py")
    git(mesh.folder, "clone", "-q", "--depth=2", origin.as_uri(), "app")
    await mesh.scan("app")

    reply = await mesh.ask(who, target="app:a.py")
    assert reply.authors == [] and "shallow clone" in reply.gaps[0].message
    assert counts((await mesh.ask(who, target="app:b.py")).authors) == {"Ada": 1}

    git(mesh.folder / "app", "fetch", "-q", "--unshallow")
    reply = await mesh.ask(who, target="app:b.py")
    assert (counts(reply.authors), reply.gaps) == ({"Ada": 1, "Bob": 1}, [])


async def test_bare_and_partial_clones_have_history_and_a_plain_folder_a_gap(mesh):
    origin = start(mesh, "origin")
    change(origin, ADA, "old.py")
    git(origin, "mv", "old.py", "a.py")
    change(origin, BOB, "a.py")
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(mesh.folder, "clone", "-q", "--bare", origin.as_uri(), "bare.git")
    git(mesh.folder, "clone", "-q", "--filter=blob:none", origin.as_uri(), "partial")
    mesh.write("plain", {"a.py": "x = 1\n"})
    await mesh.scan("bare.git", "partial", "plain")

    assert counts((await mesh.ask(who, target="bare:a.py")).authors) == {"Ada": 1, "Bob": 1}
    assert counts((await mesh.ask(who, target="partial:a.py")).authors) == {"Bob": 1}
    assert "no commit" in (await mesh.ask(who, target="plain")).gaps[0].message


async def test_no_program_of_a_repositorys_config_runs(mesh, tmp_path):
    app, marker, program = start(mesh), tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {marker}\n")
    program.chmod(0o755)
    write_files(app, {".gitattributes": "* diff=own\n"})
    change(app, ADA, "old.py")
    git(app, "mv", "old.py", "a.py")
    change(app, BOB, "a.py")
    signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    signed = git(app, "cat-file", "commit", "HEAD").replace("\n\n", signature, 1)
    (tmp_path / "commit").write_text(signed)
    git(app, "update-ref", "HEAD", git(app, "hash-object", "-wt", "commit", tmp_path / "commit"))
    git(app, "config", "log.showSignature", "true")
    for name in ("gpg.program", "diff.external", "diff.own.textconv", "diff.own.command"):
        git(app, "config", name, program)
    await mesh.scan()

    assert counts((await mesh.ask(who, target="app:a.py")).authors) == {"Ada": 1, "Bob": 1}
    assert not marker.exists()
    git(app, "log")
    assert marker.exists()


async def test_check_notes_the_files_that_usually_change_too_and_did_not(mesh):
    app = start(mesh)
    for number in range(4):
        change(app, ADA, "a.py", "b.py", "notes.txt", *(["seldom.py"] if number % 2 else []))
    await mesh.scan()

    result = await checked(mesh, app={"a.py": "x = 1\n"})
    assert [file.path for file in result.unchanged] == ["b.py", "notes.txt"]
    assert result.findings == []
    assert "app/b.py is unchanged, though it changed in 4 of the last 4" in as_markdown(result)
    assert (await checked(mesh, app={"b.py": None, "notes.txt": "new\n"})).unchanged == []
