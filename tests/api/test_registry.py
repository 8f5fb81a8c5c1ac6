import pytest

DETECTED = {("code", "manifest"): "active"}


async def waiting(api):
    reply = await api("engineer", "GET", "/repositories/dependencies/unresolved?all=true")
    return {each["ref"]: each["waiting"] for each in reply["data"]}


async def test_package_names_close_a_suggestion(api):
    assert await waiting(api) == {"npm:@acme/missing": ["web"]}

    await api("lead-from", "PATCH", "/repositories/billing", {"packageNames": ["@acme/missing"]})

    assert await waiting(api) == {}
    assert await api.statuses("web", "billing") == DETECTED


async def test_a_deactivated_repository_is_a_suggestion_until_it_is_back(api):
    await api("lead-to", "PATCH", "/repositories/sdk", {"active": False})
    assert await api.statuses() == {}
    assert (await waiting(api))["npm:@acme/sdk"] == ["web"]
    assert await api("admin", "POST", "/repositories/sdk/scan", status=409) == "REPO_INACTIVE"

    await api("lead-to", "PATCH", "/repositories/sdk", {"active": True})
    assert await api.statuses() == DETECTED


@pytest.mark.parametrize(
    ("url", "stored"),
    [
        ("https://s3cret@new.test/a/B.git?token=s3cret", "https://new.test/a/B.git"),
        ("ssh://git:s3cret@new.test:22/a/B", "ssh://git@new.test:22/a/B"),
        ("git://me:s3@cret@new.test/a/B", "git://me@new.test/a/B"),
        ("git@new.test:a/B.git", "git@new.test:a/B.git"),
    ],
)
async def test_onboarding_keeps_no_credentials(api, pool, url, stored):
    repo = await api("lead-from", "POST", "/repositories", {"url": url}, status=201)

    assert (repo["name"], repo["url"], repo["team"]) == ("b", "new.test/a/b", "shop")
    assert await pool.fetchval("select clone_url from repos where name = 'b'") == stored
    assert "REPOMESH_HOSTS" in (await api("engineer", "GET", "/repositories/b"))["failure"]


async def test_the_registry_refuses_folders_twins_and_teams_in_use(api, tmp_path):
    cases = [
        ("POST", "/repositories", {"url": str(tmp_path)}, "INVALID_REQUEST"),
        ("POST", "/repositories", {"url": tmp_path.as_uri()}, "INVALID_REQUEST"),
        ("POST", "/repositories", {"url": "git@git.acme.test:Acme/sdk.git"}, "REPO_EXISTS"),
        ("POST", "/repositories", {"url": "https://new.test/a/web"}, "NAME_TAKEN"),
        ("PATCH", "/repositories/sdk", {"name": "web"}, "NAME_TAKEN"),
        ("POST", "/teams", {"name": "shop"}, "TEAM_EXISTS"),
        ("DELETE", "/teams/shop", None, "TEAM_IN_USE"),
    ]
    for method, path, body, code in cases:
        status = 400 if code == "INVALID_REQUEST" else 409
        assert await api("admin", method, path, body, status=status) == code


async def test_renames_show_at_once_and_a_name_may_hold_a_slash(api):
    await api.edges()
    await api("admin", "PATCH", "/repositories/sdk", {"name": "libs/100% sdk"})
    await api("admin", "PATCH", "/teams/platform", {"name": "core"})

    (edge,) = await api.edges("web", "libs/100% sdk")

    assert edge["repo"]["team"] == "core"
    assert (await api("admin", "GET", "/repositories/libs%2F100%25%20sdk"))["id"] == edge[
        "toRepoId"
    ]


async def test_an_operator_creates_an_organisation_whose_admin_is_no_operator(api, pool):
    await pool.execute("update tokens set is_operator = is_admin")

    token = (await api("admin", "POST", "/organisations", {"name": "third"}))["token"]

    assert (await api(token, "GET", "/me"))["organisation"] == "third"
    await api(token, "GET", "/organisations", status=403)


async def test_a_removed_checkout_that_is_onboarded_by_its_url_is_read_from_its_host(api, mesh):
    url = (await mesh.repo("sdk")).url
    await api("admin", "DELETE", "/repositories/sdk")

    await api("admin", "POST", "/repositories", {"url": f"https://{url}"}, status=201)

    assert (await mesh.repo("sdk")).local_path is None
