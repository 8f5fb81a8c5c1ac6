"""Whole commands, from start to exit, on a repository or a folder of them.

./run python -m benchmarks.timing FOLDER
"""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path

from benchmarks.command import empty_store, seconds


def one_round(folder):
    with empty_store() as repomesh:
        yield "cold scan, creating the store", seconds(repomesh, "scan", folder)
        yield "rescan with no change", seconds(repomesh, "scan", folder)
        hub = max(repomesh.json("status")["repos"], key=lambda repo: repo["dependents"])["name"]
        for question in (["edges"], ["deps", hub], ["impact", hub], ["order"], ["--help"]):
            yield " ".join(question), seconds(repomesh, *question)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    samples = defaultdict(list)
    for _ in range(options.rounds):
        for name, taken in one_round(options.folder):
            samples[name].append(taken)
    for name, taken in samples.items():
        spread = f"{min(taken):.2f} to {max(taken):.2f}"
        print(f"{name:32} median {statistics.median(taken):.2f} s  ({spread})")


if __name__ == "__main__":
    main()
