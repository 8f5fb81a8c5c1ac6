"""A real browser against a real `repomesh up`. Each test changes a pair of its own."""

import re
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.organisation import SERVER, deployment
from tests.support.browser import chromium, serving_dashboard, visitor
from tests.support.command import Command
from tests.support.repos import commit, npm, write_repo

MARKUP = '<img src=x onerror="alert(1)">'
TEAM = "</script><i>team"
ROLES = {"ann": ("shop", "LEAD"), "bob": ("platform", "LEAD"), "eve": ("shop", "ENGINEER")}
CALLER, SERVED = "repo-00020", "repo-00010"


def write_organisation(folder):
    write_repo(folder / "sdk", npm("sdk"))
    write_repo(folder / "billing", npm("billing"))
    write_repo(folder / "web", npm("web", "sdk"), "https://github.com/acme/web")
    write_repo(folder / "hen", npm("hen", "egg"))
    write_repo(folder / "egg", npm("egg", "hen"))
    parts = {"app": npm("app", "lib"), "<b>lib": npm("lib", "sdk")}
    members = {f"{name}/package.json": files["package.json"] for name, files in parts.items()}
    write_repo(folder / MARKUP, members | {"package.json": {"workspaces": list(parts)}})
    for name, number, peer in ((CALLER, 20, 10), (SERVED, 10, 0)):
        server = {"server.js": SERVER.format(number=number, peer=peer)}
        write_repo(folder / name, npm(name, "express") | server)
        write_repo(folder / "deploy", {f"{name}.yaml": deployment(number, peer)})
    return commit(folder / "web")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repos")
    head = write_organisation(folder)
    repomesh = Command(REPOMESH_HOME=tmp_path_factory.mktemp("home"))
    with chromium() as browser, serving_dashboard(repomesh, folder) as (url, link):
        tokens = {"admin": repomesh("token", "create", "--admin").stdout.strip()}
        headers = {"Authorization": f"Bearer {tokens['admin']}"}
        with httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=60) as http:
            holdings = {"shop": ["web", CALLER], "platform": ["sdk", "billing"], TEAM: [MARKUP]}
            for team, repos in holdings.items():
                http.post("/teams", json={"name": team}).raise_for_status()
                for repo in repos:
                    http.patch(f"/repositories/{repo}", json={"team": team}).raise_for_status()
            for name, (team, role) in ROLES.items():
                http.put(f"/teams/{team}/members/{name}", json={"role": role})
                tokens[name] = http.post("/tokens", json={"member": name}).json()["token"]
            yield SimpleNamespace(
                browser=browser,
                url=url,
                link=link,
                tokens=tokens,
                http=http,
                folder=folder,
                head=head,
            )


@pytest.fixture
def visit(site):
    """Open a view as someone, through the sign-in form."""
    with ExitStack() as stack:

        def visit(person, view, **options):
            page = stack.enter_context(visitor(site.browser, site.url, **options))
            page.goto(f"{site.url}/#/{view}")
            page.get_by_label("Token").fill(site.tokens[person])
            page.keyboard.press("Enter")
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            return page

        yield visit


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def pair(within, dependent, target):
    return within.locator(f'[data-key="{dependent} → {target}"]')


def box(page, name):
    return page.locator(".box").and_(page.get_by_label(name, exact=True))


