import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import MAX_BODY
from repomesh_operations.questions.edges import deps


async def test_bad_input_is_a_4xx_that_names_the_cause(api):
    async def endless():
        while True:
            yield b" " * 65536

    bodies = [
        (b'{"name": "a\\u0000"}', 400, "name"),
        (b'{"name": "\\ud800"}', 400, "not JSON"),
        (b'{"name": "\xff"}', 400, "UTF-8"),
        (b'{"name": ".."}', 400, "name"),
        (b'{"name": 1e999}', 400, "name"),
        (b'{"name": "a", "codeowners": "b"}', 400, "codeownersHandle"),
        (b"[]", 400, "object"),
        (b"[" * 100_000, 400, "not JSON"),
        (b"", 400, "name: Field required"),
        (b" " * (MAX_BODY + 1), 413, "1,048,576"),
        (endless(), 413, "1,048,576"),
    ]
    for body, status, cause in bodies:
        response = await api.send("admin", "POST", "/teams", content=body)
        assert response.status_code == status
        assert cause in response.json()["error"]["message"]
    for path in ("/repositories/a%00", "/repositories?search=%00", f"/teams?offset={2**63}"):
        assert await api("admin", "GET", path, status=400) == "INVALID_REQUEST"
    assert await api("admin", "GET", "/nowhere", status=404) == "NOT_FOUND"
    assert await api("admin", "PUT", "/teams", status=405) == "METHOD_NOT_ALLOWED"
    await api("admin", "POST", "/teams", content='\ufeff{"name": "żółw"}'.encode(), status=201)


async def test_unstorable_text_is_refused_without_http_too(mesh):
    with pytest.raises(RefusalError, match="not valid Unicode"):
        await mesh.session.ask(deps, deps.request.model_construct(repo="\udcff"))


async def test_a_token_ends_with_its_expiry_its_revocation_or_its_member(api, pool):
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    requests = [{"expiresAt": tomorrow}, {}, {"member": "engineer"}]
    tokens = await asyncio.gather(*(api("admin", "POST", "/tokens", each) for each in requests))
    for token in tokens:
        await api(token["token"], "GET", "/me")
        assert token["token"] not in str(await pool.fetch("select tokens::text from tokens"))

    await pool.execute("update tokens set expires_at = expires_at - interval '1 day'")
    await api("admin", "DELETE", f"/tokens/{tokens[1]['id']}")
    await api("admin", "DELETE", "/members/engineer")

    for token in tokens:
        assert await api(token["token"], "GET", "/me", status=401) == "UNAUTHORIZED"
    await api("admin", "POST", "/tokens", {"expiresAt": "2020-01-01T00:00:00Z"}, status=400)


async def test_a_token_follows_its_members_roles(api):
    edit = "PATCH", "/repositories/web", {"description": "new"}
    await api("admin", "PUT", "/teams/shop/members/engineer", {"role": "LEAD"})
    await api("engineer", *edit)
    await api("admin", "DELETE", "/teams/shop/members/engineer")
    await api("engineer", *edit, status=403)


async def test_a_read_only_admin_sees_all_and_changes_nothing(api):
    token = (await api("admin", "POST", "/tokens", {"admin": True, "readOnly": True}))["token"]

    await api(token, "GET", "/dead-letters")
    await api(token, "POST", "/tokens", {}, status=403)
