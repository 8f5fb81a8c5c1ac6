import json
import re

import httpx
from starlette.routing import Route

from repomesh_api.app import create_app
from repomesh_operations.core.operation import Runtime
from tests.api.access_table import ANYONE, OPERATOR, ROLES, TABLE
from tests.support.api import checkpoint, listening

# Text that only one of the two organisations has.
OURS = ["git.acme.test", "billing", '"platform"', "lead-from", "@acme/web", "@acme/missing"]
THEIRS = "rival"


def test_every_route_has_a_row():
    app = create_app(Runtime(None, None))
    routes = {(m.upper(), path) for path, item in app.openapi()["paths"].items() for m in item}
    routes |= {
        (m, r.path) for r in app.routes if isinstance(r, Route) for m in r.methods - {"HEAD"}
    }

    def route_of(row):
        method, path = row.request.partition("?")[0].split()
        patterns = {p: re.sub(r"{\w+}", "[^/]+", p) for m, p in routes if m == method}
        matching = [p for p, pattern in patterns.items() if re.fullmatch(pattern, path)]
        return method, min(matching, key=lambda p: p.count("{"), default=path)

    assert routes == set(map(route_of, TABLE)), "each route needs a row in access_table.py"


async def set_up(api, mesh):
    """The values of the table's placeholders."""
    ids = {}
    for path in ("/repositories", "/teams"):
        ids |= {item["name"]: item["id"] for item in (await api("admin", "GET", path))["data"]}
    ids["member"] = (await api("admin", "GET", "/members"))["data"][0]["id"]
    ids["token"] = (await api("admin", "POST", "/tokens", {"member": "engineer"}))["id"]
    for name, repo in {"declared": "web", "vetoed": "billing"}.items():
        body = {"toRepoId": "sdk", "kind": "api"}
        ids[name] = (await api("admin", "POST", f"/repositories/{repo}/dependencies", body))["id"]
    veto = f"/repositories/sdk/dependencies/{ids['vetoed']}"
    await api("admin", "PATCH", veto, {"status": "dismissed"})
    event = json.dumps({"orgId": str(mesh.org_id), "repoId": ids["web"]})
    query = "insert into dead_letters (org_id, topic, event, cause) values ($1, $2, $3, 'billing')"
    letter = await mesh.pool.fetchval(f"{query} returning id", mesh.org_id, "repo.changed", event)
    return ids | {"letter": str(letter)}


def expected(row, role):
    """A status, or None for any success."""
    if role in row.allowed:
        return row.status
    if role == "none":
        return 401
    if role == "outsider" and row.allowed is not OPERATOR:
        names_ours = re.search(r"{\w+}", f"{row.request} {row.body}")
        return row.outsider or (404 if names_ours else row.status)
    return 403 if role == "read-only" else row.refused


async def first_reply(http, request):
    response = await http.send(request, stream=True)
    text = ""
    async for chunk in response.aiter_text():
        text += chunk
        if "event-stream" in response.headers["content-type"] and "data:" in text:
            break
    await response.aclose()
    return response.status_code, text


async def test_each_role_gets_what_the_table_says_and_nothing_of_another_organisation(api, mesh):
    ids = await set_up(api, mesh)
    restore = await checkpoint(api.app.state.runtime)
    ours = [*OURS, str(mesh.org_id), *(value for value in ids.values() if len(value) > 30)]
    faults = []

    def filled(text):
        return re.sub(r"{(\w+)}", lambda found: ids[found[1]], text)

    async with listening(api.app) as url, httpx.AsyncClient(base_url=url) as http:
        for row in TABLE:
            method, path = filled(row.request).split()
            body = filled(json.dumps(row.body)) if row.body else ""
            for role in ROLES:
                token = api.tokens[role]
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                headers["Content-Type"] = "application/json"
                request = http.build_request(method, path, content=body, headers=headers)
                status, text = await first_reply(http, request)
                if status != (want := expected(row, role)) and (want or status >= 300):
                    faults.append(f"{row.request} as {role}: {status} {text[:200]}")
                is_inside = role not in ("outsider", "none") and row.allowed is not ANYONE
                hidden = [THEIRS] if is_inside else [] if path.endswith(".json") else ours
                if leaked := [w for w in hidden if w in text and w not in path + body]:
                    faults.append(f"{row.request} as {role} shows {leaked}")
                if method != "GET" and status < 300:
                    await restore()

    assert not faults, "\n".join(faults)
