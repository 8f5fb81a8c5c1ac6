import re
from pathlib import Path

import pytest
import typer.main

from repomesh_cli.main import COMMANDS, build

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")])
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
# They serve until they are stopped, and give no answer.
SERVERS = {"mcp", "up", "run"}


@pytest.fixture(scope="module")
def commands():
    """Each command's options, by its name; a subcommand's name has two words."""
    found = {}
    for name in (name for names in COMMANDS.values() for name in names):
        command = typer.main.get_command(build(name)).commands[name]
        parts = {f"{name} {n}": c for n, c in getattr(command, "commands", {}).items()}
        for words, each in (parts or {name: command}).items():
            found[words] = {o for p in each.params for o in (*p.opts, *p.secondary_opts)}
    return found


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_table_lists_exactly_the_commands(commands):
    table = (ROOT / "docs/cli.md").read_text().partition("## All commands")[2]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \| ", table, re.MULTILINE))
    listed = {
        f"{name} {subcommand}".strip()
        for name, subcommands in re.findall(r"`([a-z-]+) ?([a-z\\|]*)[^`]*`", first_cells)
        for subcommand in subcommands.split("\\|")
    }

    assert listed == commands.keys()


def test_every_command_that_answers_takes_json(commands):
    assert {name for name, options in commands.items() if "--json" not in options} == SERVERS


def test_the_commands_that_pages_show_exist_with_their_options(commands):
    faults = []
    for page in PAGES:
        code = "\n".join(re.findall(r"```.*?```|`[^`\n]+`", page.read_text(), re.DOTALL))
        for shown in re.findall(r"(?:^|`|\$[ (]|run )repomesh ([a-z][^`#|>)\n]*)", code, re.M):
            words = shown.split()
            options = commands.get(" ".join(words[:2]), commands.get(words[0]))
            is_group = len(words) == 1 and any(words[0] in names for names in COMMANDS.values())
            used = set(re.findall(r"--[a-z-]+", shown)) - {"--help"}
            if not is_group and (options is None or used - options):
                faults.append(f"{page.name}: {shown}")

    assert faults == []


def test_no_link_is_broken():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCED.sub("", page.read_text())):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")

    assert broken == []
