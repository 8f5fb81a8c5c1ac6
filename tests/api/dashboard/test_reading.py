import pytest

from graphcore.hosts import Hosts
from graphcore.hosts.settings import HostSettings
from repomesh_operations.browsing.directory import line_url

EDGES = "/repositories/web/dependencies"


async def test_each_person_is_offered_what_the_rules_let_them_do(api):
    async def offered():
        roles = ("read-only", "engineer", "lead-from", "lead-to")
        replies = {role: await api(role, "GET", "/reviews?source=manual") for role in roles}
        return {role: reply["data"][0]["actions"] for role, reply in replies.items()}

    edge = await api("lead-from", "POST", EDGES, {"toRepoId": "sdk"})
    nothing = {"read-only": [], "engineer": []}
    assert await offered() == nothing | {
        "lead-from": ["remove"],
        "lead-to": ["confirm", "dismiss", "remove"],
    }

    await api("lead-to", "PATCH", f"{EDGES}/{edge['id']}", {"status": "dismissed"})
    assert await offered() == nothing | {"lead-from": [], "lead-to": ["reactivate", "remove"]}


async def test_an_edge_waits_only_for_the_team_whose_half_it_lacks(api):
    await api("lead-from", "POST", EDGES, {"toRepoId": "sdk"})

    roles = {"lead-from": 0, "lead-to": 1, "admin": 1, "read-only": 0, "outsider": 0}
    assert {r: (await api(r, "GET", "/reviews?waiting=true"))["total"] for r in roles} == roles


async def test_the_maps_filters_leave_only_what_matches(api):
    edge = await api("lead-from", "POST", EDGES, {"toRepoId": "billing", "kind": "data"})
    await api("lead-from", "PATCH", f"{EDGES}/{edge['id']}", {"status": "dismissed"})

    async def drawn(query):
        picture = await api("engineer", "GET", f"/map?{query}")
        names = [box["name"] for box in picture["boxes"]]
        return sorted(names), [names[line["target"]] for line in picture["lines"]]

    assert await drawn("") == (["billing", "sdk", "web"], ["sdk"])
    assert await drawn("team=platform") == (["sdk", "web"], ["sdk"])
    assert await drawn("status=dismissed") == (["billing", "web"], ["billing"])
    assert await drawn("kind=api") == ([], [])
    assert await drawn("focus=billing") == (["billing"], [])


async def test_a_completion_is_a_target_that_impact_takes(api):
    (found,) = (await api("engineer", "GET", "/completions?text=PAY"))["data"]

    blast = await api("engineer", "GET", "/impact/picture", params={"target": found["target"]})

    assert blast["impact"]["target"] == "sdk:index.js:pay"


@pytest.mark.parametrize(
    ("url", "page"),
    [
        ("local://web", None),
        ("gitlab.com/a/b/c", "https://gitlab.com/a/b/c/-/blob/c0/{path}#L{line}"),
        ("bitbucket.org/a/b", "https://bitbucket.org/a/b/src/c0/{path}#lines-{line}"),
        ("git.test/a/b", "http://git.test:3000/a/b/src/commit/c0/{path}#L{line}"),
        ("other.test/a/b c", "https://other.test/a/b%20c/blob/c0/{path}#L{line}"),
    ],
)
def test_evidence_links_to_each_hosts_own_page(url, page):
    hosts = Hosts(HostSettings(hosts={"own": {"kind": "forgejo", "url": "http://git.test:3000"}}))

    assert line_url(hosts, "default", url, "c0") == page
