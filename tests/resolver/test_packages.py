from functools import partial

from graphcore.facts import ROOT, Provide
from graphcore.vocabulary import Outcome, Via
from repomesh_operations.questions.impact.operation import impact
from repomesh_operations.questions.suggestions import suggestions
from repomesh_operations.registry.repos import remove_repo
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import RepoRef
from repomesh_resolver.core.overlay import overlaid
from repomesh_resolver.core.resolve import resolve
from repomesh_resolver.storage.answers import questions_of
from repomesh_resolver.storage.offers import load_offers
from tests.support.repos import npm


async def suggested(mesh):
    return {entry.ref: entry.waiting for entry in (await mesh.ask(suggestions, all=True)).data}


async def resolved_by_last_scan(mesh):
    return await mesh.pool.fetchval("select uses_resolved from scans order by created_at desc")


async def test_a_new_provider_closes_a_suggestion_with_no_rescan_of_its_user(mesh):
    mesh.write("app", npm("app", "@acme/kit"))
    await mesh.scan()
    assert await suggested(mesh) == {"npm:@acme/kit": ["app"]}

    mesh.write("design", npm("@acme/kit"))
    await mesh.scan("design")

    assert await mesh.pairs() == {("app", "design")}
    assert await suggested(mesh) == {}


async def test_a_removed_repo_leaves_suggestions_and_can_come_back(mesh):
    mesh.write("app", npm("app", "kit"))
    mesh.write("design", npm("kit", "left-pad"))
    await mesh.scan()

    await mesh.ask(remove_repo, id="design")
    assert await mesh.pairs() == set()
    assert await suggested(mesh) == {"npm:kit": ["app"]}

    await mesh.scan()
    assert await mesh.pairs() == {("app", "design")}


async def test_two_publishers_are_ambiguous_and_possibly_affected(mesh):
    mesh.write("app", npm("app", "kit"))
    mesh.write("one", npm("kit"))
    mesh.write("two", npm("kit"))
    await mesh.scan()

    reply = await mesh.ask(impact, target="two")

    assert await mesh.pairs() == set()
    assert [(entry.repo, entry.possible) for entry in reply.affected] == [("app", True)]
    assert [(gap.kind, gap.candidates) for gap in reply.gaps] == [("ambiguous", ["one", "two"])]


async def test_a_bare_name_is_only_proposed_and_only_while_the_repo_publishes_nothing(mesh):
    mesh.write("app", npm("app", "kit"))
    mesh.write("kit", {"README.md": "Built elsewhere."})
    await mesh.scan()
    assert (await mesh.pairs(), await mesh.pairs("proposed")) == (set(), {("app", "kit")})

    mesh.write("kit", npm("something-else"))
    await mesh.scan()
    assert (await mesh.pairs(), await mesh.pairs("proposed")) == (set(), set())


async def test_an_old_go_module_path_leads_to_its_repository(mesh):
    mesh.write("app", {"go.mod": "module x.dev/app\nrequire git.example.com/a/kit/sub v1.0.0\n"})
    mesh.write("kit", {"go.mod": "module x.dev/kit/v2\n"}, "git@git.example.com:a/kit.git")
    await mesh.scan()

    assert await mesh.pairs() == {("app", "kit")}


async def test_an_example_makes_no_edge(mesh):
    mesh.write("app", {"examples/demo/package.json": npm("demo", "kit")["package.json"]})
    mesh.write("design", npm("kit"))
    await mesh.scan()

    assert await mesh.pairs() == set()


async def test_only_the_uses_that_a_change_can_reach_are_resolved_again(mesh):
    mesh.write("app", npm("app", "kit", "left-pad"))
    mesh.write("design", npm("kit"))
    await mesh.scan()
    manifest = mesh.folder / "app/package.json"

    mesh.write("design", npm("kit", version="2.0.0"))
    await mesh.scan("design")
    assert await resolved_by_last_scan(mesh) == 0

    manifest.write_text("\n\n" + manifest.read_text())
    await mesh.scan("app")
    assert await resolved_by_last_scan(mesh) == 0
    assert (await mesh.ask(impact, target="design")).affected[0].line == 7
    assert len(await mesh.feed()) == 1

    mesh.write("design", npm("renamed"))
    await mesh.scan("design")
    assert await resolved_by_last_scan(mesh) == 1


async def test_an_overlay_changes_answers_and_saves_nothing(mesh):
    mesh.write("app", npm("app", "kit", "next-kit"))
    mesh.write("design", npm("kit"))
    await mesh.scan()
    design = await mesh.repo("design")
    unsaved = {
        RepoRef(design.id, design.url, design.name): [Provide(Via.PACKAGE, "npm:next-kit", 1, ROOT)]
    }

    async with mesh.pool.acquire() as connection:
        questions = await questions_of(connection, (await mesh.repo("app")).id)
        stored = partial(load_offers, connection, mesh.org_id, hidden={(design.id, "package.json")})
        load = overlaid(stored, mesh.org_id, unsaved)
        resolved = await resolve(questions, Index(mesh.org_id), load)

    outcomes = {questions[key].key: found.answer.outcome for key, found in resolved.items()}
    assert outcomes == {"npm:kit": Outcome.EXTERNAL, "npm:next-kit": Outcome.LINKED}
    assert await suggested(mesh) == {"npm:next-kit": ["app"]}
