"""Warm calls through MCP over stdio, with the SDK's client, on the store at REPOMESH_HOME.

repomesh scan FOLDER && ./run python -m benchmarks.mcp_calls
"""

import argparse
import asyncio
import os
import random
import statistics
import time

import psutil

from graphcore.settings import Settings
from tests.support.agents import over_stdio
from tests.support.command import Command

TASKS = (
    "parse the cookie header of a request",
    "escape html when a template is rendered",
    "validate a form field and report its error",
    "close the file stream after the response is sent",
    "redirect to a url with a query string",
    "load settings from the environment",
    "cache a compiled expression",
    "sign a session with a secret key and a timestamp",
    "print help for a command line option",
    "convert a date to a string in a time zone",
)


def cpu_seconds(pids):
    """Linux gives each process's CPU clock an id that is made from the process's own."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


def serving_processes(home):
    """This client, the MCP server, and PostgreSQL's connections."""
    postmaster = int(next(home.rglob("postmaster.pid")).read_text().split()[0])
    backends = [p for p in psutil.Process(postmaster).children() if "[local]" in p.cmdline()[0]]
    return [os.getpid(), *(process.pid for process in (*psutil.Process().children(), *backends))]


async def call(client, tool, arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def measure(home, count):
    # The client's check of results against their schemas is no part of the server's answer.
    async with over_stdio(Command(REPOMESH_HOME=home), validate_tool_results=False) as client:
        started = time.perf_counter()
        found = [await call(client, "search", {"query": task, "limit": 60}) for task in TASKS]
        print(f"the first searches, with the index: {time.perf_counter() - started:.1f} s")
        names = sorted({h["id"] for each in found for h in each["hits"] if h["kind"] == "function"})
        # No target is asked about twice, and the first few only warm the connections.
        targets = [{"target": name} for name in random.Random(0).sample(names, count + 5)]
        words = [" ".join(task.split()[start:]) for start in range(4) for task in TASKS]
        calls = {
            "impact": targets,
            "symbol": targets,
            "search": [{"query": each} for each in words],
            "context of a target": [each | {"mode": "fix"} for each in targets],
            "context of a task": [{"task": each} for each in words],
        }
        for title, arguments in calls.items():
            tool, walls, cpus = title.split()[0], [], []
            for each in arguments[:5]:
                await call(client, tool, each)
            pids = serving_processes(home)
            for each in arguments[5:]:
                wall, cpu = time.perf_counter(), cpu_seconds(pids)
                await call(client, tool, each)
                walls.append(time.perf_counter() - wall)
                cpus.append(cpu_seconds(pids) - cpu)
            print(f"{title:20} wall {spread(walls)}   CPU {spread(cpus)}", flush=True)


def spread(seconds):
    high = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds) * 1000:6.1f} ms, p95 {high * 1000:6.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--targets", type=int, default=40)
    asyncio.run(measure(Settings().home, parser.parse_args().targets))


if __name__ == "__main__":
    main()
