import asyncio

import pytest

from tests.support.repos import npm

DEPENDENCIES = "/repositories/web/dependencies"
DETECTED = ("code", "manifest")
ACTIVE, DISMISSED = {"status": "active"}, {"status": "dismissed", "reason": "we are retiring it"}


async def path_of(api, source="manifest"):
    return next(f"{DEPENDENCIES}/{e['id']}" for e in await api.edges() if e["source"] == source)


async def declare(api, role, kind="api", **options):
    return await api(role, "POST", DEPENDENCIES, {"toRepoId": "sdk", "kind": kind}, **options)


async def test_dependencies_come_in_both_directions_with_neighbour_and_evidence(api):
    ids = {r["name"]: r["id"] for r in (await api("engineer", "GET", "/repositories"))["data"]}

    web = await api("engineer", "GET", f"/repositories/{ids['web']}/dependencies")
    sdk = await api("engineer", "GET", f"/repositories/{ids['sdk']}/dependencies")

    edge, suggestion = web["dependsOn"]
    assert (edge["repo"]["id"], edge["repo"]["team"], edge["toRef"]) == (
        ids["sdk"],
        "platform",
        None,
    )
    assert (edge["status"], edge["confidence"]) == ("active", 1)
    assert [(e["repo"], e["path"], e["line"]) for e in edge["evidence"]] == [
        ("web", "package.json", 5)
    ]
    assert (suggestion["repo"], suggestion["toRef"]) == (None, "npm:@acme/missing")
    assert suggestion["evidence"][0]["line"] == 6
    assert [(e["id"], e["repo"]["name"]) for e in sdk["dependedOnBy"]] == [(edge["id"], "web")]


async def test_dependencies_are_paged(api):
    first = await api("engineer", "GET", f"{DEPENDENCIES}?limit=1")
    second = await api("engineer", "GET", f"{DEPENDENCIES}?limit=1&offset={first['next']}")

    assert [e["status"] for e in first["dependsOn"] + second["dependsOn"]] == [
        "active",
        "unresolved",
    ]
    assert second["next"] is None


@pytest.mark.parametrize(("first", "second"), [("lead-from", "lead-to"), ("lead-to", "lead-from")])
async def test_a_declared_edge_waits_for_the_other_half(api, first, second):
    edge = await declare(api, first, status=201)
    again = await api(first, "PATCH", f"{DEPENDENCIES}/{edge['id']}", ACTIVE)
    agreed = await api(second, "PATCH", f"/repositories/sdk/dependencies/{edge['id']}", ACTIVE)

    assert [e["status"] for e in (edge, again, agreed)] == ["proposed", "proposed", "active"]
    assert agreed["consent"] == {"dependent": True, "target": True}


async def test_consent_to_a_detected_edge_opens_the_source(api):
    async def agreed():
        return (await api("engineer", "GET", "/repositories/web/neighbours"))["upstream"][0][
            "agreed"
        ]

    await api("lead-from", "PATCH", await path_of(api), ACTIVE)
    assert not await agreed()
    await api("lead-to", "PATCH", await path_of(api), ACTIVE)
    assert await agreed()


async def test_refusals_have_their_codes(api):
    await declare(api, "lead-both")
    suggestion = (await api("admin", "GET", DEPENDENCIES))["dependsOn"][-1]["id"]
    detected = await path_of(api)
    cases = [
        ("POST", DEPENDENCIES, {"toRepoId": "web"}, 400, "SELF_EDGE"),
        ("POST", DEPENDENCIES, {"toRepoId": "sdk", "kind": "api"}, 409, "EDGE_EXISTS"),
        ("POST", DEPENDENCIES, {"toRepoId": "rival"}, 404, "REPO_NOT_FOUND"),
        ("POST", DEPENDENCIES, {"toRepoId": "sdk", "kind": "love"}, 400, "INVALID_REQUEST"),
        ("PATCH", f"{DEPENDENCIES}/{suggestion}", ACTIVE, 400, "UNRESOLVED_EDGE"),
        ("PATCH", f"{DEPENDENCIES}/nonsense", ACTIVE, 404, "EDGE_NOT_FOUND"),
        ("PATCH", detected.replace("web", "billing"), ACTIVE, 404, "EDGE_NOT_FOUND"),
        ("PATCH", detected, {"status": "proposed"}, 400, "INVALID_REQUEST"),
        ("DELETE", detected, None, 409, "EDGE_DETECTED"),
        ("POST", f"{DEPENDENCIES}/infer", None, 400, "INFERENCE_NOT_CONFIGURED"),
    ]
    for method, path, body, status, code in cases:
        assert await api("admin", method, path, body, status=status) == code


