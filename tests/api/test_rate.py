import httpx
from starlette.responses import Response

from repomesh_api.app import create_app
from repomesh_api.rate import BURST_SECONDS, RateLimit, RateSettings
from tests.support.api import Api


async def test_a_token_past_its_rate_is_told_when_to_come_back_and_costs_no_other(api, monkeypatch):
    monkeypatch.setenv("REPOMESH_RATE_LIMIT", "1")
    api = Api(create_app(api.app.state.runtime), api.tokens)

    replies = [await api.send("admin", "GET", "/me") for _ in range(60)]

    assert [reply.status_code for reply in replies[:BURST_SECONDS]] == [200] * BURST_SECONDS
    refusal = next(reply for reply in replies if reply.status_code == 429)
    assert refusal.headers["retry-after"] == "1"
    assert refusal.json()["error"]["code"] == "RATE_LIMITED"
    assert (await api.send("engineer", "GET", "/me")).status_code == 200
    assert (await api.http.get("/healthz")).status_code == 200


async def test_the_default_lets_a_burst_of_reads_through():
    app = RateLimit(Response(), RateSettings().rate_limit)
    headers = {"Authorization": "Bearer a"}

    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), headers=headers) as http:
        statuses = {(await http.get("http://test/")).status_code for _ in range(1000)}

    assert statuses == {200}
