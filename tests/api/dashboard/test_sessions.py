import httpx
import pytest

from repomesh_api.dashboard import signing_in
from tests.support.api import listening

OWN_PAGE = {"X-Repomesh-Dashboard": "1", "Sec-Fetch-Site": "same-origin"}
SCAN = "/api/v1/repositories/web/scan"


async def sign_in(api, headers=OWN_PAGE, **credentials):
    return await api.http.post("/session", json=credentials, headers=headers)


async def test_a_session_has_its_tokens_roles_and_not_its_secret(api, pool):
    token = api.tokens["engineer"]
    reply = await sign_in(api, OWN_PAGE | {"Origin": "https://test"}, token=f" {token}\n")

    cookie, *marks = reply.headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=strict", "Secure"} <= set(marks)
    assert token not in cookie
    me = (await api.http.get("/api/v1/me", headers={"Cookie": cookie})).json()
    assert (me["name"], me["admin"]) == ("engineer", False)
    await pool.execute("update sessions set expires_at = now()")
    assert (await api.http.get("/api/v1/me", headers={"Cookie": cookie})).status_code == 401


async def test_signing_out_ends_the_session_on_the_server(api):
    cookie = (await sign_in(api, token=api.tokens["admin"])).headers["set-cookie"].split(";")[0]

    await api.http.delete("/session", headers=OWN_PAGE)

    assert (await api.http.get("/api/v1/me", headers={"Cookie": cookie})).status_code == 401


async def test_only_the_dashboards_own_pages_can_use_the_cookie(api):
    assert (await sign_in(api, {}, token=api.tokens["admin"])).status_code == 403
    await sign_in(api, token=api.tokens["admin"])
    another_port = OWN_PAGE | {"Sec-Fetch-Site": "same-site"}

    assert (await api.http.post(SCAN)).json()["error"]["code"] == "CROSS_SITE"
    assert (await api.http.post(SCAN, headers=another_port)).status_code == 403
    assert (await api.http.get("/api/v1/me", headers=another_port)).status_code == 403
    assert (await api.http.post(SCAN, headers=OWN_PAGE)).status_code == 202


async def test_bad_credentials_and_an_old_link_sign_nobody_in(api, mesh, monkeypatch):
    monkeypatch.setattr(signing_in, "LINK_SECONDS", -1)
    old = signing_in.sign_in_link(api.app, "", mesh.session.caller).partition("code=")[2]

    for credentials in ({}, {"token": "rmsh_\0"}, {"code": "guess"}, {"code": old}):
        assert (await sign_in(api, **credentials)).status_code == 401
    assert (await sign_in(api, token=7)).status_code == 400
    assert not api.http.cookies


async def test_every_file_comes_with_a_policy_that_allows_only_its_own(api):
    for path in ("/", "/static/index.html", "/static/main.js", "/static/shared/dom.js"):
        reply = await api.http.get(path)

        assert reply.status_code == 200
        assert "default-src 'none'; script-src 'self';" in reply.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("allowed", "statuses"),
    [
        ("", {"localhost:1": 200, "[::1]:1": 200, "mesh.test": 421, "127.0.0.1.mesh.test": 421}),
        ("a.test, Mesh.test", {"127.0.0.1": 200, "mesh.test:443": 200, "other.test": 421}),
    ],
)
async def test_loopback_answers_only_to_its_own_names(api, monkeypatch, allowed, statuses):
    monkeypatch.setenv("REPOMESH_ALLOWED_HOSTS", allowed)

    async with listening(api.app) as url, httpx.AsyncClient() as http:
        got = {host: (await http.get(url, headers={"Host": host})).status_code for host in statuses}

    assert got == statuses
