"""A check of a change to ten files, beside a rescan of that change.

./run python -m benchmarks.check_timing FOLDER REPO GLOB

FOLDER holds checkouts and is copied. In the ten largest files of REPO that match GLOB, the first
function is renamed.
"""

import argparse
import os
import re
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.command import empty_store, seconds
from benchmarks.workspaces import git

FILES = 10
FUNCTION = re.compile(rb"(\b(?:def|func|function|fn|void) [A-Za-z]\w*)\(")


def edit(checkout, glob, round_number):
    """Each round's content is new, so no reading of it is cached."""
    paths = [path for path in checkout.glob(glob) if FUNCTION.search(path.read_bytes())]
    for path in sorted(paths, key=lambda path: -path.stat().st_size)[:FILES]:
        path.write_bytes(FUNCTION.sub(rb"\g<1>%d(" % round_number, path.read_bytes(), count=1))


def measured(repomesh, *arguments):
    """Seconds by the wall clock, and of CPU in the command and all that it started."""
    before = os.times()
    wall = seconds(repomesh, *arguments)
    return wall, sum(os.times()[2:4]) - sum(before[2:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("repo")
    parser.add_argument("glob")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, empty_store() as repomesh:
        folder = shutil.copytree(options.folder, Path(scratch, "repos"), symlinks=True)
        checkout = folder / options.repo
        repomesh("scan", folder)
        for number in range(options.rounds):
            edit(checkout, options.glob, number)
            check = ("check", checkout, "--base", "HEAD", "--fail-on", "never")
            samples["check"].append(measured(repomesh, *check))
            samples["rescan"].append(measured(repomesh, "scan", checkout))
            git(checkout, "checkout", "-q", "--", ".")
            repomesh("scan", checkout)
    medians = {name: [*map(statistics.median, zip(*s, strict=True))] for name, s in samples.items()}
    for name, (wall, cpu) in medians.items():
        print(f"{name:8} median {wall:.2f} s, {cpu:.2f} s of CPU")
    wall, cpu = (one / other for one, other in zip(*medians.values(), strict=True))
    print(f"check / rescan: {wall:.2f}, by CPU {cpu:.2f}")


if __name__ == "__main__":
    main()
