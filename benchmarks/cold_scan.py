"""A cold scan of one repository, side by side with knowing, whole command against whole command.

npm install --prefix /tmp/knowing @blackwell-systems/knowing-linux-x64
./run python -m benchmarks.cold_scan CHECKOUT \
    --knowing /tmp/knowing/node_modules/@blackwell-systems/knowing-linux-x64/bin/knowing
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil


def run(command, home_variable, watch=None):
    """Wall and CPU seconds of a command and all its children, with an empty home."""
    with tempfile.TemporaryDirectory(prefix="cold-scan-") as home:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("REPOMESH_")}
        cpu, started = _children_cpu(), time.perf_counter()
        with subprocess.Popen(
            command,
            env=environment | {home_variable: home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while watch and process.poll() is None:
                watch(process.pid)
                time.sleep(0.05)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return time.perf_counter() - started, _children_cpu() - cpu


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak_megabytes(command, home_variable):
    """The peak of all processes together: resident, and with shared pages counted once."""
    samples = []

    def watch(pid):
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            sizes = [each.memory_full_info() for each in (root, *root.children(recursive=True))]
            samples.append((sum(size.rss for size in sizes), sum(size.pss for size in sizes)))

    run(command, home_variable, watch)
    return [max(column) / 1e6 for column in zip(*samples, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--knowing", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    repomesh = [Path(sys.executable).with_name("repomesh"), "scan", options.checkout]
    tools = {"repomesh": (repomesh, "REPOMESH_HOME")}
    if options.knowing:
        flags = ["index", "-no-enrich", "-skip-blame"]
        tools["knowing"] = ([options.knowing, *flags, options.checkout], "HOME")
    rounds = [{name: run(*tool) for name, tool in tools.items()} for _ in range(options.rounds)]
    medians = {}
    for name in tools:
        walls, cpus = zip(*(each[name] for each in rounds), strict=True)
        medians[name] = statistics.median(walls)
        spread = f"{min(walls):.2f} to {max(walls):.2f}"
        print(
            f"{name:9} median {medians[name]:.2f} s ({spread}), {statistics.median(cpus):.1f} CPU s"
        )
    if options.knowing:
        print(f"repomesh is {medians['knowing'] / medians['repomesh']:.1f} times as fast")
    # Apart from the timed rounds, which sampling would slow.
    resident, proportional = peak_megabytes(*tools["repomesh"])
    print(f"peak of its processes: {resident:.0f} MB resident, {proportional:.0f} MB proportional")


if __name__ == "__main__":
    main()
