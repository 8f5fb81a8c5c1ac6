import random
from dataclasses import replace

from graphcore.bus.local import LocalBus
from repomesh_operations.access.teams import edit_team
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.components import load_graphs
from repomesh_operations.questions.impact.operation import impact
from tests.support.repos import npm


async def affected(mesh, target):
    await mesh.scan()
    return [(e.repo, e.depth, e.through) for e in (await mesh.ask(impact, target=target)).affected]


async def test_every_hop_is_followed_once_with_its_path(mesh):
    for name, *requires in ("ac", "ba", "cb"):
        mesh.write(name, npm(name, *requires))

    assert await affected(mesh, "a") == [("b", 1, ["a"]), ("c", 2, ["a", "b"])]


async def test_a_dev_dependency_is_affected_and_passes_nothing_on(mesh):
    mesh.write("a", npm("a"))
    mesh.write("b", npm("b", dev=["a"]))
    mesh.write("c", npm("c", "b"))

    assert await affected(mesh, "a") == [("b", 1, ["a"])]


async def test_a_change_does_not_leap_between_unrelated_packages_of_a_monorepo(mesh):
    packages = {f"{n}/package.json": npm(n, *r)["package.json"] for n, *r in ("xa", "y")}
    mesh.write("mono", packages)
    for name, *requires in ("a", "bx", "cy"):
        mesh.write(name, npm(name, *requires))

    assert await affected(mesh, "a") == [("mono", 1, ["a"]), ("b", 2, ["a", "mono:x"])]


async def test_a_server_answers_as_a_command_does_while_the_graph_changes(mesh):
    server, chance = replace(mesh.session, caches={}), random.Random(1)
    names = "abcdef"
    for changed in (names, "ab", "c", "ef"):
        for name in changed:
            *requires, dev = chance.sample(names.replace(name, ""), 3)
            mesh.write(name, npm(name, *requires, dev=[dev]))
        await mesh.scan()

        for name in names:
            alone = await mesh.ask(impact, target=name)
            assert await server.ask(impact, impact.request(target=name)) == alone


async def test_a_server_names_the_owners_that_hold_now(mesh):
    server = replace(mesh.session, caches={})
    mesh.write("a", npm("a"))
    mesh.write("b", npm("b", "a"))
    await mesh.scan()

    async def notified():
        reply = await server.ask(impact, impact.request(target="a"))
        assert reply.affected[0].owners == [each.owner for each in reply.notify if each.owner]
        return reply.affected[0].owners

    await load_graphs(Runtime(mesh.pool, None, server.caches))
    assert await notified() == []
    # With no resolver to follow up, as just after a change on Kafka.
    unheard = Runtime(mesh.pool, LocalBus(mesh.pool))
    await edit_team(server.caller, edit_team.request(team="default", name="web"), unheard)
    assert await notified() == ["web"]
    mesh.write("b", {"CODEOWNERS": "*.json @ana\n"})
    await mesh.scan()
    assert await notified() == ["@ana"]
