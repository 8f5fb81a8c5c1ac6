"""How soon the map of a generated organisation is usable in a browser.

./run python -m benchmarks.dashboard --repos 2000 --teams 40
"""

import argparse
import asyncio
import statistics
import tempfile
from pathlib import Path

from benchmarks.command import seconds
from benchmarks.organisation import generate, repo_name
from graphcore.store import open_store
from repomesh_cli.embedded.server import embedded_postgres
from tests.support.browser import chromium, serving_dashboard, visitor
from tests.support.command import Command

# Straight in the store: moving repositories one by one would take longer than all the rest.
NEW_TEAMS = """
insert into teams (org_id, name)
select id, 'team-' || to_char(n, 'FM00') from organisations, generate_series(0, $1 - 1) n
on conflict do nothing"""
SHARE_OUT = """
update repos set team_id = teams.id
from (select id, ntile($1) over (order by name) - 1 as n from repos) shares, teams
where repos.id = shares.id and teams.name = 'team-' || to_char(n, 'FM00')"""


async def share_out(url, teams):
    async with open_store(url) as pool:
        await pool.execute(NEW_TEAMS, teams)
        await pool.execute(SHARE_OUT, teams)


def visit(page, link, teams):
    """Each step ends when its boxes are drawn and take the pointer."""

    def until(selector):
        page.locator(selector).first.hover()

    def first_load():
        page.goto(link)
        until("a.box")

    def open_team():
        page.locator(f'a.box[aria-label="team-{teams // 2:02}"]').click()
        until("a.box.repo")

    def find_hub():
        page.get_by_label("Find a repository").fill(repo_name(0))
        page.keyboard.press("Enter")
        until("a.box.subject")

    return {
        "Sign in and first map": seconds(first_load),
        "Open a team": seconds(open_team),
        "Find the most depended-on repository": seconds(find_hub),
    }


def measure(folder, options):
    repomesh = Command(REPOMESH_HOME=folder / "home")
    if not (folder / "repos").exists():
        generate(folder / "repos", options.repos)
        repomesh("scan", folder / "repos")
    runs = []
    with embedded_postgres(folder / "home") as database:
        asyncio.run(share_out(database, options.teams))
        with chromium() as browser:
            # A new server and a new profile each time, so that nothing is cached on either side.
            for _ in range(options.runs):
                with serving_dashboard(repomesh) as (url, link), visitor(browser, url) as page:
                    runs.append(visit(page, link, options.teams))
    print("| Step | Median | Slowest |\n|---|---|---|")
    for step in runs[0]:
        times = [run[step] for run in runs]
        print(f"| {step} | {statistics.median(times):.2f} s | {max(times):.2f} s |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repos", type=int, default=2000)
    parser.add_argument("--teams", type=int, default=40)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="A folder that keeps the scan between runs.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        measure(options.keep or Path(temporary), options)
