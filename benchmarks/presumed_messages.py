"""The message edges that are found with one part of the scanner left out.

./run python -m benchmarks.presumed_messages rules benchmarks/labels/services/*.json
"""

import argparse
import asyncio
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from benchmarks.accuracy import judge, report
from benchmarks.workspaces import git, lay_out, load_labels
from graphcore.vocabulary import Via
from repomesh_scanner.frameworks import messages, placing
from tests.support.services import facts_of, resolve_facts


def without_rules():
    chosen, of_messages = placing.rules_for, set(messages.RULES)

    def others(tree, path):
        return [rule for rule in chosen(tree, path) if rule not in of_messages]

    return patch.object(placing, "rules_for", others)


PARTS = {
    "rules": without_rules,
    "callers": lambda: patch("repomesh_scanner.evaluator.core.MAX_HOPS", 0),
    "presuming": lambda: patch.object(placing, "presumed_in", lambda *_: []),
}


def message_edges(labels, folder):
    facts = {}
    for name in (repo["name"] for repo in labels["repos"]):
        paths = filter(None, git(folder / name, "ls-files", "-z").decode().split("\0"))
        provides, uses = facts_of({p: (folder / name / p).read_bytes() for p in paths}, name)
        facts[name] = provides, [use for use in uses if use.via is Via.MESSAGE]
    pairs = asyncio.run(resolve_facts(facts)).pairs()
    repos = {tuple(end.partition("/")[0] for end in pair) for pair in pairs}
    return {(start, end, "message") for start, end in repos if start != end}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", help=f"of {', '.join(PARTS)}, parted by commas")
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--mirrors", type=Path, help="a folder of clones, as OWNER/NAME")
    options = parser.parse_args()
    total = Counter()
    with ExitStack() as left_out:
        for part in options.parts.split(","):
            left_out.enter_context(PARTS[part]())
        for labels in map(load_labels, options.labels):
            found = message_edges(labels, lay_out(labels, options.mirrors))
            total.update({k: len(edges) for k, edges in judge(labels, found, {"message"}).items()})
    report(f"without {options.parts}", total)


if __name__ == "__main__":
    main()