def test_the_link_signs_one_browser_in_until_it_signs_out(site):
    with visitor(site.browser, site.url, expected_errors="401") as page:
        page.goto(site.link)
        expect(box(page, "sdk")).to_be_visible()
        assert "code" not in page.url
        assert page.evaluate("document.cookie") == ""

        button(page, "Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        page.goto(site.link)
        expect(page.get_by_text("was used already")).to_be_visible()


def test_the_blast_radius_of_a_route_is_found_by_keyboard(visit):
    page = visit("eve", "impact")

    page.keyboard.type("GET /things-10/{id}")
    expect(page.get_by_role("option")).to_contain_text([f"http in {SERVED}"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")

    expect(card(page, "Affected, nearest first")).to_contain_text(f"{CALLER}server.js:4")
    expect(card(page, "Teams to notify")).to_contain_text("shop")
    page.reload()
    expect(box(page, CALLER)).to_be_visible()


def test_one_lead_proposes_and_another_confirms(visit):
    ann, bob = visit("ann", "repo?name=web"), visit("bob", "inbox")

    button(card(ann, "Depends on"), "Add").click()
    ann.get_by_role("combobox", name="Repository").fill("billing")
    ann.get_by_role("option", name="billing").click()
    ann.get_by_label("Kind").select_option("data")
    ann.get_by_label("Reason").fill(MARKUP)
    button(ann, "Propose").click()
    proposed = pair(ann, "web", "billing")
    expect(proposed).to_contain_text("waits for platform")
    expect(button(proposed, "Confirm")).to_have_count(0)

    waiting = pair(bob, "web", "billing")
    expect(waiting).to_contain_text(MARKUP)
    button(waiting, "Confirm").click()

    expect(waiting).to_have_count(0)
    expect(proposed).to_contain_text("agreed")
    button(proposed, "Remove").click()
    button(ann.get_by_role("dialog"), "Remove").click()
    expect(proposed).to_have_count(0)


def test_a_dismissal_outlasts_a_rescan_until_it_is_lifted(visit):
    page = visit("bob", "repo?name=web")
    edge, scanned = pair(page, "web", "sdk"), page.locator(".facts time")

    button(edge, "Dismiss").click()
    page.get_by_label("Reason").fill("retiring")
    page.keyboard.press("Enter")
    expect(edge).to_contain_text("retiring By bob")
    before = scanned.get_attribute("datetime")
    button(page, "Rescan").click()
    expect(scanned).not_to_have_attribute("datetime", before)

    expect(edge).to_contain_text("dismissed")
    button(edge, "Reactivate").click()
    expect(edge).not_to_contain_text("dismissed")


def test_an_engineer_is_offered_no_edit(site, visit):
    declared = {"toRepoId": "billing", "kind": "api"}
    headers = {"Authorization": f"Bearer {site.tokens['bob']}"}
    site.http.post(f"/repositories/{CALLER}/dependencies", json=declared, headers=headers)
    page = visit("eve", f"repo?name={CALLER}")
    buttons = page.locator("main button")

    expect(pair(page, CALLER, "billing")).to_contain_text("proposed")
    expect(buttons).to_have_text(["Rescan"])
    views = {"inbox": "Waiting for your team's consent", "admin": "Sweep"}
    views |= {"admin?tab=teams": "Teams", "admin?tab=members": "Members"}
    for view, title in views.items():
        page.goto(f"{site.url}/#/{view}")
        expect(card(page, title)).to_be_visible()
        expect(buttons).to_have_count(0)


def test_a_change_on_disk_appears_without_a_reload_and_leaves_the_zoom(site, visit):
    page = visit("eve", "map")
    button(page, "Zoom in").click()
    zoom = page.locator(".scene").get_attribute("transform")

    write_repo(site.folder / "late", npm("late", "billing"))

    expect(page.get_by_label("late → billing: code")).to_be_attached()
    expect(page.locator(".scene")).to_have_attribute("transform", zoom)


def test_the_map_leads_to_a_neighbourhood_and_to_the_line_on_the_git_host(site, visit):
    page = visit("eve", "map")

    box(page, "web").click()
    expect(box(page, "hen")).to_have_count(0)
    page.get_by_label("web → sdk: code").press("Enter")

    line = f"https://github.com/acme/web/blob/{site.head}/package.json#L5"
    expect(page.get_by_role("link", name="package.json:5")).to_have_attribute("href", line)
    page.keyboard.press("Escape")
    expect(page.locator("aside")).to_have_count(0)
    page.get_by_label("Filter by kind").select_option("runtime")
    expect(page.locator(".box")).to_have_count(1)


def test_dragging_from_a_box_pans_and_opens_nothing(visit):
    page = visit("eve", "map")
    box(page, "sdk").hover()
    before = box(page, "sdk").bounding_box()

    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 - 90, before["y"], steps=3)
    page.mouse.up()

    assert box(page, "sdk").bounding_box()["x"] == pytest.approx(before["x"] - 90, abs=2)
    assert "focus" not in page.url


def test_markup_in_a_monorepos_name_team_and_folders_stays_text(visit):
    page = visit("eve", "map")
    expect(page.get_by_text(TEAM, exact=True).and_(page.locator(".lane-label"))).to_be_visible()

    box(page, MARKUP).click()
    page.get_by_role("link", name="Open components").click()
    expect(page.get_by_label("app → <b>lib: code")).to_be_attached()
    page.get_by_label("<b>lib → sdk: code").press("Enter")
    expect(page.locator("aside")).to_contain_text("<b>lib/package.json:5")
    page.get_by_role("link", name="Details").click()

    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("img, b, i")).to_have_count(0)


def test_the_release_order_marks_a_cycle(visit):
    expect(visit("eve", "order").locator(".cycle a")).to_have_text(["egg", "hen"])


def test_an_admin_manages_people_and_a_revoked_token_ends_its_session(site, visit):
    page = visit("admin", "admin?tab=members")
    button(page, "New member").click()
    page.get_by_label("Name").fill("zoe")
    button(page, "Save").click()
    expect(card(page, "Members")).to_contain_text("zoe")
    page.get_by_role("link", name="Tokens").click()
    button(page, "New token").click()
    page.get_by_label("Name").fill("laptop")
    page.get_by_label("Acts as").select_option(label="zoe")
    button(page, "Create").click()
    site.tokens["zoe"] = page.get_by_label("only this once").input_value()
    button(page, "Done").click()
    zoe = visit("zoe", "repos", expected_errors="401")

    button(page.get_by_role("row", name="laptop"), "Revoke").click()
    button(page.get_by_role("dialog"), "Revoke").click()
    expect(page.get_by_role("row", name="laptop")).to_contain_text("revoked")

    zoe.get_by_role("link", name="Inbox").click()
    expect(zoe.get_by_label("Token")).to_be_visible()
    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_role("row", name=re.compile("token.revoked laptop"))).to_be_visible()
    page.get_by_role("link", name="Dead letters").click()
    expect(card(page, "Dead letters")).to_contain_text("None")
    page.get_by_role("link", name="Scans").click()
    button(page, "Sweep now").click()
    expect(page.get_by_role("status")).to_contain_text("Requested")


def test_a_misspelt_address_says_what_was_meant(visit):
    page = visit("eve", "repo?name=biling", expected_errors="404")

    expect(page.locator("main")).to_contain_text("Did you mean billing?")


def test_the_exported_page_works_alone_and_keeps_markup_as_text(site, tmp_path):
    file = tmp_path / "map.html"
    file.write_text(site.http.get("/export?format=html").json()["content"], encoding="utf-8")

    with visitor(site.browser, file.as_uri()) as page:
        page.goto(file.as_uri())
        box(page, MARKUP).click()

        expect(page.locator("aside")).to_contain_text(f"{MARKUP}Team {TEAM}")
        expect(page.locator("aside")).to_contain_text("<b>lib/package.json:5")
        expect(page.locator("img, b, i")).to_have_count(0)
