"""Cold scans side by side with knowing, whole command against whole command.

npm install --prefix /tmp/knowing @blackwell-systems/knowing-linux-x64
./run python -m benchmarks.cold_scan FOLDER... \
    --knowing /tmp/knowing/node_modules/@blackwell-systems/knowing-linux-x64/bin/knowing

A folder is a checkout, or holds checkouts, which knowing then indexes one after another.
"""

import argparse
import asyncio
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from graphcore.code.model import decode
from graphcore.store import open_store
from repomesh_cli.embedded.server import embedded_postgres
from tests.support.command import PROGRAM, Command

PARTS = ("snapshots", "frameworks")


class Run(NamedTuple):
    wall: float
    cpu: float
    output: str


def run(commands, environment, watch=None):
    """Wall and CPU seconds of some commands and all their children."""
    with tempfile.TemporaryFile("w+") as output:
        cpu, started = _children_cpu(), time.perf_counter()
        for command in commands:
            with subprocess.Popen(
                command, env=environment, stdout=output, stderr=output
            ) as process:
                while watch and process.poll() is None:
                    watch(process.pid)
                    time.sleep(0.05)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, command)
        wall = time.perf_counter() - started
        output.seek(0)
        return Run(wall, _children_cpu() - cpu, output.read())


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def scan(folder, program=(PROGRAM,)):
    with tempfile.TemporaryDirectory(prefix="cold-scan-") as home:
        return run([[*program, "scan", folder]], Command(REPOMESH_HOME=home).env)


def index(folder, knowing):
    checkouts = [folder] if (folder / ".git").exists() else sorted(folder.iterdir())
    commands = [[knowing, "index", "-no-enrich", "-skip-blame", each] for each in checkouts]
    with tempfile.TemporaryDirectory(prefix="cold-scan-") as home:
        return run(commands, Command(HOME=home).env)


def inspect(folder):
    """The peak memory and the graph's size, from a scan of its own: sampling slows it."""
    samples = []

    def watch(pid):
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            sizes = [each.memory_full_info() for each in (root, *root.children(recursive=True))]
            samples.append((sum(size.rss for size in sizes), sum(size.pss for size in sizes)))

    with tempfile.TemporaryDirectory(prefix="cold-scan-") as home:
        run([[PROGRAM, "scan", folder]], Command(REPOMESH_HOME=home).env, watch)
        with embedded_postgres(Path(home)) as url:
            nodes, edges = asyncio.run(_graph_size(url))
    resident, proportional = (max(column) / 1e6 for column in zip(*samples, strict=True))
    return (
        f"{nodes:,} nodes, {edges:,} edges; peak of all processes {resident:.0f} MB resident, "
        f"{proportional:.0f} MB with shared pages counted once"
    )


async def _graph_size(url):
    """Nodes are files, symbols and outside symbols. Edges are counted once, however many lines."""
    async with open_store(url) as pool:
        rows = await pool.fetch(
            "select value from files join file_values stored"
            " on (stored.repo_id, hash) = (files.repo_id, value_hash)"
        )
    files = [decode(row[0]) for row in rows]
    symbols = sum(len(file.symbols) for file in files)
    outside = {key for file in files for key in file.outside_edges}
    edges = sum(
        len({(owner, e.kind, e.path, e.name) for e in file.edges for owner, _ in e.sites()})
        for file in files
    )
    # Each symbol has the edge that defines it.
    return len(files) + symbols + len(outside), edges + symbols


def report(name, runs, more=""):
    """Print a tool's times, and return their medians."""
    walls = [each.wall for each in runs]
    wall, cpu = statistics.median(walls), statistics.median(each.cpu for each in runs)
    print(f"  {name:20}{wall:.2f} s ({min(walls):.2f} to {max(walls):.2f}), {cpu:.1f} CPU s{more}")
    return wall, cpu


def compare(folder, knowing, rounds):
    runs = [(scan(folder), knowing and index(folder, knowing)) for _ in range(rounds)]
    ours, theirs = zip(*runs, strict=True)
    wall, _ = report("repomesh", ours, f"; {inspect(folder)}")
    if knowing:
        counts = re.findall(r"Nodes: (\d+), Edges: (\d+)", theirs[0].output)
        nodes, edges = (sum(map(int, column)) for column in zip(*counts, strict=True))
        ratio = report("knowing", theirs, f"; {nodes:,} nodes, {edges:,} edges")[0] / wall
        print(f"  repomesh is {ratio:.2f} times as fast")


def weigh_parts(folder, rounds):
    program = (sys.executable, "-m", "benchmarks.without")
    parts = ("nothing", *PARTS)
    runs = [[scan(folder, (*program, part)) for part in parts] for _ in range(rounds)]
    (whole_wall, whole_cpu), *rest = (
        report(f"without {part}", column)
        for part, column in zip(parts, zip(*runs, strict=True), strict=True)
    )
    for part, (wall, cpu) in zip(PARTS, rest, strict=True):
        print(f"  {part} add {whole_wall / wall - 1:.0%} wall, {whole_cpu / cpu - 1:.0%} CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--knowing", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--parts", action="store_true", help=f"weigh {' and '.join(PARTS)} instead")
    options = parser.parse_args()
    for folder in options.folders:
        print(f"{folder.name}, at load {os.getloadavg()[0]:.1f}", flush=True)
        if options.parts:
            weigh_parts(folder, options.rounds)
        else:
            compare(folder, options.knowing, options.rounds)


if __name__ == "__main__":
    main()
