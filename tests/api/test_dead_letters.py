from graphcore.bus.delivery import keep_dead_letter
from graphcore.events import ScanRequested
from repomesh_operations.dead_letters import dead_letters
from tests.support.repos import npm


async def test_a_dead_letter_is_listed_and_replayed_for_its_own_organisation_only(api, mesh):
    request = ScanRequested(org_id=mesh.org_id, repo_id=(await mesh.repo("billing")).id)
    for org_id, text in ((mesh.org_id, request.model_dump_json()), (mesh.org_id, "{"), (None, "?")):
        await keep_dead_letter(mesh.pool, org_id, request.topic, text, "it failed", 0)
    mesh.write("billing", npm("@acme/billing", "@acme/sdk"))

    good, junk = (letter["id"] for letter in (await api("admin", "GET", "/dead-letters"))["data"])
    assert (await api("outsider", "GET", "/dead-letters"))["data"] == []
    await api("outsider", "POST", "/dead-letters/replay", {"ids": [good]}, status=404)
    await api("outsider", "DELETE", f"/dead-letters/{junk}", status=404)

    assert await api("admin", "POST", "/dead-letters/replay") == {
        "replayed": 1,
        "unreadable": [junk],
    }
    assert ("billing", "sdk") in await mesh.pairs()
    await api("admin", "DELETE", f"/dead-letters/{junk}")
    # Only an operator sees the one that names no organisation.
    assert [letter.event for letter in (await mesh.ask(dead_letters)).data] == ["?"]