async def test_a_dismissal_survives_everything_but_its_holder(api, mesh):
    await api("lead-to", "PATCH", await path_of(api), DISMISSED)

    await mesh.scan()
    assert await api.statuses() == {DETECTED: "dismissed"}

    mesh.write("web", {"a.js": "import { pay } from '@acme/sdk';\npay();\n"})
    await mesh.scan()
    await declare(api, "lead-both")
    assert await api.statuses() == dict.fromkeys(
        [DETECTED, ("code", "static"), ("api", "manual")], "dismissed"
    )

    for source in ("manual", "manifest"):
        await api("lead-from", "DELETE", await path_of(api, source), status=403)
        await api("lead-from", "PATCH", await path_of(api, source), ACTIVE, status=403)
    await api("lead-from", "DELETE", "/dismissals/web/sdk", status=403)
    await api("lead-to", "DELETE", await path_of(api, "manual"), status=204)

    mesh.write("web", npm("@acme/web") | {"a.js": None})
    await mesh.scan()
    assert await api.statuses() == {}
    mesh.write("web", npm("@acme/web", dev=["@acme/sdk"]))
    await mesh.scan()
    dismissed = {("build", "manifest"): "dismissed"}
    assert await api.statuses() == dismissed

    for repo in ("sdk", "web"):
        await api("admin", "PATCH", f"/repositories/{repo}", {"active": False})
        await api("admin", "PATCH", f"/repositories/{repo}", {"active": True})
        await api("admin", "DELETE", f"/repositories/{repo}")
        await mesh.scan()
        assert await api.statuses() == dismissed

    (edge,) = await api.edges()
    assert edge["dismissal"]["reason"] == "we are retiring it"
    assert (await api("engineer", "GET", "/repositories/web/neighbours"))["upstream"] == []
    assert (await api("lead-to", "PATCH", await path_of(api), ACTIVE))["status"] == "active"


async def test_a_dependent_cannot_take_the_veto_by_onboarding_the_removed_repository(api, mesh):
    await api("lead-to", "PATCH", await path_of(api), DISMISSED)
    await api("lead-to", "DELETE", "/repositories/sdk")
    sdk = {"url": "git@git.acme.test:acme/sdk.git"}

    await api("lead-from", "POST", "/repositories", sdk | {"team": "shop"}, status=403)
    await api("lead-to", "POST", "/repositories", sdk, status=201)
    await mesh.scan("sdk")

    assert await api.statuses() == {DETECTED: "dismissed"}


async def test_a_move_voids_consent_and_hands_over_the_veto(api):
    await declare(api, "lead-both")
    await api("lead-to", "PATCH", "/repositories/sdk", {"team": "shop"}, status=403)
    for team in ("spare", "platform"):
        await api("admin", "PATCH", "/repositories/sdk", {"team": team})
        assert await api.statuses() == {DETECTED: "active", ("api", "manual"): "proposed"}

    await api("lead-to", "PATCH", await path_of(api), DISMISSED)
    await api("lead-both", "PATCH", "/repositories/sdk", {"team": "shop"})

    assert set((await api.statuses()).values()) == {"dismissed"}
    await api("lead-to", "DELETE", "/dismissals/web/sdk", status=403)
    await api("lead-from", "DELETE", "/dismissals/web/sdk", status=204)


async def test_a_veto_wins_its_race_with_a_scan_and_a_confirmation(api, mesh):
    path = await path_of(api)

    async def veto(delay):
        await asyncio.sleep(delay)
        await api("lead-to", "PATCH", path, DISMISSED)

    for turn in range(8):
        mesh.write("web", npm("@acme/web", "@acme/sdk", dev=["@acme/sdk"] * (turn % 2)))
        confirm = api.send("lead-from", "PATCH", path, ACTIVE)
        await asyncio.gather(mesh.scan("web"), confirm, veto(turn * 0.005))
        assert set((await api.statuses()).values()) == {"dismissed"}
        await api("lead-to", "DELETE", "/dismissals/web/sdk")


async def test_only_a_wrong_match_leaves_impact(api):
    async def affected():
        reply = await api("engineer", "GET", "/impact?target=sdk")
        return [(entry["repo"], entry["dismissed"]) for entry in reply["affected"]]

    await api("lead-to", "PATCH", await path_of(api), DISMISSED)
    assert await affected() == [("web", True)]
    await api("lead-to", "PATCH", await path_of(api), DISMISSED | {"wrongMatch": True})
    assert await affected() == []


async def test_decisions_reach_the_audit_log_and_the_feed(api, mesh):
    seen = len(await mesh.feed())
    await api("lead-to", "PATCH", await path_of(api), DISMISSED)
    await api("lead-from", "PATCH", await path_of(api), ACTIVE, status=403)
    await api("lead-to", "PATCH", await path_of(api), ACTIVE)

    log = (await api("engineer", "GET", "/audit-log?repo=web&limit=3"))["data"]

    assert [(e["actor"], e["action"], e["subject"], e["reason"]) for e in log] == [
        ("lead-to", "edge.confirmed", "web -> sdk", None),
        ("lead-to", "dismissal.lifted", "web -> sdk", None),
        ("lead-to", "pair.dismissed", "web -> sdk", "we are retiring it"),
    ]
    assert [event.after.status for event in await mesh.feed(seen)] == ["dismissed", "active"]
