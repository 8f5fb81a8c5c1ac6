"""Rescans of a copy of a checkout, with no change and with one, side by side with knowing.

./run python -m benchmarks.rescan CHECKOUT FILE --knowing PROGRAM

knowing is told which file changed. `benchmarks.cold_scan` says how to install it.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.cold_scan import run
from benchmarks.command import empty_store
from repomesh_scanner.sources.folder import SETTLING_NANOSECONDS
from tests.support.command import PROGRAM


def measure(checkout, file, knowing, rounds):
    runs = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="rescan-") as scratch, empty_store() as repomesh:
        copy = shutil.copytree(checkout, Path(scratch, checkout.name), symlinks=True)
        time.sleep(SETTLING_NANOSECONDS / 1e9)
        index = [knowing, "index", "-no-enrich", "-skip-blame", "-db", Path(scratch, "knowing.db")]
        scan = [PROGRAM, "scan", copy]
        run([scan, [*index, copy]], repomesh.env)
        for turn in range(rounds):
            runs["repomesh, no change"].append(run([scan], repomesh.env))
            with (copy / file).open("a") as source:
                source.write(f"\n\ndef added_{turn}():\n    pass\n")
            runs["repomesh, one file"].append(run([scan], repomesh.env))
            runs["knowing, one file"].append(run([[*index, "-files", file, copy]], repomesh.env))
    return runs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("file", help="a Python file, relative to the checkout")
    parser.add_argument("--knowing", required=True)
    parser.add_argument("--rounds", type=int, default=7)
    for name, each in measure(**vars(parser.parse_args())).items():
        wall, cpu = (statistics.median(one[field] for one in each) for field in (0, 1))
        print(f"{name:20} median {wall:.2f} s, {cpu:.2f} CPU s  (load {os.getloadavg()[0]:.1f})")
